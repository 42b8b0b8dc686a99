// One series of a formula: a function of a rule's matches in a sliding window, for each set of labels.
import { Dictionary, Duration, detach, List, OneOf, type Static, Strict, Type } from '@logbuddy/base';
import { groupOf } from '../group-key.ts';
import { release, type Sample } from '../sample.ts';
import { countIn } from '../state/long-list.ts';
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
export interface Cell {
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
/** A value takes about this share of a cell's memory, and a track's point about this many cells' worth of work. */
const [VALUE_SIZE, POINT_COST] = [1 / 12, 20];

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

  /** Its memory, in cells. */
  get size(): number {
    return this.#cells + VALUE_SIZE * this.#values;
  }

  /** A series with the same settings, no matches and no limit on its tracks. */
  emptyCopy(): Series {
    return new Series(this.config, this.#every, Infinity);
  }

  /** The first evaluation that sees a match of this time, and the first that no longer does. */
  spanOf(time: number): [from: number, until: number] {
    const { offsetMillis = 0, timeWindowMillis } = this.config;
    const after = (moment: number) => (Math.floor(moment / this.#every) + 1) * this.#every;
    return [after(time + offsetMillis), after(time + offsetMillis + timeWindowMillis)];
  }

  /** A key's track, which is made if need be. Undefined where there is no room for another. */
  trackOf(key: string): Track | undefined {
    let track = this.tracks.get(key);
    if (track || this.tracks.size >= this.#maxTracks) return track;
    const own = detach(key);
    const pairs = Object.entries(groupOf(own, this.config.groupBy)).filter(([, text]) => text !== '');
    track = { labels: Object.fromEntries(pairs), cells: [], samples: [], count: 0 };
    this.tracks.set(own, track);
    return track;
  }

  /** Undefined where there is no room for the match. */
  add(key: string, time: number, value: number): Track | undefined {
    const track = this.#cells < MOST_CELLS && this.#values < MOST_VALUES ? this.trackOf(key) : undefined;
    if (!track) return undefined;
    const [from, until] = this.spanOf(time);
    const cell = track.cells[placeFor(track.cells, from, until) - 1];
    if (cell?.from === from && cell.until === until) this.#addTo(cell, time, value);
    else this.put(key, { from, until, count: 1, values: [value], time });
    return track;
  }

  /** Adds a whole cell, for which there must be a track or room for one. */
  put(key: string, cell: Cell): void {
    const { cells } = this.trackOf(key)!;
    let place = placeFor(cells, cell.from, cell.until);
    // Of two cells that the same evaluations see, `first` and `last` need the older one first.
    while (place > 0 && cells[place - 1]!.time > cell.time) place--;
    cells.splice(place, 0, cell);
    this.#cells++;
    this.#values += cell.values.length;
  }

  /** Drops the cells that no evaluation from `now` on sees, and the tracks that have no others. */
  expire(now: number, onExpired?: (key: string, cell: Cell) => void): void {
    for (const [key, { cells, samples }] of this.tracks) {
      if (cells.length > 0 && cells[0]!.until > now) continue;
      const expired = countIn(cells, ({ until }) => until <= now);
      for (const cell of cells.splice(0, expired)) {
        this.#cells--;
        this.#values -= cell.values.length;
        onExpired?.(key, cell);
      }
      if (cells.length > 0) continue;
      samples.forEach(release);
      this.tracks.delete(key);
    }
  }

  /** Each track's value at an evaluation, the time of the next evaluation at which one may differ, and the work it took. */
  evaluate(now: number): { points: Point<Track>[]; changesAt: number; cost: number } {
    const { fn, timeWindowMillis, quantile = 0, labels = {} } = this.config;
    const points: Point<Track>[] = [];
    let [changesAt, cost] = [Infinity, 0];
    this.expire(now);
    for (const track of this.tracks.values()) {
      const values: number[] = [];
      track.count = 0;
      for (const cell of track.cells) {
        changesAt = Math.min(changesAt, cell.from > now ? cell.from : cell.until);
        if (cell.from > now) break;
        track.count += cell.count;
        for (const value of cell.values) values.push(value);
      }
      cost += 1 + values.length;
      if (track.count === 0) continue;
      const value = this.#fn.of(values, { count: track.count, seconds: timeWindowMillis / 1000, quantile });
      points.push({ labels: track.labels, value, from: [track] });
    }
    cost += POINT_COST * (1 + points.length);
    if (fn !== 'absent') return { points, changesAt, cost };
    return { points: points.length > 0 ? [] : [{ labels, value: 1, from: [] }], changesAt, cost };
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

/** How many of a track's cells come before, or are, the one that these evaluations see. Mostly that is all of them. */
function placeFor(cells: Cell[], from: number, until: number): number {
  const isBefore = (cell: Cell) => cell.from <= from && cell.until <= until;
  return cells.length === 0 || isBefore(cells.at(-1)!) ? cells.length : countIn(cells, isBefore);
}
