import { MAX_DELAY, SECOND } from './limits.ts';
import { type Span, widen } from './spans.ts';

/** A jump ahead is confirmed once the entries after it have gone on from there for this much event time. */
const CONFIRM_MILLIS = 10 * SECOND;

/**
 * How far in event time one part has been read. A jump ahead counts only once later entries confirm it, so that an
 * outlier does not make the entries after it late.
 */
export class PartProgress {
  /** The newest time that has been seen, leaving out jumps that are not confirmed. */
  confirmed = -Infinity;
  /** The most that an entry has been behind `confirmed`, up to `MAX_DELAY`. The caller may reset it. */
  lag = 0;
  /** The entries since a jump that is not confirmed yet. `#jumpFrom` is Infinity where there is none. */
  #jumpFrom = Infinity;
  #jumpTo = -Infinity;
  /**
   * The times of the jumps after which entries returned to the old time. Once these span `CONFIRM_MILLIS`, they are taken
   * to be a second sender's, and not outliers.
   */
  #contradicted: Span | undefined;
  readonly #leastJump: number;

  /** Entries may be `disorderMillis` out of order, so a move that is no larger is no jump. */
  constructor(disorderMillis: number) {
    this.#leastJump = Math.max(disorderMillis, 2 * SECOND);
  }

  /** The newest time that is not known to be an outlier's. */
  get newest(): number {
    const other = this.#contradicted;
    const second = other && other.to - other.from >= CONFIRM_MILLIS ? other.to : -Infinity;
    return Math.max(this.confirmed, this.#jumpTo, second);
  }

  see(time: number): void {
    if (time > this.confirmed + this.#leastJump) {
      this.#seeJump(time);
      return;
    }
    if (this.#jumpFrom < Infinity) this.#dropJump(time);
    const behind = this.confirmed - time;
    if (behind < 0) this.confirmed = time;
    else if (behind > this.lag && behind <= MAX_DELAY) this.lag = behind;
  }

  #seeJump(time: number): void {
    if (time < this.#jumpTo - this.#leastJump) this.#dropJump(time);
    if (time < this.#jumpFrom + CONFIRM_MILLIS) {
      this.#jumpFrom = Math.min(this.#jumpFrom, time);
      this.#jumpTo = Math.max(this.#jumpTo, time);
      return;
    }
    this.confirmed = this.#jumpTo;
    this.#jumpFrom = Infinity;
    this.#jumpTo = -Infinity;
    this.see(time);
  }

  /** An entry at `time` is from before the unconfirmed jump, so the part as a whole has not jumped. */
  #dropJump(time: number): void {
    const jump = { from: this.#jumpFrom, to: this.#jumpTo };
    this.#jumpFrom = Infinity;
    this.#jumpTo = -Infinity;
    if (jump.to - time <= MAX_DELAY) {
      // Two senders that are this close are common, and the watermark can wait for the slower.
      this.confirmed = jump.to;
      this.lag = Math.max(this.lag, jump.to - time);
      return;
    }
    const other = this.#contradicted;
    const isSameSender = other && jump.from >= other.from && jump.from <= other.to + MAX_DELAY;
    this.#contradicted = isSameSender ? widen(other, jump) : jump;
  }
}
