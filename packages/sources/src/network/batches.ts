import type { Chunk } from '../source.ts';

/** A chunk that waits in an inbox. `fieldBytes` is the memory that its records' own fields take. */
export type Batch = Omit<Chunk, 'position'> & { fieldBytes?: number };

/** The size to aim for. The reader has a fixed cost for each chunk, which is slight at this size. */
export const BATCH_BYTES = 448 << 10;
/** Below this size a chunk costs more than its records do, so such batches are read together. */
const SMALL = 16 << 10;
const MANY_RECORDS = 500;

/** The batch with its bytes at `bytes`, ready to be queued. Many `ends` become a typed array, which the collector never copies. */
export function forQueue(batch: Batch, bytes: Buffer): Batch {
  const { records } = batch;
  if (!records || records.ends.length < MANY_RECORDS) return { ...batch, bytes };
  return { ...batch, bytes, records: { ...records, ends: new Int32Array(records.ends) } };
}

/** Appends `next` to `batch` if it follows it in memory and has the same fields. False where it does not. */
export function extend(batch: Batch, next: Batch): boolean {
  const { bytes, records } = batch;
  const length = bytes.length + next.bytes.length;
  const isBehind = bytes.buffer === next.bytes.buffer && bytes.byteOffset + bytes.length === next.bytes.byteOffset;
  const isAlike =
    batch.fields === next.fields && !records === !next.records && records?.fieldsOf === next.records?.fieldsOf;
  if (!isBehind || !isAlike || batch.last || length > BATCH_BYTES) return false;
  if (records) {
    const { ends } = records;
    if (!Array.isArray(ends) || !Array.isArray(next.records!.ends)) return false;
    for (const end of next.records!.ends) ends.push(bytes.length + end);
    records.oneLineEach &&= next.records!.oneLineEach;
  }
  batch.bytes = Buffer.from(bytes.buffer, bytes.byteOffset, length);
  batch.last = next.last;
  return true;
}

/** Whether `join` may take it. A batch that ends a request is read by itself. */
export function isSmall(batch: Batch | undefined): boolean {
  return batch?.records?.fieldsOf !== undefined && !batch.last && batch.bytes.length < SMALL;
}

/** Joins batches into one. Each must give its fields through `fieldsOf`, since `fields` is not kept. */
export function join(batches: Batch[]): Batch {
  const ends: number[] = [];
  const fields: (Batch['fields'] | undefined)[] = [];
  let base = 0;
  for (const { bytes, records } of batches) {
    for (const [i, end] of records!.ends.entries()) {
      ends.push(base + end);
      fields.push(records!.fieldsOf!(i));
    }
    base += bytes.length;
  }
  const bytes = Buffer.concat(batches.map((batch) => batch.bytes));
  const oneLineEach = batches.every(({ records }) => records!.oneLineEach);
  return { bytes, fields: {}, records: { ends, oneLineEach, fieldsOf: (index) => fields[index] } };
}
