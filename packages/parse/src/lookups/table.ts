// A lookup's table: the bytes of a CSV file, and an index of its rows by their keys.
import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import { suggestion, UserError } from '@logbuddy/base';
import { CellCache } from './cell-cache.ts';
import { CsvCursor } from './csv.ts';
import { RangeBuilder, rowOfAddress } from './ranges.ts';

/**
 * A row is known by its offset in the file. All that is large is an ArrayBuffer, which JSON leaves out: another process
 * asks for the file by `digest`, and indexes it itself. Shared memory would spare threads a copy, but V8 does not count
 * it towards a collection, so the tables that reloads replace would pile up.
 */
export interface Table {
  /** Of the file's bytes and `key`. */
  digest: string;
  columns: string[];
  key: string;
  rows: number;
  /** The rows that have the key of an earlier one, and the line of one of them. */
  repeats?: { count: number; line: number };
  file: ArrayBuffer;
  /** An open-addressing hash table: a key's hash and its row, by turns. */
  slots: ArrayBuffer;
  /** Where some keys are address ranges: for the IPv4 and the IPv6 ones, their memory and its length in words. */
  ranges?: [ArrayBuffer, number][];
}

/** By digest. A reload that finds the same file, and services that share a process, use one copy. */
const held = new Map<string, WeakRef<Table>>();

export function heldTable(digest: string): Table | undefined {
  return held.get(digest)?.deref();
}

/** Throws a `UserError` that says what is wrong with the file. */
export function tableOf(file: ArrayBuffer, key: string): Table {
  const digest = hash('sha256', hash('sha256', Buffer.from(file)) + key);
  const table = heldTable(digest) ?? { digest, key, file, ...index(Buffer.from(file), key) };
  for (const other of held.keys()) if (!heldTable(other)) held.delete(other);
  held.set(digest, new WeakRef(table));
  return table;
}

const FNV_BASIS = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;
/** FNV's low bits, which choose the slot, are poorly mixed. */
const mixed = (value: number) => value ^ (value >>> 15);

function hashOfText(text: string): number {
  let value = FNV_BASIS;
  for (let at = 0; at < text.length; at++) value = Math.imul(value ^ text.charCodeAt(at), FNV_PRIME);
  return mixed(value);
}

/** `hashOfText` of the cursor's cell. It makes no string of a plain ASCII one. */
function hashOfCell(cursor: CsvCursor): number {
  const { bytes, end } = cursor;
  let value = FNV_BASIS;
  let bits = 0;
  for (let at = cursor.start; at < end; at++) {
    bits |= bytes[at]!;
    value = Math.imul(value ^ bytes[at]!, FNV_PRIME);
  }
  return bits > 127 || cursor.isEscaped ? hashOfText(cursor.text) : mixed(value);
}

function cellIs(cursor: CsvCursor, text: string): boolean {
  const { bytes, start, end } = cursor;
  if (end - start < text.length) return false;
  if (end - start > text.length || cursor.isEscaped) return cursor.text === text;
  for (let at = 0; at < text.length; at++) {
    if (bytes[start + at] !== text.charCodeAt(at) || bytes[start + at]! > 127) return false;
  }
  return true;
}

/** A quick test that every address range passes, and few other keys. */
function mayBeRange({ bytes, start, end }: CsvCursor): boolean {
  for (let at = end - 2; at >= end - 4 && at > start + 1; at--) if (bytes[at] === 47) return bytes[start] !== 47;
  return false;
}

function readHeader(cursor: CsvCursor, key: string): string[] {
  const { at } = cursor;
  if (at >= cursor.bytes.length) throw new UserError('it is empty: its first line must name the columns');
  const columns: string[] = [];
  const named = new Set<string>();
  for (let more = true; more; ) {
    more = cursor.next();
    const { text } = cursor;
    if (named.has(text) && text !== '') throw cursor.fault(at, `two columns are named "${text}"`);
    if (columns.push(text) > 1000) throw cursor.fault(at, 'it names over 1,000 columns');
    named.add(text);
  }
  if (named.has(key)) return columns;
  throw cursor.fault(at, `the first line must name the columns, and has no "${key}"${suggestion(key, columns)}`);
}

