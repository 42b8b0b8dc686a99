import { type Aggregate, createRatio, FIELD_FUNCTIONS } from '../functions/index.ts';
import { type Match, matchesFirstRule } from '../match.ts';
import { release, type Sample } from '../sample.ts';
import { type SavedStep, WindowCounts } from '../state/window-counts.ts';
import { type AlertState, forgetAfter, lower, raise, retire } from './alert-state.ts';
import type { AlertSpec } from './common.ts';
import { condition, describe, faults, firingCount, isLow, type Own, schema, standing } from './metric-settings.ts';
import type { AlertType, Context, Detector, Finding } from './type.ts';

const LINES_SHOWN = 5;

/** A group that is only counted, and far from firing, has none of this. */
interface Series extends AlertState {
  /** The time of its first match. */
  first: number;
  /** Whether the condition holds, and since which evaluation. */
  holds: boolean;
  since?: number;
  aggregate?: Aggregate;
  lines?: Sample[];
  newest?: Sample;
}

/** Evaluates a function over a sliding window, and fires while it is past a threshold. */
export const metric: AlertType<Own, Series> = {
  schema,
  ruleCount: [0, 1],
  resolves: true,
  needsWindow: true,
  faults,
  moreRules: ({ metric: { of } }) => (of === undefined ? [] : [{ name: of, path: ['metric', 'of'] }]),
  reads: ({ metric: { field } }) => (field === undefined ? [] : [field]),
  stateSettings: ({ everyMillis, metric: { fn, field } }) => [everyMillis, fn === 'rate' ? 'count' : fn, field],
  threshold: (alert) => ({
    groupBy: alert.groupBy,
    linesFrom: linesFromOf(alert),
    // A match is counted until the evaluation after it has left the window.
    windowMillis: alert.timeWindowMillis! + alert.everyMillis,
  }),
  run,
};

/** Most groups stay far below a threshold on their count, and none of their lines is ever shown. */
function linesFromOf(alert: AlertSpec<Own>): number {
  return firingCount(alert) - LINES_SHOWN;
}

