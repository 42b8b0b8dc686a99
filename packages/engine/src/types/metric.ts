import { MINUTE } from '@logbuddy/time';
import { hashOf } from '../functions/hash.ts';
import { type Aggregate, expectedBy, FIELD_FUNCTIONS } from '../functions/index.ts';
import { type Match, matchesFirstRule } from '../match.ts';
import { release, type Sample } from '../sample.ts';
import { KEY_HASH, LAST_CELL, type SavedStep, WindowCounts } from '../state/window-counts.ts';
import { fireOnce, forgetAfter, resolveIfFiring, retire } from './alert-state.ts';
import type { AlertSpec } from './common.ts';
import { Baseline, type SavedBaseline } from './metric-baseline.ts';
import { changeAt, compared, functionOf, windowValue } from './metric-condition.ts';
import { gapDoubts } from './metric-gaps.ts';
import { LateWindows, type SavedRevision } from './metric-late.ts';
import {
  condition,
  describe,
  faults,
  firingCount,
  growsWithMatches,
  isLow,
  LINES_SHOWN,
  type Own,
  schema,
  standing,
} from './metric-settings.ts';
import type { LiveState } from './past-firings.ts';
import type { AlertType, Context, Detector, Finding } from './type.ts';

/** A group's state. One that is only counted, and is far from firing, has none. */
interface Series extends LiveState {
  /** The time of its first match. */
  first: number;
  aggregate?: Aggregate;
  lines?: Sample[];
  newest?: Sample;
  /** The offset by which its notifications are dated, and the time of its last match from a sender with a right clock. */
  offset?: number;
  promptAt?: number;
}

/** Evaluates a function over a sliding window, and fires while it is past a threshold. */
export const metric: AlertType<Own, Series> = {
  schema,
  ruleCount: [0, 1],
  resolves: true,
  needsWindow: true,
  faults,
  moreRules: ({ metric: { of } }) => (of === undefined ? [] : [{ name: of, path: ['metric', 'of'] }]),
  needs(alert) {
    const { everyMillis, groupBy } = alert;
    const { fn, field, compareTo } = alert.metric;
    return {
      fields: field === undefined ? [] : [field],
      expected: expectedBy(alert.metric),
      stateSettings: [everyMillis, fn === 'rate' ? 'count' : fn, field, compareTo && fn],
      // A match is counted until the evaluation after it has left the window.
      lines: { groupBy, linesFrom: linesFromOf(alert), windowMillis: alert.timeWindowMillis! + everyMillis },
    };
  },
  run,
};

/** Most groups stay far below a threshold on their count, and none of their lines is ever shown. */
function linesFromOf(alert: AlertSpec<Own>): number {
  return firingCount(alert) - LINES_SHOWN;
}

