import type { Entry } from '@logbuddy/checks';
import type { Step } from '@logbuddy/time';
import { mostBytes, type Sample } from '../sample.ts';
import { withRoom } from '../state/columns.ts';
import { compress, decompress } from './compress.ts';

// A journal record is one epoch, reduced to what judging it again needs. Numbers are LEB128, unless said otherwise.
//
//   u32 little-endian: where the rows end
//   for each entry, a row:
//     its time less that of the row before, zigzag
//     the count of the checks that it matched, and each of them
//     if there are any, for each field that state depends on:
//       0 where it is absent; else 1 + twice its length, and ASCII; or 2 + twice its length, and UTF-16LE
//   JSON: [its head, [row, {field: text}] for each entry of which the state still holds fields, [row, offset] for each
//     entry whose offset differs from that of the row before]
//   where the state holds lines: a zero byte and, compressed, for each its row, its bytes as u16 little-endian, and UTF-8

/** With `at`, the cooldown of a firing from old lines ends at that time, and not at once. */
export type CancelledCooldown = [alert: string, group: string, at?: number];

/** What a record holds beside its entries: a step and how it was judged, or the cooldowns that were cancelled. */
export interface JournalHead {
  step?: Step;
  slice?: number;
  /** The watermark was moved on to this, as too much waited for it. */
  forcedTo?: number;
  cancelled?: CancelledCooldown[];
}

export interface Row {
  entry: Entry;
  checks: readonly number[];
}

const NONE: readonly number[] = [];
const NO_ROWS = new Int32Array(0);
/** Room for the rows and for the lines, which each writer leaves to the next. Fresh memory would bring on collections. */
let spare: Record<'rows' | 'lines', Buffer> | undefined;
const MOST_SPARE_BYTES = 8 << 20;

/** `bytes` with room for `length`. */
function grown(bytes: Buffer, length: number): Buffer {
  return length <= bytes.length ? bytes : Buffer.concat([bytes], 2 * length);
}

/** Builds one step's journal record: the matches, and the lines that state keeps, from which recovery repeats the step. */
export class JournalWriter {
  #bytes = spare?.rows ?? Buffer.alloc(1024);
  #at = 4;
  #time = 0;
  #rows = 0;
  readonly #offsets: [row: number, offset: number][] = [];
  #offset = 0;
  readonly #fields = new Map<number, Sample['fields']>();
  #lines = spare?.lines ?? Buffer.alloc(0);
  #linesAt = 0;
  #hasLine = NO_ROWS;
  readonly #slots: readonly number[];

  /** `slots` are the places of the fields that state depends on. */
  constructor(slots: readonly number[]) {
    this.#slots = slots;
    spare = undefined;
  }

