import type { Chunk } from './source.ts';

const LF = 10;

/** Lays messages out as a chunk's `bytes` and `records`. A null one, such as a tombstone, gives no record. */
export function joinRecords(
  messages: readonly (Uint8Array | null | undefined)[],
  fieldsOf?: NonNullable<Chunk['records']>['fieldsOf'],
): Required<Pick<Chunk, 'bytes' | 'records'>> {
  const bytes = Buffer.allocUnsafe(messages.reduce((size, message) => size + (message?.length ?? 0) + 1, 0));
  const ends: number[] = [];
  let at = 0;
  for (const message of messages) {
    if (message) bytes.set(message, at);
    at += message?.length ?? 0;
    ends.push(at);
    bytes[at++] = LF;
  }
  return { bytes, records: { ends, oneLineEach: hasOneLineEach(bytes, ends), fieldsOf } };
}

/** Whether `bytes` has no LF but those at `ends`. One search of all the bytes is quicker than one of each record. */
export function hasOneLineEach(bytes: Buffer, ends: readonly number[] | Int32Array): boolean {
  for (const end of ends) bytes[end] = 0;
  const hasOtherBreaks = bytes.includes(LF);
  for (const end of ends) bytes[end] = LF;
  return !hasOtherBreaks;
}
