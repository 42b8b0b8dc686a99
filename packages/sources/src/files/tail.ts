import type { PartTail } from '../source.ts';
import { afterLastLine } from './buffer.ts';
import type { FilePart } from './part.ts';

const TAIL_BYTES = 64 << 10;

/** Undefined for a gzip, whose end takes unpacking all of it, and for a file with nothing to read. */
export async function tailOf({ handle, found, fields, lag }: FilePart): Promise<PartTail | undefined> {
  if (!handle || handle.gzip || !found || lag === 0) return undefined;
  const start = Math.max(0, found.size - TAIL_BYTES);
  try {
    const top = await handle.top(start);
    const last = await handle.slice(start, found.size);
    // Unless they are the whole file, these bytes begin in the middle of a line.
    const skipped = start === 0 ? 0 : afterLastLine(last.subarray(0, last.indexOf(10) + 2), start);
    return { top, bytes: last.subarray(skipped), fields, createdAt: found.born, writtenAt: Math.round(found.modified) };
  } catch {
    // The first read meets the same error, and reports it.
    return undefined;
  }
}
