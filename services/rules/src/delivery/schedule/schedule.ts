import { setImmediate as nextTurn } from 'node:timers/promises';
import { formatDuration } from '@logbuddy/base';
import { type Endpoint, type Message, type Outcome, RateLimiter } from '@logbuddy/notify';
import type { Change, Delivery, Ending, NotificationLogEntry, Outbox } from '../../store/outbox.ts';
import { DigestBuilder } from './digest.ts';
import { afterStorm, type Fold, foldOfKey, heldUntil, MOST_WAITING, storms, type View } from './folds.ts';
import { Groups, isMemberEntry } from './groups.ts';
import type { Waiter } from './key-queue.ts';
import { NotificationLog } from './notification-log.ts';
import { Waiting } from './waiting.ts';

/** How many rows are read before other work gets a turn. */
export const PAGE = 1000;

export interface ScheduleContext {
  /** In order of id, with all changes so far. */
  messages(ids: number[]): Promise<Message[]>;
  /** The last message that the notification log has for a key. */
  loggedMessage(key: string): Promise<Message | undefined>;
  write(change: Change): void;
  isBackfilling(source: string): boolean;
  /** Its context or its AI overview is still to come. */
  isUnready(messageId: string): boolean;
}

/** Decides what one endpoint gets next, and what each of its answers means. It is handed the time, and makes no calls. */
export class Schedule {
  readonly waiting: Waiting;
  readonly rateLimiter: RateLimiter;
  readonly notificationLog: NotificationLog;
  readonly groups: Groups;
  readonly endpoint: Endpoint;
  #context: ScheduleContext;
  /** The resolves of quiet pages. They are not stored: after a crash the page is still open, and is closed anew. */
  #closings = new WeakMap<Waiter, Message>();
  #savedRateLimiter: string;

  constructor(endpoint: Endpoint, saved: Awaited<ReturnType<Outbox['memory']>>, context: ScheduleContext) {
    this.endpoint = endpoint;
    this.#context = context;
    this.waiting = new Waiting(endpoint);
    this.rateLimiter = new RateLimiter(endpoint, saved.rateLimiter);
    const ofKeys = saved.notificationLog.filter((entry) => !isMemberEntry(entry));
    this.notificationLog = new NotificationLog(endpoint, ofKeys, context.write);
    this.groups = new Groups(endpoint, saved.notificationLog.filter(isMemberEntry), context.write);
    this.#savedRateLimiter = JSON.stringify(this.rateLimiter.state);
  }

  /** Takes the endpoint's deliveries in order of id. */
  add(delivery: Delivery, now: number): void {
    let ending = this.groups.admit(delivery, now);
    if (!ending && delivery.status === 'acknowledged') {
      this.#dropRepeats(delivery);
      if (!this.endpoint.acknowledges) ending = 'unneeded';
    }
    if (ending) this.#context.write({ kind: 'remove', ids: [delivery.id], ending });
    else this.waiting.add(delivery);
  }

  /** Queues `message`, the resolve for a page that has been quiet. */
  close({ source, alert, key, isGroup }: NotificationLogEntry, message: Message, now: number): void {
    const delivery = { id: 0, messageId: message.id, key, source, alert, status: message.status, createdAt: now };
    // One attempt is noted in advance, since a delivery that has been tried is never folded into a digest.
    const untouched = { backfill: false, digest: null, attempts: 1, failingSince: null };
    const waiter: Delivery = { ...delivery, ...untouched, groupKey: isGroup ? key : null };
    this.#closings.set(waiter, message);
    this.waiting.add(waiter);
  }

