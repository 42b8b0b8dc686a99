import type { Block } from '../framing/block.ts';

/** The indexes of the records in which a global regex matches. */
export function recordsMatching({ text, starts, ends }: Block, regex: RegExp): number[] {
  const found: number[] = [];
  for (let i = 0; i < starts.length; i++) {
    regex.lastIndex = starts[i]!;
    const at = regex.exec(text)?.index;
    if (at === undefined) break;
    while (i < ends.length && ends[i]! < at) i++;
    if (i < ends.length) found.push(i);
  }
  return found;
}
