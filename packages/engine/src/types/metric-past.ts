import type { Cell } from '../state/history.ts';
import type { AlertSpec } from './common.ts';
import { type Condition, changeAt, compared, functionOf, windowValue } from './metric-condition.ts';
import { condition, type Own } from './metric-settings.ts';
import type { Episode } from './past-firings.ts';

/** One evaluation: its time, and its window's value and matches. */
export interface Reading {
  time: number;
  value: number | undefined;
  count: number;
  baseline?: number;
}

/** One group's baseline, for a `metric` with `compareTo`. */
export interface GroupBaseline {
  at(time: number): number | undefined;
  changeAfter(time: number): number;
}

/**
 * Evaluates a group's past windows from `from` to `to`, both multiples of `everyMillis`, as a replay would. `cells` are
 * its matches, each at the start of its step. Only the times at which something changes are looked at.
 */
export function evaluatePast(alert: AlertSpec<Own>, cells: Cell[], from: number, to: number, past?: GroupBaseline) {
  const { everyMillis: every, timeWindowMillis: window = every } = alert;
  const reach = alert.metric.fn === 'spike' ? 2 * window : window;
  const passes = condition(alert.metric);
  const aggregate = functionOf(alert)?.create();
  const state: Condition = { status: 'quiet', holds: false };
  const episodes: Episode<Reading>[] = [];
  // The cells from `oldest` to `current` are in the window before, and those from there to `next` in the window.
  let [oldest, current, next, count, before] = [0, 0, 0, 0, 0];
  const timeAt = (place: number) => cells[place]?.time ?? Infinity;

  for (let time = from; time <= to; ) {
    for (; timeAt(next) < time; next++) {
      const cell = cells[next]!;
      count += cell.count;
      if (!Number.isNaN(cell.value)) aggregate?.add(cell.value, cell.time / every, cell.count);
    }
    for (; timeAt(current) < time - window; current++) {
      count -= cells[current]!.count;
      before += cells[current]!.count;
    }
    for (; timeAt(oldest) < time - reach; oldest++) before -= cells[oldest]!.count;
    aggregate?.expire((time - window) / every);

    const baseline = past?.at(time);
    const value = compared(alert, windowValue(alert, count, before, aggregate), baseline);
    const due = changeAt(alert, state, passes(value), time);
    if (time >= due) {
      if (state.holds && state.status === 'quiet') episodes.push({ start: { time, value, count, baseline } });
      if (!state.holds && state.status === 'firing') episodes.at(-1)!.end = { time, value, count, baseline };
      state.status = state.holds ? 'firing' : 'quiet';
    }
    const nextCell = Math.min(timeAt(next), timeAt(current) + window, timeAt(oldest) + reach) + every;
    const nextChange = Math.min(due > time ? due : Infinity, past?.changeAfter(time) ?? Infinity);
    time = Math.min(nextCell, Math.ceil(nextChange / every) * every);
  }
  return { episodes, state };
}
