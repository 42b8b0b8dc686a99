import type { Json } from '@logbuddy/base';
import { type Decoded, type DecoderState, type Item, type PartDecoder, WrongEncoding } from '@logbuddy/parse';
import { addCounts, chunkEnd, originPrefix, type ReadEpoch } from '@logbuddy/protocol';
import type { Chunk } from '@logbuddy/sources';
import { PartProgress, type SenderClock } from '@logbuddy/time';
import { FramingCursor, indexingCursor, type MessageCursor } from './message-cursor.ts';
import type { Timing } from './timing.ts';

/**
 * A part's committed position: the source's own, and what the decoder held there. An epoch may close in the middle of
 * a chunk. The position is then the chunk's start, and `skip` counts the records after it that are already committed.
 * Where each of a chunk's messages has a position of its own, it is that of the first message not wholly committed.
 */
export type PartPosition = {
  at: Json;
  decoder?: DecoderState;
  skip?: number;
  /** The records to skip are all in the message at `at`. If that message has been removed since, none is skipped. */
  inMessage?: true;
  /** The source's fields, for a held record that goes out with no further chunk. */
  fields?: Record<string, string>;
  /** In the middle of a table's commit: no row still to come is older than this. Null where that is not known. */
  oldestLeft?: number | null;
  /** Where a sender's clock is wrong: the part's name for people, and the clocks of its senders. */
  clocks?: [label: string, clocks: SenderClock[]];
};

/** One part of a source: its decoded chunk, how much of that has gone into epochs, and the position that says so. */
export class Part {
  readonly name: string;
  /** Its name for people: a file's path, which stays through a rotation, or a sender's address. */
  label: string;
  readonly progress: PartProgress;
  /** It has been read to its end at least once. */
  live = false;
  /** No position of it was committed when the reader opened, and it has not been read to its end yet. */
  isNew: boolean;
  /** None of it had been read when the reader opened. */
  readonly wasUnread: boolean;
  /** The mean size of an item in its latest chunk of text. */
  bytesPerItem = Infinity;
  /** What a table said of its latest chunk. */
  table: Chunk['table'];
  /** Why it cannot be decoded. Its position then stays at its start, and its bytes are passed over until it is gone. */
  refusal: WrongEncoding | undefined;
  /** The place of an entry's origin among its values; -1 where no alert wants the lines around one. */
  originSlot = -1;
  /** Its format neither joins nor splits messages. */
  keepsMessagesWhole = false;
  readonly #timing: Timing;
  /** When bytes last came, by the monotonic clock. */
  #heardAt: number;
  readonly #decoderFrom: (state?: DecoderState) => PartDecoder;
  #decoder: PartDecoder;
  /** Its position before the current chunk, and after it. Null means that the part is gone. */
  #positionBefore: PartPosition | null;
  #positionAfter: PartPosition | null = null;
  #chunk: Decoded | undefined;
  /** The index of the chunk's next item, which is called its head. */
  #next = 0;
  /** How many records after `#positionBefore` have gone into epochs. */
  #recordsDone: number;
  #inMessage: true | undefined;
  /** Present while the current chunk's messages have positions of their own. */
  #cursor: MessageCursor | undefined;

  constructor(
    name: string,
    decoderFrom: (state?: DecoderState) => PartDecoder,
    saved: PartPosition | undefined,
    timing: Timing,
  ) {
    this.name = this.label = name;
    this.isNew = saved === undefined;
    this.wasUnread = saved?.decoder?.dated === undefined;
    this.progress = new PartProgress(timing.disorderMillis);
    this.#timing = timing;
    this.#heardAt = timing.clocks.monotonic();
    this.#decoderFrom = decoderFrom;
    this.#decoder = decoderFrom(saved?.decoder);
    this.#positionBefore = saved ?? null;
    this.#recordsDone = saved?.skip ?? 0;
    this.#inMessage = saved?.inMessage;
  }

  /** The time of the next item, with its offset; -Infinity when the part needs another chunk. */
  get headTime(): number {
    const head = this.#chunk?.items[this.#next];
    return head ? head.time + head.offset : -Infinity;
  }

  get hasHead(): boolean {
    return this.#chunk !== undefined;
  }

