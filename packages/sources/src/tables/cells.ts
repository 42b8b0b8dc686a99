import { isUtf8 } from 'node:buffer';
import type { CellTest } from '@logbuddy/base';
import { timeText } from '@logbuddy/base';

/** A value as a row's JSON shows it. Times are ISO text, and an integer is a bigint only where a number loses digits. */
export type Cell = null | string | number | bigint | boolean | Cell[] | { [key: string]: Cell };

/** Row numbers within a group, rising. */
export type Rows = Int32Array;

/** One column of a group of rows. */
export interface Cells {
  take(rows: Rows): Cell[];
  /** Each cell's text in UTF-8. */
  bytes(rows: Rows): (Uint8Array | null)[];
  /** Sets `hits[i]` where the cell in `rows[i]` may pass. */
  mark(rows: Rows, test: CellTest, hits: Uint8Array): void;
  /** A few of `rows`, among which is the one with the greatest cell (1) or the least (-1). */
  extremes(rows: Rows, sign: 1 | -1): number[];
  /** Frees what is held for the rows before this one. */
  release?(row: number): void;
}

/** Arrays of row numbers up to this size are views of one shared array. */
const SHARED_ROWS = 1 << 20;
let counted: Rows | undefined;

function countOut(from: number, to: number): Rows {
  const rows = new Int32Array(to - from);
  for (let i = 0; i < rows.length; i++) rows[i] = from + i;
  return rows;
}

/** The result may be shared, and must not be changed. */
export function rowsFrom(from: number, to: number): Rows {
  if (to > SHARED_ROWS || to - from < 10_000) return countOut(from, to);
  counted ??= countOut(0, SHARED_ROWS);
  return counted.subarray(from, to);
}

export function jsonOf(cell: Cell | undefined): string {
  if (typeof cell === 'string') return JSON.stringify(cell);
  if (typeof cell !== 'object' || cell === null) return String(cell ?? null);
  if (Array.isArray(cell)) return `[${cell.map(jsonOf).join(',')}]`;
  let members = '';
  for (const key in cell) members += `${members && ','}${JSON.stringify(key)}:${jsonOf(cell[key])}`;
  return `{${members}}`;
}

/** A cell as the text that a rule sees. */
export function textOf(cell: Cell): string {
  return typeof cell === 'string' ? cell : jsonOf(cell);
}

export function passes(cell: Cell, test: CellTest): boolean {
  if (typeof cell === 'number' && test.passesNumber) return test.passesNumber(cell);
  return cell !== null && test.passes(textOf(cell));
}

export function bytesOf(cell: Cell): Uint8Array | null {
  return cell === null ? null : Buffer.from(textOf(cell));
}

/** A column whose cells have to be looked at one by one. */
export function plainCells(take: Cells['take']): Cells {
  return {
    take,
    bytes: (rows) => take(rows).map(bytesOf),
    mark(rows, test, hits) {
      for (const [i, cell] of take(rows).entries()) if (passes(cell, test)) hits[i] = 1;
    },
    extremes(rows, sign) {
      const cells = take(rows) as (number | null)[];
      let best = cells.findIndex((cell) => cell !== null);
      for (const [i, cell] of cells.entries()) {
        if (cell !== null && (sign > 0 ? cell > cells[best]! : cell < cells[best]!)) best = i;
      }
      return best < 0 ? [] : [rows[best]!];
    },
  };
}

/** A partition column, or one that a file is too old to have. */
export function constantCells(cell: Cell): Cells {
  return {
    ...plainCells((rows) => new Array(rows.length).fill(cell)),
    mark: (_, test, hits) => void (passes(cell, test) && hits.fill(1)),
    extremes: (rows) => [...rows.subarray(0, 1)],
  };
}

export function integerCell(value: bigint | number): Cell {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : value;
}

/** JSON has no NaN or Infinity. */
export function doubleCell(value: number): Cell {
  return Number.isFinite(value) ? value : String(value);
}

/** With the fewest digits that give the same float: 1.1, and not 1.100000023841858. */
export function floatCell(value: number): Cell {
  for (let digits = 6; digits < 10 && Number.isFinite(value); digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return doubleCell(value);
}

/** A number where one holds every digit, and text otherwise. Bytes are in two's complement, highest first. */
export function decimalCell(unscaled: bigint | number | Uint8Array, scale: number): Cell {
  const value =
    typeof unscaled === 'object'
      ? BigInt.asIntN(8 * unscaled.length, BigInt(`0x0${asBuffer(unscaled).toString('hex')}`))
      : BigInt(unscaled);
  if (scale === 0) return integerCell(value);
  const digits = String(value < 0n ? -value : value).padStart(scale + 1, '0');
  const text = `${value < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`.replace(/\.?0*$/, '');
  return digits.replace(/^0+|0+$/g, '').length <= 15 ? Number(text) : text;
}

/** Text where the bytes are UTF-8, as a Kafka message's usually are, and Base64 otherwise. */
export function binaryCell(bytes: Uint8Array): string {
  return asBuffer(bytes).toString(isUtf8(bytes) ? 'utf8' : 'base64');
}

export function uuidCell(bytes: Uint8Array): string {
  return asBuffer(bytes)
    .toString('hex')
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

export const PER_SECOND = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };

/** A time that is not in `utc` is a wall clock's reading, to which `logFormat.timeZone` applies. */
export function timestampCell(ticks: bigint | number, perSecond: number, utc: boolean): string {
  const number = Number(ticks);
  const signed = Number.isSafeInteger(number) ? number % perSecond : Number(BigInt(ticks) % BigInt(perSecond));
  const rest = signed < 0 ? signed + perSecond : signed;
  return timeText(Math.round((number - rest) / perSecond), rest * (1e9 / perSecond)) + (utc ? 'Z' : '');
}

export function dateCell(days: number): string {
  return timeText(days * 86_400, 0).split('T')[0]!;
}

export function timeOfDayCell(ticks: bigint | number, perSecond: number): string {
  return timestampCell(ticks, perSecond, false).split('T')[1]!;
}
