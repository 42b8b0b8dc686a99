import { setMaxListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '@logbuddy/base';
import { writeOverview } from '@logbuddy/notify';
import { contextRequestOf, type Notification } from '@logbuddy/protocol';
import type { Addition, Outgoing } from '../../store/history.ts';
import type { DeliveryContext } from '../context.ts';
import { CONTEXT_MILLIS, type ContextFetcher } from './context-fetcher.ts';

/** The most additions under way at once. Further notifications are sent without theirs, and do not wait. */
const AT_ONCE = { context: 1000, overview: 8 };

type Kind = keyof typeof AT_ONCE;

/** A committed notification, as the engine gave it and as it is stored, and what is to be added to it. */
interface Awaited {
  original: Notification;
  outgoing: Outgoing;
  kinds: Kind[];
}

/**
 * Adds context and AI overviews to notifications that are already committed. Only their own deliveries wait for that.
 * After a crash they go out without.
 */
export class Additions {
  readonly #context: DeliveryContext;
  readonly #fetcher: ContextFetcher;
  readonly #awaited = new Set<string>();
  readonly #counts = { context: 0, overview: 0 };
  readonly #working = new Set<Promise<void>>();
  readonly #stopping = new AbortController();
  /** What is ready in one turn of the event loop is stored in one write. */
  #batch: { additions: Addition[]; stored: Promise<void> } | undefined;

  constructor(context: DeliveryContext, fetcher: ContextFetcher) {
    this.#context = context;
    this.#fetcher = fetcher;
    setMaxListeners(0, this.#stopping.signal);
  }

  isAwaited(id: string): boolean {
    return this.#awaited.has(id);
  }

  /** Commits, and then starts on the additions. `outgoing` has one item for each of `notifications`. */
  async around(notifications: Notification[], outgoing: Outgoing[], commit: () => Promise<void>): Promise<void> {
    const { role, setup } = this.#context;
    const awaited = notifications.flatMap((original, i) => this.#reserve(original, outgoing[i]!) ?? []);
    try {
      const ids = awaited.map(({ outgoing }) => outgoing.message.id);
      const hasOverview = awaited.some(({ kinds }) => kinds.includes('overview'));
      const millis = CONTEXT_MILLIS + (hasOverview ? setup.config.app.ai!.timeoutMillis : 0);
      if (ids.length > 0) await role.additions?.reserve(ids, millis);
      await commit();
    } catch (error) {
      for (const one of awaited) this.#release(one);
      throw error;
    }
    for (const one of awaited) {
      const working = this.#add(one).finally(() => this.#working.delete(working));
      this.#working.add(working);
    }
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#fetcher.stop();
    await Promise.all(this.#working);
  }

  #reserve(original: Notification, outgoing: Outgoing): Awaited | undefined {
    const { config, directory } = this.#context.setup;
    const { message, endpoints } = outgoing;
    const isNews = endpoints.length > 0 && message.status !== 'resolved' && !message.backfill;
    const wantsOverview = config.app.ai && isNews && directory.alertOf(message)?.aiOverviewEnabled;
    const wanted: Kind[] = [];
    if (contextRequestOf(original)) wanted.push('context');
    if (wantsOverview) wanted.push('overview');
    const kinds = wanted.filter((kind) => this.#counts[kind] < AT_ONCE[kind]);
    if (kinds.length === 0) return undefined;
    for (const kind of kinds) this.#counts[kind]++;
    this.#awaited.add(message.id);
    return { original, outgoing, kinds };
  }

  #release({ outgoing, kinds }: Awaited): void {
    for (const kind of kinds) this.#counts[kind]--;
    this.#awaited.delete(outgoing.message.id);
  }

  /** Ends within the time-outs of the context and of the model, and never fails. */
  async #add(awaited: Awaited): Promise<void> {
    const { original, outgoing, kinds } = awaited;
    const { setup, log, senders } = this.#context;
    const { redactor, directory, config } = setup;
    const addition: Addition = { id: outgoing.message.id };
    const context = kinds.includes('context') && (await this.#fetcher.fetch(contextRequestOf(original)!));
    if (context) {
      // It is masked with the whole notification, whose group and value may be secrets that these lines hold too.
      const alert: { field?: string; type?: string } = directory.alertOf(original) ?? {};
      addition.context = redactor.notification({ ...original, context }, alert.field).context;
    }
    if (kinds.includes('overview')) {
      try {
        const message = { ...outgoing.message, ...addition };
        addition.aiOverview = redactor.text(await writeOverview(config.app.ai!, message, this.#stopping.signal));
      } catch (error) {
        log.warn({ reason: messageOf(error) }, 'a notification goes out with no AI overview');
      }
    }
    await this.#store(addition);
    this.#release(awaited);
    senders.wakeEach(outgoing.endpoints);
  }

  #store(addition: Addition): Promise<void> {
    const { store, role, log } = this.#context;
    if (!this.#batch) {
      const additions: Addition[] = [];
      const stored = nextTurn().then(async () => {
        this.#batch = undefined;
        await store.history
          .add(additions.filter(({ context, aiOverview }) => context ?? aiOverview))
          .catch((error) =>
            log.warn({ reason: messageOf(error) }, 'notifications go out with no context or AI overview'),
          );
        await role.additions?.done(additions.map(({ id }) => id));
      });
      this.#batch = { additions, stored };
    }
    this.#batch.additions.push(addition);
    return this.#batch.stored;
  }
}
