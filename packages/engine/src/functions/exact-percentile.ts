import { countIn, itemAt, type List, withItem, withoutItem } from '../state/long-list.ts';
import { SlidingList } from '../state/sliding-list.ts';
import type { Aggregate } from './aggregate.ts';
import { significant } from './significant.ts';

type Stepped = { step: number; value: number };

/** By nearest rank. Unlike `Percentile`, it holds every value, so it rounds nothing and is quick to read after each. */
export class ExactPercentile implements Pick<Aggregate, 'add' | 'expire' | 'value'> {
  #sorted: List<number>;
  readonly #byStep: SlidingList<Stepped>;
  readonly #percent: number;

  /** `first` is in order of steps. To sort its values at once is far quicker than to add each. */
  constructor(percent: number, first: Stepped[] = []) {
    this.#percent = percent;
    this.#byStep = new SlidingList(first);
    this.#sorted = first.length > 0 ? Array.from(new Float64Array(first.map(({ value }) => value)).sort()) : [];
  }

  add(value: number, step: number): void {
    const place = this.#byStep.countWhile((one) => one.step <= step);
    this.#byStep.insert(place, { step, value });
    this.#sorted = withItem(this.#sorted, this.#countUpTo(value), value);
  }

  expire(step: number): void {
    while ((this.#byStep.at(0)?.step ?? Infinity) < step) {
      this.#sorted = withoutItem(this.#sorted, this.#countUpTo(this.#byStep.shift().value) - 1);
    }
  }

  value(): number | undefined {
    // In floating point, 1.1% of 3,000 is a little over 33.
    const rank = Math.ceil(significant((this.#sorted.length * this.#percent) / 100, 14));
    return itemAt(this.#sorted, Math.max(1, rank) - 1);
  }

  #countUpTo(value: number): number {
    return countIn(this.#sorted, (other) => other <= value);
  }
}
