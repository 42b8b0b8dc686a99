import type { Source } from '@logbuddy/sources';

/** About `size` bytes from the start of a finite source's first part, and whether that is all of it. Closes the source. */
export async function firstBytes(
  source: Source,
  size: number,
): Promise<{ part?: string; bytes: Buffer; whole: boolean }> {
  try {
    await source.seek(new Map());
    const { parts, error, waiting } = await source.poll();
    const [part] = parts;
    if (error ?? (!part && waiting)) throw new Error(error ?? waiting);
    const pieces: Buffer[] = [];
    for (let left = size; left > 0; left -= pieces.at(-1)!.length) {
      const chunk = part === undefined ? undefined : await source.read(part, left);
      if (!chunk) return { part, bytes: Buffer.concat(pieces), whole: true };
      pieces.push(Buffer.from(chunk.bytes));
    }
    return { part, bytes: Buffer.concat(pieces), whole: false };
  } finally {
    await source.close();
  }
}
