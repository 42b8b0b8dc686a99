import {
  Dictionary,
  Duration,
  type Fault,
  formatDuration,
  type Static,
  Strict,
  suggestion,
  Type,
} from '@logbuddy/base';
import { evaluate, type Point } from '../formula/evaluate.ts';
import { type Expression, FormulaError, isScalar, nodesOf, parseFormula } from '../formula/parse.ts';
import { Series, SeriesSchema, type Track, WINDOW_FUNCTIONS } from '../formula/series.ts';
import { FIELD_FUNCTIONS } from '../functions/index.ts';
import { groupKey, keyOf } from '../group-key.ts';
import type { Match } from '../match.ts';
import type { Sample } from '../sample.ts';
import { figure } from '../wording.ts';
import { fireOnce, resolveIfFiring, retire } from './alert-state.ts';
import type { AlertSpec, Common, NamedRule } from './common.ts';
import { type Condition, changeAt } from './metric-condition.ts';
import { evaluationKeys, LINES_SHOWN } from './metric-settings.ts';
import type { AlertType, Context, Detector, Finding } from './type.ts';

const schema = Strict({
  series: Dictionary(SeriesSchema, { description: 'The names that the formula uses' }),
  formula: Type.String({ description: 'Such as errors / requests > 0.05 and requests > 20' }),
  ...evaluationKeys,
  everyMillis: Duration({ least: 1000, default: 10_000, description: 'How often it is evaluated' }),
});
type Own = Static<typeof schema>;

/** A group that the formula has given. All but its condition is as of the last evaluation that gave it. */
interface Result extends Condition {
  /** Null for a value that is not finite, as in a snapshot. */
  value: number | null;
  count: number;
  samples: Sample[];
}

/** A formula that can hold for lack of matches starts no firing while gaps hide more of its window than this. */
const MOST_HIDDEN = 0.1;

/** Works out a formula over several series, and fires for each set of labels that it gives. */
export const formula: AlertType<Own, Result> = {
  schema,
  ruleCount: [0, Infinity],
  resolves: true,
  needsWindow: true,
  faults,
  needs: (alert) => ({ fields: fieldsOf(alert), stateSettings: [alert.series, alert.everyMillis] }),
  run,
};

function fieldsOf({ series, groupBy }: AlertSpec<Own>): string[] {
  return [...new Set(Object.values(series).flatMap((one) => [one.groupBy ?? groupBy, one.field ?? []].flat()))];
}

function placeOf(rule: string | number = 1, rules: (NamedRule | undefined)[]): number {
  return /^\d+$/.test(String(rule)) ? Number(rule) - 1 : rules.findIndex((one) => one?.name === rule);
}

function faults(alert: Common & Own, rules: (NamedRule | undefined)[]): Fault[] {
  const found: Fault[] = [];
  const problem = (message: string, ...path: string[]) => found.push({ path, message });
  for (const [name, { rule, fn, field, quantile }] of Object.entries(alert.series)) {
    const place = placeOf(rule, rules);
    const takes = WINDOW_FUNCTIONS[fn]!.field;
    if (!rules.includes(undefined) && (place < 0 || place >= Math.max(1, rules.length)))
      problem('is not among requiredRules', 'series', name, 'rule');
    if (!takes && field === undefined) problem(`${fn} needs "field"`, 'series', name);
    if (takes === 'never' && field !== undefined) problem(`${fn} takes no "field"`, 'series', name, 'field');
    if ((fn === 'quantile') !== (quantile !== undefined)) problem('"quantile" goes with fn: quantile', 'series', name);
  }
  if (!Number.isInteger(alert.everyMillis)) problem('must be a whole number of milliseconds', 'everyMillis');
  try {
    const known = Object.keys(alert.series);
    for (const name of namesIn(parseFormula(alert.formula)))
      if (!known.includes(name)) problem(`no series is named "${name}"${suggestion(name, known)}`, 'formula');
  } catch (error) {
    if (!(error instanceof FormulaError)) throw error;
    problem(error.message, 'formula');
  }
  return found;
}

const namesIn = (root: Expression) => nodesOf(root).flatMap((node) => (node.kind === 'series' ? node.name : []));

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

