import { setMaxListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Bell, messageOf } from '@logbuddy/base';
import type { Endpoint, Message, Outcome, resend, send } from '@logbuddy/notify';
import type { Logger } from '@logbuddy/server';
import type { Incidents } from '../../store/incidents.ts';
import type { Change, Outbox } from '../../store/outbox.ts';
import type { Waiter } from '../schedule/key-queue.ts';
import { PAGE, Schedule, type ScheduleContext } from '../schedule/schedule.ts';
import type { SteadyClock } from '../steady-clock.ts';
import { closeQuietPages, dropQuietMembers } from './quiet-pages.ts';
import { Reminders } from './reminders.ts';
import { changesForStore, deliveriesFromStore, memoryFromStore } from './stored-times.ts';

/** How long a stop waits for answers that are on their way, which spares their receivers a repeat. */
const GRACE_MILLIS = 1500;
/** While deliveries keep coming, reading them holds up sending for no longer than this. */
const LONGEST_LOAD_MILLIS = 1000;
const STORE_RETRY_MILLIS = 2000;

export interface Transport {
  send: typeof send;
  resend: typeof resend;
}

export interface SenderContext extends Transport, Pick<ScheduleContext, 'isBackfilling' | 'isUnready'> {
  outbox: Outbox;
  incidents: Incidents;
  clock: SteadyClock;
  log: Logger;
  /** Brings `isUnready` up to date for the deliveries that have just been read. */
  refreshUnready?(): Promise<void>;
  /** The endpoint as it was when it had this `scope`, if that is still known. */
  formerEndpoint(id: string, scope: string): Endpoint | undefined;
}

/**
 * Sends one endpoint's deliveries, until it is stopped. One loop makes every change, and stores each answer before
 * the next call goes out. So a sender that starts from the store after a crash repeats only the calls under way.
 */
export class Sender {
  readonly endpoint: Endpoint;
  /** Why the last attempt failed. */
  reason = '';
  #context: SenderContext;
  #schedule: Schedule | undefined;
  #reminders = new Reminders();
  #lastId = 0;
  #hasNews = true;
  #changes: Change[] = [];
  #sending = new Map<Waiter, Promise<void>>();
  #answers: [Waiter, Message, Outcome][] = [];
  #bell = new Bell();
  #stopping = new AbortController();
  /** Cuts off the calls that are under way. */
  #cut = new AbortController();
  #running: Promise<void>;

  constructor(endpoint: Endpoint, context: SenderContext) {
    this.endpoint = endpoint;
    this.#context = { ...context, log: context.log.child({ endpoint: endpoint.id }) };
    setMaxListeners(0, this.#cut.signal);
    this.#running = this.#run();
  }

  /** On the wall clock. */
  get failingSince(): number | undefined {
    const since = this.#schedule?.waiting.size ? this.#schedule.rateLimiter.state.failingSince : undefined;
    return since && since + this.#context.clock.offset;
  }

  /** There may be more to send. */
  wake(): void {
    this.#hasNews = true;
    this.#bell.ring();
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    const timer = setTimeout(() => this.#cut.abort(), GRACE_MILLIS);
    await this.#running;
    clearTimeout(timer);
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      try {
        const schedule = await this.#open();
        try {
          while (!signal.aborted) await this.#bell.wait((await this.#step(schedule)) - this.#now(), signal);
        } finally {
          await Promise.all(this.#sending.values());
          this.#settle(schedule);
          await this.#flush();
        }
      } catch (error) {
        this.#context.log.error({ reason: messageOf(error) }, 'the outbox cannot be used');
        await new Bell().wait(STORE_RETRY_MILLIS, signal);
      }
    }
  }

  async #open(): Promise<Schedule> {
    const { outbox, isBackfilling, isUnready, clock } = this.#context;
    this.#lastId = 0;
    this.#hasNews = true;
    const memory = memoryFromStore(await outbox.memory(this.endpoint.id), clock);
    this.#schedule = new Schedule(this.endpoint, memory, {
      isBackfilling,
      isUnready,
      write: (change) => this.#changes.push(change),
      messages: async (ids) => {
        if (this.#changes.some(({ kind }) => kind === 'replace')) await this.#flush();
        return outbox.messages(ids);
      },
      loggedMessage: async (key) => (await outbox.loggedMessages(this.endpoint.id, [key]))[0],
    });
    return this.#schedule;
  }

