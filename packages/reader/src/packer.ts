import type { Job } from '@logbuddy/protocol';
import { encodeEntries, type ReadEpoch } from '@logbuddy/protocol';
import { type Coverage, lineSparer } from './spare-lines.ts';

/** Until an epoch closes, entries are packed only once there are this many, since each batch has a fixed cost. */
const LEAST = 1000;

/** Turns an epoch's entries into columns as it fills, so that the garbage collector frees them without copying them. */
export class Packer {
  #maxEntries: number;
  #spareLines: ReturnType<typeof lineSparer>;

  constructor(job: Job, maxEntries: number, coverage: Coverage) {
    this.#maxEntries = maxEntries;
    this.#spareLines = lineSparer(job.plan, job.maxOutOfOrderMillis, coverage);
  }

  /** Returns the size of all the epoch's columns; undefined where its entries wait for more. */
  pack(epoch: ReadEpoch, closing = false): number | undefined {
    const { entries } = epoch;
    if (entries.length < (closing ? 1 : LEAST)) return undefined;
    this.#spareLines(entries);
    epoch.packed ??= [];
    for (let at = 0; at < entries.length; at += this.#maxEntries) {
      epoch.packed.push(encodeEntries(entries.slice(at, at + this.#maxEntries)));
    }
    epoch.entries = [];
    return epoch.packed.reduce((sum, { length }) => sum + length, 0);
  }
}
