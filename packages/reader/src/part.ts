import type { Json } from '@logbuddy/base';
import { type Decoded, type DecoderState, type Item, type PartDecoder, WrongEncoding } from '@logbuddy/parse';
import { addCounts, type ReadEpoch } from '@logbuddy/protocol';
import type { Chunk } from '@logbuddy/sources';

/**
 * A part's committed position: the source's own, and what the decoder held there. An epoch may close in the middle of
 * a chunk. The position is then the chunk's start, and `skip` counts the records after it that are already committed.
 */
export type PartPosition = {
  at: Json;
  decoder?: DecoderState;
  skip?: number;
  /** The source's fields, for a held record that goes out with no further chunk. */
  fields?: Record<string, string>;
  /** In the middle of a table's commit: the time that the clock must stay behind, or null for any. */
  oldestLeft?: number | null;
};

/** One part of a source: its decoded chunk, how much of that has gone into epochs, and the position that says so. */
export class Part {
  readonly name: string;
  /** It has been read to its end at least once. */
  live = false;
  /** When bytes last came. */
  heardAt: number;
  /** In its latest chunk of text. */
  bytesAnItem = Infinity;
  /** What a table said of its latest chunk. */
  table: Chunk['table'];
  /** Why it cannot be decoded. Its position then stays at its start, and its bytes are passed over until it is gone. */
  refusal: WrongEncoding | undefined;
  #decoderFrom: (state?: DecoderState) => PartDecoder;
  #decoder: PartDecoder;
  /** Before the current chunk, and after it. Null is a part that is gone. */
  #before: PartPosition | null;
  #after: PartPosition | null = null;
  #chunk: Decoded | undefined;
  #next = 0;
  #done: number;

  constructor(
    name: string,
    decoderFrom: (state?: DecoderState) => PartDecoder,
    saved: PartPosition | undefined,
    now: number,
  ) {
    this.name = name;
    this.heardAt = now;
    this.#decoderFrom = decoderFrom;
    this.#decoder = decoderFrom(saved?.decoder);
    this.#before = saved ?? null;
    this.#done = saved?.skip ?? 0;
  }

  /** The next item; undefined when the part needs another chunk. */
  get head(): Item | undefined {
    return this.#chunk?.items[this.#next];
  }

  get position(): PartPosition | null {
    return this.#before && { ...this.#before, skip: this.#done || undefined };
  }

  /** When what the decoder holds is due to go out; undefined where it holds nothing. */
  flushAt(partialLineMillis: number): number | undefined {
    const wait = this.#decoder.flushAfter(partialLineMillis);
    return wait === undefined ? undefined : this.heardAt + wait;
  }

  load(given: Chunk, now: number, epoch: ReadEpoch): void {
    try {
      if (!this.refusal) this.#decode(given, now, epoch);
    } catch (error) {
      if (!(error instanceof WrongEncoding)) throw error;
      this.refusal = error;
    }
    if (!this.refusal || given.position !== undefined) return;
    this.#before = null;
    this.refusal = undefined;
  }

  #decode(given: Chunk, now: number, epoch: ReadEpoch): void {
    const { position, fields, last, preamble, records, columns, entries, table } = given;
    this.table = table;
    let { bytes } = given;
    if (preamble) {
      // What the framing has learned stays. The records and their times do not.
      this.#decoder.decode(bytes, { fields, now, live: false, flush: true });
      this.#decoder = this.#decoderFrom({ held: this.#decoder.save().held });
      bytes = Buffer.alloc(0);
    }
    if (given.lost) {
      Object.assign(epoch, { lost: given.lost, gap: true });
      // The records to skip are among those that are gone.
      this.#done = 0;
    }
    if (bytes.length > 0) this.heardAt = now;
    const flush = last === true || position === undefined;
    const form = { records, columns, entries, sifted: table?.sifted };
    const chunk = this.#decoder.decode(bytes, { fields, now, live: this.live, flush, ...form });
    if (!table && chunk.items.length > 0) this.bytesAnItem = Math.max(64, bytes.length / chunk.items.length);
    if (this.#done > 0) chunk.items = chunk.items.filter(({ ordinal }) => ordinal > this.#done);
    const holding = this.#decoder.flushAfter(0) !== undefined;
    this.#after =
      position === undefined
        ? null
        : {
            at: position,
            decoder: this.#decoder.save(),
            fields: holding ? fields : undefined,
            oldestLeft: table?.oldestLeft,
          };
    this.#chunk = chunk;
    this.#next = 0;
    if (chunk.items.length === 0) this.#finishChunk(epoch);
  }

  flush(now: number, epoch: ReadEpoch): void {
    const { at, fields = {} } = this.#before!;
    this.load({ bytes: Buffer.alloc(0), position: at, fields, last: true }, now, epoch);
  }

  /**
   * Moves the head into the epoch, and the items after it that come before `rival`'s. Stops past `room` bytes, and returns
   * how many they weigh. With endless room they are not weighed.
   */
  release(epoch: ReadEpoch, rival: Part | undefined, room: number): number {
    const { items } = this.#chunk!;
    const { entries } = epoch;
    const rivalTime = rival ? (rival.head?.time ?? -Infinity) : Infinity;
    const winsTies = !rival || this.name < rival.name;
    // What a table's chunk holds depends on the plan, so no position counts records into one.
    const most = this.table ? Infinity : room;
    const weighs = room < Infinity;
    let next = this.#next;
    let newest = epoch.newestTime ?? -Infinity;
    let bytes = 0;
    epoch.firstTime ??= items[next]!.time;
    do {
      const item = items[next++]!;
      const { time, values } = item;
      if (weighs) for (let i = 0; i < values.length; i++) bytes += 4 + (values[i]?.length ?? 0);
      // V8 stops inlining `push` here after the first empty list that it meets.
      if (item.wanted) entries[entries.length] = item;
      if (time > newest) newest = time;
    } while (
      bytes < most &&
      next < items.length &&
      (items[next]!.time < rivalTime || (winsTies && items[next]!.time === rivalTime))
    );
    const { ordinal } = items[next - 1]!;
    epoch.newestTime = newest;
    epoch.counts.read += ordinal - this.#done;
    this.#done = ordinal;
    this.#next = next;
    if (!this.head) this.#finishChunk(epoch);
    return bytes;
  }

  #finishChunk(epoch: ReadEpoch): void {
    const { records, counts, examples } = this.#chunk!;
    addCounts(epoch.counts, counts);
    Object.assign(epoch.examples, examples);
    epoch.counts.read += this.table?.omitted ?? 0;
    if (this.table?.skipped) {
      addCounts(epoch.counts, { skippedCommits: 1 });
      epoch.examples.skippedCommits = this.table.skipped;
    }
    // After a restart, the records to skip may be spread over several chunks.
    this.#done = Math.max(0, this.#done - records);
    this.#before = this.#after;
    this.#chunk = undefined;
  }
}

/** Orders parts for the merge: those that need a chunk, and then by their next item's time. */
export function comesBefore(a: Part, b: Part): boolean {
  const first = a.head?.time ?? -Infinity;
  const second = b.head?.time ?? -Infinity;
  return first === second ? a.name < b.name : first < second;
}
