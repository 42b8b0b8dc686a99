import type { Chunk, Source } from '@logbuddy/sources';

/** A chunk as the ingest service sends it, in JSON. */
export interface RecentChunk extends Pick<Chunk, 'preamble' | 'fields' | 'columns' | 'entries'> {
  part: string;
  /** In base64. */
  bytes: string;
  records?: { ends: number[]; utf8?: boolean; fields: (Chunk['fields'] | undefined)[] };
}

/** A finite source that gives these chunks. */
export function sourceOf(chunks: RecentChunk[]): Source {
  const parts = new Map<string, RecentChunk[]>();
  for (const chunk of chunks) {
    // A part begins with an empty chunk.
    if (!parts.has(chunk.part)) parts.set(chunk.part, [{ part: chunk.part, bytes: '', fields: chunk.fields }]);
    parts.get(chunk.part)!.push(chunk);
  }
  let position = 0;
  return {
    partialLineMillis: 0,
    seek: async () => new Map(),
    poll: async () => ({ parts: [...parts.keys()], lag: 0 }),
    async read(part) {
      const left = parts.get(part);
      if (!left) return undefined;
      const { bytes, records, ...chunk } = left.shift()!;
      if (left.length === 0) parts.delete(part);
      return {
        ...chunk,
        bytes: Buffer.from(bytes, 'base64'),
        records: records && { ...records, fieldsOf: (index) => records.fields[index] ?? undefined },
        position: position++,
        last: left.length === 0,
      };
    },
    async close() {},
  };
}
