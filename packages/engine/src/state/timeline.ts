import type { Sample } from '../sample.ts';

/** From a time, up to but not including another. */
export type Period = [from: number, to: number];

/** When something was firing. It is plain JSON. */
export interface Timeline {
  /** Those that have an end, in order and apart from each other. */
  periods: Period[];
  /** While it has firings with no end yet: since when it has had one. */
  since?: number;
  /** The line behind its latest firing. */
  sample?: Sample;
}

/** Joins a period with those that it touches. The cost grows with the number of later periods, which is mostly 0. */
export function addPeriod(periods: Period[], [from, to]: Period): void {
  if (to <= from) return;
  const end = periods.findLastIndex((one) => one[0] <= to) + 1;
  let start = end;
  while (start > 0 && periods[start - 1]![1] >= from) start--;
  const touches = start < end;
  const joined: Period = touches
    ? [Math.min(from, periods[start]![0]), Math.max(to, periods[end - 1]![1])]
    : [from, to];
  periods.splice(start, end - start, joined);
}

export function isFiringAt(timeline: Timeline | undefined, time: number): boolean {
  if (!timeline) return false;
  if (time >= (timeline.since ?? Infinity)) return true;
  return time < (timeline.periods.findLast(([from]) => from <= time)?.[1] ?? -Infinity);
}

/** The first time after `time` at which it may start or stop firing. */
export function nextChange(timeline: Timeline | undefined, time: number): number {
  if (!timeline) return Infinity;
  const { periods, since = -Infinity } = timeline;
  const [from, to] = periods[periods.findLastIndex((one) => one[1] <= time) + 1] ?? [Infinity, Infinity];
  return Math.min(from > time ? from : to, since > time ? since : Infinity);
}

/** Forgets the periods that ended before `time`. False where nothing is left. */
export function pruneTimeline(timeline: Timeline, time: number): boolean {
  timeline.periods = timeline.periods.filter(([, to]) => to >= time);
  return timeline.periods.length > 0 || timeline.since !== undefined;
}