function run(alert: AlertSpec<Own>, context: Context<Result>): Detector<Result> {
  const { groups } = context;
  const { everyMillis: every, groupBy, timeWindowMillis = every } = alert;
  const root = parseFormula(alert.formula);
  const fields = fieldsOf(alert);
  const shown = shownIn(root);
  const inputs = Object.entries(alert.series).map(([name, config]) => ({
    name,
    series: new Series({ groupBy, timeWindowMillis, ...config }, every, alert.maxGroups),
    rule: placeOf(config.rule, alert.rules),
    keySlots: (config.groupBy ?? groupBy).map((field) => fields.indexOf(field)),
    valueSlot: config.field === undefined ? -1 : fields.indexOf(config.field),
    isShown: shown.includes(name) && config.fn !== 'absent',
  }));
  const main = inputs.find(({ name }) => name === shown[0]);
  const reach = Math.max(
    0,
    ...inputs.map(({ series: { config } }) => config.timeWindowMillis + (config.offsetMillis ?? 0)),
  );
  const needsWholeWindows = holdsOnLack(root, alert.series);
  const nextEvaluation = (after: number) => (Math.floor(after / every) + 1) * every;

  function add(match: Match): void {
    const next = nextEvaluation(context.now);
    let isMissed = false;
    for (const { series, rule, keySlots, valueSlot, isShown } of inputs) {
      const value = valueSlot < 0 ? 1 : FIELD_FUNCTIONS.sum!.read(match.values[valueSlot]);
      if (!match.rules.includes(rule) || Number.isNaN(value)) continue;
      // Lines that keep coming are not absent, however old they are.
      const isSignOfLife = series.config.fn === 'absent' && !match.backfill && series.spanOf(match.time)[1] <= next;
      const time = isSignOfLife ? context.now : match.time;
      const [from, until] = series.spanOf(time);
      if (from === until) continue;
      const track = until > next ? series.add(groupKey(match.values, keySlots), time, value) : undefined;
      isMissed ||= !track;
      if (!track || !isShown || match.time < (track.samples.at(-1)?.time ?? -Infinity)) continue;
      const { samples } = track;
      samples.push(context.keep(match, samples.length === LINES_SHOWN ? samples.shift() : undefined));
    }
    if (isMissed && !match.backfill) context.count('unjudged');
    context.tickAt(next);
  }

  /** Evaluates the formula, and wakes the groups that are to fire or resolve. Nothing is evaluated while nothing can change. */
  function tick(): void {
    const { now, start, gaps } = context;
    const all = new Map(inputs.map(({ name, series }) => [name, series.evaluate(now)]));
    let due = Math.min(...Array.from(all.values(), ({ changesAt }) => changesAt));
    const isEarly = needsWholeWindows && now < start + reach;
    const isInDoubt = isEarly || (needsWholeWindows && reach > 0 && gaps.coverage(now - reach, now) < 1 - MOST_HIDDEN);
    if (isInDoubt) due = Math.min(due, isEarly ? start + reach : Math.max(now, gaps.endAround(now)) + 1);
    const points = evaluate(
      root,
      (name) => all.get(name)!.points,
      () => context.count('skippedChecks'),
    ) as Point<Track>[];
    const given = new Set<string>();
    for (const point of points) {
      const key = keyOf(point.labels, groupBy);
      const known = groups.states[groups.find(key) ?? -1];
      if (given.has(key) || (isInDoubt && (known?.status ?? 'quiet') === 'quiet')) continue;
      given.add(key);
      const id = groups.open(key, now);
      groups.states[id] = { status: 'quiet', holds: false, ...known, ...readingOf(point) };
    }
    for (const id of groups.ids()) {
      const state = groups.states[id]!;
      const at = changeAt(alert, state, given.has(groups.keys[id]!), now);
      if (!state.holds && state.status === 'quiet') groups.close(id);
      else if (state.holds && state.status === 'firing') continue;
      else if (at <= now) groups.wake(id, now);
      else due = Math.min(due, at);
    }
    if (due < Infinity) context.tickAt(Math.ceil(due / every) * every);
  }

  function readingOf({ value, from }: Point<Track>): Omit<Result, keyof Condition> {
    const { timeWindowMillis: window = 0, offsetMillis = 0 } = main?.series.config ?? {};
    const end = context.now - offsetMillis;
    const samples = from.flatMap((track) => track.samples).filter(({ time }) => time >= end - window && time < end);
    return {
      value: Number.isFinite(value) ? value : null,
      count: from.reduce((total, track) => total + track.count, 0),
      samples: samples.sort((a, b) => a.time - b.time).slice(-LINES_SHOWN),
    };
  }

  function wake(id: number): void {
    const state = groups.states[id]!;
    if (state.holds) {
      const retryAt = fireOnce(context, id, context.now, () => finding(id));
      if (retryAt < Infinity) context.tickAt(nextEvaluation(Math.max(retryAt - 1, context.now)));
      return;
    }
    resolveIfFiring(context, id, () => finding(id));
    groups.close(id);
  }

  /** The formula, with each series described in place of its name. */
  const described = alert.formula.trim().replace(/\s+|[\w.@:]+/g, (token) => {
    const input = inputs.find(({ name }) => name === token);
    if (!input) return token.trim() || ' ';
    const { fn, timeWindowMillis: window } = input.series.config;
    return `${fn === 'absent' ? 'absence' : fn} of ${alert.rules[input.rule]!.name} over ${formatDuration(window)}`;
  });

  function finding(id: number, summary?: string): Finding {
    const { now: time } = context;
    const { holds, value, count, samples } = groups.states[id]!;
    const isFiring = holds && !summary;
    const outcome = holds ? `holds${value === null ? '' : `, with the value ${figure(value)}`}` : 'no longer holds';
    const rule = alert.rules[main?.rule ?? 0]!.name;
    return {
      time,
      summary: summary ?? `${described} ${outcome}`,
      evidence: [{ rule, time, count: isFiring ? count : 0, samples: isFiring ? samples : [] }],
      newest: samples.at(-1),
      details: value === null ? {} : { value },
      offset: context.skew,
      backfill: false,
    };
  }

  function evaluateSoon(): void {
    if (context.start < Infinity) context.tickAt(nextEvaluation(Math.max(context.now, context.start)));
  }

  return {
    match: add,
    wake,
    standing(key) {
      const state = groups.states[groups.find(key) ?? -1];
      const others = groups.size > 0 ? `holds for ${groups.size} of its groups` : 'does not hold';
      return { text: `${described} ${state?.holds ? 'holds' : others}`, firing: state?.status === 'firing' };
    },
    on: {
      tick,
      begin: evaluateSoon,
      revise: evaluateSoon,
      gap: evaluateSoon,
      retire: (id) => retire(context, id, (summary) => finding(id, summary)),
    },
    codec: {
      *save() {
        for (const [place, { series }] of inputs.entries()) for (const entry of series.tracks) yield [place, ...entry];
      },
      load: ([place, key, track]: [number, string, Track]) => inputs[place]!.series.load(key, track),
    },
  };
}
