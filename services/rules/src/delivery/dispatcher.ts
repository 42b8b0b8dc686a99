// The way of a notification, by folder:
//   intake/    before the commit: redact, mark backfill, silence, route
//   schedule/  for one endpoint, with no clock of its own: what goes next, what is held, what becomes a digest
//   send/      a sender for each endpoint: the loop that reads the outbox, makes the calls and stores their answers
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Bell, Queue } from '@logbuddy/base';
import type { Config } from '@logbuddy/config';
import { createRedactor, HEALTH_ALERT, type Message, type Redactor, resend, send } from '@logbuddy/notify';
import type { Notification } from '@logbuddy/protocol';
import type { Logger } from '@logbuddy/server';
import { repeatedly } from '../repeatedly.ts';
import type { Outgoing } from '../store/history.ts';
import type { Delivery, DeliveryFilter } from '../store/outbox.ts';
import type { Store } from '../store/store.ts';
import { admit, type Intake, targetsAfterSilence } from './intake/admit.ts';
import { Overviews } from './intake/ai-overviews.ts';
import type { Backlog } from './intake/backfill.ts';
import { Directory } from './intake/directory.ts';
import { Silences } from './intake/silences.ts';
import { EVERY_ROLE, type Role } from './role.ts';
import { PAGE } from './schedule/schedule.ts';
import { EndpointHandover } from './send/endpoint-handover.ts';
import type { Transport } from './send/sender.ts';
import { Senders } from './send/senders.ts';

const MOST_KEPT = { notifications: 1_000_000, deadLetters: 100_000 };

export interface DispatcherOptions {
  store: Store;
  log: Logger;
  /** The source is still reading the lines that were there at its first start. */
  isBackfilling(source: string): boolean;
  transport?: Transport;
  role?: Role;
}

interface Setup {
  config: Config;
  app: Config['app'];
  directory: Directory;
  redactor: Redactor;
}

/** Takes notifications into the store, and from there to their endpoints. */
export class Dispatcher {
  readonly silences: Silences;
  readonly senders: Senders;
  /** Each is rung when history has grown. */
  readonly listeners = new Set<Bell>();
  #store: Store;
  #log: Logger;
  #transport: Transport;
  #role: Role;
  #overviews: Overviews;
  #setup!: Setup;
  /** Whatever decides where notifications go takes turns, so that no resolve passes its firing. */
  #addressing = new Queue();
  /** So does whatever stops senders, which can take a while and must hold up no commit. */
  #moving = new Queue();
  /** Work that is left over, from a store that was full or from an earlier run. */
  #due = { handover: false, release: true };
  #awaitsAgreement = false;
  #dueBell = new Bell();
  #chores: (() => Promise<void>)[] = [];

  constructor({ store, log, isBackfilling, transport = { send, resend }, role = EVERY_ROLE }: DispatcherOptions) {
    const { outbox, history } = store;
    this.#store = store;
    this.#log = log;
    this.#transport = transport;
    this.#role = role;
    this.silences = new Silences(store);
    this.#overviews = new Overviews(history, log);
    const isUnready = (id: string) => this.#overviews.isAwaited(id) || role.overviews?.has(id) === true;
    const refreshUnready = role.overviews?.refresh;
    this.senders = new Senders(
      { ...transport, outbox, history, log, isBackfilling, isUnready, refreshUnready },
      role.sends,
    );
  }

  /** Never fails: what the store cannot take now is done later. */
  async configure(config: Config): Promise<void> {
    const setup = {
      config,
      app: config.app,
      directory: new Directory(config),
      redactor: createRedactor(config.app.redact, config.app.redactExcept),
    };
    await this.#moving.run(() => this.#rehome(setup)).catch(() => {});
  }

