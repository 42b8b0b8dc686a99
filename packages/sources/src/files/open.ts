import { accessSync, closeSync, constants, openSync, readSync, statSync } from 'node:fs';
import { UserError } from '@logbuddy/base';
import type { Source, SourceContext } from '../source.ts';
import { cannotRead, type Location } from './disk.ts';
import { type FileOptions, PARTIAL_LINE_MILLIS } from './options.ts';
import { isArchive, isGzip, ONLY_GZIP, packingOf } from './packing.ts';

/** Reads a location's files once, or follows them. */
export async function openLocation(
  location: Location,
  { finite, narrow, wake, service }: SourceContext,
  options: Partial<FileOptions>,
): Promise<Source> {
  if (finite) return (await import('./finite.ts')).readOnce(location, narrow);
  const { Follower } = await import('./follower.ts');
  return new Follower(location, { partialLineMillis: PARTIAL_LINE_MILLIS, ...options, warn: service?.warn }, wake);
}

/**
 * Whether the path is a regular file that `openLocation` can read. A compressed file whose name does not say so is left
 * to `readPipe`.
 */
function isRegular(path: string): boolean {
  if (path === '-') return false;
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new Error('it is a folder');
    if (isArchive(path)) throw new Error(`${ONLY_GZIP}; unpack it into a pipe`);
    accessSync(path, constants.R_OK);
    return stats.isFile() && (stats.size === 0 || isGzip(path) || !packingOf(headOf(path)));
  } catch (error) {
    throw new UserError(cannotRead(path, error));
  }
}

/** Whether the path is a file that can be read again from any offset: no pipe, and not compressed. */
export function isPlainFile(path: string): boolean {
  try {
    return !isGzip(path) && isRegular(path);
  } catch {
    return false;
  }
}

function headOf(path: string): Buffer {
  const [fd, head] = [openSync(path, 'r'), Buffer.alloc(8)];
  try {
    return head.subarray(0, readSync(fd, head, 0, head.length, 0));
  } finally {
    closeSync(fd);
  }
}

/** Exactly these files, for a command line: names are not globs, and `-` is standard input. */
export async function openFiles(
  paths: string[],
  context: SourceContext,
  options: Partial<FileOptions> = {},
): Promise<Source> {
  const files: string[] = [];
  const pipes: string[] = [];
  for (const path of new Set(paths)) (isRegular(path) ? files : pipes).push(path);

  const location: Location = { name: files.join(', '), paths: () => files, excludes: () => false };
  const source = await openLocation(location, context, options);
  if (pipes.length === 0) return source;

  const { readPipe } = await import('./pipe.ts');
  const piped = new Map<string, Source>();
  for (const path of pipes) piped.set(path, await readPipe(path, context));
  const all = [source, ...piped.values()];
  return {
    partialLineMillis: source.partialLineMillis,
    seek: (committed) => source.seek(new Map([...(committed ?? [])].filter(([part]) => !piped.has(part)))),
    async poll() {
      const polls = await Promise.all(all.map((each) => each.poll()));
      const lag = polls.reduce((sum, poll) => sum + poll.lag, 0);
      return { parts: polls.flatMap((poll) => poll.parts), lag, error: polls[0]!.error, warning: polls[0]!.warning };
    },
    read: (part, maxBytes) => (piped.get(part) ?? source).read(part, maxBytes),
    wouldWait: (part) => piped.get(part)?.wouldWait?.(part) ?? false,
    async close() {
      await Promise.all(all.map((each) => each.close()));
    },
  };
}
