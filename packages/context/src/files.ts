// Reading plain files again.
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import {
  type ByteRange,
  capabilitiesOf,
  isGzip,
  lineStart,
  type Narrow,
  openFiles,
  type PathInfo,
  PLATFORMS,
  type Seekable,
} from '@logbuddy/sources';
import type { PartChunk } from './kept-chunks.ts';

const CHUNK_BYTES = 256 << 10;
const MOST_ROTATIONS = 2;
const READ_ONCE = { finite: true, wake() {} };

/** The plain files that a source's location matches now. A source of any other platform has none. */
export async function plainFilesOf(pathInfo: PathInfo): Promise<string[]> {
  if (!capabilitiesOf(pathInfo.platform).localFiles) return [];
  const source = await PLATFORMS[pathInfo.platform]!.open(pathInfo, READ_ONCE);
  try {
    await source.seek(new Map());
    const { parts } = await source.poll();
    // Just after a rotation, the one file that a location names may be missing.
    return (parts.length > 0 ? parts : [pathInfo.location!]).filter((path) => !isGzip(path));
  } finally {
    await source.close();
  }
}

/** Those of these files that have been written since `time`, the latest first. */
export async function writtenSince(paths: string[], time: number): Promise<string[]> {
  const all = await Promise.all(paths.map(async (path) => ({ path, stats: await stat(path).catch(() => undefined) })));
  return all
    .filter(({ stats }) => stats?.isFile() && stats.mtimeMs >= time)
    .sort((a, b) => b.stats!.mtimeMs - a.stats!.mtimeMs)
    .map(({ path }) => path);
}

/** Where a rotation is likely to have put a file's lines: `app.log.1` for `app.log`. */
export async function rotationsOf(path: string): Promise<string[]> {
  const [folder, own] = [dirname(path), basename(path)];
  const names = (await readdir(folder)).filter(
    (name) => name.startsWith(own) && /^[._-]\d/.test(name.slice(own.length)),
  );
  const paths = names.filter((name) => !isGzip(name)).map((name) => join(folder, name));
  return (await writtenSince(paths, -Infinity)).slice(0, MOST_ROTATIONS);
}

/** The start of the first line at or after `offset`. In UTF-16, which has NULs, that is at an even offset. */
export async function lineFrom(file: Seekable, offset: number): Promise<number> {
  const start = await lineStart(file, offset);
  return file.top.includes(0) ? Math.min(start + (start % 2), file.size) : start;
}

/** The chunks of the bytes that `narrow` chooses. Each is valid until the next is taken. */
export async function* chunksOf(path: string, narrow: Narrow): AsyncGenerator<PartChunk> {
  let range: ByteRange | undefined;
  const source = await openFiles([path], { ...READ_ONCE, narrow: async (file) => (range = await narrow(file)) });
  try {
    await source.seek(new Map());
    // A file that is empty, packed or a pipe is not narrowed.
    while (range) {
      const chunk = await source.read(path, CHUNK_BYTES);
      if (!chunk) break;
      yield { ...chunk, part: path };
    }
  } finally {
    await source.close();
  }
}