  row({ time, offset = 0, values }: Entry, checks: readonly number[]): void {
    if (offset !== this.#offset) this.#offsets.push([this.#rows, offset]);
    this.#offset = offset;
    this.#rows++;
    const slots = checks.length === 0 ? NONE : this.#slots;
    let most = 16 + 4 * checks.length;
    for (let i = 0; i < slots.length; i++) most += 8 + 2 * (values[slots[i]!]?.length ?? 0);
    this.#bytes = grown(this.#bytes, this.#at + most);
    const bytes = this.#bytes;
    const step = time - this.#time;
    this.#time = time;
    let at = writeNumber(bytes, this.#at, step >= 0 ? 2 * step : -2 * step - 1);
    at = writeNumber(bytes, at, checks.length);
    for (let i = 0; i < checks.length; i++) at = writeNumber(bytes, at, checks[i]!);
    for (let i = 0; i < slots.length; i++) at = writeText(bytes, at, values[slots[i]!]);
    this.#at = at;
  }

  sample(row: number, { line, fields }: Sample): void {
    if (line !== undefined) this.line(row, line);
    if (fields) this.#fields.set(row, { ...this.#fields.get(row), ...fields });
  }

  /** Several alerts may hold one line. It is written once. */
  line(row: number, line: string): void {
    if (row >= this.#hasLine.length) this.#hasLine = withRoom(this.#hasLine, 2 * row);
    if (this.#hasLine[row]!++ > 0) return;
    const most = mostBytes(line);
    this.#lines = grown(this.#lines, this.#linesAt + 8 + most);
    const at = writeNumber(this.#lines, this.#linesAt, row);
    const length = this.#lines.write(line, at + 2, most);
    this.#linesAt = this.#lines.writeUInt16LE(length, at) + length;
  }

  finish(head: JournalHead): Buffer {
    this.#bytes.writeUInt32LE(this.#at);
    const [rows, lines] = [this.#bytes, this.#lines];
    const parts = [rows.subarray(0, this.#at), Buffer.from(JSON.stringify([head, [...this.#fields], this.#offsets]))];
    if (this.#linesAt > 0) parts.push(Buffer.of(0), compress(lines.subarray(0, this.#linesAt)));
    if (rows.length + lines.length <= MOST_SPARE_BYTES) spare = { rows, lines };
    return Buffer.concat(parts);
  }
}

/** Like `writeText`, returns where it ends. */
function writeNumber(bytes: Buffer, from: number, number: number): number {
  let at = from;
  let rest = number;
  for (; rest >= 128; rest = Math.floor(rest / 128)) bytes[at++] = rest | 128;
  bytes[at] = rest;
  return at + 1;
}

function writeText(bytes: Buffer, from: number, text: string | undefined): number {
  if (text === undefined) return writeNumber(bytes, from, 0);
  let at = writeNumber(bytes, from, 1 + 2 * text.length);
  let all = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    bytes[at++] = code;
    all |= code;
  }
  if (all < 128) return at;
  at = writeNumber(bytes, from, 2 + 2 * text.length);
  return at + bytes.write(text, at, 'utf16le');
}

/** Reads the parts of a record in their order. */
class Cursor {
  readonly #bytes: Buffer;
  #at = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  get hasMore(): boolean {
    return this.#at < this.#bytes.length;
  }

  number(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.#bytes.readUInt8(this.#at++);
      value += (byte % 128) * scale;
      if (byte < 128) return value;
    }
  }

  text(): string | undefined {
    const code = this.number();
    if (code === 0) return undefined;
    return code % 2 ? this.#decode(code >> 1, 'latin1') : this.#decode(code - 2, 'utf16le');
  }

  line(): string {
    this.#at += 2;
    return this.#decode(this.#bytes.readUInt16LE(this.#at - 2), 'utf8');
  }

  #decode(length: number, encoding: BufferEncoding): string {
    this.#at += length;
    return this.#bytes.toString(encoding, this.#at - length, this.#at);
  }
}

function readRows(cursor: Cursor, slots: readonly number[]): Row[] {
  const rows: Row[] = [];
  for (let time = 0; cursor.hasMore; ) {
    const step = cursor.number();
    time += step % 2 ? -(step + 1) / 2 : step / 2;
    const checks: number[] = [];
    for (let left = cursor.number(); left > 0; left--) checks.push(cursor.number());
    const values: Entry['values'] = [];
    if (checks.length > 0) for (const slot of slots) values[slot] = cursor.text();
    rows.push({ entry: { time, offset: 0, values }, checks });
  }
  return rows;
}

export function readJournal(bytes: Buffer, fields: readonly string[], slots: readonly number[]) {
  const end = bytes.readUInt32LE();
  const rows = readRows(new Cursor(bytes.subarray(4, end)), slots);
  const zero = bytes.indexOf(0, end);
  const json = bytes.toString('utf8', end, zero < 0 ? bytes.length : zero);
  const [head, samples, offsets = []]: [JournalHead, [number, Record<string, string>][], [number, number][]?] =
    JSON.parse(json);
  offsets.forEach(([from, offset], i) => {
    for (const { entry } of rows.slice(from, offsets[i + 1]?.[0])) entry.offset = offset;
  });
  const fill = (row: number, field: string, text: string) => {
    rows[row]!.entry.values[fields.indexOf(field)] ??= text;
  };
  for (const [row, shown] of samples) for (const [field, text] of Object.entries(shown)) fill(row, field, text);
  const lines = zero < 0 ? undefined : new Cursor(decompress(bytes.subarray(zero + 1)));
  while (lines?.hasMore) fill(lines.number(), 'plainText', lines.line());
  return { head, rows };
}
