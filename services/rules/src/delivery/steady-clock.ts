/** A smaller difference between the two clocks is taken for noise. */
const LEAST_STEP_MILLIS = 1000;

/**
 * A clock that never steps. It starts at the wall clock's time and then follows the monotonic clock, so waits that
 * are measured on it keep their length when NTP or an operator sets the wall clock.
 */
export class SteadyClock {
  #origin = Date.now() - performance.now();
  #offset = 0;

  now(): number {
    return Math.round(this.#origin + performance.now());
  }

  /** How far the wall clock is ahead of this one: the sum of its steps so far. */
  get offset(): number {
    const offset = Date.now() - this.now();
    if (Math.abs(offset - this.#offset) >= LEAST_STEP_MILLIS) this.#offset = offset;
    return this.#offset;
  }
}
