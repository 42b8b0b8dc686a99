import { stat } from 'node:fs/promises';
import { Strict, Type } from '@logbuddy/base';
import { HttpError, type HttpServer } from '@logbuddy/server';
import { type Chunk, type Narrow, openFiles, type PathInfo, PLATFORMS, type Source } from '@logbuddy/sources';
import type { RecentChunk } from '@logbuddy/workbench';
import type { Relay } from './push.ts';

const FILE_BYTES = 4 << 20;
const MOST_FILES = 16;
/** A file that was last written this long before the newest one is a rotated copy, or at rest. */
const STALE_MILLIS = 3_600_000;
const KEPT = { bytes: 1 << 20, chunks: 2000 };

type Kept = Chunk & { part: string };

/** A source's latest records, for trying a draft on. Files are read again; of any other source a copy is kept. */
export class Recent {
  #files: PathInfo | undefined;
  #kept: Kept[] = [];
  #bytes = 0;
  /** The source leaves out the rows and columns that today's rules do not need, so a draft would be misjudged. */
  isPartial = false;

  watch(source: Source, pathInfo: PathInfo): void {
    this.#files = pathInfo.platform === 'FILE_TEXT' ? pathInfo : undefined;
    this.isPartial = source.select !== undefined;
    if (this.#files || this.isPartial) return;
    const [read, seek] = [source.read.bind(source), source.seek.bind(source)];
    source.read = async (part, maxBytes) => {
      const chunk = await read(part, maxBytes);
      if (chunk?.bytes.length) this.#keep({ ...chunk, part, bytes: Buffer.from(chunk.bytes) });
      return chunk;
    };
    // What is read again after a seek would count twice.
    source.seek = (committed) => {
      [this.#kept, this.#bytes] = [[], 0];
      return seek(committed);
    };
  }

  async chunks(): Promise<RecentChunk[]> {
    const chunks = this.#files ? await tailsOf(this.#files) : this.#kept;
    return chunks.map(({ part, bytes, preamble, fields, records, columns, entries }) => ({
      ...{ part, preamble, fields, columns, entries },
      bytes: bytes.toString('base64'),
      records: records && {
        ends: [...records.ends],
        fields: Array.from(records.ends, (_, i) => records.fieldsOf?.(i)),
      },
    }));
  }

  #keep(chunk: Kept): void {
    this.#kept.push(chunk);
    this.#bytes += chunk.bytes.length;
    while (this.#kept.length > KEPT.chunks || this.#bytes - this.#kept[0]!.bytes.length >= KEPT.bytes)
      this.#bytes -= this.#kept.shift()!.bytes.length;
  }
}

async function withParts<T>(source: Source, use: (parts: string[]) => Promise<T>): Promise<T> {
  try {
    await source.seek(new Map());
    return await use((await source.poll()).parts);
  } finally {
    await source.close();
  }
}

/** The ends of the files that were written last. */
async function tailsOf(pathInfo: PathInfo): Promise<Kept[]> {
  const context = { finite: true, wake() {} };
  const files: { path: string; written: number }[] = [];
  for (const path of await withParts(await PLATFORMS.FILE_TEXT!.open(pathInfo, context), async (parts) => parts)) {
    const stats = await stat(path).catch(() => undefined);
    if (stats?.size && !/\.gz$/i.test(path)) files.push({ path, written: stats.mtimeMs });
  }
  files.sort((a, b) => b.written - a.written);
  const paths = files
    .slice(0, MOST_FILES)
    .flatMap(({ path, written }) => (files[0]!.written - written < STALE_MILLIS ? path : []));
  const share = Math.floor(FILE_BYTES / paths.length);
  const { lineStart } = await import('@logbuddy/jobs/search');
  const narrow: Narrow = async (file) => [await lineStart(file, Math.max(0, file.size - share)), file.size];
  const source = await openFiles(paths, { ...context, narrow });
  return withParts(source, async (parts) => {
    const chunks: Kept[] = [];
    for (const part of parts) {
      for (let left = share; left > 0; ) {
        const chunk = await source.read(part, share);
        if (!chunk) break;
        chunks.push({ ...chunk, part, bytes: Buffer.from(chunk.bytes) });
        if (!chunk.preamble) left -= chunk.bytes.length;
      }
    }
    return chunks;
  });
}

/** The bytes are not masked, so the route lies outside what the control panel passes on. */
export function addRecentRoute(server: HttpServer, find: (source: string) => Recent | undefined, relay: Relay): void {
  const schema = {
    summary: "Get a source's latest bytes, as the rule service does for a back-test",
    querystring: Strict({ source: Type.String() }),
  };
  server.get<{ Querystring: { source: string } }>('/recent', { schema }, async (request, reply) => {
    const { query } = request;
    const relayed = relay(query.source, request, reply);
    if (relayed) return relayed;
    const recent = find(query.source);
    if (!recent)
      throw new HttpError(409, `${query.source} is stopped, so it has no recent lines: start it, or give lines`);
    if (recent.isPartial)
      throw new HttpError(409, `of the table ${query.source}, only what today's rules need is read: give lines`);
    return recent.chunks();
  });
}
