import { isAscii } from 'node:buffer';
import { dataViewOf } from '@logbuddy/base';
import type { Entry } from '@logbuddy/checks';

// Entries travel as columns, so that text is encoded and decoded once a field and not once a value.
// All numbers are little-endian:
//
//   u32 entries, u32 fields
//   f64 time                                  for each entry
//   i32 bytes                                 for each field. It is -1 where no entry has the field, or else followed by:
//     i32 UTF-16 length, or -1 where absent   for each entry
//     the values, end to end, in UTF-8
//   f64 offset                                for each entry, only where some entry has one

/** Where a field's values lie. */
interface Column {
  field: number;
  lengths: number;
  text: number;
  end: number;
}

/** A longer string gets pages of its own from the kernel, which costs more than copying it. */
const PIECE_LENGTH = 48 << 10;

/** Some of a field's values, end to end. */
type Piece = [text: string, bytes: number];

export function encodeEntries(entries: readonly Entry[]): Buffer {
  const count = entries.length;
  // A decoded entry has holes for its absent values, which `map` would pass over.
  const columns = Array.from(entries[0]?.values ?? [], (_, field) => gather(entries, field));
  const total = columns.reduce((sum, one) => sum + 4 + (one ? 4 * count + one.size : 0), 8 + 8 * count);
  const hasOffsets = entries.some(({ offset }) => offset);
  const bytes = Buffer.allocUnsafe(total + (hasOffsets ? 8 * count : 0));
  const view = dataViewOf(bytes);
  view.setUint32(0, count, true);
  view.setUint32(4, columns.length, true);
  for (let i = 0; i < count; i++) view.setFloat64(8 + 8 * i, entries[i]!.time, true);
  let at = 8 + 8 * count;
  for (const column of columns) {
    at = bytes.writeInt32LE(column?.size ?? -1, at);
    if (!column) continue;
    const { lengths, pieces } = column;
    for (let i = 0; i < count; i++, at += 4) view.setInt32(at, lengths[i]!, true);
    // ASCII is the same in both encodings, and latin1 is a plain copy.
    for (const [text, size] of pieces) at += bytes.write(text, at, size === text.length ? 'latin1' : 'utf8');
  }
  if (hasOffsets) for (let i = 0; i < count; i++) view.setFloat64(at + 8 * i, entries[i]!.offset ?? 0, true);
  return bytes;
}

/** Undefined where no entry has the field. */
function gather(entries: readonly Entry[], field: number) {
  let row = 0;
  while (row < entries.length && entries[row]!.values[field] === undefined) row++;
  if (row === entries.length) return undefined;
  const lengths: number[] = new Array(entries.length).fill(-1);
  const pieces: Piece[] = [];
  while (row < entries.length) {
    let text = '';
    for (; row < entries.length && text.length < PIECE_LENGTH; row++) {
      const value = entries[row]!.values[field];
      if (value === undefined) continue;
      lengths[row] = value.length;
      text += value;
    }
    pieces.push([text, Buffer.byteLength(text)]);
  }
  return { lengths, pieces, size: pieces.reduce((sum, [, size]) => sum + size, 0) };
}

/** Throws on truncated input. `offsets` is where those begin, or -1. */
function columnsOf(bytes: Buffer): { columns: Column[]; offsets: number } {
  const count = bytes.readUInt32LE(0);
  const columns: Column[] = [];
  let at = 8 + 8 * count;
  for (let field = 0, fields = bytes.readUInt32LE(4); field < fields; field++) {
    const size = bytes.readInt32LE(at);
    at += 4;
    if (size < 0) continue;
    columns.push({ field, lengths: at, text: at + 4 * count, end: at + 4 * count + size });
    at += 4 * count + size;
  }
  if (at > bytes.length) throw new RangeError('the columns are cut short');
  return { columns, offsets: at + 8 * count <= bytes.length ? at : -1 };
}

/** Reads one field's values in their order. */
class Cursor {
  readonly field: number;
  readonly lengths: number;
  /** The text in hand is read up to `#from`. ASCII is decoded a piece at a time, from the start of `#rest`. */
  #text = '';
  #from = 0;
  #rest: Buffer;

  constructor(bytes: Buffer, { field, lengths, text, end }: Column) {
    this.field = field;
    this.lengths = lengths;
    this.#rest = bytes.subarray(text, end);
    if (!isAscii(this.#rest)) [this.#text, this.#rest] = [this.#rest.toString(), Buffer.alloc(0)];
  }

  take(length: number): string {
    if (this.#from + length > this.#text.length) {
      this.#rest = this.#rest.subarray(this.#from);
      this.#text = this.#rest.toString('latin1', 0, length + PIECE_LENGTH);
      this.#from = 0;
    }
    this.#from += length;
    return this.#text.slice(this.#from - length, this.#from);
  }
}

/** Decodes an entry at a time, so that each dies young. */
class EntryIterator implements Iterator<Entry> {
  #batches: Buffer[];
  #batch = 0;
  #view: DataView = new DataView(new ArrayBuffer(0));
  #cursors: Cursor[] = [];
  #fields = 0;
  #count = 0;
  #row = 0;
  #offsets = -1;

  constructor(batches: Buffer[]) {
    this.#batches = batches;
  }

  next(): IteratorResult<Entry> {
    while (this.#row === this.#count) {
      if (this.#batch === this.#batches.length) return { done: true, value: undefined };
      this.#open(this.#batches[this.#batch++]!);
    }
    const row = this.#row++;
    const values = new Array(this.#fields);
    for (let i = 0; i < this.#cursors.length; i++) {
      const cursor = this.#cursors[i]!;
      const length = this.#view.getInt32(cursor.lengths + 4 * row, true);
      if (length >= 0) values[cursor.field] = cursor.take(length);
    }
    const offset = this.#offsets < 0 ? 0 : this.#view.getFloat64(this.#offsets + 8 * row, true);
    return { done: false, value: { time: this.#view.getFloat64(8 + 8 * row, true), offset, values } };
  }

  #open(bytes: Buffer): void {
    const { columns, offsets } = columnsOf(bytes);
    this.#offsets = offsets;
    this.#cursors = columns.map((column) => new Cursor(bytes, column));
    this.#view = dataViewOf(bytes);
    this.#count = bytes.readUInt32LE(0);
    this.#fields = bytes.readUInt32LE(4);
    this.#row = 0;
  }
}

/**
 * The entries of several batches, each decoded when it is reached. Throws at once where a batch is cut short. The
 * values share memory with their column: `detach` any that outlives its epoch.
 */
export function entriesOf(batches: Buffer[]): Iterable<Entry> {
  batches.forEach(columnsOf);
  return { [Symbol.iterator]: () => new EntryIterator(batches) };
}

export function decodeEntries(bytes: Buffer): Entry[] {
  return [...entriesOf([bytes])];
}
