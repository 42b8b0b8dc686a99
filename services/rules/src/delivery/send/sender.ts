import { setMaxListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Bell, messageOf } from '@logbuddy/base';
import type { Endpoint, Message, Outcome, resend, send } from '@logbuddy/notify';
import type { Logger } from '@logbuddy/server';
import type { History } from '../../store/history.ts';
import type { Change, Delivery, NotificationLogEntry, Outbox } from '../../store/outbox.ts';
import type { Waiter } from '../schedule/key-queue.ts';
import { PAGE, Schedule, type ScheduleContext } from '../schedule/schedule.ts';
import { digestKeyOf } from '../schedule/waiting.ts';
import { Reminders } from './reminders.ts';

/** How long a stop waits for answers that are on their way, which spares their receivers a repeat. */
const GRACE_MILLIS = 1500;
const STORE_RETRY_MILLIS = 2000;

export interface Transport {
  send: typeof send;
  resend: typeof resend;
}

export interface SenderContext extends Transport, Pick<ScheduleContext, 'isBackfilling' | 'isUnready'> {
  outbox: Outbox;
  history: History;
  log: Logger;
  /** Brings `isUnready` up to date for the deliveries that have just been read. */
  refreshUnready?(): Promise<void>;
  /** The endpoint as it was when it had this `scope`, if that is still known. */
  formerEndpoint(id: string, scope: string): Endpoint | undefined;
}

