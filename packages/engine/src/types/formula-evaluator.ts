import { evaluate, type Point } from '../formula/evaluate.ts';
import { type Expression, isScalar, nodesOf, parseFormula } from '../formula/parse.ts';
import type { Series, Track } from '../formula/series.ts';
import { keyOf } from '../group-key.ts';
import type { Sample } from '../sample.ts';
import type { AlertSpec } from './common.ts';
import { namesIn, type Own } from './formula-settings.ts';
import { LINES_SHOWN } from './metric-settings.ts';
import type { Context } from './type.ts';

/** What one evaluation gives for one group. */
export interface Reading {
  /** Null for a value that is not finite, as in a snapshot. */
  value: number | null;
  count: number;
  samples: Sample[];
}

export interface Evaluation {
  /** By group key, for the groups that the formula gives. */
  readings: Map<string, Reading>;
  /** The formula may hold only because matches were not seen, so no firing may begin. */
  isInDoubt: boolean;
  /** Gaps hide part of its window, so no firing may end. */
  isHidden: boolean;
  /** No evaluation before this time gives anything else, unless a match is added. */
  changesAt: number;
  /** About how many cells' worth of work it took. */
  cost: number;
}

/** A window counts as hidden where gaps cover more of it than this. */
const MOST_HIDDEN = 0.1;

/** Evaluates an alert's formula at one time, on its live series or on past ones. */
export class FormulaEvaluator {
  /** The names of the series whose lines a notification shows. */
  readonly shown: string[];
  readonly #alert: AlertSpec<Own>;
  readonly #context: Pick<Context<unknown>, 'start' | 'gaps'>;
  readonly #root: Expression;
  readonly #needsWholeWindows: boolean;
  /** How far back an evaluation looks. */
  readonly #reach: number;

  constructor(alert: AlertSpec<Own>, context: Pick<Context<unknown>, 'start' | 'gaps'>) {
    this.#alert = alert;
    this.#context = context;
    this.#root = parseFormula(alert.formula);
    this.shown = shownIn(this.#root);
    this.#needsWholeWindows = holdsOnLack(this.#root, alert.series);
    const reaches = Object.values(alert.series).map(
      ({ timeWindowMillis = alert.timeWindowMillis!, offsetMillis = 0 }) => timeWindowMillis + offsetMillis,
    );
    this.#reach = Math.max(0, ...reaches);
  }

  /** `series` has one for each name, and `time` never goes back for them. See `evaluate` for `onAmbiguous`. */
  at(time: number, series: ReadonlyMap<string, Series>, onAmbiguous?: () => void): Evaluation {
    const all = new Map(Array.from(series, ([name, one]) => [name, one.evaluate(time)]));
    const { start, gaps } = this.#context;
    const reach = this.#reach;
    const isEarly = this.#needsWholeWindows && time < start + reach;
    const isHidden = reach > 0 && gaps.coverage(time - reach, time) < 1 - MOST_HIDDEN;
    let [changesAt, cost] = [isHidden ? gaps.endAround(time) + 1 : isEarly ? start + reach : Infinity, 0];
    for (const one of all.values()) [changesAt, cost] = [Math.min(changesAt, one.changesAt), cost + one.cost];
    const readings = new Map<string, Reading>();
    const main = series.get(this.shown[0]!);
    for (const point of evaluate(this.#root, (name) => all.get(name)!.points, onAmbiguous) as Point<Track>[]) {
      const key = keyOf(point.labels, this.#alert.groupBy);
      if (!readings.has(key)) readings.set(key, readingOf(point, main, time));
    }
    return { readings, isInDoubt: isEarly || (isHidden && this.#needsWholeWindows), isHidden, changesAt, cost };
  }
}

function readingOf({ value, from }: Point<Track>, main: Series | undefined, now: number): Reading {
  const { timeWindowMillis: window = 0, offsetMillis = 0 } = main?.config ?? {};
  const end = now - offsetMillis;
  const samples = from.flatMap((track) => track.samples).filter(({ time }) => time >= end - window && time < end);
  return {
    value: Number.isFinite(value) ? value : null,
    count: from.reduce((total, track) => total + track.count, 0),
    samples: samples.sort((a, b) => a.time - b.time).slice(-LINES_SHOWN),
  };
}

/** The series whose lines a notification shows: of two sides the left, such as the errors and not all requests. */
function shownIn(node: Expression): string[] {
  if (node.kind === 'aggregation') return shownIn(node.of);
  if (node.kind !== 'operation') return namesIn(node);
  if (node.operator === 'or') return [...shownIn(node.left), ...shownIn(node.right)];
  return shownIn(isScalar(node.left) || node.many?.side === 'right' ? node.right : node.left);
}

/** Whether it can hold for the very reason that matches are missing, so that a half-seen window would fire it falsely. */
function holdsOnLack(root: Expression, series: Own['series']): boolean {
  const counts = (node: Expression) =>
    node.kind === 'series'
      ? ['count', 'rate', 'sum'].includes(series[node.name]!.fn)
      : 'fn' in node && node.fn === 'count';
  return nodesOf(root).some((node) => {
    if (node.kind === 'series') return series[node.name]!.fn === 'absent' || series[node.name]!.offsetMillis;
    if (node.kind !== 'operation') return false;
    const below = isScalar(node.left) ? ['>', '>='] : ['<', '<='];
    return (
      node.operator === 'unless' || ([...below, '==', '!=', '-'].includes(node.operator) && nodesOf(node).some(counts))
    );
  });
}
