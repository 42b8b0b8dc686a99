import type { CellTest } from '@logbuddy/base';
import { dataViewOf } from '@logbuddy/base';
import { asBuffer, bytesOf, type Cell, passes } from '../cells.ts';
import type { Runs } from './runs.ts';
import { int96Millis, type ValueType } from './types.ts';

/** The values of one page, less its nulls. Each becomes a cell only when it is asked for. */
export interface Values {
  readonly length: number;
  cell(index: number): Cell;
  bytes(index: number): Uint8Array | null;
  /** Positive where value `a` is the greater. */
  compare(a: number, b: number): number;
  /** For each value, 1 if it may pass. */
  passing(test: CellTest): Uint8Array;
}

function tryEach(values: Values, test: CellTest): Uint8Array {
  const hits = new Uint8Array(values.length);
  for (let i = 0; i < hits.length; i++) if (passes(values.cell(i), test)) hits[i] = 1;
  return hits;
}

/** Values that the library has decoded. */
export class Listed implements Values {
  readonly length: number;
  #stored: ArrayLike<number | bigint | boolean | Uint8Array>;
  #type: ValueType;

  constructor(stored: ArrayLike<number | bigint | boolean | Uint8Array>, type: ValueType) {
    this.length = stored.length;
    this.#stored = stored;
    this.#type = type;
  }

  cell(index: number): Cell {
    return this.#type.convert(this.#stored[index]);
  }

  bytes(index: number): Uint8Array | null {
    const { kind } = this.#type;
    return kind === 'text' || kind === 'binary' ? (this.#stored[index] as Uint8Array) : bytesOf(this.cell(index));
  }

  compare(a: number, b: number): number {
    const stored = this.#stored;
    if (stored instanceof BigInt64Array) return stored[a]! > stored[b]! ? 1 : -1;
    const [first, second] = [stored[a]!, stored[b]!];
    if (typeof first === 'object') return Buffer.compare(first, second as Uint8Array);
    return first > second ? 1 : -1;
  }

  passing(test: CellTest): Uint8Array {
    return tryEach(this, test);
  }
}

/** INT96 times, read in place: hyparquet would make a bigint of each. */
export class Int96s implements Values {
  readonly length: number;
  #bytes: Buffer;
  #type: ValueType;

  constructor(bytes: Uint8Array, length: number, type: ValueType) {
    if (bytes.length < 12 * length) throw new RangeError('a page is cut short');
    this.length = length;
    this.#bytes = asBuffer(bytes);
    this.#type = type;
  }

  cell(index: number): Cell {
    return this.#type.convert(this.#bytes.subarray(12 * index, 12 * index + 12));
  }

  bytes(index: number): Uint8Array | null {
    return bytesOf(this.cell(index));
  }

  compare(a: number, b: number): number {
    return int96Millis(this.#bytes, 12 * a) - int96Millis(this.#bytes, 12 * b);
  }

  passing(test: CellTest): Uint8Array {
    return tryEach(this, test);
  }
}

/** Length-prefixed byte strings, read in place: hyparquet would make an object of each. */
export class Strings implements Values {
  readonly length: number;
  #bytes: Buffer;
  #type: ValueType;
  /** Value i is the bytes from `ends[i] + 4` up to `ends[i + 1]`. */
  #ends: Uint32Array;

  constructor(bytes: Uint8Array, length: number, type: ValueType) {
    const view = dataViewOf(bytes);
    const ends = new Uint32Array(length + 1);
    let at = 0;
    for (let i = 1; i <= length; i++) {
      at += 4 + view.getUint32(at, true);
      ends[i] = at;
    }
    if (at > bytes.length) throw new RangeError('a page is cut short');
    this.length = length;
    this.#bytes = asBuffer(bytes);
    this.#type = type;
    this.#ends = ends;
  }

  cell(index: number): Cell {
    if (this.#type.kind !== 'text') return this.#type.convert(this.#stored(index));
    return this.#bytes.toString('utf8', this.#ends[index]! + 4, this.#ends[index + 1]);
  }

  bytes(index: number): Uint8Array | null {
    return this.#type.kind === 'scalar' ? bytesOf(this.cell(index)) : this.#stored(index);
  }

  compare(a: number, b: number): number {
    const [bytes, ends] = [this.#bytes, this.#ends];
    const [endOfA, endOfB] = [ends[a + 1]!, ends[b + 1]!];
    let i = ends[a]! + 4;
    let j = ends[b]! + 4;
    for (; i < endOfA && j < endOfB; i++, j++) if (bytes[i] !== bytes[j]) return bytes[i]! - bytes[j]!;
    return endOfA - i - (endOfB - j);
  }

  /** One search of the whole page, where the test has a pattern. */
  passing(test: CellTest): Uint8Array {
    const { pattern } = test;
    if (!pattern || this.#type.kind !== 'text') return tryEach(this, test);
    const ends = this.#ends;
    const hits = new Uint8Array(this.length);
    const text = this.#bytes.toString('latin1', 0, ends[this.length]);
    for (let i = 0; i < hits.length; i++) {
      pattern.lastIndex = ends[i]! + 4;
      const at = pattern.exec(text)?.index;
      if (at === undefined) break;
      while (ends[i + 1]! <= at) i++;
      hits[i] = 1;
    }
    return hits;
  }

  #stored(index: number): Uint8Array {
    const start = this.#ends[index]! + 4;
    return new Uint8Array(this.#bytes.buffer, this.#bytes.byteOffset + start, this.#ends[index + 1]! - start);
  }
}

/** A dictionary's values are each converted, and each tested, once for all the pages that use them. */
export class Dictionary {
  readonly values: Values;
  readonly cells: (Cell | undefined)[];
  readonly verdicts = new Map<CellTest, Uint8Array>();

  constructor(values: Values) {
    this.values = values;
    this.cells = new Array(values.length);
  }
}

/** The values of a dictionary-encoded page: each is an index into the dictionary. */
export class Indexed implements Values {
  readonly length: number;
  #dictionary: Dictionary;
  #indexes: Runs;

  constructor(indexes: Runs, length: number, dictionary: Dictionary) {
    this.length = length;
    this.#dictionary = dictionary;
    this.#indexes = indexes;
  }

  cell(index: number): Cell {
    const { cells, values } = this.#dictionary;
    const entry = this.#entryOf(index);
    cells[entry] ??= values.cell(entry);
    return cells[entry];
  }

  bytes(index: number): Uint8Array | null {
    return this.#dictionary.values.bytes(this.#entryOf(index));
  }

  compare(a: number, b: number): number {
    return this.#dictionary.values.compare(this.#entryOf(a), this.#entryOf(b));
  }

  passing(test: CellTest): Uint8Array {
    const { verdicts, values } = this.#dictionary;
    const verdict = verdicts.get(test) ?? values.passing(test);
    verdicts.set(test, verdict);
    return this.#indexes.lookUp(verdict);
  }

  #entryOf(index: number): number {
    const entry = this.#indexes.at(index);
    if (entry >= this.#dictionary.values.length) throw new RangeError('a value is not in its dictionary');
    return entry;
  }
}
