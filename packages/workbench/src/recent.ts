import { Bell } from '@logbuddy/base';
import type { Check } from '@logbuddy/checks';
import type { Log, PartChunk } from '@logbuddy/context';
import type { Job, ReadEpoch } from '@logbuddy/protocol';
import { Reader } from '@logbuddy/reader';
import type { Chunk, Source } from '@logbuddy/sources';

/** A chunk as the ingest service sends it, in JSON. */
export interface RecentChunk extends Pick<Chunk, 'preamble' | 'fields' | 'columns' | 'entries'> {
  part: string;
  /** In base64. */
  bytes: string;
  records?: { ends: number[]; utf8?: boolean; fields: (Chunk['fields'] | undefined)[] };
}

/** A source's latest records. A file whose start is cut off begins with a `preamble` chunk. */
export interface RecentLog {
  chunks: RecentChunk[];
  /** When the newest of the files that are left out for their age, or as they are compressed, was last written. */
  olderUntil?: number;
  /** How many more files were written lately, and are left out for their number. */
  moreFiles?: number;
}

export const EVERY_RECORD: Check = { field: 'plainText', exists: true };

/** Reads chunks to their end, with the reader of the services. */
export async function* epochsOf(chunks: RecentChunk[], job: Job): AsyncGenerator<ReadEpoch> {
  const atOnce = { ...job, schedule: { delayAfterStartUpMillis: 0, intervalsMillis: [] } };
  const reader = await Reader.open(sourceOf(chunks), atOnce, {}, { finite: true, bell: new Bell() });
  const { signal } = new AbortController();
  for (let epoch = await reader.next(signal); epoch; epoch = await reader.next(signal)) yield epoch;
}

export async function allEpochsOf(chunks: RecentChunk[], job: Job): Promise<ReadEpoch[]> {
  const epochs: ReadEpoch[] = [];
  for await (const epoch of epochsOf(chunks, job)) epochs.push(epoch);
  return epochs;
}

/** Where the context of a back-test's firings is found. */
export function contextLogOf(chunks: RecentChunk[], job: Omit<Job, 'plan'>): Log {
  return { ...job, chunks: chunks.map(chunkOf), files: async () => [] };
}

/** A chunk's position is its place among all. */
function chunkOf({ bytes, records, ...chunk }: RecentChunk, position: number): PartChunk {
  return {
    ...chunk,
    bytes: Buffer.from(bytes, 'base64'),
    records: records && { ...records, fieldsOf: (index) => records.fields[index] ?? undefined },
    position,
  };
}

/** A finite source that gives these chunks. */
function sourceOf(chunks: RecentChunk[]): Source {
  const parts = new Map<string, PartChunk[]>();
  for (const chunk of chunks.map(chunkOf)) {
    // A part begins with an empty chunk.
    if (!parts.has(chunk.part))
      parts.set(chunk.part, [chunkOf({ part: chunk.part, bytes: '', fields: chunk.fields }, -1)]);
    parts.get(chunk.part)!.push(chunk);
  }
  return {
    partialLineMillis: 0,
    seek: async () => new Map(),
    poll: async () => ({ parts: [...parts.keys()], lag: 0 }),
    async read(part) {
      const left = parts.get(part);
      if (!left) return undefined;
      const chunk = left.shift()!;
      if (left.length === 0) parts.delete(part);
      return { ...chunk, last: left.length === 0 };
    },
    async close() {},
  };
}
