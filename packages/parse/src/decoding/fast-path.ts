import type { CompiledPlan } from '../compiled-plan.ts';
import { type EntryParser, isDated } from '../fields/entry-parser.ts';
import type { TimeContext } from '../time/index.ts';
import type { BlockScan } from './block-scan.ts';
import { type Item, mark } from './item.ts';

/**
 * Makes items of a block's usual records, in a third of the general way's steps. A usual record fits a shape, and has a
 * time that depends on no other record's.
 */
export class FastPath implements TimeContext {
  readonly now: number;
  newest = -Infinity;
  readonly #scan: BlockScan;
  readonly #parser: EntryParser;
  readonly #wants: CompiledPlan['wants'];
  #needsPrevious = false;

  constructor(scan: BlockScan, parser: EntryParser, wants: CompiledPlan['wants']) {
    this.now = scan.now;
    this.#scan = scan;
    this.#parser = parser;
    this.#wants = wants;
  }

  /** Parses the `candidates`, or else all records, from index `from` up to `to`. Returns the index of the first that is not usual. */
  take(candidates: number[] | undefined, from: number, to: number, items: Item[], recordsBefore: number): number {
    const scan = this.#scan;
    const fastPath = this.#parser.fastPath!;
    const { readTime } = this.#parser.getters;
    const { joinsTraces } = this.#parser;
    const { isBatched } = fastPath;
    this.#needsPrevious = false;
    let lastTime = Number.NaN;
    const first = items.length;
    let at = from;
    for (; at < to; at++) {
      const index = candidates === undefined ? at : candidates[at]!;
      const item = mark(Number.NaN, recordsBefore + index + 1);
      const text = scan.textOf(index);
      if (joinsTraces && text.includes('\n')) break;
      const written = fastPath.readFast(text, item, scan.bytesOf(index));
      if (written === undefined) break;
      item.time = readTime(written, this);
      if (this.#needsPrevious || !isDated(item, this.now)) break;
      item.wanted = isBatched || this.#wants(item, fastPath.difference);
      // Here `push` would be a call that V8 does not inline.
      if (item.wanted || index === 0) items[items.length] = item;
      else fastPath.recycle(item);
      lastTime = item.time;
      if (lastTime > this.newest) this.newest = lastTime;
    }
    if (at > from) scan.pass(candidates?.[at - 1] ?? at - 1, lastTime);
    fastPath.finishFast(items, first);
    if (isBatched) this.#keepWanted(items, first, recordsBefore + 1);
    return at;
  }

  /** Of the items from index `from` on, leaves those that are wanted and the block's first record. */
  #keepWanted(items: Item[], from: number, firstOrdinal: number): void {
    let kept = from;
    for (let i = from; i < items.length; i++) {
      const item = items[i]!;
      item.wanted = this.#wants(item);
      if (item.wanted || item.ordinal === firstOrdinal) items[kept++] = item;
    }
    if (kept < items.length) items.length = kept;
  }

  previous(): undefined {
    this.#needsPrevious = true;
  }
}
