import { stat } from 'node:fs/promises';
import {
  type Chunk,
  isGzip,
  lineStart,
  type Narrow,
  openFiles,
  type PathInfo,
  PLATFORMS,
  type Source,
} from '@logbuddy/sources';

const FILE_BYTES = 4 << 20;
const MOST_FILES = 16;
/** A file that was last written this long before the newest one is a rotated copy, or at rest. */
const STALE_MILLIS = 3_600_000;

export type PartChunk = Chunk & { part: string };

async function withParts<T>(source: Source, use: (parts: string[]) => Promise<T>): Promise<T> {
  try {
    await source.seek(new Map());
    return await use((await source.poll()).parts);
  } finally {
    await source.close();
  }
}

/** The ends of the files that were written last. */
export async function tailsOf(pathInfo: PathInfo): Promise<PartChunk[]> {
  const context = { finite: true, wake() {} };
  const files: { path: string; written: number }[] = [];
  for (const path of await withParts(await PLATFORMS.FILE_TEXT!.open(pathInfo, context), async (parts) => parts)) {
    const stats = await stat(path).catch(() => undefined);
    if (stats?.size && !isGzip(path)) files.push({ path, written: stats.mtimeMs });
  }
  files.sort((a, b) => b.written - a.written);
  const paths = files
    .slice(0, MOST_FILES)
    .flatMap(({ path, written }) => (files[0]!.written - written < STALE_MILLIS ? path : []));
  const share = Math.floor(FILE_BYTES / paths.length);
  const narrow: Narrow = async (file) => {
    const start = await lineStart(file, file.size - share);
    // Text with NULs is UTF-16, whose characters begin at even offsets.
    return [file.top.includes(0) ? start + (start % 2) : start, file.size];
  };
  const source = await openFiles(paths, { ...context, narrow });
  return withParts(source, async (parts) => {
    const chunks: PartChunk[] = [];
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
