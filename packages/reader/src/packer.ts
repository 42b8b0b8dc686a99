import type { Job } from '@logbuddy/protocol';
import { encodeEntries, type ReadEpoch } from '@logbuddy/protocol';
import { type Coverage, lineDropper } from './drop-lines.ts';

/** Until an epoch closes, entries are packed only once there are this many, since each batch has a fixed cost. */
const LEAST = 1000;

/** Turns an epoch's entries into columns as it fills, so that the garbage collector frees them without copying them. */
export class Packer {
  #maxEntries: number;
  #dropLines: ReturnType<typeof lineDropper>;

  constructor(job: Job, maxEntries: number, coverage: Coverage) {
    this.#maxEntries = maxEntries;
    this.#dropLines = lineDropper(job.plan, job.maxOutOfOrderMillis, coverage);
  }

  /** Returns the size of all the epoch's columns; undefined where its entries wait for more. */
  pack(epoch: ReadEpoch, closing = false): number | undefined {
    const { entries } = epoch;
    if (entries.length < (closing ? 1 : LEAST)) return undefined;
    this.#dropLines(entries);
    epoch.packed ??= [];
    for (let at = 0; at < entries.length; at += this.#maxEntries) {
      epoch.packed.push(encodeEntries(entries.slice(at, at + this.#maxEntries)));
    }
    epoch.entries = [];
    return epoch.packed.reduce((sum, { length }) => sum + length, 0);
  }
}
