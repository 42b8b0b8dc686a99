import { MAX_DELAY, SECOND, type TimeReport } from '@logbuddy/time';
import type { TimedPart } from './timed-part.ts';

/** A part that ends this long before the others may be lagging. It gets as long to show that. */
const TRIAL_MILLIS = 10 * SECOND;

/**
 * At a first start no lag is known, and a part that ends a little before the others may be a slow sender's or a dead
 * one's. This keeps the watermark with that part until its next lines can have shown which.
 */
export class LagTrial {
  /** By the monotonic clock. Infinity until the source has first been read to its end. */
  #endsAt = Infinity;
  readonly #isShared: boolean;

  /** With `isShared`, other readers have parts that this one cannot see. Those are taken to be prompt. */
  constructor(isShared: boolean) {
    this.#isShared = isShared;
  }

  /** Holds back the report of a poll, which was at `wallTime` and `monotonic`. False once the trial is over. */
  hold(
    report: TimeReport,
    parts: Iterable<TimedPart>,
    behind: ReadonlySet<TimedPart>,
    { wallTime, monotonic }: { wallTime: number; monotonic: number },
  ): boolean {
    const isAtEnd = report.caughtUpAt !== undefined;
    if (isAtEnd) this.#endsAt = Math.min(this.#endsAt, monotonic + TRIAL_MILLIS);
    if (monotonic >= this.#endsAt) return false;
    let [oldest, newest] = [Infinity, this.#isShared ? wallTime : -Infinity];
    for (const part of parts) {
      const time = part.progress.newest;
      newest = Math.max(newest, time);
      if (part.wasUnread && !behind.has(part) && time > wallTime - MAX_DELAY) oldest = Math.min(oldest, time);
    }
    const mayLag = oldest < Math.min(newest, wallTime) - TRIAL_MILLIS;
    if (!mayLag) return !isAtEnd;
    report.readUntil = Math.min(report.readUntil ?? oldest, oldest);
    report.caughtUpAt &&= Math.min(report.caughtUpAt, oldest);
    return true;
  }
}
