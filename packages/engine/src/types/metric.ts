import { type Aggregate, createRatio, FIELD_FUNCTIONS } from '../functions/index.ts';
import { type Match, release, type Sample } from '../match.ts';
import { type Counted, eachPair, type SavedStep, type Step, Steps } from '../steps.ts';
import { forgetAfter, type Lasting, lower, RETIRED, raise } from './lasting.ts';
import { condition, describe, faults, type Own, schema } from './metric-settings.ts';
import type { AlertSpec, AlertType, Context, Detector, Finding } from './type.ts';

const LINES_SHOWN = 5;

interface Series extends Lasting, Counted {
  /** Its matches in the window, in the one before, and in the reorder buffer. */
  count: number;
  before: number;
  waiting: number;
  /** The time of its first match; null while that is still waiting. */
  first: number | null;
  /** Whether the condition holds, and since which evaluation. */
  holds: boolean;
  since: number | null;
  aggregate: Aggregate | undefined;
  lines: Sample[] | null;
  newest: Sample | null;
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
  shape: ({ everyMillis, metric: { fn, field } }) => [everyMillis, fn === 'rate' ? 'count' : fn, field],
  run,
};

function pack({ count, before, waiting, first, status, holds, since, lines, newest, aggregate }: Series) {
  return [count, before, waiting, first, status, holds, since, lines, newest, aggregate?.save()] as const;
}