function run(alert: AlertSpec<Own>, context: Context<Series>): Detector<Series> {
  const { everyMillis: every, timeWindowMillis: window = every, forMillis } = alert;
  const { fn } = alert.metric;
  const { groups } = context;
  const [isSpike, low, isGrouped] = [fn === 'spike', isLow(alert), alert.groupBy.length > 0];
  /** It fires on too few matches, so a late match can only ever calm it. */
  const firesOnFew = low && growsWithMatches(alert);
  const counts = new WindowCounts(groups, window / every, isSpike ? 2 : 1);
  const history = context.history();
  const baseline = alert.metric.compareTo && new Baseline(alert, context);
  const late = new LateWindows(alert, context, history, openSeries, baseline);
  const passes = condition(alert.metric);
  const { doubtfulUntil, mayBeHidden } = gapDoubts(alert, context, firesOnFew);
  const ofField = FIELD_FUNCTIONS[fn];
  const { create, combine = () => 0 } = functionOf(alert) ?? {};
  const forget = isGrouped ? forgetAfter(alert.forgetAfterMillis, 2 * window + forMillis) : Infinity;
  const needsSeries = (create ?? baseline) !== undefined || low || isSpike || context.showsFields || forget <= window;
  const linesFrom = linesFromOf(alert);
  // A group that stays below this needs no evaluation. It is one less, since the count for a rate is rounded.
  const least = needsSeries ? 0 : firingCount(alert) - 1;

  const roundUp = (time: number) => Math.ceil(time / every) * every;
  const nextStep = () => Math.floor(context.now / every) + 1;
  const read = (match: Match) => (ofField ? ofField.read(match.values[0]) : Number(match.rules.length > 1));

  function seriesOf(id: number, first: number): Series {
    groups.states[id] ??= { status: 'quiet', first, holds: false, since: undefined, aggregate: create?.() };
    return groups.states[id];
  }

  function openSeries(key: string): number {
    const id = groups.open(key, context.now);
    seriesOf(id, context.now);
    return id;
  }

  function arrive(match: Match): boolean {
    if (!matchesFirstRule(match)) return false;
    if (match.time < context.now && !arriveLate(match)) return false;
    expect(match);
    return true;
  }

  /** True where the match also belongs in the windows that are still open. */
  function arriveLate(match: Match): boolean {
    if (firesOnFew) {
      // Lines that keep coming are not too few, however old they are.
      if (match.time < context.now - MINUTE) match.time = context.now;
      return !match.backfill && counts.covers(Math.floor(match.time / every), nextStep());
    }
    const value = read(match);
    baseline?.noteLate(match.key, match.time);
    late.add(match, explains(value, match) || context.showsFields);
    if (counts.covers(Math.floor(match.time / every), nextStep())) return !(low && match.backfill);
    history.add(hashOf(match.key), Math.floor(match.time / every) * every, weighted(value, match), match.weight);
    return false;
  }

  function expect(match: Match): void {
    match.group = groups.find(match.key) ?? groups.open(match.key, match.time);
    if (counts.expect(match.group) < linesFrom) match.line = undefined;
  }

  /** What an aggregate adds for a match that stands for several. A `weight` field's values count once. */
  function weighted(value: number, { weight }: Match): number {
    return weight !== 1 && !alert.weight && combine(1, 1) === 2 ? value * weight : value;
  }

  function add(match: Match): void {
    const { time, weight } = match;
    const step = Math.floor(time / every);
    const next = nextStep();
    while (match.group < 0 || !counts.add(match.group, step, next, weight)) expect(match);
    const id = match.group;
    const count = counts.count(id);
    // A group is made when its first match arrives, and an older one may arrive after that.
    if (time > groups.seen(id) || (count + counts.before(id) === weight && !groups.states[id]))
      groups.setSeen(id, time);
    context.tickAt(next * every);
    if (step < next - 1) groups.wake(id, next * every);
    const value = create ? read(match) : 0;
    if (!firesOnFew) remember(id, match, step * every, weighted(value, match));
    // The matches that still wait count too: they may have arrived first, and lost their lines.
    const isShown = match.line !== undefined && count + counts.waiting(id) >= linesFrom;
    if (!needsSeries && !isShown && match.offset === context.skew) return;
    const series = seriesOf(id, time);
    noteOffset(series, match);
    if (time < next * every - window) return;
    if (!Number.isNaN(value)) series.aggregate?.add(weighted(value, match), step, alert.weight ? 1 : weight);
    if (isShown && explains(value, match)) {
      series.lines ??= [];
      const { lines } = series;
      lines.push(context.keep(match, lines.length === LINES_SHOWN ? lines.shift() : undefined));
      // Only an alert on too little shows lines from before its window.
      while (!low && lines[0]!.time < next * every - window) release(lines.shift());
    }
    if (context.showsFields && time >= (series.newest?.time ?? -Infinity)) {
      series.newest = context.keep({ ...match, line: undefined }, series.newest);
    }
  }

  /** Adds a match to the history. A group's matches of one step share a cell where the function allows it. */
  function remember(id: number, { key, weight }: Match, time: number, value: number): void {
    const { rows, width } = groups;
    const at = id * width;
    const hash = rows[at + KEY_HASH] || hashOf(key);
    rows[at + KEY_HASH] = hash;
    const isMerged = !Number.isNaN(value) && history.merge(rows[at + LAST_CELL]!, hash, time, value, weight, combine);
    if (isMerged) return;
    const address = history.add(hash, time, value, weight);
    rows[at + LAST_CELL] = Number.isNaN(value) ? -1 : address;
  }

  /** A group that has senders with right clocks among its matches is dated by those. */
  function noteOffset(series: Series, { offset, time }: Match): void {
    if (offset === context.skew) series.promptAt = time;
    else if (time - (series.promptAt ?? -Infinity) <= window) return;
    series.offset = offset;
  }

  /** The lines worth showing are those that push the value past the threshold: the slow requests, the errors. */
  function explains(value: number, { key, time }: Match): boolean {
    if (fn === 'ratio') return value === Number(!low);
    if (!ofField) return true;
    if (fn === 'sum' || fn === 'distinct') return !Number.isNaN(value);
    return passes(baseline ? value / (baseline.at(key, time) || Number.NaN) : value);
  }

  function ownValue(id: number): number | undefined {
    return windowValue(alert, counts.count(id), counts.before(id), groups.states[id]?.aggregate);
  }

  function baselineOf(id: number): number | undefined {
    return baseline?.at(groups.keys[id]!, context.now);
  }

  function measure(id: number): number | undefined {
    return compared(alert, ownValue(id), baselineOf(id));
  }

  /** Moves the window on, and evaluates the groups that this changes. */
  function tick(): void {
    const { now } = context;
    const next = counts.slide(now / every, least, evaluate) * every;
    context.tickAt(next);
    if (!baseline || next === Infinity) return;
    context.tickAt(baseline.slotEnd);
    if (now % window !== 0) return;
    const ids = [...groups.ids()].filter((id) => counts.count(id) > 0);
    for (const id of ids) groups.states[id]?.aggregate?.expire((now - window) / every);
    baseline.closeSlot(ids.map((id) => [groups.keys[id]!, ownValue(id)]));
    for (const id of ids) groups.wake(id, baselineChangeOf(id));
  }

  function baselineChangeOf(id: number): number {
    return baseline ? roundUp(baseline.changeAfter(groups.keys[id]!, context.now)) : Infinity;
  }

  function judgeLate(until: number | undefined, isQuiet: boolean): void {
    for (const key of baseline?.revise(history) ?? []) {
      const id = groups.find(key);
      if (id !== undefined) groups.wake(id, nextStep() * every);
    }
    if (until === undefined) late.revisions.clear();
    else late.evaluate(until, isQuiet);
  }

  function finding(id: number, summary?: string): Finding {
    const { now: time } = context;
    const { holds, lines = [], newest, offset = context.skew } = groups.states[id]!;
    const value = measure(id);
    const samples = holds && !summary ? lines.filter((line) => low || line.time >= time - window) : [];
    return {
      time,
      summary: summary ?? describe(alert, value, holds, baselineOf(id)),
      evidence: [{ rule: alert.rules[0]!.name, time, count: counts.count(id), samples }],
      newest,
      details: value === undefined ? {} : { value },
      offset,
      backfill: false,
    };
  }

  /** The evaluation of one group. Its result stands until a match enters or leaves, or the time that it asks for. */
  function evaluate(id: number): void {
    const isEmpty = counts.count(id) + counts.before(id) === 0;
    if (groups.states[id] === undefined) {
      // An empty one may have been closed by this very tick, or its first match may be waiting still.
      if (isEmpty && counts.waiting(id) === 0 && groups.keys[id] !== undefined) counts.close(id);
      if (isEmpty || !(needsSeries || passes(measure(id)))) return;
    }
    const { now, start } = context;
    if (context.isFull) {
      groups.wake(id, now);
      return;
    }
    const series = seriesOf(id, now - every);
    series.aggregate?.expire((now - window) / every);
    const forgetAt = roundUp(Math.max(groups.seen(id), low ? start : -Infinity) + forget);
    if (now >= forgetAt) {
      retire(context, id, (summary) => finding(id, summary), ' after a long silence');
      counts.close(id);
      return;
    }
    const lowReadyAt = low ? Math.max(isGrouped ? series.first : start, start) + window : -Infinity;
    const readyAt = isSpike ? Math.max(lowReadyAt, start + 2 * window) : lowReadyAt;
    const due = series.isLate ? Infinity : now < readyAt ? readyAt : judge(id, series, now);
    const isSpent = isGrouped && !low && isEmpty && !series.holds && series.status === 'quiet';
    if (isSpent && now >= readyAt && counts.waiting(id) === 0) counts.close(id);
    else groups.wake(id, Math.min(roundUp(due), forgetAt, baselineChangeOf(id)));
  }

  /** Fires or resolves a group. Returns when to look at it again. */
  function judge(id: number, series: Series, now: number): number {
    const value = measure(id);
    const holds = passes(value);
    const doubtUntil = holds && series.status === 'quiet' ? doubtfulUntil(value!, now) : now;
    if (doubtUntil > now) {
      Object.assign(series, { holds: false, since: undefined });
      return doubtUntil;
    }
    if (!holds && series.holds && series.status !== 'quiet' && mayBeHidden(value, now))
      return context.gaps.endAround(now) + every;
    const due = changeAt(alert, series, holds, now);
    if (now < due) return due;
    if (holds && series.status === 'quiet') late.reviseBeforeFiring(groups.keys[id]!);
    if (holds && series.status === 'quiet') series.firedAt = now;
    if (holds) return fireOnce(context, id, now, () => finding(id));
    if (series.status !== 'quiet' && !firesOnFew) late.firings.noteOver(groups.keys[id]!, series, now);
    resolveIfFiring(context, id, () => finding(id));
    return Infinity;
  }

  function wakeAll(): void {
    for (const id of groups.ids()) groups.wake(id, nextStep() * every);
  }

  return {
    arrive,
    match: add,
    wake: evaluate,
    onArrival: firesOnFew ? 'late' : undefined,
    standing(key) {
      const id = groups.find(key);
      const series = id === undefined ? undefined : groups.states[id];
      const past = baseline?.at(key, context.now);
      if (id === undefined || (create && !series)) return standing(alert, undefined, past);
      return { ...standing(alert, measure(id), past), firing: series?.status === 'firing' };
    },
    on: {
      tick,
      gap: (gap) => baseline?.noteGap(gap),
      begin(isSilent) {
        if (!isGrouped && !isSilent) openSeries('');
        wakeAll();
      },
      lateUntil: judgeLate,
      revise() {
        if (context.start < Infinity) wakeAll();
      },
      retire(id) {
        if (groups.states[id]) retire(context, id, (summary) => finding(id, summary));
        counts.close(id);
      },
    },
    codec: {
      pack: (series) => ({ ...series, aggregate: series.aggregate?.save() }),
      unpack({ aggregate, ...saved }: Omit<Series, 'aggregate'> & { aggregate: never }, id) {
        const series = Object.assign(seriesOf(id, saved.first), saved);
        series.aggregate?.load(aggregate);
        return series;
      },
      *save() {
        yield* counts.save();
        yield* late.revisions;
        for (const record of baseline?.save() ?? []) yield [null, ...record];
      },
      load(record: SavedStep | SavedRevision | [null, ...SavedBaseline]) {
        if (record[0] === null) baseline!.load(record.slice(1) as SavedBaseline);
        else if (typeof record[0] === 'string') late.revisions.set(...(record as SavedRevision));
        else counts.load(record as SavedStep, nextStep() - 1);
      },
    },
  };
}
