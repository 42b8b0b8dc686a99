import { ExactPercentile } from '../functions/exact-percentile.ts';
import { type Aggregate, FIELD_FUNCTIONS } from '../functions/index.ts';
import type { Sample } from '../sample.ts';
import { SlidingList } from '../state/sliding-list.ts';
import type { Measure } from './measure-settings.ts';

/** A match as a `measure` holds it. */
export interface Measured {
  time: number;
  /** Its field's number; for `distinct`, a hash of the text; for `count`, 1. */
  value: number;
  /** Undefined where no notification will show it. */
  sample: Sample | undefined;
}

export type SavedMeasured = [time: number, value: number, sample?: Sample];

export const saveMeasured = ({ time, value, sample }: Measured): SavedMeasured =>
  sample ? [time, value, sample] : [time, value];
export const loadMeasured = ([time, value, sample]: SavedMeasured): Measured => ({ time, value, sample });

/** What a field's text adds to the measure. NaN: the entry is ignored. */
export function readValue({ fn }: Measure, text: string | undefined): number {
  return fn === 'count' ? 1 : FIELD_FUNCTIONS[fn === 'distinct' ? fn : 'sum']!.read(text);
}

/** Some matches of one group in time order, and their figure. */
export class MeasuredWindow {
  readonly #matches: SlidingList<Measured>;
  /** Its steps are the matches' times. */
  readonly #aggregate: Pick<Aggregate, 'add' | 'expire' | 'value'>;

  /** `matches` is in time order, and is not copied. */
  constructor({ fn, percent }: Measure, matches: Measured[] = []) {
    this.#matches = new SlidingList(matches);
    if (fn === 'percentile') {
      this.#aggregate = new ExactPercentile(
        percent!,
        matches.map(({ time, value }) => ({ step: time, value })),
      );
    } else {
      this.#aggregate = FIELD_FUNCTIONS[fn === 'count' ? 'sum' : fn]!.create();
      for (const { time, value } of matches) this.#aggregate.add(value, time);
    }
  }

  get length(): number {
    return this.#matches.length;
  }

  get first(): Measured | undefined {
    return this.#matches.at(0);
  }

  get last(): Measured | undefined {
    return this.fromEnd(0);
  }

  /** For a window that is not empty. */
  get value(): number {
    return this.#aggregate.value()!;
  }

  /** The match that has so many after it. */
  fromEnd(newer: number): Measured | undefined {
    return this.#matches.at(this.#matches.length - 1 - newer);
  }

  /** Its last matches, in time order. */
  newest(most: number): Measured[] {
    const count = Math.min(most, this.length);
    return Array.from({ length: count }, (_, i) => this.fromEnd(count - 1 - i)!);
  }

  /** The matches that are older than `time`. */
  before(time = Infinity): Measured[] {
    return this.#matches.slice(this.#matches.countWhile((one) => one.time < time));
  }

  add(match: Measured): void {
    const place = this.#matches.countWhile((one) => one.time <= match.time);
    this.#matches.insert(place, match);
    this.#aggregate.add(match.value, match.time);
  }

  /** Removes the first match. Remove all matches of its time before `value` is read again. */
  shift(): Measured {
    const match = this.#matches.shift();
    this.#aggregate.expire(this.first?.time ?? Infinity);
    return match;
  }
}
