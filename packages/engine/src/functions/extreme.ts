import { SlidingList } from '../state/sliding-list.ts';
import type { Aggregate } from './aggregate.ts';

type Cell = [step: number, value: number];

/** The largest value, or with a sign of -1 the smallest. It keeps only values that no later one beats. */
export class Extreme implements Aggregate {
  /** Steps rise and values fall. */
  #cells = new SlidingList<Cell>();
  readonly #sign: 1 | -1;

  constructor(sign: 1 | -1) {
    this.#sign = sign;
  }

  add(given: number, step: number): void {
    const cells = this.#cells;
    const value = given * this.#sign;
    const later = cells.countWhile((cell) => cell[0] < step);
    const rival = cells.at(later);
    if (rival && rival[1] >= value) return;
    const beaten = cells.countWhile((cell) => cell[1] > value);
    cells.splice(beaten, later - beaten + Number(rival?.[0] === step), [step, value]);
  }

  expire(step: number): void {
    while ((this.#cells.at(0)?.[0] ?? Infinity) < step) this.#cells.shift();
  }

  value(): number | undefined {
    const first = this.#cells.at(0);
    // Adding 0 turns -0 into 0.
    return first && first[1] * this.#sign + 0;
  }

  save(): Cell[] {
    return this.#cells.toArray();
  }

  load(saved: Cell[]): void {
    this.#cells = new SlidingList(saved);
  }
}
