import { detach } from '@logbuddy/base';
import { type Gap, HOUR } from '@logbuddy/time';
import { hashOf } from '../functions/hash.ts';
import type { History } from '../state/history.ts';
import { PastValues, type SavedValues } from '../state/past-values.ts';
import type { AlertSpec } from './common.ts';
import { valueOfCells } from './metric-condition.ts';
import { growsWithMatches, type Own } from './metric-settings.ts';
import type { Context } from './type.ts';

/** The past is kept this much longer than the present needs it, for the windows that late matches have judged again. */
const LATE_MILLIS = 6 * HOUR;
/** A slot has no value where a gap hides more than this share of it. */
const MOST_HIDDEN = 0.1;

interface Coverage {
  /** The slots before this one have been forgotten. */
  keptFrom: number | null;
  /** The time of the oldest late match, which may be from before the alert began. */
  oldestLate: number | null;
  /** The runs of slots that gaps hid. */
  hidden: [first: number, last: number][];
}

export type SavedBaseline = ['coverage', Coverage] | ['stale', slot: number, keys: string[]] | SavedValues;

/**
 * The past of a `metric` with `compareTo`. Time is cut into slots of one window's length, and each group's value in
 * each slot is kept. A window's baseline is the median of the slots that lie nearest to it, each period earlier.
 */
export class Baseline {
  readonly #alert: AlertSpec<Own>;
  readonly #periods: number[];
  readonly #window: number;
  readonly #longest: number;
  readonly #clock: Pick<Context<unknown>, 'now' | 'start'>;
  readonly #values = new PastValues();
  /** The value of a window with no matches, which is not stored. */
  readonly #empty: number | undefined;
  /** A partly seen slot would have too low a value. */
  readonly #needsWholeSlots: boolean;
  #coverage: Coverage = { keptFrom: null, oldestLate: null, hidden: [] };
  /** By slot, the groups whose stored value lacks a late match. */
  readonly #stale = new Map<number, Set<string>>();
  /** The baselines that have been worked out from one set of slots. A busy group asks for its own at every match. */
  readonly #cache = new Map<string, number | undefined>();
  #cachedFor = { slots: Number.NaN, start: Number.NaN };

  constructor(alert: AlertSpec<Own>, clock: Pick<Context<unknown>, 'now' | 'start'>) {
    this.#alert = alert;
    this.#periods = alert.metric.compareTo!;
    this.#window = alert.timeWindowMillis!;
    this.#longest = Math.max(...this.#periods);
    this.#clock = clock;
    this.#empty = valueOfCells(alert, []);
    this.#needsWholeSlots = growsWithMatches(alert);
  }

