import { backOff, messageOf } from '@logbuddy/base';

/** Leader changes and dropped connections are routine, so failures are reported only past one of these limits. */
const PASSING = { failures: 3, millis: 3000 };

/** Counts the consecutive failures of an operation that is retried for ever, and gives its back-off. */
export class FailureStreak {
  /** The `performance.now()` at which the first failed attempt began. */
  since: number | undefined;
  #failures = 0;
  #reason: string | undefined;

  /** The last failure. Undefined until the failures have passed one of the limits. */
  get reason(): string | undefined {
    const lasts = this.#failures > PASSING.failures || performance.now() - (this.since ?? Infinity) > PASSING.millis;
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
