import { SlidingList } from '../state/sliding-list.ts';
import type { Aggregate } from './aggregate.ts';

type Cell = [step: number, sum: number, count: number];

/** A sum, or an average. */
export class Sum implements Aggregate {
  #cells = new SlidingList<Cell>();
  #count = 0;
  /** Neumaier's summation: `#error` keeps what rounding takes, so a huge value leaves no trace when it expires. */
  #total = 0;
  #error = 0;
  readonly #average: boolean;

  constructor(average: boolean) {
    this.#average = average;
  }

  add(value: number, step: number, count = 1): void {
    const place = this.#cells.countWhile((cell) => cell[0] <= step);
    const before = this.#cells.at(place - 1);
    const cell = before?.[0] === step ? before : this.#cells.insert(place, [step, 0, 0]);
    this.#change(-cell[1]);
    cell[1] += value;
    this.#change(cell[1]);
    cell[2] += count;
    this.#count += count;
  }

  expire(step: number): void {
    while ((this.#cells.at(0)?.[0] ?? Infinity) < step) {
      const [, sum, count] = this.#cells.shift();
      this.#change(-sum);
      this.#count -= count;
    }
    if (this.#count === 0) this.#total = this.#error = 0;
  }

  value(): number | undefined {
    if (this.#average && this.#count === 0) return undefined;
    const value = (this.#total + this.#error) / (this.#average ? this.#count : 1);
    // So that 0.1 + 0.2 is not above a threshold of 0.3.
    return Number.isInteger(value) ? value : Number(value.toPrecision(15));
  }

  save() {
    return [this.#cells.toArray(), this.#count, this.#total, this.#error] as [Cell[], number, number, number];
  }

  load([cells, ...totals]: ReturnType<Sum['save']>): void {
    this.#cells = new SlidingList(cells);
    [this.#count, this.#total, this.#error] = totals;
  }

  #change(by: number): void {
    const total = this.#total + by;
    this.#error += Math.abs(this.#total) >= Math.abs(by) ? this.#total - total + by : by - total + this.#total;
    this.#total = total;
  }
}
