import type { ReadEpoch } from '@logbuddy/protocol';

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

  constructor(most = MOST_HELD_BYTES) {
    this.#most = most;
  }

  /** `oldestLeft` is undefined between commits, and null where the source cannot tell. */
  ceilingFor({ entries }: Pick<ReadEpoch, 'entries'>, oldestLeft: number | null | undefined): number | null {
    let [newest, bytes] = [-Infinity, 0];
    for (const { time, values } of oldestLeft === undefined ? [] : entries) {
      newest = Math.max(newest, time);
      for (const value of values) bytes += value?.length ?? 0;
      bytes += ENTRY_BYTES;
    }
    if (bytes > 0) this.#held.push({ newest, bytes });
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