  /** No entry that is still to come is older than this, but for disorder. */
  get readUntil(): number {
    const { confirmed } = this.progress;
    const items = this.#chunk?.items ?? [];
    let oldest = this.#next < items.length ? Infinity : confirmed;
    for (let i = this.#next; i < items.length; i++) oldest = Math.min(oldest, items[i]!.time + items[i]!.offset);
    return Math.max(confirmed, oldest);
  }

  get position(): PartPosition | null {
    const before = this.#positionBefore;
    if (before && this.#cursor && this.#recordsDone > 0) return this.#positionAtMessage(before, this.#cursor);
    if (!before || (this.#recordsDone === 0 && !before.skip)) return before;
    return { ...before, skip: this.#recordsDone || undefined, inMessage: this.#inMessage };
  }

  /** When what the decoder holds is due to go out, by the monotonic clock; undefined where it holds nothing. */
  flushAt(partialLineMillis: number): number | undefined {
    const wait = this.#decoder.flushAfter(partialLineMillis);
    return wait === undefined ? undefined : this.#heardAt + wait;
  }

  load(given: Chunk, epoch: ReadEpoch): void {
    try {
      if (!this.refusal) this.#decode(given, epoch);
    } catch (error) {
      if (!(error instanceof WrongEncoding)) throw error;
      this.refusal = error;
    }
    if (!this.refusal || given.position !== undefined) return;
    this.#positionBefore = null;
    this.refusal = undefined;
  }

  /** Lets out what the decoder holds, such as a last line with no line end. */
  flush(epoch: ReadEpoch): void {
    const { at, fields = {} } = this.#positionBefore!;
    this.load({ bytes: Buffer.alloc(0), position: at, fields, last: true }, epoch);
  }

  /**
   * Moves items into the epoch, at least one, until the next is newer than `other`'s head or their values pass `room`
   * bytes. Returns their size in bytes, or 0 if `room` is Infinity.
   */
  release(epoch: ReadEpoch, other: Part | undefined, room: number): number {
    const { items } = this.#chunk!;
    const { entries } = epoch;
    const { progress } = this;
    const timing = this.#timing;
    // Times are whole milliseconds, and a tie goes to the part whose name sorts first.
    const until = !other ? Infinity : other.headTime - (this.name < other.name ? 0 : 1);
    // What a table's chunk holds depends on the plan, so no position counts records into one.
    const most = this.table ? Infinity : room;
    const weighs = room < Infinity;
    let next = this.#next;
    let { newest, disorder } = timing.batch;
    let bytes = 0;
    epoch.firstTime ??= this.headTime;
    do {
      const item = items[next++]!;
      const { values } = item;
      const time = item.time + item.offset;
      if (weighs) for (let i = 0; i < values.length; i++) bytes += 4 + (values[i]?.length ?? 0);
      // V8 stops inlining `push` here after the first empty list that it meets.
      if (item.wanted) entries[entries.length] = item;
      if (time > newest) newest = time;
      else if (newest - time > disorder) disorder = newest - time;
      progress.see(time);
    } while (bytes < most && next < items.length && items[next]!.time + items[next]!.offset <= until);
    const { ordinal } = items[next - 1]!;
    timing.batch.newest = newest;
    timing.batch.disorder = disorder;
    epoch.counts.read += ordinal - this.#recordsDone;
    this.#recordsDone = ordinal;
    this.#next = next;
    if (next === items.length) this.#finishChunk(epoch);
    return bytes;
  }

  #positionAtMessage(before: PartPosition, cursor: MessageCursor): PartPosition {
    const { at, state, skip } = cursor.advanceTo(this.#recordsDone);
    // The cursor reads no times. A next record that has none takes the time of the last item that went out.
    const last = this.#chunk!.items[this.#next - 1];
    const readAt = this.#positionAfter?.decoder?.dated?.[1];
    const dated: DecoderState['dated'] = last && readAt !== undefined ? [last.time, readAt] : state?.dated;
    return {
      ...before,
      at,
      decoder: state && { ...state, dated },
      skip: skip || undefined,
      inMessage: skip > 0 || undefined,
    };
  }

  #decode(given: Chunk, epoch: ReadEpoch): void {
    const { position, fields, last, preamble, records, columns, entries, table } = given;
    const now = this.#timing.now();
    this.table = table;
    let { bytes } = given;
    if (preamble) {
      // The decoder keeps what its framing has learned, such as a header, and forgets the records and their times.
      this.#decoder.decode(bytes, { fields, now, live: false, flush: true });
      this.#decoder = this.#decoderFrom({ held: this.#decoder.save().held });
      bytes = Buffer.alloc(0);
    }
    if (given.lost) {
      epoch.lost = given.lost;
      // The records to skip are among those that are gone.
      this.#recordsDone = 0;
    }
    if (this.#inMessage && (records?.positions?.[0] ?? position) !== this.#positionBefore!.at) this.#recordsDone = 0;
    if (records || this.#recordsDone === 0) this.#inMessage = undefined;
    if (bytes.length > 0) this.#heardAt = this.#timing.clocks.monotonic();
    const flush = last === true || position === undefined;
    const info = { fields, now, live: this.live, flush, records, columns, entries, sifted: table?.sifted };
    const chunk = this.#decoder.decode(bytes, info);
    if (records?.positions) this.#cursor = this.#cursorFor(given, chunk);
    if (!table && chunk.items.length > 0) this.bytesPerItem = Math.max(64, bytes.length / chunk.items.length);
    if (this.#recordsDone > 0) chunk.items = chunk.items.filter(({ ordinal }) => ordinal > this.#recordsDone);
    if (this.originSlot >= 0) this.#noteOrigins(chunk.items, given, bytes.length);
    this.#timing.observe(this, given, chunk.items, epoch);
    const holding = this.#decoder.flushAfter(0) !== undefined;
    this.#positionAfter =
      position === undefined
        ? null
        : {
            at: position,
            decoder: this.#decoder.save(),
            fields: holding ? fields : undefined,
            oldestLeft: table?.oldestLeft,
            clocks: this.#timing.clocksOf(this),
          };
    this.#chunk = chunk;
    this.#next = 0;
    if (chunk.items.length === 0) this.#finishChunk(epoch);
  }

  #cursorFor(given: Chunk, { records }: Decoded): MessageCursor {
    const state = this.#positionBefore?.decoder;
    return this.keepsMessagesWhole && records === given.records!.ends.length
      ? indexingCursor(given, state ?? this.#decoderFrom().save())
      : new FramingCursor(given, state, this.#decoderFrom);
  }

  #noteOrigins(items: Item[], { position, fields }: Chunk, length: number): void {
    let prefix: string | undefined;
    for (const { wanted, values, ordinal } of items) {
      if (!wanted) continue;
      const at = position ?? this.#positionBefore?.at;
      prefix ??= originPrefix({ part: this.name, file: fields._file ?? null, end: chunkEnd(at), length });
      values[this.originSlot] = prefix + ordinal;
    }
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
    this.#recordsDone = Math.max(0, this.#recordsDone - records);
    this.#positionBefore = this.#positionAfter;
    this.#chunk = this.#cursor = undefined;
  }
}
