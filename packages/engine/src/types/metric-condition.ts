// What the live evaluation of a `metric` and the evaluation of its past windows share.
import { type Aggregate, FIELD_FUNCTIONS, type FieldFunction, RATIO } from '../functions/index.ts';
import { significant } from '../functions/significant.ts';
import type { Cell } from '../state/history.ts';
import type { AlertState } from './alert-state.ts';
import type { AlertSpec } from './common.ts';
import type { Own } from './metric-settings.ts';

/** Whether a group's condition holds, and since which evaluation. */
export interface Condition extends AlertState {
  holds: boolean;
  since?: number;
}

/** Undefined for the functions that only count matches. */
export function functionOf({ metric: { fn } }: Own): FieldFunction | undefined {
  return fn === 'ratio' ? RATIO : FIELD_FUNCTIONS[fn];
}

/** The value of a window that has `count` matches, where the window before it has `before`. */
export function windowValue(alert: AlertSpec<Own>, count: number, before: number, aggregate?: Aggregate) {
  const { fn, minCount = 0 } = alert.metric;
  if (Math.max(count, before) < minCount) return undefined;
  if (aggregate) return aggregate.value();
  if (fn === 'spike') return count / Math.max(1, before);
  return fn === 'rate' ? (count * 1000) / alert.timeWindowMillis! : count;
}

/** The value of a window that holds these cells of the alert's history. */
export function valueOfCells(alert: AlertSpec<Own>, cells: Cell[]): number | undefined {
  const aggregate = functionOf(alert)?.create();
  let total = 0;
  for (const { value, count } of cells) {
    total += count;
    if (!Number.isNaN(value)) aggregate?.add(value, 0, count);
  }
  return windowValue(alert, total, 0, aggregate);
}

/** What the limits are held against: a window's own value or, with `compareTo`, that divided by its baseline. */
export function compared({ metric }: Own, own: number | undefined, baseline: number | undefined): number | undefined {
  if (!metric.compareTo) return own;
  if (own === undefined || !baseline) return undefined;
  // A stored baseline has 7 significant digits. With one fewer, a value that equals its baseline gives exactly 1.
  const ratio = significant(own / baseline, 6);
  return Number.isFinite(ratio) ? ratio : undefined;
}

/**
 * Takes one evaluation into a group's condition. Returns the time from which the group is to fire, or to resolve, if
 * the result stays the same; Infinity where there is nothing to change.
 */
export function changeAt(
  { forMillis, keepFiringMillis }: Pick<Own, 'forMillis' | 'keepFiringMillis'>,
  state: Condition,
  holds: boolean,
  now: number,
): number {
  if (!holds && !state.holds && state.status === 'quiet') return Infinity;
  if (holds !== state.holds || state.since === undefined) state.since = now;
  state.holds = holds;
  // A firing that a cooldown held back has already waited for `forMillis`.
  return state.since + (holds ? (state.status === 'quiet' ? forMillis : 0) : keepFiringMillis);
}
