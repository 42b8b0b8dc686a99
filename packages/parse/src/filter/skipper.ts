import { Backoff } from '@logbuddy/base';
import { MAX_SHAPE_LENGTH } from '../formats/format.ts';
import { type Block, endBefore, startsPlainly } from '../framing/block.ts';
import type { SkipPattern, SkipPatternMaker } from './skip-patterns.ts';

/** Below this many records, a block says too little about whether the skip patterns fit. */
const FEW = 16;
/** The skip patterns may leave this share of records beyond what needles would find. Past it, the needles are cheaper. */
const MOST_EXTRA_SHARE = 1 / 8;
const MAX_SKIP_PATTERNS = 6;
/** The skip patterns are one regex, and its time to compile grows much faster than its length. */
const MAX_SIZE = 1.5 * MAX_SHAPE_LENGTH;
const MAX_RECORD_BYTES = 2048;
const LONGEST_BACKOFF = 512;
/** The regex skips at most so many lines at a time, so that a skim can count them. */
const RUN_LINES = 16;

export type Search = (block: Block) => number[];

/**
 * Returns the number of a block's lines. For each line that `runs` cannot skip, it adds three numbers to `left`: the line's
 * index, start and end. Returns -1 if there are many such lines, or one may be blank or have a byte order mark.
 */
function countLines(bytes: Buffer, text: string, runs: RegExp, left: number[]): number {
  let count = 0;
  // The run from `counted` to `at` is known to have `RUN_LINES` lines only once another run follows it.
  for (let at = 0, counted = 0; counted < text.length; ) {
    runs.lastIndex = at;
    runs.test(text);
    if (runs.lastIndex > at) {
      if (at > counted) count += RUN_LINES;
      counted = at;
      at = runs.lastIndex;
      continue;
    }
    for (; counted < at; count++) counted = text.indexOf('\n', counted) + 1;
    if (at === text.length) break;
    if (!startsPlainly(bytes[at]!) || left.length > 3 * (4 + count / RUN_LINES)) return -1;
    const lineFeed = text.indexOf('\n', at);
    left.push(count++, at, endBefore(bytes, lineFeed));
    counted = at = lineFeed + 1;
  }
  return count;
}

/**
 * Skips whole runs of lines that cannot match, in one pass of one regex however many checks there are. It learns the
 * skip patterns of a log's usual lines as it goes, and backs off while they do not fit.
 */
export class Skipper {
  #skipPatternOf: SkipPatternMaker;
  #search: Search | undefined;
  /** The share of records that the last search for needles found. Those are parsed with or without skip patterns. */
  #needleShare = 0;
  #skipPatterns: SkipPattern[] = [];
  #runs = /(?:)/y;
  #backoff = new Backoff(0, LONGEST_BACKOFF);
  #skimBackoff = new Backoff(0, LONGEST_BACKOFF);

  /** `search` stands in where the skip patterns do not fit. */
  constructor(skipPatternOf: SkipPatternMaker, search: Search | undefined) {
    this.#skipPatternOf = skipPatternOf;
    this.#search = search;
  }

  /** The indexes of the records that may match; undefined for all. */
  candidates(block: Block): number[] | undefined {
    const left = this.#leftOver(block);
    if (left || !this.#search) return left;
    const found = this.#search(block);
    if (block.starts.length >= FEW) this.#needleShare = found.length / block.starts.length;
    return found;
  }

  /** Skips lines before they are split. Finding the end of each skipped line would add a quarter to the cost. */
  skim(bytes: Buffer, text: string): Block | undefined {
    if (this.#skipPatterns.length === 0 || this.#skimBackoff.shouldSkip()) return undefined;
    const left: number[] = [];
    const count = countLines(bytes, text, this.#runs, left);
    if (count < 0) {
      this.#skimBackoff.failed();
      return undefined;
    }
    this.#skimBackoff.worked();
    const block = { bytes, text, starts: new Array(count), ends: new Array(count), candidates: [] as number[] };
    for (let i = 0; i < left.length; i += 3) {
      const index = left[i]!;
      block.candidates.push(index);
      block.starts[index] = left[i + 1];
      block.ends[index] = left[i + 2];
    }
    return block;
  }

  /** The indexes of the records that no skip pattern fits; undefined where that is too many. */
  #leftOver(block: Block): number[] | undefined {
    if (!block.oneLineEach || this.#backoff.shouldSkip()) return undefined;
    const { text, starts } = block;
    const most = starts.length * (MOST_EXTRA_SHARE + this.#needleShare);
    const runs = this.#runs;
    const left: number[] = [];
    for (let i = 0; i < starts.length && left.length <= most; ) {
      const first = i;
      runs.lastIndex = starts[i]!;
      runs.test(text);
      for (const end = runs.lastIndex; i < starts.length && starts[i]! < end; ) i++;
      if (i - first < RUN_LINES && i < starts.length) left.push(i++);
    }
    if (left.length <= most) {
      this.#backoff.worked();
      // The real share may have fallen since the last search. Letting the figure decay brings on a new search now and then.
      this.#needleShare *= 0.998;
      return left;
    }
    if (starts.length >= FEW) this.#learn(block, left.at(-1)!);
    return undefined;
  }

  #learn({ bytes, starts, ends }: Block, index: number): void {
    this.#backoff.failed();
    if (ends[index]! - starts[index]! > MAX_RECORD_BYTES) return;
    const skipPattern = this.#skipPatternOf(bytes.toString('utf8', starts[index], ends[index]));
    if (skipPattern === undefined || this.#skipPatterns.some(({ source }) => source === skipPattern.source)) return;
    this.#skipPatterns = [...this.#skipPatterns, skipPattern].slice(-MAX_SKIP_PATTERNS);
    while (this.#skipPatterns.reduce((sum, { size }) => sum + size, 0) > MAX_SIZE) this.#skipPatterns.shift();
    const sources = this.#skipPatterns.map(({ source }) => source);
    this.#runs = new RegExp(String.raw`(?:(?:${sources.join('|')})\r?\n){0,${RUN_LINES}}`, 'y');
  }
}