function run(alert: AlertSpec<Own>, context: Context<Series>): Detector<Series> {
  const { everyMillis: every, timeWindowMillis: window = every, forMillis, keepFiringMillis } = alert;
  const { fn, minCount = 0 } = alert.metric;
  const { groups } = context;
  const [isSpike, low, isGrouped] = [fn === 'spike', isLow(alert), alert.groupBy.length > 0];
  const counts = new WindowCounts(groups, window / every, isSpike ? 2 : 1);
  const passes = condition(alert.metric);
  const ofField = FIELD_FUNCTIONS[fn];
  const create = fn === 'ratio' ? createRatio : ofField?.create;
  const forget = isGrouped ? forgetAfter(alert.forgetAfterMillis, 2 * window + forMillis) : Infinity;
  const needsSeries = create !== undefined || low || isSpike || context.showsFields || forget <= window;
  const linesFrom = linesFromOf(alert);
  // A group that stays below this needs no evaluation. One less, since the count for a rate is rounded.
  const least = needsSeries ? 0 : firingCount(alert) - 1;

  const roundUp = (time: number) => Math.ceil(time / every) * every;
  const nextStep = () => Math.floor(context.now / every) + 1;

  function seriesOf(id: number, first: number): Series {
    groups.states[id] ??= { status: 'quiet', first, holds: false, since: undefined, aggregate: create?.() };
    return groups.states[id];
  }

  function arrive(match: Match): boolean {
    const { key, time } = match;
    if (!matchesFirstRule(match) || (time < context.now && !counts.covers(Math.floor(time / every), nextStep()))) {
      return false;
    }
    if (match.group < 0) match.group = groups.find(key) ?? groups.open(key, time);
    if (counts.expect(match.group) < linesFrom) match.line = undefined;
    return true;
  }

  function add(match: Match): void {
    const { time, weight } = match;
    const step = Math.floor(time / every);
    const next = nextStep();
    while (match.group < 0 || !counts.add(match.group, step, next, weight)) {
      match.group = -1;
      arrive(match);
    }
    const id = match.group;
    const count = counts.count(id);
    // A group is made when its first match arrives, and an older one may arrive after that.
    if (time > groups.seen(id) || (count + counts.before(id) === weight && !groups.states[id]))
      groups.setSeen(id, time);
    context.tickAt(next * every);
    if (step < next - 1) groups.wake(id, next * every);
    // Those that wait count too: they may have arrived first, and lost their lines.
    const isShown = match.line !== undefined && count + counts.waiting(id) >= linesFrom;
    if (!needsSeries && !isShown) return;
    const series = seriesOf(id, time);
    if (time < next * every - window) return;
    const value = ofField ? ofField.read(match.values[0]) : Number(match.rules.length > 1);
    if (!Number.isNaN(value)) series.aggregate?.add(value, step);
    if (isShown && explains(value)) {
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

  /** The lines worth showing are those that push the value past the threshold: the slow requests, the errors. */
  function explains(value: number): boolean {
    if (fn === 'ratio') return value === Number(!low);
    if (!ofField) return true;
    return fn === 'sum' || fn === 'distinct' ? !Number.isNaN(value) : passes(value);
  }

  function measure(id: number): number | undefined {
    const count = counts.count(id);
    if (Math.max(count, counts.before(id)) < minCount) return undefined;
    if (create) return groups.states[id]!.aggregate!.value();
    return isSpike ? count / Math.max(1, counts.before(id)) : fn === 'rate' ? (count * 1000) / window : count;
  }

  function finding(id: number, summary?: string): Finding {
    const { now: time } = context;
    const { holds, lines = [], newest } = groups.states[id]!;
    const value = measure(id);
    const samples = holds && !summary ? lines.filter((line) => low || line.time >= time - window) : [];
    return {
      time,
      summary: summary ?? describe(alert, value, holds),
      evidence: [{ rule: alert.rules[0]!.name, time, count: counts.count(id), samples }],
      newest,
      details: value === undefined ? {} : { value },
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
    const due = now < readyAt ? readyAt : judge(id, series, now);
    const isSpent = isGrouped && !low && isEmpty && !series.holds && series.status === 'quiet';
    if (isSpent && now >= readyAt && counts.waiting(id) === 0) counts.close(id);
    else groups.wake(id, Math.min(roundUp(due), forgetAt));
  }

  function judge(id: number, series: Series, now: number): number {
    const holds = passes(measure(id));
    if (!holds && !series.holds && series.status === 'quiet') return Infinity;
    if (holds !== series.holds || series.since === undefined) series.since = now;
    series.holds = holds;
    // A firing that was held back has served its wait.
    const due = series.since + (holds ? (series.status === 'quiet' ? forMillis : 0) : keepFiringMillis);
    if (now < due) return due;
    if (holds) return raise(context, id, now, () => finding(id));
    lower(context, id, () => finding(id));
    return Infinity;
  }

  function wakeAll(): void {
    for (const id of groups.ids()) groups.wake(id, nextStep() * every);
  }

  return {
    arrive,
    match: add,
    prefetch(arriving, due) {
      groups.prefetch(arriving);
      groups.prefetch(due);
    },
    tick: () => context.tickAt(counts.slide(context.now / every, least, evaluate) * every),
    wake: evaluate,
    revise: wakeAll,
    // Only after a gap are there groups to wake: a new alert waits for an entry.
    beginSilent: wakeAll,
    standing(key) {
      const id = groups.find(key);
      const series = id === undefined ? undefined : groups.states[id];
      if (id === undefined || (create && !series)) return standing(alert, undefined);
      return { ...standing(alert, measure(id)), firing: series?.status === 'firing' };
    },
    begin() {
      if (!isGrouped) seriesOf(groups.open('', context.now), context.now);
      wakeAll();
    },
    gap() {
      if (low || isSpike) for (const series of groups.states) if (series) series.since = undefined;
    },
    retire(id) {
      if (groups.states[id]) retire(context, id, (summary) => finding(id, summary));
      counts.close(id);
    },
    pack: (series) => ({ ...series, aggregate: series.aggregate?.save() }),
    unpack({ aggregate, ...saved }: Omit<Series, 'aggregate'> & { aggregate: never }, id) {
      const series = Object.assign(seriesOf(id, saved.first), saved);
      series.aggregate?.load(aggregate);
      return series;
    },
    save: () => counts.save(),
    load: (step: SavedStep) => counts.load(step),
  };
}