  /** Takes up what an earlier run left. */
  async start(config: Config): Promise<void> {
    await this.silences.load();
    await this.configure(config);
    this.#chores = [
      repeatedly('bring the outbox up to date', 1000, this.#log, () => this.#catchUp(), this.#dueBell),
      repeatedly('prune history', 10_000, this.#log, (signal) => this.#prune(signal)),
    ];
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#chores.map((stop) => stop()), this.#overviews.stop(), this.senders.stop()]);
    await this.#moving.run(async () => {});
  }

  /** History has grown. */
  announce(): void {
    for (const bell of this.listeners) bell.ring();
  }

  /** Its role has grown, so it takes up what another process left. */
  reconsider(): void {
    this.#due = { handover: true, release: true };
    this.#dueBell.ring();
  }

  /** It no longer sends. Resolves once its senders have stopped. */
  resign(): Promise<void> {
    return this.#moving.run(() => this.senders.without(this.senders.running, async () => {}));
  }

  /** Has `commit` store what these notifications become, in one transaction with whatever caused them. */
  accept(
    notifications: Notification[],
    commit: (outgoing: Outgoing[]) => Promise<void>,
    backlog?: Backlog,
  ): Promise<void> {
    if (notifications.length === 0) return commit([]);
    return this.#addressing.run(async () => {
      const resolved = notifications.filter(({ status }) => status === 'resolved').map(({ key }) => key);
      const firing = resolved.length > 0 ? await this.#store.history.firing(resolved) : new Map();
      const intake = { ...this.#intake(), backlog, firing };
      const outgoing = notifications.map((notification) => admit(notification, intake));
      const awaited = outgoing.filter((one) => this.#wantsOverview(one) && this.#overviews.reserve(one.message));
      const shared = this.#role.overviews;
      try {
        if (awaited.length > 0)
          await shared?.reserve(
            awaited.map(({ message }) => message.id),
            this.#setup.app.ai!.timeoutMillis,
          );
        await commit(outgoing);
      } catch (error) {
        for (const { message } of awaited) this.#overviews.cancel(message);
        throw error;
      }
      this.announce();
      const { app, redactor } = this.#setup;
      for (const one of awaited) {
        this.#overviews
          .write(one.message, app.ai!, redactor)
          .then(() => shared?.done(one.message.id))
          .then(() => this.#wake([one]));
      }
      this.#wake(outgoing);
    });
  }

  /** Log text that is to be stored or shown outside a notification. */
  redact(text: string): string {
    return this.#setup.redactor.text(text);
  }

  /** One attempt, past the store, for news that the store cannot take. True if anybody got it. */
  async sendUnstored(notification: Notification, signal: AbortSignal): Promise<boolean> {
    const { message, endpoints } = admit(notification, this.#intake());
    const outcomes = await Promise.all(
      endpoints.map((id) => this.#transport.send(this.senders.endpointOf(id)!, message, signal)),
    );
    return outcomes.some(({ result }) => result === 'sent');
  }

  /** Sends dead letters again, and returns their number. */
  retry(filter: DeliveryFilter): Promise<number> {
    return this.#moving.run(async () => {
      const revived = await this.#store.outbox.revive(filter, Date.now());
      const byEndpoint = new Map<string, Delivery[]>(revived.map(({ endpoint }) => [endpoint, []]));
      for (const delivery of revived) byEndpoint.get(delivery.endpoint)!.push(delivery);
      const { endpoints } = this.#setup.directory;
      for (const [id, deliveries] of byEndpoint) if (endpoints.has(id)) this.senders.wake(id, deliveries);
      if ([...byEndpoint.keys()].some((id) => !endpoints.has(id))) await this.#rehome(this.#setup);
      return revived.length;
    });
  }

  purge(filter: DeliveryFilter): Promise<number> {
    const { outbox } = this.#store;
    return this.#moving.run(async () => {
      const [first] = (await outbox.page({ state: 'pending', ...filter, limit: 1 })).items;
      if (first?.state !== 'pending') return outbox.purge(filter);
      const isOne = filter.id !== undefined || filter.endpoint !== undefined;
      return this.senders.without(isOne ? [first.endpoint] : await outbox.endpoints(), () => outbox.purge(filter));
    });
  }

