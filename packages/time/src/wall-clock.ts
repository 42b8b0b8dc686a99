import { SECOND } from './limits.ts';

/** The wall clock, which may be stepped, and a clock that only goes forward. Tests inject both. */
export interface Clocks {
  wall(): number;
  monotonic(): number;
}

export const SYSTEM_CLOCKS: Clocks = { wall: () => Date.now(), monotonic: () => performance.now() };

/** Reads the wall clock, and notices its steps by comparing it with the monotonic clock. */
export class WallClock {
  /** As of the last `read`. */
  now: number;
  readonly #clocks: Clocks;
  #difference: number;

  constructor(clocks = SYSTEM_CLOCKS) {
    this.#clocks = clocks;
    this.now = clocks.wall();
    this.#difference = this.now - clocks.monotonic();
  }

  /** Whether the next `read` will find a step. */
  get isStepped(): boolean {
    return Math.abs(this.#clocks.wall() - this.steady()) >= SECOND;
  }

  /** The wall clock's time if it has not been stepped since the last `read`. */
  steady(): number {
    return Math.round(this.#clocks.monotonic() + this.#difference);
  }

  /** Sets `now`. Returns how far the wall clock was stepped since the last call, in whole seconds; mostly 0. */
  read(): number {
    const before = this.#clocks.monotonic();
    this.now = this.#clocks.wall();
    // A pause of the process between the two readings would look like a step.
    if (this.#clocks.monotonic() - before > SECOND / 10) return this.read();
    const change = this.now - before - this.#difference;
    this.#difference += change;
    return Math.abs(change) < SECOND ? 0 : Math.round(change / SECOND) * SECOND;
  }
}
