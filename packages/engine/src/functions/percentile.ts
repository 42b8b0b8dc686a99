import { countWhile } from '@logbuddy/base';
import { insert, SlidingList } from '../state/sliding-list.ts';
import type { Aggregate } from './aggregate.ts';
import { significant } from './significant.ts';

/** What one step has added. */
interface Cell {
  step: number;
  /** A value, and how many times, by turns. A value may be listed more than once. */
  pairs: number[];
  /** At this length, those are merged. */
  mergeAt: number;
}

const LONG_CELL = 1024;

/** Three significant digits are within 0.5%, and leave round numbers, such as thresholds, as they are. */
function rounded(value: number): number {
  return Math.abs(value) <= 1000 && Number.isInteger(value) && value !== 0 ? value : significant(value, 3);
}

function merge(cell: Cell): void {
  const { pairs } = cell;
  const counts = new Map<number, number>();
  for (let i = 0; i < pairs.length; i += 2) counts.set(pairs[i]!, (counts.get(pairs[i]!) ?? 0) + pairs[i + 1]!);
  pairs.length = 0;
  for (const [value, count] of counts) pairs.push(value, count);
  cell.mergeAt = LONG_CELL + 4 * pairs.length;
}

/** By nearest rank, from a histogram. It is plain arrays of numbers, since objects would lie all over memory. */
export class Percentile implements Aggregate {
  /** The buckets, by value. One that is empty stays for a while, since its value is likely to come again. */
  #values: number[] = [];
  #counts: number[] = [];
  #empty = 0;
  #total = 0;
  readonly #cells = new SlidingList<Cell>();
  readonly #percent: number;

  constructor(percent: number) {
    this.#percent = percent;
  }

  add(value: number, step: number, count = 1): void {
    this.#add(step, rounded(value), count);
  }

  expire(step: number): void {
    while ((this.#cells.at(0)?.step ?? Infinity) < step) {
      const { pairs } = this.#cells.shift();
      for (let i = 0; i < pairs.length; i += 2) this.#count(pairs[i]!, -pairs[i + 1]!);
    }
    if (2 * this.#empty <= this.#values.length) return;
    this.#values = this.#values.filter((_, place) => this.#counts[place]! > 0);
    this.#counts = this.#counts.filter((count) => count > 0);
    this.#empty = 0;
  }

  value(): number | undefined {
    let above = this.#total - Math.ceil((this.#total * this.#percent) / 100);
    return this.#values.findLast((_, place) => {
      above -= this.#counts[place]!;
      return above < 0;
    });
  }

  /** A step, a value and its count, by turns. */
  save(): number[] {
    const saved: number[] = [];
    for (const { step, pairs } of this.#cells.toArray()) {
      for (let i = 0; i < pairs.length; i += 2) saved.push(step, pairs[i]!, pairs[i + 1]!);
    }
    return saved;
  }

  load(saved: number[]): void {
    for (let i = 0; i < saved.length; i += 3) this.#add(saved[i]!, saved[i + 1]!, saved[i + 2]!);
  }

  #add(step: number, value: number, count: number): void {
    this.#count(value, count);
    const place = this.#cells.countWhile((cell) => cell.step <= step);
    const cell = this.#cells.at(place - 1);
    if (cell?.step !== step) this.#cells.insert(place, { step, pairs: [value, count], mergeAt: LONG_CELL });
    else if (cell.pairs.push(value, count) >= cell.mergeAt) merge(cell);
  }

  #count(value: number, by: number): void {
    const values = this.#values;
    const counts = this.#counts;
    const place = countWhile(values, (other) => other < value);
    if (place === values.length || values[place] !== value) {
      insert(values, place, value);
      insert(counts, place, 0);
    } else if (counts[place] === 0) this.#empty--;
    counts[place]! += by;
    if (counts[place] === 0) this.#empty++;
    this.#total += by;
  }
}
