import type { Entry } from '@logbuddy/checks';

/** About this much may wait for the clock in the rule service. */
const MOST_HELD_BYTES = 256 << 20;
const ENTRY_BYTES = 200;

/**
 * Keeps a table's clock behind the rows of a commit that are still to be read, since they come in no order of time.
 * The entries ahead of the clock wait in memory. Past a bound the oldest are let go, and a row older still is late.
 */
export class Hold {
  #most: number;
  #held: { newest: number; bytes: number }[] = [];
  #bytes = 0;
  #epoch = { newest: -Infinity, bytes: 0 };

  constructor(most = MOST_HELD_BYTES) {
    this.#most = most;
  }

  /** Takes note of some of the open epoch's entries. */
  add(entries: readonly Entry[]): void {
    const epoch = this.#epoch;
    for (const { time, values } of entries) {
      epoch.newest = Math.max(epoch.newest, time);
      for (const value of values) epoch.bytes += value?.length ?? 0;
      epoch.bytes += ENTRY_BYTES;
    }
  }

  /** Closes the epoch. `oldestLeft` is undefined between commits, and null where the source cannot tell. */
  ceilingFor(oldestLeft: number | null | undefined): number | null {
    const { bytes } = this.#epoch;
    if (bytes > 0) this.#held.push(this.#epoch);
    this.#epoch = { newest: -Infinity, bytes: 0 };
    this.#held.sort((a, b) => a.newest - b.newest);
    this.#bytes += bytes;
    let ceiling = oldestLeft === undefined ? Number.MAX_SAFE_INTEGER : (oldestLeft ?? -Infinity);
    while (this.#held[0] && (this.#held[0].newest <= ceiling || this.#bytes > this.#most)) {
      const oldest = this.#held.shift()!;
      this.#bytes -= oldest.bytes;
      ceiling = Math.max(ceiling, oldest.newest);
    }
    return ceiling === -Infinity ? null : ceiling;
  }
}
