// `before` and `after`: the neighbours of a deciding line, found from the origin that its reader gave it.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { groupBy } from '@logbuddy/base';
import { shownLine } from '@logbuddy/engine';
import { type ContextRequest, chunkEnd, type Origin, originPrefix } from '@logbuddy/protocol';
import { chunksOf, lineFrom, rotationsOf, writtenSince } from './files.ts';
import type { PartChunk } from './kept-chunks.ts';
import { ChunkDecoder, type Log, lineOf } from './log.ts';

/** How much is read on each side of the origin's chunk. The next size is tried where that holds too few records. */
const MARGINS = [16 << 10, 256 << 10, 4 << 20];

export interface Neighbours {
  /** The deciding line is among them. */
  lines: string[];
  /** There are as many lines after it as were asked for. */
  isComplete: boolean;
}

/** A stretch of one part, cut where the origin's chunk begins. */
interface Stretch {
  earlier: PartChunk[];
  later: PartChunk[];
  /** The part has bytes before and after the stretch, so its first and last records may not be whole. */
  isCutBefore: boolean;
  isCutAfter: boolean;
}

/** Finds the neighbours of lines in one log. The requests of one chunk share its reading. */
export class NeighbourFinder {
  readonly #log: Log;
  readonly #decoder: ChunkDecoder;
  readonly #isGrowing: boolean;
  #files: Promise<string[]> | undefined;

  /** `isGrowing`: a last line with no line end is still being written. */
  constructor(log: Log, isGrowing: boolean) {
    this.#log = log;
    this.#isGrowing = isGrowing;
    this.#decoder = new ChunkDecoder(log.logFormat, { field: 'plainText', exists: true });
  }

  /** A request whose line is not found is left out. */
  async find(requests: ContextRequest[], signal?: AbortSignal): Promise<Map<ContextRequest, Neighbours>> {
    const found = new Map<ContextRequest, Neighbours>();
    for (const group of groupBy(requests, ({ around }) => originPrefix(around!.origin)).values()) {
      if (signal?.aborted) break;
      const { origin } = group[0]!.around!;
      for await (const stretchOf of this.#places(origin)) {
        for (const margin of MARGINS) {
          const pending = stretchOf(margin);
          // Kept chunks are decoded in the turn in which they are chosen.
          const stretch = pending instanceof Promise ? await pending : pending;
          if (!stretch || !this.#search(stretch, group, found)) break;
        }
        if (group.some((request) => found.has(request))) break;
      }
      await nextTurn();
    }
    return found;
  }

  /** Where the origin's chunk may be: among the kept chunks, in its file, or in a rotation of that. */
  async *#places(origin: Origin) {
    yield (margin: number) => keptStretch(this.#log, origin, margin);
    const { file, end } = origin;
    if (file === null || typeof end !== 'number') return;
    this.#files ??= this.#log.files();
    if (!(await this.#files).includes(file)) return;
    const inFile = (path: string) => (margin: number) => fileStretch(path, end - origin.length, end, margin);
    for (const path of await writtenSince([file], -Infinity)) yield inFile(path);
    for (const path of await rotationsOf(file)) yield inFile(path);
  }

  /** Adds what it finds to `found`. True where a longer stretch could give more. */
  #search(stretch: Stretch, requests: ContextRequest[], found: Map<ContextRequest, Neighbours>): boolean {
    const { earlier, later, isCutBefore, isCutAfter } = stretch;
    const decoder = this.#decoder;
    const decode = (chunks: PartChunk[]) => chunks.flatMap((chunk) => decoder.decode({ ...chunk, last: false }));
    const before = decode(earlier);
    const lines = [...before, ...decode(later), ...decoder.flush()].map(lineOf);
    const tail = [...earlier, ...later].findLast(({ bytes }) => bytes.length > 0)?.bytes;
    const isHalfWritten = this.#isGrowing && !tail?.subarray(-2).includes(10);
    const [first, end] = [Number(isCutBefore), lines.length - Number(isCutAfter || isHalfWritten)];
    let wantsMore = false;
    for (const request of requests) {
      const { origin, before: most, after } = request.around!;
      const at = placeOf(request.line, lines, before.length + origin.ordinal - 1);
      const isComplete = at + after < end || after === 0;
      wantsMore ||= ((at < 0 || at - most < first) && isCutBefore) || ((at < 0 || !isComplete) && isCutAfter);
      if (at < 0) continue;
      const shown = lines.slice(
        Math.min(at, Math.max(first, at - most)),
        Math.max(at + 1, Math.min(end, at + after + 1)),
      );
      found.set(request, { lines: shown.map(shownLine), isComplete });
    }
    return wantsMore;
  }
}

/** The place of `line` that is nearest to where it is expected, or -1. A pause in writing may have split a record since. */
function placeOf(line: string, lines: string[], expected: number): number {
  const start = line
    .slice(0, 100)
    .toWellFormed()
    .replace(/\uFFFD.*/s, '');
  const isAt = (at: number) => lines[at]?.startsWith(start) && shownLine(lines[at]).startsWith(line);
  const from = Math.max(0, Math.min(expected || 0, lines.length));
  for (let distance = 0; distance <= lines.length; distance++) {
    if (isAt(from - distance)) return from - distance;
    if (isAt(from + distance)) return from + distance;
  }
  return -1;
}

function keptStretch({ chunks: all }: Log, { part, end, length }: Origin, margin: number): Stretch | undefined {
  const chunks: PartChunk[] = [];
  for (const chunk of all) if (chunk.part === part) chunks.push(chunk);
  const own = chunks.findLastIndex(({ position }) => JSON.stringify(chunkEnd(position)) === JSON.stringify(end));
  if (own < 0) return undefined;
  let [first, last] = [own, own];
  for (let bytes = 0; first > 0 && bytes < margin; ) bytes += chunks[--first]!.bytes.length;
  for (let bytes = 0; last < chunks.length - 1 && bytes < margin; ) bytes += chunks[++last]!.bytes.length;
  // A record that waited for more lines goes out on an empty chunk, which follows the one with the same end.
  const split = length === 0 ? own + 1 : own;
  return {
    earlier: chunks.slice(first, split),
    later: chunks.slice(split, last + 1),
    isCutBefore: first > 0 || chunks[0]!.isCut === true,
    isCutAfter: last < chunks.length - 1,
  };
}

/** Undefined where the file does not reach as far as the origin's chunk. */
async function fileStretch(path: string, start: number, end: number, margin: number): Promise<Stretch | undefined> {
  const stretch: Stretch = { earlier: [], later: [], isCutBefore: false, isCutAfter: false };
  if (start < 0 || end - start > 4 * MARGINS.at(-1)!) return undefined;
  const chunks = chunksOf(path, async (file) => {
    if (file.size < end) return [0, 0];
    const from = await lineFrom(file, start - margin);
    const range: [number, number] = [Math.min(from, start), Math.min(end + margin, file.size)];
    Object.assign(stretch, { isCutBefore: range[0] > 0, isCutAfter: range[1] < file.size });
    return range;
  });
  for await (const chunk of chunks) {
    const bytes = Buffer.from(chunk.bytes);
    const split = chunk.preamble ? bytes.length : Math.max(0, start - ((chunk.position as number) - bytes.length));
    if (split > 0) stretch.earlier.push({ ...chunk, bytes: bytes.subarray(0, split) });
    if (split < bytes.length) stretch.later.push({ ...chunk, bytes: bytes.subarray(split) });
  }
  return stretch.earlier.length + stretch.later.length > 0 ? stretch : undefined;
}
