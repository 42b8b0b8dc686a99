import { Heap } from '@logbuddy/base';
import type { ReadEpoch } from '@logbuddy/protocol';
import type { Source } from '@logbuddy/sources';
import { MAX_DELAY } from '@logbuddy/time';
import type { Packer } from './packer.ts';
import type { Part } from './part.ts';
import type { ReadAhead } from './read-ahead.ts';
import type { Timing } from './timing.ts';

/** An epoch closes at this size or age, which bounds both memory and the delay of an alert. */
const EPOCH_BYTES = 2 << 20;
const EPOCH_MILLIS = 100;
/**
 * Every part that is catching up holds one decoded chunk, so chunks shrink as their number grows. A chunk's
 * items should still be in the processor's cache when they are packed.
 */
const CHUNKS = { total: 16 << 20, least: 4 << 10, most: 512 << 10, items: 1100 };
/** Once a live source has been behind for this long, its recent lines no longer wait for its old ones. */
const LONG_BACKLOG_MILLIS = 1000;

/** Parsing a record that is not wanted makes garbage too. Towards `epochEntries`, this many count as one entry. */
const PARSED_PER_ENTRY = 4;

/** A command has no commits to pay for, so it uses small epochs, whose entries die before the collector copies them. */
export interface Sizes {
  /** The size of chunks, and about what an epoch reads. */
  batchBytes?: number;
  /** Where that is not given: what an epoch's entries may weigh, and after how many entries it closes. */
  epochBytes?: number;
  epochEntries?: number;
}

/** Reads the parts that are behind, taking the oldest record next, so that few entries have to wait for the watermark. */
export class Merge {
  /** The parts that are not at their end. */
  readonly behind = new Set<Part>();
  readonly #source: Source;
  readonly #readAhead: ReadAhead | undefined;
  readonly #timing: Timing;
  readonly #finite: boolean;
  /** An epoch that has `read` so many bytes, or has so many `entries`, closes at the next end of a chunk. */
  readonly #most: { chunk: number; epoch: number; read: number; entries: number };
  #heap = new Heap<Part>((a, b) => this.#comesBefore(a, b));
  /** When it last had no part to read, by the monotonic clock. */
  #drainedAt: number;
  /** In a long backlog, the parts whose heads are this new come first. */
  #recentFrom = Infinity;

  constructor(
    source: Source,
    readAhead: ReadAhead | undefined,
    timing: Timing,
    { batchBytes, epochBytes = EPOCH_BYTES, epochEntries = Infinity, finite }: Sizes & { finite: boolean },
  ) {
    this.#most = batchBytes
      ? { chunk: batchBytes, epoch: Infinity, read: batchBytes / 2, entries: Infinity }
      : { chunk: CHUNKS.most, epoch: epochBytes, read: Infinity, entries: epochEntries };
    this.#source = source;
    this.#readAhead = readAhead;
    this.#timing = timing;
    this.#finite = finite;
    this.#drainedAt = timing.clocks.monotonic();
  }

  get drained(): boolean {
    return this.behind.size === 0;
  }

  add(part: Part): void {
    if (this.behind.has(part)) return;
    if (this.drained) [this.#drainedAt, this.#recentFrom] = [this.#timing.clocks.monotonic(), Infinity];
    this.behind.add(part);
    this.#heap.push(part);
  }

  /**
   * Fills the epoch until it is full or every part is at its end. The parts that moved are added to `moved`. Without
   * `mayRead`, a part ends with what has been read ahead of it.
   */
  async fill(epoch: ReadEpoch, moved: Set<Part>, packer: Packer | undefined, mayRead: boolean): Promise<void> {
    if (this.drained) return;
    const { clocks } = this.#timing;
    const startedAt = clocks.monotonic();
    if (!this.#finite && startedAt - this.#drainedAt > LONG_BACKLOG_MILLIS) this.#putRecentFirst();
    let bytes = 0;
    let loaded = 0;
    for (let part = this.#heap.pop(); part; part = this.#heap.pop()) {
      let full: boolean;
      if (part.hasHead) {
        bytes += part.release(epoch, this.#nextAfter(part), this.#most.epoch - bytes);
        const entries = Math.max(epoch.entries.length, epoch.counts.parsed / PARSED_PER_ENTRY);
        const hasReadEnough = !part.hasHead && (loaded >= this.#most.read || entries >= this.#most.entries);
        full = hasReadEnough || (bytes >= this.#most.epoch && !(part.table && part.hasHead));
        const packed = packer?.pack(epoch);
        if (packed !== undefined) {
          bytes = packed;
          full &&= bytes >= this.#most.epoch;
        }
      } else if (epoch.counts.read > 0 && this.#source.wouldWait?.(part.name)) {
        full = true;
      } else {
        const most = Math.min(this.#most.chunk, part.bytesPerItem * CHUNKS.items, CHUNKS.total / this.behind.size);
        let chunk = this.#readAhead?.take(part.name);
        if (!chunk && mayRead) chunk = await this.#source.read(part.name, Math.floor(Math.max(CHUNKS.least, most)));
        if (!chunk) {
          part.live = true;
          part.isNew = false;
          this.behind.delete(part);
          continue;
        }
        if (chunk.gap) epoch.gap = true;
        loaded += chunk.bytes.length;
        part.load(chunk, epoch);
        full = clocks.monotonic() - startedAt >= EPOCH_MILLIS || chunk.table?.closesEpoch === true;
      }
      moved.add(part);
      // A part that is gone is not read again.
      if (part.hasHead || part.position) this.#heap.push(part);
      else this.behind.delete(part);
      if (full) return;
    }
  }

  /** A huge backlog in one file must not hold up the alerts on a live one. The watermark stays with the backlog. */
  #putRecentFirst(): void {
    if (this.behind.size < 2) return;
    this.#recentFrom = this.#timing.now() - MAX_DELAY;
    this.#heap = new Heap<Part>((a, b) => this.#comesBefore(a, b));
    for (const part of this.behind) this.#heap.push(part);
  }

  /** The part whose turn comes after `part`'s. Undefined if it is an old backlog, for which recent lines do not wait. */
  #nextAfter(part: Part): Part | undefined {
    const other = this.#heap.peek();
    return other && part.headTime >= this.#recentFrom && other.hasHead && other.headTime < this.#recentFrom
      ? undefined
      : other;
  }

  /** The parts that need a chunk come first, and then the others by the time of their heads. */
  #comesBefore(a: Part, b: Part): boolean {
    const [first, second] = [a.headTime, b.headTime];
    const recentFrom = this.#recentFrom;
    if (first >= recentFrom !== second >= recentFrom && a.hasHead && b.hasHead) return first > second;
    return first === second ? a.name < b.name : first < second;
  }
}
