import { avroReader } from '../avro.ts';
import type { Cell } from '../cells.ts';
import { damaged, decoding, unsupported } from '../errors.ts';
import { eachRow, openParquet } from '../parquet/file.ts';

export type Row = Record<string, Cell>;

/** A record's new version, or its deletion with the ordering value that it was given. */
export type Change = { key: string; row: Row } | { key: string; row?: undefined; ordering: Cell };

export interface LogBlock {
  path: string;
  type: number;
  headers: Map<number, string>;
  content: Buffer;
}

export const KEY = '_hoodie_record_key';
const MAGIC = Buffer.from('#HUDI#');
const [COMMAND, DELETE, AVRO, HFILE, PARQUET, CDC] = [0, 1, 3, 4, 5, 6];
const [INSTANT_TIME, TARGET_INSTANT_TIME, SCHEMA, COMPACTED_BLOCK_TIMES, IS_PARTIAL] = [0, 1, 2, 4, 7];

/** The types that a delete's ordering value may have, in the order of their union. */
const ORDERINGS = [
  ...['boolean', 'int', 'long', 'float', 'double', 'bytes', 'string'],
  { type: 'int', logicalType: 'date' },
  { type: 'bytes', logicalType: 'decimal', precision: 30, scale: 15 },
  { type: 'long', logicalType: 'time-micros' },
  { type: 'long', logicalType: 'timestamp-micros' },
];
const record = (name: string, fields: Record<string, unknown>) => ({
  type: 'record',
  name,
  fields: Object.entries(fields).map(([name, type]) => ({ name, type })),
});
const DELETES = JSON.stringify({
  type: 'array',
  items: record('Delete', {
    key: ['null', 'string'],
    partition: ['null', 'string'],
    ordering: ['null', ...ORDERINGS.map((value, i) => record(`Ordering${i}`, { value }))],
  }),
});

export function timeOf({ headers }: LogBlock): string {
  return headers.get(INSTANT_TIME) ?? '';
}

/** Fills `block` as far as the bytes allow, and returns the offset after it. Throws where it is not whole. */
function readBlock(bytes: Buffer, start: number, block: LogBlock): number {
  let at = start;
  const take = (length: number) => {
    at += length;
    if (at > bytes.length) throw new RangeError('a block is cut short');
    return bytes.subarray(at - length, at);
  };
  const int = () => take(4).readUInt32BE();
  const long = () => Number(take(8).readBigUInt64BE());
  if (!take(MAGIC.length).equals(MAGIC)) throw new Error('a block does not begin as it should');
  const length = long();
  const version = int();
  if (version !== 1) throw new Error(`a block has the unknown format version ${version}`);
  block.type = int();
  for (let left = int(); left > 0; left--) block.headers.set(int(), String(take(int())));
  block.content = take(long());
  for (let left = int(); left > 0; left--) take(take(8).readUInt32BE(4));
  const total = long();
  if (at !== start + MAGIC.length + 8 + length || total !== at - 8 - start) throw new Error('a block is cut short');
  return at;
}

/** Splits a log file into blocks. A failed writer leaves half a block, which is an error only if its write `counts`. */
export function blocksOf(path: string, bytes: Buffer, counts: (time: string) => boolean): LogBlock[] {
  const blocks: LogBlock[] = [];
  for (let at = 0; at < bytes.length; ) {
    const block: LogBlock = { path, type: -1, headers: new Map(), content: Buffer.alloc(0) };
    try {
      at = readBlock(bytes, at, block);
      blocks.push(block);
    } catch (error) {
      const begun = bytes.subarray(at, at + MAGIC.length);
      if (timeOf(block) ? counts(timeOf(block)) : !begun.equals(MAGIC.subarray(0, begun.length)))
        throw damaged(path, error);
      at = bytes.indexOf(MAGIC, at + 1);
      if (at < 0) break;
    }
  }
  return blocks;
}

/**
 * Keeps the blocks that change a file group's records. It drops those that were rolled back, and a log compaction's
 * copies.
 */
export function effective(blocks: LogBlock[]): LogBlock[] {
  let left: LogBlock[] = [];
  for (const block of blocks) {
    if (block.type === COMMAND) left = left.filter((one) => timeOf(one) !== block.headers.get(TARGET_INSTANT_TIME));
    else if (block.type !== CDC && !block.headers.has(COMPACTED_BLOCK_TIMES)) left.push(block);
  }
  return left;
}

export async function changesOf({ path, type, headers, content }: LogBlock): Promise<Change[]> {
  if (headers.get(IS_PARTIAL) === 'true') throw unsupported(path, 'partial updates');
  const changes: Change[] = [];
  const add = (row: Row) => changes.push({ key: String(row[KEY]), row });
  if (type === PARQUET) {
    const inMemory = {
      stat: async () => ({ size: content.length, stamp: '' }),
      read: async (_: string, range?: number[]) => content.subarray(...(range ?? [])),
    };
    const file = await openParquet(inMemory, path);
    const { columns } = file;
    await eachRow(file, path, columns, (cells) => add(Object.fromEntries(columns.map((name, i) => [name, cells[i]!]))));
    return changes;
  }
  if (type !== AVRO && type !== DELETE) throw unsupported(path, type === HFILE ? 'HFile blocks' : `block type ${type}`);
  return decoding(path, () => {
    if (type === DELETE) {
      if (content.readUInt32BE(0) < 3) throw unsupported(path, 'delete blocks in Kryo serialisation');
      const [deletes] = avroReader(DELETES)(content, 8) as [
        { key: string; ordering: { value: Cell } | null }[],
        number,
      ];
      return deletes.map(({ key, ordering }) => ({ key, ordering: ordering?.value ?? null }));
    }
    const read = avroReader(headers.get(SCHEMA)!);
    for (let left = content.readUInt32BE(4), at = 8; left > 0; left--, at += 4 + content.readUInt32BE(at)) {
      add(read(content, at + 4)[0]);
    }
    return changes;
  });
}
