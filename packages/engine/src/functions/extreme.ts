import { countWhile } from '../sorted.ts';
import type { Aggregate } from './aggregate.ts';

type Cell = [step: number, value: number];

/** The largest value, or with a sign of -1 the smallest. It keeps only values that no later one beats. */
export class Extreme implements Aggregate {
  /** Steps rise and values fall. */
  #cells: Cell[] = [];
  readonly #sign: 1 | -1;

  constructor(sign: 1 | -1) {
    this.#sign = sign;
  }

  add(given: number, step: number): void {
    const cells = this.#cells;
    const value = given * this.#sign;
    const later = countWhile(cells, ([other]) => other < step);
    const rival = cells[later];
    if (rival && rival[1] >= value) return;
    const beaten = countWhile(cells, ([, other]) => other > value);
    cells.splice(beaten, later - beaten + Number(rival?.[0] === step), [step, value]);
  }

  expire(step: number): void {
    while (this.#cells.length > 0 && this.#cells[0]![0] < step) this.#cells.shift();
  }

  value(): number | undefined {
    const [first] = this.#cells;
    return first && first[1] * this.#sign + 0;
  }

  save(): Cell[] {
    return this.#cells;
  }

  load(saved: Cell[]): void {
    this.#cells = saved;
  }
}
