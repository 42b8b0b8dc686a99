import { hashOf } from '../functions/hash.ts';
import type { Match } from '../match.ts';
import type { History } from '../state/history.ts';
import type { Marks } from '../state/match-log.ts';
import type { Tallier, Tally } from './tally.ts';

/** How far past a late match a fetch may reach, to keep what the one before it has covered. */
const MOST_WINDOWS_AHEAD = 6;

/**
 * Remembers a `count` alert's matches after they have left their groups' windows, so that a late match can complete a
 * window with them. It has two kinds of cell:
 * - a match: `time` is the match's, `value` is one of its `Marks`, and `count` is 1;
 * - a firing: it used up the matches from the time in `value` to that in `time`, and `count` is 0.
 */
export class CountHistory {
  readonly #cells: History;
  readonly #tallier: Tallier;
  readonly #window: number;

  constructor(cells: History, tallier: Tallier, window: number) {
    this.#cells = cells;
    this.#tallier = tallier;
    this.#window = window;
  }

  add({ key, time }: Match, marks: Marks): void {
    const hash = hashOf(key);
    for (let i = 0; i < marks.length; i++) this.#cells.add(hash, time, marks[i]!, 1);
  }

  /**
   * Marks the window that ends at this time as used. The tally may have held older matches too, but a restart changes
   * which, so they are not marked.
   */
  noteFiring(key: string, end: number): void {
    this.#cells.add(hashOf(key), end, end - this.#window, 0);
  }

  /** Whether matches that shared a window with this late one may have been forgotten. */
  hasForgotten({ time }: Match): boolean {
    return time - this.#window <= this.#cells.forgottenUntil;
  }

  /** Puts back into a group's tally the unused matches that may share a window with this late one. They have no lines. */
  recall(tally: Tally, { key, time }: Match): void {
    const window = this.#window;
    if (this.#tallier.hasRecalled(tally, time - window, time + window)) return;
    // Late matches mostly come in order, so the next window's are fetched too.
    const span = { from: time - window, to: time + 2 * window };
    // Where they run backwards or scatter, the last span grows instead, or each of them would need a fetch of its own.
    const last = tally.recalled;
    if (last && span.from < last.from && last.to - time <= MOST_WINDOWS_AHEAD * window) {
      span.from -= window;
      span.to = Math.max(span.to, last.to);
    }
    const cells = this.#cells.read(hashOf(key), span.from, span.to + window);
    const unused = [];
    let usedFrom = Infinity;
    for (let end = cells.length; end > 0; ) {
      // The cells of one time are in the order in which they were added, and a firing uses only those before it.
      const { time, value, count } = cells[--end]!;
      if (count === 0) usedFrom = Math.min(usedFrom, value);
      else if (time < usedFrom && time <= span.to) unused.push({ time, mark: value });
    }
    this.#tallier.restore(tally, unused.reverse(), span);
  }
}