  /** Returns when the next step is due. */
  async #step(schedule: Schedule): Promise<number> {
    this.#settle(schedule);
    const hadNews = await this.#load(schedule);
    const quietContext = { ...this.#context, flush: () => this.#flush() };
    await dropQuietMembers(schedule, quietContext);
    await closeQuietPages(schedule, quietContext);
    // Looking through a long queue after every answer would take quadratic time.
    if (hadNews || schedule.waiting.size <= PAGE) await schedule.tidy(this.#now());
    const remindAt = this.endpoint.forgets ? await this.#remind(schedule) : Infinity;

    const starts: { waiter: Waiter; message: Message }[] = [];
    let nextAt = Infinity;
    while (this.#sending.size + starts.length < schedule.rateLimiter.slots && !this.#stopping.signal.aborted) {
      const next = await schedule.take(this.#now());
      if (typeof next === 'number') {
        nextAt = next;
        break;
      }
      starts.push(next);
    }
    // Either call fails if another member has taken over sending, so a sender that was frozen makes no stale call.
    if (!schedule.mayDefer(this.#changes)) await this.#flush();
    else if (starts.length > 0) await this.#context.outbox.confirmLease();
    for (const { waiter, message } of starts) this.#sending.set(waiter, this.#attempt(schedule, waiter, message));
    return Math.min(nextAt, remindAt, schedule.notificationLog.dueAt, schedule.groups.dueAt);
  }

  /**
   * Reads new deliveries from the outbox. Returns false, without reading, if the sender has not been woken since the
   * last read.
   */
  async #load(schedule: Schedule): Promise<boolean> {
    if (!this.#hasNews) return false;
    this.#hasNews = false;
    const { outbox, clock, refreshUnready } = this.#context;
    for (const end = clock.now() + LONGEST_LOAD_MILLIS; clock.now() < end; await nextTurn()) {
      const page = await outbox.waiting(this.endpoint.id, this.#lastId, PAGE);
      for (const delivery of deliveriesFromStore(page, clock)) schedule.add(delivery, clock.now());
      this.#lastId = page.at(-1)?.id ?? this.#lastId;
      if (page.length > 0) await refreshUnready?.();
      if (page.length < PAGE) return true;
      // Folding page by page keeps each step short, however many wait.
      await schedule.tidy(clock.now());
      await this.#flush();
    }
    this.wake();
    return true;
  }

  #now(): number {
    return this.#context.clock.now();
  }

  /** Sends the next batch of reminders. No other call starts meanwhile, so a firing's reminder cannot follow its resolve. */
  async #remind({ notificationLog, rateLimiter }: Schedule): Promise<number> {
    const { outbox, resend, log } = this.#context;
    const dueAt = () => Math.max(this.#reminders.dueAt, rateLimiter.state.pausedUntil);
    if (dueAt() > this.#now()) return dueAt();
    await this.#flush();
    const busy = new Set([...this.#sending.keys(), ...this.#answers.map(([waiter]) => waiter)].map(({ key }) => key));
    const outcome = await this.#reminders.step(
      this.#now(),
      () => notificationLog.keys(),
      (keys) =>
        outbox.loggedMessages(
          this.endpoint.id,
          keys.filter((key) => !busy.has(key)),
        ),
      (messages) => resend(this.endpoint, messages, this.#cut.signal),
    );
    if (outcome?.result === 'retry') rateLimiter.pause(this.#now(), outcome.retryAfterMillis);
    if (outcome && outcome.result !== 'sent')
      log.warn({ reason: outcome.reason }, 'open alerts could not be sent again');
    return dueAt();
  }

  async #attempt({ notificationLog }: Schedule, waiter: Waiter, message: Message): Promise<void> {
    const { send, formerEndpoint } = this.#context;
    // A page is resolved where it was opened, also after a reload has changed the endpoint's key.
    const scope = this.endpoint.forgets ? undefined : notificationLog.get(message.key)?.openIn;
    const endpoint = (scope && formerEndpoint(this.endpoint.id, scope)) || this.endpoint;
    const outcome = await send(endpoint, message, this.#cut.signal);
    if (outcome.result !== 'retry' || !this.#cut.signal.aborted) this.#answers.push([waiter, message, outcome]);
    this.#sending.delete(waiter);
    this.#bell.ring();
  }

  #settle(schedule: Schedule): void {
    const { log } = this.#context;
    for (const [waiter, message, outcome] of this.#answers.splice(0)) {
      const dead = schedule.settle(waiter, message, outcome, this.#now());
      const reason = outcome.result === 'sent' ? '' : outcome.reason;
      if (dead > 0) log.error({ reason, count: dead }, 'notifications are now dead letters');
      else if (reason && reason !== this.reason) log.warn({ reason }, 'a notification will be sent again');
      else if (this.reason && !reason) log.info('notifications get through again');
      this.reason = reason;
    }
  }

  /** On a full disk this waits for room, so that what was sent is not forgotten and sent again. */
  async #flush(): Promise<void> {
    const { outbox, log, clock } = this.#context;
    this.#schedule!.saveRateLimiter();
    for (let failures = 0; this.#changes.length > 0; failures++) {
      try {
        await outbox.change(this.endpoint.id, changesForStore(this.#changes, clock));
        this.#changes = [];
      } catch (error) {
        if (this.#stopping.signal.aborted) throw error;
        if (failures === 0) log.error({ reason: messageOf(error) }, 'the outbox cannot be written, so sending waits');
        await new Bell().wait(STORE_RETRY_MILLIS, this.#stopping.signal);
      }
    }
  }
}
