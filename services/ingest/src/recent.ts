import { stat } from 'node:fs/promises';
import { Strict, Type } from '@logbuddy/base';
import { KEY } from '@logbuddy/protocol/grpc';
import { HttpError, type HttpServer } from '@logbuddy/server';
import {
  Arena,
  type Chunk,
  type Narrow,
  openFiles,
  type PathInfo,
  PLATFORMS,
  type Slab,
  type Source,
} from '@logbuddy/sources';
import type { RecentChunk } from '@logbuddy/workbench';
import type { Link } from './link.ts';

const FILE_BYTES = 4 << 20;
const MOST_FILES = 16;
/** A file that was last written this long before the newest one is a rotated copy, or at rest. */
const STALE_MILLIS = 3_600_000;
const KEPT = { bytes: 1 << 20, chunks: 2000 };

type Kept = Chunk & { part: string };

/** A source's latest records, for trying a draft on. Files are read again; of any other source a copy is kept. */
export class Recent {
  #files: PathInfo | undefined;
  #kept: (Kept & { slab?: Slab })[] = [];
  #arena = new Arena();
  #bytes = 0;
  /** How much is known to follow. What that would displace is not copied, and the copy is then stale. */
  #unread = 0;
  #isStale = false;
  /** The source leaves out the rows and columns that today's rules do not need, so a draft would be misjudged. */
  isPartial = false;

  watch(source: Source, pathInfo: PathInfo): void {
    this.#files = pathInfo.platform === 'FILE_TEXT' ? pathInfo : undefined;
    this.isPartial = source.select !== undefined;
    if (this.#files || this.isPartial) return;
    const [poll, read, seek] = [source.poll.bind(source), source.read.bind(source), source.seek.bind(source)];
    source.poll = async () => {
      const answer = await poll();
      const unread = answer.lagUnit ? 0 : answer.lag;
      // Under a backlog that never ends, the copy is still renewed each time that this much has been read.
      this.#unread = this.#unread > 0 ? Math.min(this.#unread, unread) : unread;
      return answer;
    };
    source.read = async (part, maxBytes) => {
      const chunk = await read(part, maxBytes);
      if (chunk?.bytes.length) this.#keep(part, chunk);
      return chunk;
    };
    // What is read again after a seek would count twice.
    source.seek = (committed) => {
      this.#forget(this.#kept.length);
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
        utf8: records.utf8,
        fields: Array.from(records.ends, (_, i) => records.fieldsOf?.(i)),
      },
    }));
  }

  #keep(part: string, chunk: Chunk): void {
    this.#unread -= chunk.bytes.length;
    const wasStale = this.#isStale;
    this.#isStale = this.#unread >= KEPT.bytes;
    if (this.#isStale) return;
    if (wasStale) this.#forget(this.#kept.length);
    this.#kept.push({ ...chunk, part, ...this.#arena.keep(chunk.bytes) });
    this.#bytes += chunk.bytes.length;
    while (this.#kept.length > KEPT.chunks || this.#bytes - this.#kept[0]!.bytes.length >= KEPT.bytes) this.#forget(1);
  }

  #forget(count: number): void {
    for (const { bytes, slab } of this.#kept.splice(0, count)) {
      this.#bytes -= bytes.length;
      if (slab) this.#arena.release(slab);
    }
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

/** The bytes are not masked, since rules see the original values. So only a rule service gets them, and masks what it shows. */
export function addRecentRoute(server: HttpServer, find: (source: string) => Recent | undefined, link: Link): void {
  const schema = {
    summary: "Get a source's latest bytes, as the rule service does for a back-test",
    querystring: Strict({ source: Type.String() }),
  };
  server.get<{ Querystring: { source: string } }>('/recent', { schema }, async (request, reply) => {
    const { query } = request;
    if (!link.knowsKey(String(request.headers[KEY]))) {
      throw new HttpError(403, 'these lines are not masked, so only the rule service gets them: use /api/v1/backtest');
    }
    const relayed = link.relay(query.source, request, reply);
    if (relayed) return relayed;
    const recent = find(query.source);
    if (!recent)
      throw new HttpError(409, `${query.source} is stopped, so it has no recent lines: start it, or give lines`);
    if (recent.isPartial)
      throw new HttpError(409, `of the table ${query.source}, only what today's rules need is read: give lines`);
    return recent.chunks();
  });
}
