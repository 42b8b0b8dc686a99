import { countIn, itemAt, type List, withItem, withoutItem } from '../state/long-list.ts';
import { SlidingList } from '../state/sliding-list.ts';
import type { Aggregate } from './aggregate.ts';
import { significant } from './significant.ts';

/** By nearest rank. Unlike `Percentile`, it holds every value, so it rounds nothing and is quick to read after each. */
export class ExactPercentile implements Pick<Aggregate, 'add' | 'expire' | 'value'> {
  #sorted: List<number> = [];
  readonly #byStep = new SlidingList<{ step: number; value: number }>();
  readonly #percent: number;

  constructor(percent: number) {
    this.#percent = percent;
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
