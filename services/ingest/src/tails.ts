import { stat } from 'node:fs/promises';
import type { PartChunk } from '@logbuddy/context/kept';
import { isGzip, lineStart, type Narrow, openFiles, type PathInfo, PLATFORMS, type Source } from '@logbuddy/sources';
import type { RecentLog } from '@logbuddy/workbench';

const MOST_FILES = 64;
/** A file that was last written this long before the newest one is stale: a rotated copy, or no longer in use. */
const STALE_MILLIS = 3_600_000;
/** The least share of each file. A stale file is read only if it is no larger than this. */
const LEAST_BYTES = 16 << 10;

async function withParts<T>(source: Source, use: (parts: string[]) => Promise<T>): Promise<T> {
  try {
    await source.seek(new Map());
    return await use((await source.poll()).parts);
  } finally {
    await source.close();
  }
}

/** The most that one file may give, so that all together give about `bytes`. What small files leave goes to the others. */
function shareOf(sizes: number[], bytes: number): number {
  let left = bytes;
  for (const [i, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - i));
    if (size > share) return Math.max(share, LEAST_BYTES);
    left -= size;
  }
  return bytes;
}

/** About `bytes` from the ends of the files that were written last, the newest file first. */
export async function tailsOf(
  pathInfo: PathInfo,
  bytes: number,
): Promise<Omit<RecentLog, 'chunks'> & { chunks: PartChunk[] }> {
  const context = { finite: true, wake() {} };
  const files: { path: string; size: number; written: number }[] = [];
  for (const path of await withParts(
    await PLATFORMS[pathInfo.platform]!.open(pathInfo, context),
    async (parts) => parts,
  )) {
    const stats = await stat(path).catch(() => undefined);
    if (stats?.size) files.push({ path, size: stats.size, written: Math.ceil(stats.mtimeMs) });
  }
  files.sort((a, b) => b.written - a.written);
  const newest = files.find(({ path }) => !isGzip(path))?.written ?? 0;
  const isCurrent = ({ path, written }: (typeof files)[number]) => !isGzip(path) && newest - written < STALE_MILLIS;
  const taken = files
    .filter((file) => isCurrent(file) || (!isGzip(file.path) && file.size <= LEAST_BYTES))
    .slice(0, MOST_FILES);
  const left = files.filter((file) => !taken.includes(file));
  const share = shareOf(
    taken.map(({ size }) => size),
    bytes,
  );
  const narrow: Narrow = async (file) => {
    const start = await lineStart(file, file.size - share);
    // Text with NULs is UTF-16, whose characters begin at even offsets.
    return [file.top.includes(0) ? start + (start % 2) : start, file.size];
  };
  const paths = taken.map(({ path }) => path);
  const chunks: PartChunk[] = [];
  const source = await openFiles(paths, { ...context, narrow });
  await withParts(source, async () => {
    for (const part of paths) {
      for (let chunk = await source.read(part, share); chunk; chunk = await source.read(part, share))
        chunks.push({ ...chunk, part, bytes: Buffer.from(chunk.bytes) });
    }
  });
  return {
    chunks,
    olderUntil: left.find((file) => !isCurrent(file))?.written,
    moreFiles: left.filter(isCurrent).length,
  };
}
