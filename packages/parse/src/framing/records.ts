import { BLOCK_BYTES, type Block, isBlank, overLimit, type SourceFields } from './block.ts';

/** Where each of a chunk's records ends. One LF follows each. */
export interface Records {
  ends: readonly number[];
  fieldsOf?(index: number): SourceFields | undefined;
}

const BOM = '\xef\xbb\xbf';
const [LF, CR] = [10, 13];

/** Blocks of records whose bounds are given. They share the memory of `all`. */
export function* splitRecords(all: Buffer, records: Records, limit: number, keepBlank: boolean): Generator<Block> {
  const { ends: bounds, fieldsOf } = records;
  for (let next = 0, base = 0; next < bounds.length; base = bounds[next - 1]! + 1) {
    let stop = next;
    while (stop < bounds.length - 1 && bounds[stop]! - base < BLOCK_BYTES) stop++;
    const bytes = all.subarray(base, bounds[stop]! + 1);
    let text = bytes.toString('latin1');
    // The filter must see a line start where the record starts.
    if (text.includes(BOM)) text = text.replace(/(?<![^\n])\xef\xbb\xbf/g, '\r\r\r');
    const open = (): [Block, number[]] => {
      const own: number[] = [];
      return [{ bytes, text, starts: [], ends: [], fieldsOf: fieldsOf && ((i) => fieldsOf(own[i]!)) }, own];
    };
    let [block, indexes] = open();
    for (let from = 0; next <= stop; from = bounds[next++]! - base + 1) {
      const start = bytes[from] === 0xef && text[from] === '\r' ? from + BOM.length : from;
      let end = bounds[next]! - base;
      while (end > start && (bytes[end - 1] === LF || bytes[end - 1] === CR)) end--;
      if (bytes[start]! <= 32 && !keepBlank && isBlank(text.slice(start, end))) continue;
      if (end - start > limit) {
        if (block.starts.length > 0) yield block;
        const fields = fieldsOf?.(next);
        yield { ...overLimit(text.slice(start, end), limit), fieldsOf: () => fields };
        [block, indexes] = open();
      } else {
        block.starts.push(start);
        block.ends.push(end);
        if (fieldsOf) indexes.push(next);
      }
    }
    if (block.starts.length > 0) yield block;
  }
}

/** The same records in UTF-8. */
export function transcodeRecords(bytes: Buffer, records: Records, decode: (bytes: Buffer) => Buffer) {
  const ends: number[] = [];
  const pieces = records.ends.flatMap((end, i) => {
    const record = decode(bytes.subarray((records.ends[i - 1] ?? -1) + 1, end));
    ends.push((ends.at(-1) ?? -1) + 1 + record.length);
    return [record, bytes.subarray(end, end + 1)];
  });
  return [Buffer.concat(pieces), { ...records, ends }] as const;
}

/** Cuts a block wherever its records' source fields change. */
export function* runsOf(block: Block): Generator<[run: Block, fields: SourceFields | undefined]> {
  const { starts, ends, fieldsOf } = block;
  for (let from = 0, to = 1; from < starts.length; from = to++) {
    const fields = fieldsOf?.(from);
    while (to < starts.length && sameFields(fieldsOf?.(to), fields)) to++;
    yield [{ ...block, starts: starts.slice(from, to), ends: ends.slice(from, to) }, fields];
  }
}

export function sameFields(a: SourceFields | undefined, b: SourceFields | undefined): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
