import type { Seekable } from '../source.ts';

/** The start of the first line at or after `offset`. */
export async function lineStart(file: Seekable, offset: number): Promise<number> {
  if (offset <= 0) return 0;
  for (let at = offset - 1, step = 1024; at < file.size; at += step, step = Math.min(4 * step, 1 << 20)) {
    const found = (await file.slice(at, Math.min(at + step, file.size))).indexOf(10);
    if (found >= 0) return at + found + 1;
  }
  return file.size;
}