function run(alert: AlertSpec<Own>, context: Context<Series>): Detector<Series> {
  const { everyMillis: every, timeWindowMillis: window = every, forMillis, keepFiringMillis } = alert;
  const { fn, minCount = 0, gt, gte, lt, lte } = alert.metric;
  const { groups } = context;
  const span = window / every;
  const passes = condition(alert.metric);
  const ofField = FIELD_FUNCTIONS[fn];
  const create = fn === 'ratio' ? createRatio : ofField?.create;
  const [isSpike, isLow, isGrouped] = [fn === 'spike', (lt ?? lte) !== undefined, alert.groupBy.length > 0];
  const forget = isGrouped ? forgetAfter(alert.forgetAfterMillis, 2 * window + forMillis) : Infinity;
  const windows = [new Steps<Series>(), new Steps<Series>()] as const;
  const [current, previous] = windows;
  // Most groups stay far below a threshold on their count, and none of their lines is ever shown.
  const firingCount =
    isLow || (fn !== 'count' && fn !== 'rate') ? 0 : (gt ?? gte!) * (fn === 'rate' ? window / 1000 : 1);
  const linesFrom = alert.includeLogs ? firingCount - LINES_SHOWN : Infinity;
  const sparesLines = alert.includeLogs && linesFrom > 0;

  const roundUp = (time: number) => Math.ceil(time / every) * every;
  const nextStep = () => Math.floor(context.now / every) + 1;

  function newSeries(id: number): Series {
    // biome-ignore format: one field a line would hide the rest of the file
    const series: Series = {
      id, step: undefined, place: 0, count: 0, before: 0, waiting: 0, first: null,
      status: 'quiet', holds: false, since: null, aggregate: create?.(), lines: null, newest: null,
    };
    groups.states[id] = series;
    return series;
  }

  function open(key: string, time: number): Series {
    const id = groups.open(key, time);
    const series = groups.states[id] ?? newSeries(id);
    if (series.first === null) series.first = groups.seen[id] = time;
    return series;
  }

  function close(series: Series): void {
    const { id, waiting } = series;
    series.id = -1;
    if (waiting > 0) newSeries(id).waiting = waiting;
    else groups.close(id);
  }

  function arrive(match: Match): boolean {
    if (!match.rules.includes(0)) return false;
    if (!sparesLines || match.time <= context.now) return true;
    const id = groups.find(match.key) ?? groups.open(match.key, match.time);
    const series = groups.states[id] ?? newSeries(id);
    if (series.count + ++series.waiting < linesFrom) match.line = undefined;
    match.awaited = true;
    return true;
  }

  function add(match: Match): void {
    const step = Math.floor(match.time / every);
    const next = nextStep();
    if (step < next - (isSpike ? 2 : 1) * span) return;
    const series = open(match.key, match.time);
    if (match.awaited && series.waiting > 0) series.waiting--;
    context.tickAt(next * every);
    if (step < next - 1) groups.wake(series.id, next * every);
    if (step < next - span) {
      previous.add(step, series);
      series.before++;
      return;
    }
    current.add(step, series);
    series.count++;
    const value = ofField ? ofField.read(match.values[0]) : Number(match.rules.length > 1);
    if (!Number.isNaN(value)) series.aggregate?.add(value, step);
    if (match.line !== undefined && series.count >= linesFrom && explains(value)) {
      series.lines ??= [];
      if (series.lines.push(context.keep(match)) > LINES_SHOWN) release(series.lines.shift());
    }
    if (context.showsFields && match.time >= (series.newest?.time ?? -Infinity)) {
      release(series.newest ?? undefined);
      series.newest = context.keep({ ...match, line: undefined });
    }
  }

  /** The lines worth showing are those that push the value past the threshold: the slow requests, the errors. */
  function explains(value: number): boolean {
    if (fn === 'ratio') return value === Number(!isLow);
    if (!ofField) return true;
    if (fn === 'sum' || fn === 'distinct') return !Number.isNaN(value);
    return passes(value);
  }

  function measure({ count, before, aggregate }: Series): number | undefined {
    if (Math.max(count, before) < minCount) return undefined;
    if (aggregate) return aggregate.value();
    return isSpike ? count / Math.max(1, before) : fn === 'rate' ? (count * 1000) / window : count;
  }

  function finding(series: Series, summary?: string): Finding {
    const { now: time } = context;
    const { count, holds, lines, newest } = series;
    const value = measure(series);
    const samples = holds && !summary ? (lines ?? []).filter((line) => isLow || line.time >= time - window) : [];
    return {
      time,
      summary: summary ?? describe(alert, value, holds),
      evidence: [{ rule: alert.rules[0]!.name, time, count, samples }],
      newest: newest ?? undefined,
      details: value === undefined ? {} : { value },
    };
  }

  /** The evaluation of one group. Its result stands until a match enters or leaves, or the time that it asks for. */
  function evaluate(series: Series): void {
    const { id, first } = series;
    const { now, start } = context;
    if (id < 0 || first === null) return;
    series.aggregate?.expire(now / every - span);
    const forgetAt = roundUp(Math.max(groups.seen[id]!, isLow ? start : -Infinity) + forget);
    if (now >= forgetAt) {
      lower(context, id, () => finding(series, `${RETIRED} after a long silence`));
      close(series);
      return;
    }
    const lowReadyAt = isLow ? (isGrouped ? Math.max(first, start) : start) + window : -Infinity;
    const readyAt = isSpike ? Math.max(lowReadyAt, start + 2 * window) : lowReadyAt;
    const due = now < readyAt ? readyAt : judge(series, now);
    const isSpent =
      isGrouped && !isLow && series.count + series.before === 0 && !series.holds && series.status === 'quiet';
    if (isSpent && now >= readyAt) close(series);
    else groups.wake(id, Math.min(roundUp(due), forgetAt));
  }

  function judge(series: Series, now: number): number {
    const holds = passes(measure(series));
    if (!holds && !series.holds && series.status === 'quiet') return Infinity;
    if (holds !== series.holds || series.since === null) series.since = now;
    series.holds = holds;
    // A firing that was held back has served its wait.
    const due = series.since + (holds ? (series.status === 'quiet' ? forMillis : 0) : keepFiringMillis);
    if (now < due) return due;
    if (holds) return raise(context, series.id, now, () => finding(series));
    lower(context, series.id, () => finding(series));
    return Infinity;
  }

  function tick(): void {
    const index = context.now / every;
    const entered = current.list.at(-1);
    const left = current.takeBefore(index - span);
    for (const step of left) {
      eachPair(step, (series, count) => {
        series.count -= count;
        if (isSpike) series.before += count;
      });
      if (isSpike) previous.list.push(step);
    }
    const gone = previous.takeBefore(index - 2 * span);
    for (const step of gone) {
      eachPair(step, (series, count) => {
        series.before -= count;
      });
    }
    const changed: Step<Series>[] = entered?.index === index - 1 ? [entered, ...left, ...gone] : [...left, ...gone];
    for (const step of changed) {
      eachPair(step, evaluate);
      // A copy has no spare room, and a group's `step` must not keep an expired step's pairs alive.
      step.pairs = step.index < index - (isSpike ? 2 : 1) * span ? [] : step.pairs.slice();
    }
    windows.forEach(({ list: [oldest] }, i) => {
      if (oldest) context.tickAt((oldest.index + (i + 1) * span + 1) * every);
    });
  }

  function wakeAll(): void {
    for (const id of groups.ids()) groups.wake(id, nextStep() * every);
  }

  return {
    arrive,
    match: add,
    tick,
    wake: (id) => evaluate(groups.states[id]!),
    revise: wakeAll,
    begin() {
      if (!isGrouped) open('', context.now);
      wakeAll();
    },
    gap() {
      if (isLow || isSpike) for (const id of groups.ids()) groups.states[id]!.since = null;
    },
    retire(id) {
      const series = groups.states[id]!;
      lower(context, id, () => finding(series, RETIRED));
      series.id = -1;
    },
    pack,
    unpack(saved: ReturnType<typeof pack>, id) {
      const s = newSeries(id);
      [s.count, s.before, s.waiting, s.first, s.status, s.holds, s.since, s.lines, s.newest] = saved;
      s.aggregate?.load(saved[9] as never);
      return s;
    },
    *save() {
      for (const [which, steps] of windows.entries()) for (const step of steps.save()) yield [which, step];
    },
    load: ([which, step]: [0 | 1, SavedStep]) => windows[which].load(step, groups.states),
  };
}