/**
 * Sends one endpoint's deliveries, until it is stopped. One loop makes every change, and stores it before the next
 * call goes out. So a sender that starts from the store, after a crash, at most repeats the calls that were under way.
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
  #revived: Delivery[] = [];
  #changes: Change[] = [];
  #sending = new Map<Waiter, Promise<void>>();
  #answers: [Waiter, Message, Outcome][] = [];
  #bell = new Bell();
  #stopping = new AbortController();
  #cut = new AbortController();
  #running: Promise<void>;

  constructor(endpoint: Endpoint, context: SenderContext) {
    this.endpoint = endpoint;
    this.#context = { ...context, log: context.log.child({ endpoint: endpoint.id }) };
    setMaxListeners(0, this.#cut.signal);
    this.#running = this.#run();
  }

  get failingSince(): number | undefined {
    return this.#schedule?.waiting.size ? this.#schedule.rateLimiter.state.failingSince : undefined;
  }

  /** There may be more to send. `revived` are dead letters that wait again. */
  wake(revived: Delivery[] = []): void {
    this.#hasNews = true;
    this.#revived = this.#revived.concat(revived);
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
          while (!signal.aborted) await this.#bell.wait((await this.#step(schedule)) - Date.now(), signal);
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
    const { outbox, isBackfilling, isUnready } = this.#context;
    this.#lastId = 0;
    this.#hasNews = true;
    this.#schedule = new Schedule(this.endpoint, await outbox.memory(this.endpoint.id), {
      isBackfilling,
      isUnready,
      write: (change) => this.#changes.push(change),
      messages: async (ids) => {
        if (this.#changes.some(({ kind }) => kind === 'replace')) await this.#flush();
        return outbox.messages(ids);
      },
    });
    return this.#schedule;
  }

  /** Returns when the next step is due. */
  async #step(schedule: Schedule): Promise<number> {
    this.#settle(schedule);
    const hadNews = await this.#load(schedule);
    if (schedule.notificationLog.dueAt <= Date.now()) await this.#closeQuietPages(schedule);
    // Looking through a long queue after every answer would take quadratic time.
    if (hadNews || schedule.waiting.size <= PAGE) await schedule.tidy(Date.now());
    const remindAt = this.endpoint.forgets ? await this.#remind(schedule) : Infinity;

    const starts: { waiter: Waiter; message: Message }[] = [];
    let nextAt = Infinity;
    while (this.#sending.size + starts.length < schedule.rateLimiter.slots && !this.#stopping.signal.aborted) {
      const next = await schedule.take(Date.now());
      if (typeof next === 'number') {
        nextAt = next;
        break;
      }
      starts.push(next);
    }
    await this.#flush();
    for (const { waiter, message } of starts) this.#sending.set(waiter, this.#attempt(schedule, waiter, message));
    return Math.min(nextAt, remindAt, schedule.notificationLog.dueAt);
  }

  async #load({ waiting }: Schedule): Promise<boolean> {
    if (!this.#hasNews) return false;
    this.#hasNews = false;
    // Those with higher ids come with the pages below.
    const revived = this.#revived.splice(0).filter(({ id }) => id <= this.#lastId);
    const known = new Set(revived.length > 0 ? Array.from(waiting.all(), ({ id }) => id) : []);
    for (const delivery of revived) if (!known.has(delivery.id)) waiting.add(delivery);
    for (;;) {
      const page = await this.#context.outbox.waiting(this.endpoint.id, this.#lastId, PAGE);
      for (const delivery of page) waiting.add(delivery);
      this.#lastId = page.at(-1)?.id ?? this.#lastId;
      if (page.length > 0) await this.#context.refreshUnready?.();
      if (page.length < PAGE) return true;
      await nextTurn();
    }
  }

  /** This also closes a page whose own resolve went astray, and leaves open one whose alert is still firing. */
  async #closeQuietPages(schedule: Schedule): Promise<void> {
    const { history, outbox } = this.#context;
    const now = Date.now();
    const isWaiting = (logEntry: NotificationLogEntry) =>
      schedule.waiting.queueOf({ ...logEntry, backfill: false }) !== undefined;
    const quiet = schedule.notificationLog.review(now, isWaiting).slice(0, PAGE);
    if (quiet.length === 0) return;
    await this.#flush();
    const firing = await history.firing(quiet.map(({ key }) => key));
    for (const logEntry of quiet) {
      const { key, source, alert } = logEntry;
      if (key === digestKeyOf(source, alert) ? await history.anyFiring(source, alert) : firing.has(key))
        logEntry.touchedAt = now;
      else schedule.close(logEntry, (await outbox.loggedMessages(this.endpoint.id, [key]))[0]!, now);
    }
  }

  /** Nothing starts meanwhile, so a reminder of a firing cannot overtake its resolve. */
  async #remind({ notificationLog, rateLimiter }: Schedule): Promise<number> {
    const { outbox, resend, log } = this.#context;
    const dueAt = () => Math.max(this.#reminders.dueAt, rateLimiter.state.pausedUntil);
    if (dueAt() > Date.now()) return dueAt();
    await this.#flush();
    const busy = new Set([...this.#sending.keys(), ...this.#answers.map(([waiter]) => waiter)].map(({ key }) => key));
    const outcome = await this.#reminders.step(
      Date.now(),
      () => notificationLog.keys(),
      (keys) =>
        outbox.loggedMessages(
          this.endpoint.id,
          keys.filter((key) => !busy.has(key)),
        ),
      (messages) => resend(this.endpoint, messages, this.#cut.signal),
    );
    if (outcome?.result === 'retry') rateLimiter.pause(Date.now(), outcome.retryAfterMillis);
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
      const dead = schedule.settle(waiter, message, outcome, Date.now());
      const reason = outcome.result === 'sent' ? '' : outcome.reason;
      if (dead > 0) log.error({ reason, count: dead }, 'notifications are now dead letters');
      else if (reason && reason !== this.reason) log.warn({ reason }, 'a notification will be sent again');
      else if (this.reason && !reason) log.info('notifications get through again');
      this.reason = reason;
    }
  }

  /** On a full disk this waits for room, so that what was sent is not forgotten and sent again. */
  async #flush(): Promise<void> {
    const { outbox, log } = this.#context;
    this.#schedule!.saveRateLimiter();
    for (let failures = 0; this.#changes.length > 0; failures++) {
      try {
        await outbox.change(this.endpoint.id, this.#changes);
        this.#changes = [];
      } catch (error) {
        if (this.#stopping.signal.aborted) throw error;
        if (failures === 0) log.error({ reason: messageOf(error) }, 'the outbox cannot be written, so sending waits');
        await new Bell().wait(STORE_RETRY_MILLIS, this.#stopping.signal);
      }
    }
  }
}
