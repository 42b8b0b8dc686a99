// The way of a notification, by folder:
//   intake/     before the commit: redaction, silences and routes
//   incidents/  the life of an incident as one pure function, and the tracker that feeds it events and the time
//   schedule/   for one endpoint, with no clock of its own: what goes next, what is held, what becomes a digest
//   send/       a sender for each endpoint, which reads the outbox, makes the calls and stores their answers
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Bell, Queue } from '@logbuddy/base';
import type { Config } from '@logbuddy/config';
import { resend, send } from '@logbuddy/notify';
import type { Notification } from '@logbuddy/protocol';
import { repeatedly } from '../repeatedly.ts';
import type { Outgoing } from '../store/history.ts';
import type { DeliveryFilter } from '../store/outbox.ts';
import type { Store } from '../store/store.ts';
import { type DeliveryContext, type Setup, setupOf } from './context.ts';
import { IncidentTracker, POLL_MILLIS } from './incidents/tracker.ts';
import { Additions } from './intake/additions.ts';
import { ContextFetcher } from './intake/context-fetcher.ts';
import { Intake } from './intake/intake.ts';
import { Silences } from './intake/silences.ts';
import { EVERY_ROLE, type Role } from './role.ts';
import { explainWaits, type Shown } from './schedule/wait-reason.ts';
import { OutboxManager } from './send/outbox-manager.ts';
import type { Transport } from './send/sender.ts';
import { Senders } from './send/senders.ts';

const MOST_KEPT = { notifications: 1_000_000, deadLetters: 100_000 };
const PRUNE_MILLIS = 60_000;

export interface DispatcherOptions extends Pick<DeliveryContext, 'log' | 'isBackfilling'> {
  store: Store;
  transport?: Transport;
  role?: Role;
}

/** Delivery as the rest of the rule service sees it. It connects the parts, and starts and stops their loops. */
export class Dispatcher {
  readonly silences: Silences;
  readonly senders: Senders;
  readonly incidents: IncidentTracker;
  readonly contextFetcher = new ContextFetcher();
  /** One bell for each open event stream. All are rung when notifications have been added to history. */
  readonly listeners = new Set<Bell>();
  #context: DeliveryContext;
  #additions: Additions;
  #intake: Intake;
  #outbox: OutboxManager;
  #stopLoops: (() => Promise<void>)[] = [];

  constructor({ store, log, isBackfilling, transport = { send, resend }, role = EVERY_ROLE }: DispatcherOptions) {
    const { outbox, incidents } = store;
    const isUnready = (id: string) => this.#additions.isAwaited(id) || role.additions?.has(id) === true;
    const refreshUnready = role.additions?.refresh;
    this.silences = new Silences(store);
    this.senders = new Senders(
      { ...transport, outbox, incidents, log, isBackfilling, isUnready, refreshUnready },
      role.sends,
    );
    this.#context = {
      store,
      log,
      role,
      isBackfilling,
      silences: this.silences,
      senders: this.senders,
      // `start` sets it before anything reads it.
      setup: undefined as unknown as Setup,
      addressing: new Queue(),
      announce: () => this.announce(),
    };
    this.incidents = new IncidentTracker(this.#context);
    this.#additions = new Additions(this.#context, this.contextFetcher);
    this.#intake = new Intake(this.#context, this.incidents, this.#additions, transport);
    this.#outbox = new OutboxManager(this.#context);
  }

  /** Loads the silences, resumes the stored deliveries and incidents, and starts the loops. */
  async start(config: Config): Promise<void> {
    const { log } = this.#context;
    await this.silences.load();
    await this.configure(config);
    const review = async (signal: AbortSignal) => {
      await this.#outbox.catchUp();
      await this.incidents.review(signal);
    };
    const reviewMillis = () => (this.#outbox.isBehind ? POLL_MILLIS : this.incidents.reviewMillis);
    this.#stopLoops = [
      repeatedly('bring incidents and the outbox up to date', reviewMillis, log, review, this.incidents.bell),
      repeatedly('prune history', PRUNE_MILLIS, log, (signal) => this.#prune(signal)),
    ];
  }

  /** Never fails: what the store cannot take now is done later. */
  async configure(config: Config): Promise<void> {
    await this.#outbox.configure(setupOf(config)).catch(() => {});
    this.incidents.reconsider();
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#stopLoops.map((stop) => stop()), this.#additions.stop(), this.senders.stop()]);
    await this.#outbox.settled();
  }

  /** Wakes the event streams after notifications have been added to history. */
  announce(): void {
    for (const bell of this.listeners) bell.ring();
  }

  /** Reviews the stored incidents again. It is called when this process has gained a lease. */
  reconsider(): void {
    this.incidents.reconsider();
  }

  /** This process no longer sends. Resolves once its senders have stopped. */
  resign(): Promise<void> {
    return this.#outbox.resign();
  }

  /**
   * Has `commit` store what these notifications become, in one transaction with whatever caused them. They may be of
   * several sources, and `outgoing` has one item for each, in the same order.
   */
  accept(notifications: Notification[], commit: (outgoing: Outgoing[]) => Promise<void>): Promise<void> {
    return this.#intake.accept(notifications, commit);
  }

  /** Sends a notification once without storing it, for use when the store fails. True if any endpoint accepted it. */
  sendUnstored(notification: Notification, signal: AbortSignal): Promise<boolean> {
    return this.#intake.sendUnstored(notification, signal);
  }

  /** For log text that is stored or shown outside a notification. */
  redact(text: string): string {
    return this.#context.setup.redactor.text(text);
  }

  /** Says of each pending delivery among `items` why it waits. */
  explainWaits(items: Shown[]): Promise<void> {
    return explainWaits(items, this.#context.store.outbox, (id) => this.senders.endpointOf(id));
  }

  /** Sends dead letters again, and returns their number. */
  retry(filter: DeliveryFilter): Promise<number> {
    return this.#outbox.retry(filter);
  }

  purge(filter: DeliveryFilter): Promise<number> {
    return this.#outbox.purge(filter);
  }

  async #prune(signal: AbortSignal): Promise<void> {
    const { setup, role, store } = this.#context;
    const before = Date.now() - setup.config.app.historyMillis;
    while (!signal.aborted && role.sends() && (await store.history.prune(before, MOST_KEPT))) await nextTurn();
  }
}