  /** Runs the folding stages over all that waits. */
  async tidy(now: number): Promise<void> {
    if (this.#foldsNothing && this.waiting.size <= MOST_WAITING) return;
    const view = this.#view(now);
    for (const alert of this.waiting.alerts()) {
      const folds = [...alert.keys.values()].flatMap((queue) => foldOfKey(view, queue) ?? []);
      const unheard = folds.flatMap(({ reason, members }) => (reason === 'unheard' ? members : []));
      this.#remove(unheard, 'unneeded');
      for (const fold of folds) if (fold.reason !== 'unheard') await this.#fold(fold);
    }
    const allowance = this.rateLimiter.allowance(now);
    if (this.waiting.size <= Math.min(allowance, MOST_WAITING)) return;
    for (const fold of storms(view, allowance)) await this.#fold(fold);
  }

  /** Begins the next attempt. Where none is due, says when one may be. */
  async take(now: number): Promise<{ waiter: Waiter; message: Message } | number> {
    if (this.waiting.size === 0) return Infinity;
    if (this.rateLimiter.resumeAt > now) return this.rateLimiter.resumeAt;
    const view = this.#view(now);
    const roomAt = [this.rateLimiter.roomAt(now, false), this.rateLimiter.roomAt(now, true)];
    for (;;) {
      const queue = this.waiting.next(now, (alert, queue) => {
        if (this.#context.isUnready(queue.head.messageId)) return Infinity;
        const wasQuiet = now - alert.lastTriedAt >= 60_000;
        return Math.max(queue.head.dueAt ?? 0, heldUntil(view, alert, queue), roomAt[Number(wasQuiet)]!);
      });
      if (typeof queue === 'number') return queue;
      const fold = foldOfKey(view, queue);
      if (!fold) return this.#begin(queue.head, now);
      await this.#fold(fold);
    }
  }

  /** Takes the outcome of an attempt, and returns how many dead letters that makes. */
  settle(waiter: Waiter, message: Message, outcome: Outcome, now: number): number {
    const { rateLimiter, notificationLog } = this;
    if (outcome.result === 'retry') return this.#postpone(waiter, message, outcome, now);
    if (rateLimiter.isDown) for (const other of this.waiting.all()) if (other.dueAt !== Infinity) other.dueAt = 0;
    rateLimiter.recovered();
    if (outcome.result === 'failed') {
      notificationLog.buried(message, now, waiter.attempts === 1);
      return this.#bury([waiter], outcome.reason, now);
    }
    rateLimiter.pause(now, outcome.pauseMillis);
    notificationLog.delivered(message, now);
    const alert = this.waiting.alertOf(waiter);
    if (waiter.digest === 'storm') alert.storm = afterStorm(alert, this.endpoint, now);
    this.#remove([waiter], 'sent');
    return 0;
  }

  /**
   * Whether these changes may be stored with the answers to the calls, and not before the calls. An attempt is stored
   * first only so that a message which the endpoint may have is never folded after a crash.
   */
  mayDefer(changes: Change[]): boolean {
    return (
      this.#foldsNothing &&
      this.waiting.size < PAGE &&
      changes.every((one) => one.kind === 'attempt' && one.attempts === 1)
    );
  }

  /** Writes the rate limiter, if it has changed. */
  saveRateLimiter(): void {
    const state = JSON.stringify(this.rateLimiter.state);
    if (state !== this.#savedRateLimiter) this.#context.write({ kind: 'rateLimiter', state: JSON.parse(state) });
    this.#savedRateLimiter = state;
  }

  get #foldsNothing(): boolean {
    const { audience, maxPerMinute, groupBy } = this.endpoint;
    return audience === 'program' && maxPerMinute === Infinity && !groupBy;
  }

  /** Once an incident is acknowledged, an endpoint that has had a firing of its key needs none of those that wait. */
  #dropRepeats(acknowledgement: Delivery): void {
    const waiters = this.waiting.queueOf(acknowledgement)?.list() ?? [];
    const repeats = waiters.slice(
      waiters.findLastIndex(({ status, attempts }) => status !== 'firing' || attempts > 0) + 1,
    );
    if (repeats.length > 0 && this.notificationLog.get(acknowledgement.key)?.firedAt)
      this.#remove(repeats, 'acknowledged');
  }

  #view(now: number): View {
    const { isBackfilling } = this.#context;
    return {
      now,
      policy: this.endpoint,
      waiting: this.waiting,
      logEntryOf: (key) => this.notificationLog.get(key),
      isBackfilling,
    };
  }