function index(bytes: Buffer, key: string): Omit<Table, 'digest' | 'key' | 'file'> {
  if (!isUtf8(bytes) || bytes.includes(0)) throw new UserError('it is not UTF-8 text: save it as "CSV UTF-8"');
  const cursor = new CsvCursor(bytes);
  const columns = readHeader(cursor, key);
  const keyColumn = columns.indexOf(key);
  const { pairs, hasRanges } = scanRows(cursor, columns.length, keyColumn);
  const keyAt = (row: number) => (cursor.seek(row, keyColumn) ? cursor.text : '');
  let repeats: Table['repeats'];
  const noteRepeat = (row: number) => {
    repeats ??= { count: 0, line: cursor.lineAt(row) };
    repeats.count++;
  };

  const builder = new RangeBuilder();
  let end = hasRanges ? 0 : pairs.length;
  for (let at = end; at < pairs.length; at += 2) {
    const row = pairs[at + 1]!;
    try {
      if (builder.add(keyAt(row), row)) continue;
    } catch (error) {
      throw cursor.fault(row, (error as RangeError).message);
    }
    pairs[end++] = pairs[at]!;
    pairs[end++] = row;
  }

  // At most two slots in three are taken.
  const slots = new Int32Array(2 * 2 ** Math.ceil(Math.log2(0.75 * end + 1)));
  const mask = slots.length - 1;
  for (let at = 0; at < end; at += 2) {
    const hash = pairs[at]!;
    const row = pairs[at + 1]!;
    let slot = (hash << 1) & mask;
    while (slots[slot + 1] !== 0 && (slots[slot] !== hash || keyAt(slots[slot + 1]!) !== keyAt(row)))
      slot = (slot + 2) & mask;
    if (slots[slot + 1] !== 0) noteRepeat(row);
    else {
      slots[slot] = hash;
      slots[slot + 1] = row;
    }
  }
  const ranges =
    end < pairs.length
      ? Object.values(builder.finish(noteRepeat)).map(({ buffer, length }) => [buffer, length])
      : undefined;
  return { columns, rows: pairs.length / 2, repeats, slots: slots.buffer, ranges: ranges as Table['ranges'] };
}

/** The key's hash and the offset of each row that has a key, by turns. */
function scanRows(cursor: CsvCursor, width: number, keyColumn: number) {
  let pairs = new Int32Array(1024);
  let length = 0;
  let hasRanges = false;
  while (cursor.at < cursor.bytes.length) {
    const row = cursor.at;
    for (let column = 0, more = true; more; column++) {
      more = cursor.next();
      if (cursor.end === cursor.start) continue;
      if (column >= width)
        throw cursor.fault(row, 'it has more cells than the first line: quote one that has a delimiter');
      if (column !== keyColumn) continue;
      if (length === pairs.length) {
        const larger = new Int32Array(2 * length);
        larger.set(pairs);
        pairs = larger;
      }
      pairs[length++] = hashOfCell(cursor);
      pairs[length++] = row;
      hasRanges ||= mayBeRange(cursor);
    }
  }
  return { pairs: pairs.subarray(0, length), hasRanges };
}

/** Finds a table's rows by their keys, and reads their cells. */
export class TableReader {
  readonly #cursor: CsvCursor;
  readonly #slots: Int32Array;
  readonly #ranges: Record<number, Uint32Array> | undefined;
  readonly #keyColumn: number;

  constructor({ file, slots, ranges, columns, key }: Table) {
    this.#cursor = new CsvCursor(Buffer.from(file));
    this.#slots = new Int32Array(slots);
    const [ipv4, ipv6] = (ranges ?? []).map(([memory, length]) => new Uint32Array(memory, 0, length));
    this.#ranges = ipv4 && { 1: ipv4, 4: ipv6! };
    this.#keyColumn = columns.indexOf(key);
  }

  /** Reads keys' cells in one column. A key has none where no row has it, or the cell is empty. */
  column(column: number): CellCache {
    return new CellCache((key) => {
      const row = (this.#ranges && rowOfAddress(this.#ranges, key)) || this.#rowOf(key);
      if (row === 0) return undefined;
      return this.#cursor.seek(row, column) ? this.#cursor.text : '';
    });
  }

  /** Every key that is no address range. */
  *keys(): Iterable<string> {
    for (let slot = 1; slot < this.#slots.length; slot += 2) {
      if (this.#slots[slot] !== 0 && this.#cursor.seek(this.#slots[slot]!, this.#keyColumn)) yield this.#cursor.text;
    }
  }

  #rowOf(key: string): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    const hash = hashOfText(key);
    for (let slot = (hash << 1) & mask; ; slot = (slot + 2) & mask) {
      const row = slots[slot + 1]!;
      if (row === 0) return 0;
      if (slots[slot] === hash && this.#cursor.seek(row, this.#keyColumn) && cellIs(this.#cursor, key)) return row;
    }
  }
}
