import { backOff, messageOf } from '@logbuddy/base';

/** Leaders move and connections drop as a matter of course. Trouble shows once it has outlasted either of these. */
const PASSING = { failures: 3, millis: 3000 };

/** The failures in a row of one thing that is tried for ever. */
export class FailureStreak {
  /** When the first of them was tried. */
  since: number | undefined;
  #failures = 0;
  #reason: string | undefined;

  /** Undefined while there is none, or it may yet pass. */
  get reason(): string | undefined {
    const lasts = this.#failures > PASSING.failures || Date.now() - (this.since ?? Infinity) > PASSING.millis;
    return lasts ? this.#reason : undefined;
  }

  /** Returns how long to wait before the next try. */
  failed(error: unknown, triedAt: number): number {
    this.since ??= triedAt;
    this.#reason = messageOf(error);
    return backOff(++this.#failures, 100, 10_000);
  }

  clear(): void {
    this.since = undefined;
    this.#reason = undefined;
    this.#failures = 0;
  }
}