  #intake(): Intake {
    const { app, directory, redactor } = this.#setup;
    const now = Date.now();
    const endpointOf = (id: string) => this.senders.endpointOf(id);
    return {
      now,
      directory,
      redactor,
      publicUrl: app.publicUrl,
      isSilenced: this.silences.at(now),
      endpointOf,
      firing: new Map(),
    };
  }

  #wantsOverview({ message, endpoints }: Outgoing): boolean {
    const { app, directory } = this.#setup;
    if (!app.ai || endpoints.length === 0 || message.status === 'resolved' || message.backfill) return false;
    return directory.alertOf(message)?.aiOverviewEnabled === true;
  }

  #wake(outgoing: Pick<Outgoing, 'endpoints'>[]): void {
    for (const id of new Set(outgoing.flatMap(({ endpoints }) => endpoints))) this.senders.wake(id);
  }

  /** Swaps the setup, and moves what waits for endpoints that it lacks before anything newer is addressed. */
  async #rehome(setup: Setup): Promise<void> {
    const { outbox } = this.#store;
    const { senders } = this;
    const { endpoints } = setup.directory;
    const outdated = senders.outdatedBy(endpoints);
    // A pager that lives on may inherit pages from one that is gone.
    const losesPager = outdated.some((id) => !endpoints.has(id) && senders.endpointOf(id)!.audience === 'pager');
    const successors = losesPager
      ? [...endpoints.values()].filter(({ audience }) => audience === 'pager').map(({ id }) => id)
      : [];
    const [sends, isAgreed] = [this.#role.sends(), this.#role.isAgreed(setup.config)];
    this.#due.handover = true;
    await senders.without([...outdated, ...successors], () =>
      this.#addressing.run(async () => {
        this.#setup = setup;
        senders.learn(endpoints.values());
        if (!sends || !isAgreed) return;
        const handover = new EndpointHandover(outbox, setup.directory, Date.now());
        for (const id of (await outbox.endpoints()).filter((id) => !endpoints.has(id))) {
          const remembered = senders.endpointOf(id) !== undefined;
          await handover.notificationLog(id, remembered);
          await handover.deliveries(id, remembered);
        }
      }),
    );
    for (const id of await outbox.endpoints()) senders.wake(id);
    this.#due.handover = this.#role.sends() && !sends;
    this.#awaitsAgreement = sends && !isAgreed;
  }

  async #catchUp(): Promise<void> {
    if (this.#awaitsAgreement && this.#role.isAgreed(this.#setup.config)) this.#due.handover = true;
    if (this.#due.handover) await this.#moving.run(() => this.#rehome(this.#setup));
    if (this.silences.anyLifted(Date.now())) this.#due.release = true;
    if (!this.#due.release) return;
    this.#due.release = false;
    try {
      for (let after: string | undefined = ''; after !== undefined; )
        after = await this.#addressing.run(this.#release.bind(this, after));
    } catch (error) {
      this.#due.release = true;
      throw error;
    }
  }

  /** Sends one page of the firings that no silence covers any more. Returns where the next page starts. */
  async #release(afterKey: string): Promise<string | undefined> {
    const { history } = this.#store;
    const { now, directory, isSilenced } = this.#intake();
    const page = await history.silenced(afterKey, PAGE);
    // Whoever would commit a firing's resolve releases it, so that the two take turns.
    const isOwn = ({ alertName, dataSource }: Message) =>
      alertName === HEALTH_ALERT ? this.#role.sends() : this.#role.judges(dataSource);
    const due = page.filter((message) => isOwn(message) && !isSilenced(message));
    const withheld = due.length > 0 ? await history.firing(due.map(({ key }) => key)) : undefined;
    const outgoing = due.map((message) => ({
      message,
      endpoints: targetsAfterSilence(message, directory, withheld?.get(message.key)?.endpoints ?? []),
    }));
    if (outgoing.length > 0) await history.release(outgoing, now);
    this.#wake(outgoing);
    if (page.length < PAGE) return undefined;
    await nextTurn();
    return page.at(-1)!.key;
  }

  async #prune(signal: AbortSignal): Promise<void> {
    const before = Date.now() - this.#setup.app.historyMillis;
    while (!signal.aborted && this.#role.sends() && (await this.#store.history.prune(before, MOST_KEPT)))
      await nextTurn();
  }
}
