// One series of a formula: a function of a rule's matches in a sliding window, for each set of labels.
import { Dictionary, Duration, detach, List, OneOf, type Static, Strict, Type } from '@logbuddy/base';
import { groupOf } from '../group-key.ts';
import { release, type Sample } from '../sample.ts';
import { FieldName } from '../types/common.ts';
import type { Labels, Point } from './evaluate.ts';
import * as statistics from './statistics.ts';

interface WindowFunction {
  /** Joins a cell's value with a new one. Without it, a cell keeps its first value, its last, or all. */
  fold?(kept: number, added: number): number;
  of(values: number[], window: { count: number; seconds: number; quantile: number }): number;
  field?: 'never' | 'optional';
}

const add = (a: number, b: number) => a + b;

export const WINDOW_FUNCTIONS: Record<string, WindowFunction> = {
  count: { fold: add, of: statistics.sum, field: 'never' },
  absent: { fold: add, of: statistics.sum, field: 'never' },
  rate: { fold: add, of: (values, { seconds }) => statistics.sum(values) / seconds, field: 'optional' },
  sum: { fold: add, of: statistics.sum },
  avg: { fold: add, of: (values, { count }) => statistics.sum(values) / count },
  min: { fold: Math.min, of: statistics.min },
  max: { fold: Math.max, of: statistics.max },
  first: { of: (values) => values[0]! },
  last: { of: (values) => values.at(-1)! },
  stddev: { of: statistics.stddev },
  stdvar: { of: statistics.stdvar },
  quantile: { of: (values, { quantile }) => statistics.quantile(values, quantile) },
};

export const SeriesSchema = Strict({
  rule: Type.Optional(
    Type.Unsafe<string | number>({
      type: ['string', 'integer'],
      description: 'One of requiredRules: its name, or its place from 1. By default the first',
    }),
  ),
  fn: OneOf(Object.keys(WINDOW_FUNCTIONS), { default: 'count' }),
  field: Type.Optional(FieldName('What the function reads')),
  quantile: Type.Optional(Type.Number({ minimum: 0, maximum: 1 })),
  groupBy: Type.Optional(List(FieldName('A label'), { description: "By default the alert's" })),
  timeWindowMillis: Type.Optional(Duration({ least: 1, description: "By default the alert's" })),
  offsetMillis: Type.Optional(Duration({ description: 'Its window ends this long before each evaluation' })),
  labels: Type.Optional(Dictionary(Type.String(), { description: 'For absent: the labels of its one value' })),
});
export type SeriesConfig = Static<typeof SeriesSchema>;

/** The matches that the same evaluations see: those from `from` up to, and not including, `until`. */
interface Cell {
  from: number;
  until: number;
  count: number;
  values: number[];
  /** For `first` and `last`: the time of the one value. */
  time: number;
}

/** One set of labels in a series. It is plain JSON. */
export interface Track {
  labels: Labels;
  /** In the order of time. */
  cells: Cell[];
  /** Its newest matches, the oldest first. */
  samples: Sample[];
  /** The matches that the last evaluation saw. */
  count: number;
}

/** The most cells and values that one series holds, at some 100 and 8 bytes each. */
const MOST_CELLS = 2_000_000;
const MOST_VALUES = 5_000_000;

/** Holds the matches of one series for as long as an evaluation is still to see them. */
export class Series {
  readonly tracks = new Map<string, Track>();
  readonly config: SeriesConfig & { groupBy: string[]; timeWindowMillis: number };
  readonly #fn: WindowFunction;
  readonly #every: number;
  readonly #maxTracks: number;
  #cells = 0;
  #values = 0;

  constructor(config: Series['config'], every: number, maxTracks: number) {
    this.config = config;
    this.#fn = WINDOW_FUNCTIONS[config.fn]!;
    this.#every = every;
    this.#maxTracks = maxTracks;
  }

  /** The first evaluation that sees a match of this time, and the first that no longer does. */
  spanOf(time: number): [from: number, until: number] {
    const { offsetMillis = 0, timeWindowMillis } = this.config;
    const after = (moment: number) => (Math.floor(moment / this.#every) + 1) * this.#every;
    return [after(time + offsetMillis), after(time + offsetMillis + timeWindowMillis)];
  }

  /** Undefined where there is no room for the match. */
  add(key: string, time: number, value: number): Track | undefined {
    let track = this.tracks.get(key);
    if (this.#cells >= MOST_CELLS || this.#values >= MOST_VALUES) return undefined;
    if (!track) {
      if (this.tracks.size >= this.#maxTracks) return undefined;
      const own = detach(key);
      const pairs = Object.entries(groupOf(own, this.config.groupBy)).filter(([, text]) => text !== '');
      track = { labels: Object.fromEntries(pairs), cells: [], samples: [], count: 0 };
      this.tracks.set(own, track);
    }
    const [from, until] = this.spanOf(time);
    const { cells } = track;
    let place = cells.length;
    while (place > 0 && (cells[place - 1]!.from > from || cells[place - 1]!.until > until)) place--;
    const cell = cells[place - 1];
    if (cell?.from === from && cell.until === until) this.#addTo(cell, time, value);
    else {
      cells.splice(place, 0, { from, until, count: 1, values: [value], time });
      this.#cells++;
      this.#values++;
    }
    return track;
  }

  /** Each track's value at an evaluation, and the time of the next evaluation at which one may differ. */
  evaluate(now: number): { points: Point<Track>[]; changesAt: number } {
    const { fn, timeWindowMillis, quantile = 0, labels = {} } = this.config;
    const points: Point<Track>[] = [];
    let changesAt = Infinity;
    for (const [key, track] of this.tracks) {
      const { cells } = track;
      while (cells.length > 0 && cells[0]!.until <= now) {
        this.#cells--;
        this.#values -= cells.shift()!.values.length;
      }
      if (cells.length === 0) {
        track.samples.forEach(release);
        this.tracks.delete(key);
        continue;
      }
      const values: number[] = [];
      track.count = 0;
      for (const cell of cells) {
        changesAt = Math.min(changesAt, cell.from > now ? cell.from : cell.until);
        if (cell.from > now) break;
        track.count += cell.count;
        for (const value of cell.values) values.push(value);
      }
      if (track.count === 0) continue;
      const value = this.#fn.of(values, { count: track.count, seconds: timeWindowMillis / 1000, quantile });
      points.push({ labels: track.labels, value, from: [track] });
    }
    if (fn !== 'absent') return { points, changesAt };
    return { points: points.length > 0 ? [] : [{ labels, value: 1, from: [] }], changesAt };
  }

  load(key: string, track: Track): void {
    this.tracks.set(key, track);
    this.#cells += track.cells.length;
    for (const { values } of track.cells) this.#values += values.length;
  }

  #addTo(cell: Cell, time: number, value: number): void {
    const { fn } = this.config;
    const { fold } = this.#fn;
    cell.count++;
    if (fold) cell.values[0] = fold(cell.values[0]!, value);
    else if (fn !== 'first' && fn !== 'last') {
      cell.values.push(value);
      this.#values++;
    } else if (time < cell.time === (fn === 'first')) {
      cell.values[0] = value;
      cell.time = time;
    }
  }
}
