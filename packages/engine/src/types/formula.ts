import { formatDuration } from '@logbuddy/base';
import { Series, type Track } from '../formula/series.ts';
import { expectedBy, FIELD_FUNCTIONS } from '../functions/index.ts';
import { groupKey } from '../group-key.ts';
import type { Match } from '../match.ts';
import { figure } from '../wording.ts';
import { fireOnce, resolveIfFiring, retire } from './alert-state.ts';
import type { AlertSpec } from './common.ts';
import { FormulaEvaluator, type Reading } from './formula-evaluator.ts';
import { LateEvaluations, type SavedLate } from './formula-late.ts';
import { faults, type Own, placeOf, schema } from './formula-settings.ts';
import { changeAt } from './metric-condition.ts';
import { LINES_SHOWN } from './metric-settings.ts';
import type { LiveState } from './past-firings.ts';
import type { AlertType, Context, Detector, Finding } from './type.ts';

/** A group that the formula has given. Its reading is that of the last evaluation that gave it. */
type Result = LiveState & Reading;

/** Works out a formula over several series, and fires for each set of labels that it gives. */
export const formula: AlertType<Own, Result> = {
  schema,
  ruleCount: [0, Infinity],
  resolves: true,
  needsWindow: true,
  faults,
  needs: (alert) => ({
    fields: fieldsOf(alert),
    expected: Object.values(alert.series).flatMap(expectedBy),
    stateSettings: [alert.series, alert.everyMillis],
  }),
  run,
};

function fieldsOf({ series, groupBy }: AlertSpec<Own>): string[] {
  return [...new Set(Object.values(series).flatMap((one) => [one.groupBy ?? groupBy, one.field ?? []].flat()))];
}

function run(alert: AlertSpec<Own>, context: Context<Result>): Detector<Result> {
  const { groups } = context;
  const { everyMillis: every, groupBy, timeWindowMillis = every } = alert;
  const fields = fieldsOf(alert);
  const evaluator = new FormulaEvaluator(alert, context);
  const inputs = Object.entries(alert.series).map(([name, config]) => ({
    name,
    series: new Series({ groupBy, timeWindowMillis, ...config }, every, alert.maxGroups),
    rule: placeOf(config.rule, alert.rules),
    keySlots: (config.groupBy ?? groupBy).map((field) => fields.indexOf(field)),
    valueSlot: config.field === undefined ? -1 : fields.indexOf(config.field),
    isShown: evaluator.shown.includes(name) && config.fn !== 'absent',
  }));
  const byName = new Map(inputs.map(({ name, series }) => [name, series]));
  const main = inputs.find(({ name }) => name === evaluator.shown[0]);
  const late = new LateEvaluations(alert, context, { series: byName, evaluator, openGroup, finding });
  const nextEvaluation = (after: number) => (Math.floor(after / every) + 1) * every;

  function openGroup(key: string): number {
    const id = groups.open(key, context.now);
    groups.states[id] ??= { status: 'quiet', holds: false, value: null, count: 0, samples: [] };
    return id;
  }

  function add(match: Match): void {
    const next = nextEvaluation(context.now);
    let isMissed = false;
    for (const { name, series, rule, keySlots, valueSlot, isShown } of inputs) {
      const value = valueSlot < 0 ? 1 : FIELD_FUNCTIONS.sum!.read(match.values[valueSlot]);
      if (!match.rules.includes(rule) || Number.isNaN(value)) continue;
      // Lines that keep coming are not absent, however old they are.
      const isSignOfLife = series.config.fn === 'absent' && !match.backfill && series.spanOf(match.time)[1] <= next;
      const time = isSignOfLife ? context.now : match.time;
      const [from, until] = series.spanOf(time);
      if (from === until) continue;
      const key = groupKey(match.values, keySlots);
      if (from < next && !late.add(name, key, match, { value, isShown, isExpired: until <= next })) isMissed = true;
      if (until <= next) continue;
      const track = series.add(key, time, value);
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
    const { now } = context;
    late.expire(now);
    const { readings, isInDoubt, isHidden, changesAt } = evaluator.at(now, byName, () =>
      context.count('skippedChecks'),
    );
    for (const [key, reading] of readings) {
      const isQuiet = (groups.states[groups.find(key) ?? -1]?.status ?? 'quiet') === 'quiet';
      if (isInDoubt && isQuiet) readings.delete(key);
      else Object.assign(groups.states[openGroup(key)]!, reading);
    }
    let due = changesAt;
    for (const id of groups.ids()) {
      const state = groups.states[id]!;
      const staysFiring = isHidden && state.holds && state.status === 'firing';
      const at = changeAt(alert, state, staysFiring || readings.has(groups.keys[id]!), now);
      if (!state.holds && state.status === 'quiet') groups.close(id);
      else if (state.holds && state.status === 'firing') continue;
      else if (at <= now) groups.wake(id, now);
      else due = Math.min(due, at);
    }
    if (due < Infinity) context.tickAt(Math.ceil(due / every) * every);
  }

  function wake(id: number): void {
    const { now } = context;
    const state = groups.states[id]!;
    // Late matches that are still gathering may show that the firing began earlier.
    if (state.holds && state.status === 'quiet' && late.evaluate(Infinity, true)) evaluateSoon();
    if (state.holds) {
      if (state.status === 'quiet') state.firedAt = now;
      const retryAt = fireOnce(context, id, now, () => finding(state, true));
      if (retryAt < Infinity) context.tickAt(nextEvaluation(Math.max(retryAt - 1, now)));
      return;
    }
    late.firings.noteOver(groups.keys[id]!, state, now);
    resolveIfFiring(context, id, () => finding(state, false));
    groups.close(id);
  }

  /** The formula, with each series described in place of its name. */
  const described = alert.formula.trim().replace(/\s+|[\w.@:]+/g, (token) => {
    const input = inputs.find(({ name }) => name === token);
    if (!input) return token.trim() || ' ';
    const { fn, timeWindowMillis: window } = input.series.config;
    return `${fn === 'absent' ? 'absence' : fn} of ${alert.rules[input.rule]!.name} over ${formatDuration(window)}`;
  });

  function finding({ value, count, samples }: Reading, isFiring: boolean, time = context.now): Finding {
    const outcome = isFiring ? `holds${value === null ? '' : `, with the value ${figure(value)}`}` : 'no longer holds';
    const rule = alert.rules[main?.rule ?? 0]!.name;
    // A group that has senders with right clocks among its matches is dated by those.
    const isPrompt = samples.some(({ offset }) => offset === context.skew);
    return {
      time,
      summary: `${described} ${outcome}`,
      evidence: [{ rule, time, count: isFiring ? count : 0, samples: isFiring ? samples : [] }],
      newest: samples.at(-1),
      details: value === null ? {} : { value },
      offset: isPrompt ? context.skew : (samples.at(-1)?.offset ?? context.skew),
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
      lateUntil(until, isQuiet) {
        if (late.evaluate(until, isQuiet)) evaluateSoon();
      },
      retire: (id) => retire(context, id, (summary) => ({ ...finding(groups.states[id]!, false), summary })),
    },
    codec: {
      *save() {
        for (const [place, { series }] of inputs.entries()) for (const entry of series.tracks) yield [place, ...entry];
        for (const record of late.save()) yield [null, ...record];
      },
      load([place, ...record]: [number, string, Track] | [null, ...SavedLate]) {
        if (place === null) late.load(record as SavedLate);
        else inputs[place]!.series.load(...(record as [string, Track]));
      },
    },
  };
}