  async #begin(waiter: Waiter, now: number): Promise<{ waiter: Waiter; message: Message }> {
    const message = this.#closings.get(waiter) ?? (await this.#messageOf(waiter));
    waiter.dueAt = Infinity;
    this.#context.write({ kind: 'attempt', id: waiter.id, attempts: ++waiter.attempts });
    this.waiting.alertOf(waiter).lastTriedAt = now;
    this.rateLimiter.tried(now);
    this.notificationLog.trying(message, waiter.groupKey !== null, now);
    return { waiter, message };
  }

  async #messageOf({ id, key }: Waiter): Promise<Message> {
    // An acknowledgement that has joined a group is stored with its member's key.
    const message = { ...(await this.#context.messages([id]))[0]!, key };
    if (!this.endpoint.forgets || !message.digest || this.notificationLog.get(key)?.openIn === undefined)
      return message;
    // Alertmanager knows an alert by its labels, so every digest for one page must repeat those that opened it.
    const { alertName, dataSource, severity, labels, group } = (await this.#context.loggedMessage(key)) ?? message;
    return { ...message, alertName, dataSource, severity, labels, group };
  }

  #postpone(waiter: Waiter, message: Message, outcome: Outcome & { result: 'retry' }, now: number): number {
    const { rateLimiter } = this;
    const { retryForMillis } = this.endpoint;
    rateLimiter.failed(now, waiter.messageId);
    waiter.failingSince ??= now;
    const { attempts, failingSince } = waiter;
    waiter.dueAt = rateLimiter.retryAt(now, { attempts, failingSince }, outcome.retryAfterMillis);
    this.#context.write({ kind: 'fail', id: waiter.id, failingSince, reason: outcome.reason });

    // Time runs from the first failure, so that LogBuddy's own downtime uses none of it.
    const isOver = (since: number | null | undefined) => now - (since ?? Infinity) >= retryForMillis;
    const expired = new Set(isOver(waiter.failingSince) ? [waiter] : []);
    if (isOver(rateLimiter.state.failingSince)) {
      for (const other of this.waiting.all())
        if (other.dueAt !== Infinity && isOver(other.createdAt)) expired.add(other);
    }
    if (expired.size === 0) return 0;
    if (expired.has(waiter)) this.notificationLog.buried(message, now, false);
    const count = this.#bury([...expired], `${outcome.reason}; given up after ${formatDuration(retryForMillis)}`, now);
    if (this.waiting.size === 0) rateLimiter.recovered();
    return count;
  }

  #bury(waiters: Waiter[], reason: string, now: number): number {
    this.waiting.remove(waiters);
    this.#context.write({ kind: 'bury', ids: waiters.map(({ id }) => id), reason });
    for (const message of waiters.flatMap((waiter) => this.#closings.get(waiter) ?? [])) {
      this.notificationLog.buried(message, now, false);
      this.#context.write({ kind: 'lose', message, now, reason });
    }
    return waiters.length;
  }

  #remove(waiters: Waiter[], ending: Ending, into?: number): void {
    this.waiting.remove(waiters);
    if (waiters.length > 0) this.#context.write({ kind: 'remove', ids: waiters.map(({ id }) => id), ending, into });
  }

  /** The digest takes the last member's row, in the transaction that removes the others. */
  async #fold({ reason, members }: Fold): Promise<void> {
    if (reason === 'unheard') return this.#remove(members, 'unneeded');
    const last = members.at(-1)!;
    const groupKey = last.groupKey && (reason === 'storm' ? this.waiting.alertOf(last).digestKey : last.groupKey);
    const builder = new DigestBuilder(reason, groupKey ?? undefined);
    for (let at = 0; at < members.length; at += PAGE) {
      if (at > 0) await nextTurn();
      const ids = members.slice(at, at + PAGE).map(({ id }) => id);
      for (const message of await this.#context.messages(ids)) builder.add(message);
    }
    const message = builder.build();
    this.#remove(members.slice(0, -1), 'folded', last.id);
    this.waiting.remove([last]);
    const { id: messageId, key, status, alertName: alert, backfill = false } = message;
    // A group's wait runs from its first firing.
    const { createdAt } = reason === 'group' ? members[0]! : last;
    this.waiting.add({ ...last, messageId, key, status, alert, backfill, digest: reason, groupKey, createdAt });
    this.#context.write({ kind: 'replace', id: last.id, message, groupKey, createdAt });
  }
}
