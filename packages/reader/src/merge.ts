import { Heap } from '@logbuddy/base';
import type { ReadEpoch } from '@logbuddy/protocol';
import type { Source } from '@logbuddy/sources';
import type { Packer } from './packer.ts';
import { comesBefore, type Part } from './part.ts';

/** An epoch closes at this size or age, which bounds both memory and the delay of an alert. */
const EPOCH_BYTES = 2 << 20;
const EPOCH_MILLIS = 100;
/**
 * Every part that is catching up holds one decoded chunk, so chunks shrink as their number grows. A chunk's
 * items should still be in the processor's cache when they are packed.
 */
const CHUNKS = { total: 16 << 20, least: 4 << 10, most: 512 << 10, items: 1100 };

/** Where no epoch costs a commit, small ones let entries die before the collector copies them. */
export interface Sizes {
  /** The size of chunks, and about what an epoch reads. */
  batchBytes?: number;
  /** Without that, what an epoch's entries may weigh. */
  epochBytes?: number;
}

/** Reads the parts that are behind, always taking the oldest record next. */
export class Merge {
  #source: Source;
  #now: () => number;
  /** With no bound of its own, an epoch ends with a chunk, once it has read half a chunk's worth. */
  #most: { chunk: number; epoch: number };
  #heap = new Heap<Part>(comesBefore);
  #members = new Set<Part>();

  constructor(source: Source, now: () => number, { batchBytes, epochBytes = EPOCH_BYTES }: Sizes) {
    this.#most = { chunk: batchBytes ?? CHUNKS.most, epoch: batchBytes ? Infinity : epochBytes };
    this.#source = source;
    this.#now = now;
  }

  get drained(): boolean {
    return this.#members.size === 0;
  }

  has(part: Part): boolean {
    return this.#members.has(part);
  }

  add(part: Part): void {
    if (this.has(part)) return;
    this.#members.add(part);
    this.#heap.push(part);
  }

  /** Fills the epoch until it is full or every part is at its end. The parts that moved are added to `moved`. */
  async fill(epoch: ReadEpoch, moved: Set<Part>, packer?: Packer): Promise<void> {
    const closesAt = this.#now() + EPOCH_MILLIS;
    let bytes = 0;
    let loaded = 0;
    for (let part = this.#heap.pop(); part; part = this.#heap.pop()) {
      let full: boolean;
      if (part.head) {
        bytes += part.release(epoch, this.#heap.peek(), this.#most.epoch - bytes);
        const isBatch = this.#most.epoch === Infinity && !part.head && 2 * loaded >= this.#most.chunk;
        full = isBatch || (bytes >= this.#most.epoch && !(part.table && part.head));
        const packed = packer?.pack(epoch);
        if (packed !== undefined) {
          bytes = packed;
          full &&= bytes >= this.#most.epoch;
        }
      } else if (epoch.counts.read > 0 && this.#source.wouldWait?.(part.name)) {
        full = true;
      } else {
        const most = Math.min(this.#most.chunk, part.bytesAnItem * CHUNKS.items, CHUNKS.total / this.#members.size);
        const size = Math.floor(Math.max(CHUNKS.least, most));
        const chunk = await this.#source.read(part.name, size);
        if (!chunk) {
          part.live = true;
          this.#members.delete(part);
          continue;
        }
        const now = this.#now();
        if (chunk.bytes.length > 0 || chunk.table) epoch.reach = 'end';
        if (chunk.gap) epoch.gap = true;
        loaded += chunk.bytes.length;
        part.load(chunk, now, epoch);
        full = now >= closesAt || chunk.table?.closesEpoch === true;
      }
      moved.add(part);
      // A part that is gone is not read again.
      if (part.head || part.position) this.#heap.push(part);
      else this.#members.delete(part);
      if (full) return;
    }
  }
}
