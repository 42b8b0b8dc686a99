import { crc32 } from 'node:zlib';

/** One of `count` readers that divide a source's parts among them. */
export interface Share {
  index: number;
  count: number;
}

/** A topic's partitions, named `topic-0` and so on, are dealt out in turn. Topics start at different readers. */
export function isInShare(part: string, { index, count }: Share): boolean {
  const at = part.lastIndexOf('-');
  return (crc32(part.slice(0, at)) + (Number(part.slice(at + 1)) || 0)) % count === index;
}
