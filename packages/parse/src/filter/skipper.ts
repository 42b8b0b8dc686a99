import { Rest } from '@logbuddy/base';
import type { Block } from '../framing/block.ts';
import type { Outliner } from './outlines.ts';

/** Below this many records, a block says too little about whether the outlines fit. */
const FEW = 16;
/** With a larger share of records left over in vain, parsing those costs more than a search for needles. */
const IN_VAIN = 1 / 8;
const MAX_OUTLINES = 6;
const MAX_RECORD_BYTES = 2048;
const LONGEST_REST = 512;

export type Search = (block: Block) => number[];

/**
 * Skips whole runs of lines that cannot match, in one pass of one regex however many checks there are. It learns the
 * outlines of a log's usual lines as it goes, and rests, for longer each time, while they do not fit.
 */
export class Skipper {
  #outliner: Outliner;
  #search: Search | undefined;
  /** The share of records that the last search found. Those have to be parsed either way. */
  #found = 0;
  #outlines: string[] = [];
  #runs = /(?:)/y;
  #rest = new Rest(0, LONGEST_REST);

  /** `search` stands in where the outlines do not fit. */
  constructor(outliner: Outliner, search: Search | undefined) {
    this.#outliner = outliner;
    this.#search = search;
  }

  /** The indexes of the records that may match; undefined for all. */
  candidates(block: Block): number[] | undefined {
    const left = this.#leftOver(block);
    if (left || !this.#search) return left;
    const found = this.#search(block);
    if (block.starts.length >= FEW) this.#found = found.length / block.starts.length;
    return found;
  }

  /** The indexes of the records that it cannot skip; undefined where that is too many. */
  #leftOver(block: Block): number[] | undefined {
    if (!block.oneLineEach || this.#rest.takeTurn()) return undefined;
    const { text, starts } = block;
    const most = starts.length * (IN_VAIN + this.#found);
    const runs = this.#runs;
    const left: number[] = [];
    for (let i = 0; i < starts.length && left.length <= most; i++) {
      runs.lastIndex = starts[i]!;
      runs.test(text);
      for (const end = runs.lastIndex; i < starts.length && starts[i]! < end; ) i++;
      if (i < starts.length) left.push(i);
    }
    if (left.length <= most) {
      this.#rest.worked();
      // The share may have fallen since, so now and then it has to be searched for again.
      this.#found *= 0.998;
      return left;
    }
    if (starts.length >= FEW) this.#learn(block, left.at(-1)!);
    return undefined;
  }

  #learn({ bytes, starts, ends }: Block, index: number): void {
    this.#rest.failed();
    if (ends[index]! - starts[index]! > MAX_RECORD_BYTES) return;
    const outline = this.#outliner(bytes.toString('utf8', starts[index], ends[index]));
    if (outline === undefined || this.#outlines.includes(outline)) return;
    this.#outlines = [...this.#outlines, outline].slice(-MAX_OUTLINES);
    this.#runs = new RegExp(String.raw`(?:(?:${this.#outlines.join('|')})\r?\n)*`, 'y');
  }
}
