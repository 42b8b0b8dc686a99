// Blocks for sources that know where their records end, such as brokers.
import { countWhile } from '@logbuddy/base';
import {
  BLOCK_BYTES,
  type Block,
  CR,
  isBlank,
  LF,
  overLimit,
  type SourceFields,
  stretchOf,
  withoutMarks,
} from './block.ts';

/** Where each of a chunk's records ends. One LF follows each. */
export interface Records {
  ends: readonly number[] | Int32Array;
  oneLineEach?: boolean;
  utf8?: boolean;
  fieldsOf?(index: number): SourceFields | undefined;
}

/** Blocks of records whose bounds are given. They share the memory of `all`. */
export function* splitRecords(all: Buffer, records: Records, limit: number, keepBlank: boolean): Generator<Block> {
  const { ends } = records;
  for (let first = 0, last = 0; first < ends.length; first = ++last) {
    const base = first === 0 ? 0 : ends[first - 1]! + 1;
    const limitAt = base + (all.length - base <= BLOCK_BYTES * 1.5 ? Infinity : BLOCK_BYTES);
    last = Math.min(
      countWhile(ends, (end) => end < limitAt, first),
      ends.length - 1,
    );
    yield* blocksOf(all.subarray(base, ends[last]! + 1), records, { base, first, last, limit, keepBlank });
  }
}

/** The records from `first` to `last`, in the bytes that start at `base`. */
type Stretch = { base: number; first: number; last: number; limit: number; keepBlank: boolean };

function blocksOf(bytes: Buffer, records: Records, stretch: Stretch): Block[] {
  const { ends: bounds, fieldsOf } = records;
  const { base, first, last, limit, keepBlank } = stretch;
  // Blank lines are kept for stages, which may join lines.
  const oneLineEach = records.oneLineEach && !keepBlank;
  let text = bytes.toString('latin1');
  const blocks: Block[] = [];
  // Growing these a record at a time would cost more than filling them.
  let starts: number[] = new Array(last - first + 1);
  let ends: number[] = new Array(last - first + 1);
  let count = 0;
  /** By index in the block, how many earlier records of the chunk are not in the block. Past its end, `missing` applies. */
  let leftOut: number[] = [];
  let missing = first;
  for (let index = first, next = 0; index <= last; index++) {
    let start = next;
    let end = bounds[index]! - base;
    next = end + 1;
    if (bytes[start] === 0xef) [text, start] = withoutMarks(text, start);
    while (end > start && (bytes[end - 1] === LF || bytes[end - 1] === CR)) end--;
    if (bytes[start]! <= 32 && !keepBlank && isBlank(text.slice(start, end))) {
      while (leftOut.length < count) leftOut.push(missing);
      missing++;
    } else if (end - start > limit) {
      starts.length = ends.length = count;
      blocks.push({ bytes, text, starts, ends, oneLineEach, fieldsOf: shifted(fieldsOf, leftOut, missing) });
      blocks.push({ ...overLimit(text.slice(start, end), limit), fieldsOf: always(fieldsOf?.(index)) });
      [starts, ends, leftOut, count, missing] = [[], [], [], 0, index + 1];
    } else {
      starts[count] = start;
      ends[count++] = end;
    }
  }
  starts.length = ends.length = count;
  blocks.push({ bytes, text, starts, ends, oneLineEach, fieldsOf: shifted(fieldsOf, leftOut, missing) });
  return blocks.filter((block) => block.starts.length > 0);
}

function shifted(fieldsOf: Records['fieldsOf'], leftOut: number[], missing: number): Block['fieldsOf'] {
  return fieldsOf && ((i) => fieldsOf(i + (leftOut[i] ?? missing)));
}

const always = (fields: SourceFields | undefined) => () => fields;

/** The same records in UTF-8. */
export function transcodeRecords(bytes: Buffer, records: Records, decode: (bytes: Buffer) => Buffer) {
  if (records.utf8) return [bytes, records] as const;
  const ends: number[] = [];
  const pieces = [...records.ends].flatMap((end, i) => {
    const record = decode(bytes.subarray((records.ends[i - 1] ?? -1) + 1, end));
    ends.push((ends.at(-1) ?? -1) + 1 + record.length);
    return [record, bytes.subarray(end, end + 1)];
  });
  return [Buffer.concat(pieces), { ...records, ends }] as const;
}

/** Whether two records are from one sender and stream, and so may be lines of one entry. */
export function sameStream(a: SourceFields | undefined, b: SourceFields | undefined): boolean {
  return a?._labels === undefined ? sameFields(a, b) : a._labels === b?._labels;
}

/** Cuts a block wherever its records' source fields change. */
export function* runsOf(block: Block): Generator<[run: Block, fields: SourceFields | undefined]> {
  const { starts, fieldsOf } = block;
  for (let from = 0, to = 1; from < starts.length; from = to++) {
    const fields = fieldsOf?.(from);
    while (to < starts.length && sameFields(fieldsOf?.(to), fields)) to++;
    yield [stretchOf(block, from, to), fields];
  }
}

function sameFields(a: SourceFields | undefined, b: SourceFields | undefined): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