  /** The baseline of a group's window that ends at `time`; undefined where no period has a value. */
  at(key: string, time: number): number | undefined {
    const { start } = this.#clock;
    // No slot goes back as time goes on, so their sum names the set.
    let slots = 0;
    for (const period of this.#periods) slots += this.#slotNear(time - period);
    if (slots !== this.#cachedFor.slots || start !== this.#cachedFor.start) {
      this.#cache.clear();
      this.#cachedFor = { slots, start };
    }
    const cached = this.#cache.get(key);
    if (cached !== undefined || this.#cache.has(key)) return cached;
    const median = this.#median(key, time);
    this.#cache.set(detach(key), median);
    return median;
  }

  /** The first time after `time` at which the group's baseline may change, going by the values stored so far. */
  changeAfter(key: string, time: number): number {
    const { first = Infinity, last = -Infinity } = this.#values.extentOf(key) ?? {};
    if (this.#slotNear(time - this.#longest) > last) return Infinity;
    const timeOf = (slot: number, period: number) => (slot + 0.5) * this.#window + period;
    let [next, earliest] = [Infinity, Infinity];
    for (const period of this.#periods) {
      next = Math.min(next, timeOf(this.#slotNear(time - period) + 1, period));
      earliest = Math.min(earliest, timeOf(first, period));
    }
    return Math.max(next, earliest);
  }

  /** Whether some of what a window that ends at `time` is compared with has been forgotten. */
  hasForgotten(time: number): boolean {
    const { keptFrom } = this.#coverage;
    return keptFrom !== null && this.#slotNear(time - this.#longest) < keptFrom;
  }

  /** The end of the slot that is open now. */
  get slotEnd(): number {
    return (Math.floor(this.#clock.now / this.#window) + 1) * this.#window;
  }

  /** Stores the groups' values of the slot that ends now. */
  closeSlot(values: [key: string, value: number | undefined][]): void {
    const { now, start } = this.#clock;
    this.#store(now / this.#window - 1, values);
    const keptFrom = this.#slotNear(now - this.#longest - LATE_MILLIS - this.#window);
    this.#values.forgetBefore(keptFrom);
    const coverage = this.#coverage;
    if (keptFrom * this.#window > start) coverage.keptFrom = Math.max(keptFrom, coverage.keptFrom ?? -Infinity);
    coverage.hidden = coverage.hidden.filter(([, last]) => last >= keptFrom);
  }

  noteGap({ from, to }: Gap): void {
    this.#cache.clear();
    const [window, least] = [this.#window, MOST_HIDDEN * this.#window];
    const [first, last] = [Math.floor((from + least) / window), Math.ceil((to - least) / window) - 1];
    if (to - from > least && first <= last) this.#coverage.hidden.push([first, last]);
  }

  /** A late match changes the value of its slot, if that is closed. */
  noteLate(key: string, time: number): void {
    const slot = Math.floor(time / this.#window);
    if ((slot + 1) * this.#window > this.#clock.now) return;
    if (!this.#stale.has(slot)) this.#stale.set(slot, new Set());
    if (!this.#stale.get(slot)!.has(key)) this.#stale.get(slot)!.add(detach(key));
    if (time >= (this.#coverage.oldestLate ?? Infinity)) return;
    this.#coverage.oldestLate = time;
    this.#cache.clear();
  }

  /** Works the slots that got late matches out again from the alert's history. Returns the keys of their groups. */
  revise(history: History): Set<string> {
    const revised = new Set<string>();
    for (const [slot, keys] of this.#stale) {
      const from = slot * this.#window;
      // Where the history has lost a slot's other matches, the value that they gave is the better one.
      const known = [...keys].filter(
        (key) => from > history.forgottenUntil || this.#values.get(key, slot) === undefined,
      );
      const cellsOf = (key: string) => history.read(hashOf(key), from, from + this.#window - 1);
      this.#store(
        slot,
        known.map((key) => [key, valueOfCells(this.#alert, cellsOf(key))]),
      );
      for (const key of known) revised.add(key);
    }
    this.#stale.clear();
    return revised;
  }

  *save(): Iterable<SavedBaseline> {
    yield ['coverage', this.#coverage];
    for (const [slot, keys] of this.#stale) yield ['stale', slot, [...keys]];
    yield* this.#values.save();
  }

  load(saved: SavedBaseline): void {
    if (saved[0] === 'coverage') this.#coverage = saved[1];
    else if (saved[0] === 'stale') this.#stale.set(saved[1], new Set(saved[2]));
    else this.#values.load(saved);
  }

  #median(key: string, time: number): number | undefined {
    const values: number[] = [];
    for (const period of this.#periods) {
      const value = this.#valueIn(key, this.#slotNear(time - period));
      if (value === undefined) continue;
      // An insertion sort, as there are only a few.
      let place = values.length;
      for (; place > 0 && values[place - 1]! > value; place--) values[place] = values[place - 1]!;
      values[place] = value;
    }
    if (values.length < 2) return values[0];
    return (values[(values.length - 1) >> 1]! + values[values.length >> 1]!) / 2;
  }

  #store(slot: number, values: [key: string, value: number | undefined][]): void {
    this.#cache.clear();
    this.#values.set(
      slot,
      values.map(([key, value]) => [key, value === this.#empty ? undefined : value]),
    );
  }

  /** The slot whose end is nearest to `time`. */
  #slotNear(time: number): number {
    return Math.round(time / this.#window) - 1;
  }

  #valueIn(key: string, slot: number): number | undefined {
    const { keptFrom, oldestLate, hidden } = this.#coverage;
    if (slot < (keptFrom ?? -Infinity)) return undefined;
    const stored = this.#values.get(key, slot);
    if (!this.#needsWholeSlots) return stored;
    const { start } = this.#clock;
    const seenFrom = stored === undefined ? start : Math.min(start, oldestLate ?? Infinity);
    const isHidden =
      (slot + MOST_HIDDEN) * this.#window < seenFrom || hidden.some(([first, last]) => slot >= first && slot <= last);
    return isHidden ? undefined : (stored ?? this.#empty);
  }
}
