import { type Fault, formatDuration, type Static, Strict, Type } from '@logbuddy/base';
import { SECOND } from '@logbuddy/time';
import { expectedBy } from '../functions/index.ts';
import type { Match } from '../match.ts';
import { nameOfValues } from '../wording.ts';
import { type AlertSpec, type Common, FieldName, type NamedRule } from './common.ts';
import { CountHistory } from './count-history.ts';
import { type CountState, CountStore, type SavedCount } from './count-store.ts';
import { DistinctTallier } from './distinct-tally.ts';
import { type MeasureState, runMeasure } from './measure.ts';
import { MeasureSchema, type MeasureSpec, measureFaults, measureNeeds } from './measure-settings.ts';
import { RuleTallier } from './rule-tally.ts';
import { MOST_REPEATS, type Tallier, type Tally } from './tally.ts';
import type { AlertType, Context, Detector, Needs } from './type.ts';

const schema = Strict({
  ordered: Type.Boolean({ default: false, description: "Each rule's matches come after those of the rule before it" }),
  distinct: Type.Optional(FieldName("Its one rule's count is of the different values of this field")),
  measure: Type.Optional(MeasureSchema),
});
type Own = Static<typeof schema>;

function faults(alert: Common & Own, rules: (NamedRule | undefined)[]): Fault[] {
  const { timeWindowMillis, ordered, distinct, groupBy, measure } = alert;
  if (measure) return measureFaults(alert, measure, rules[0]?.groupBy ?? groupBy);
  if (distinct !== undefined && rules.length > 1) {
    return [
      { path: ['distinct'], message: 'takes one rule: join checks with "any", or use this alert as a rule of another' },
    ];
  }
  const [first] = rules;
  if (distinct !== undefined && first && first.logTargetCount > 1 && (first.groupBy ?? groupBy).includes(distinct)) {
    return [{ path: ['distinct'], message: 'is also in "groupBy", so each group has one value and never fires' }];
  }
  if (timeWindowMillis !== undefined) return [];
  if (rules.some((rule) => rule && rule.logTargetCount > 1) || (ordered && rules.length > 1)) {
    return [{ path: [], message: 'needs "timeWindowMillis": the time within which its matches must fall' }];
  }
  const message = 'has no "timeWindowMillis", so it fires only when one entry matches all of its rules';
  return rules.length > 1 ? [{ path: [], message, warning: true }] : [];
}

/** Whether it takes its matches in time order. Otherwise it decides as each arrives. */
const waitsForOrder = ({ ordered, holdMillis }: AlertSpec<Own>) => ordered || holdMillis !== undefined;

function needs(alert: AlertSpec<Own>): Needs {
  const { ordered, distinct, measure, timeWindowMillis } = alert;
  if (measure) return measureNeeds(measure, timeWindowMillis!);
  return {
    fields: distinct === undefined ? [] : [distinct],
    expected: expectedBy({ fn: 'distinct', field: distinct }),
    stateSettings: distinct === undefined ? ordered : [ordered, distinct],
    decidesOnArrival: !waitsForOrder(alert),
  };
}

/** Fires at the entry that gives every rule its count of matches, all less than a window apart; or by its `measure`. */
export const count: AlertType<Own, CountState | MeasureState> = {
  schema,
  ruleCount: [1, Infinity],
  faults,
  needs,
  run: (alert, context) =>
    alert.measure
      ? runMeasure(alert as MeasureSpec, context as Context<MeasureState>)
      : run(alert, context as Context<CountState>),
};

/** With more groups than this, `headroom` gives 0: looking through them all would cost more than it saves. */
const FEW_GROUPS = 64;
/** A late match counts as unjudged only after this wait, in which its sender may turn out to be in another time zone. */
const OFFSET_FOUND_MILLIS = 30 * SECOND;

function run(alert: AlertSpec<Own>, context: Context<CountState>): Detector<CountState> {
  const { rules, ordered, distinct, timeWindowMillis: window = 0 } = alert;
  const { groups } = context;
  const counts = rules.map(({ logTargetCount }) => logTargetCount);
  const isDistinct = distinct !== undefined;
  const tallier: Tallier = isDistinct
    ? new DistinctTallier(rules, window, context)
    : new RuleTallier(rules, ordered, window, context);
  // A chain has no room for a value.
  const store = new CountStore(context, tallier, window, isDistinct ? 1 : sum(counts));
  const history = new CountHistory(context.history(), tallier, window);
  /** One match is enough to fire, so the alert needs no state. */
  const needsOneMatch = window === 0 || (rules.length === 1 && counts[0] === 1);
  /** The late matches whose windows the history has forgotten. They count as unjudged after `OFFSET_FOUND_MILLIS`. */
  let maybeUnjudged = 0;

  const describe = (term: (rule: number) => string) =>
    rules.map(({ name }, rule) => `${term(rule)} × ${name}`).join(ordered ? ', then ' : ' and ') +
    (needsOneMatch
      ? ''
      : `${isDistinct ? ` with different ${nameOfValues(distinct)}` : ''} within ${formatDuration(window)}`);
  const summary = describe((rule) => `${counts[rule]}`);

  function fireAtOnce(match: Match): void {
    if (match.rules.length < rules.length) return;
    const { key, time, weight } = match;
    context.fire(key, time, () => {
      const evidence = rules.map(({ name }) => ({
        rule: name,
        time,
        count: isDistinct ? 1 : weight,
        samples: [match],
      }));
      return { summary, evidence, newest: match };
    });
  }

  function add(match: Match): void {
    const { key, time } = match;
    const id = groups.find(key) ?? groups.open(key, time);
    const isNew = groups.states[id] === undefined;
    if (store.addCompactly(id, match)) history.add(match, match.rules);
    else if (!addToTally(id, match)) return;
    groups.see(id, time);
    store.tidy(isNew ? id : undefined);
    if (isNew) groups.wake(id, Math.max(time, context.now) + window);
  }

  function addRepeated(match: Match): void {
    for (let left = Math.min(match.weight, MOST_REPEATS); left > 0; left--) add(match);
  }

  /** Gives the tally back the earlier matches that may share a window with this late one. */
  function recall(tally: Tally, match: Match): void {
    history.recall(tally, match);
    if (match.backfill || !history.hasForgotten(match)) return;
    maybeUnjudged++;
    context.tickAt(context.now + OFFSET_FOUND_MILLIS);
  }

  /** Adds a match, and fires if that fills a window. Returns false if the firing has closed the group. */
  function addToTally(id: number, match: Match): boolean {
    const tally = store.tallyOf(id);
    groups.states[id] = tally;
    const isLate = match.time < context.now;
    if (isLate) recall(tally, match);
    const marks = tallier.marksOf(match);
    history.add(match, marks);
    // A summary shows the fields of none but the match that fires.
    const full = tallier.add(tally, context.keep(match.fields ? { ...match, fields: undefined } : match), marks);
    if (!full) return true;
    context.fire(match.key, match.time, () => ({ summary, evidence: tallier.completions(tally, full), newest: match }));
    // A firing uses up the group's matches. A late firing uses only those up to its window's end, as in a replay.
    const end = tallier.newestOf(tally, full);
    tallier.dropUntil(tally, isLate ? end : Infinity);
    history.noteFiring(match.key, end);
    if (!isLate) groups.close(id);
    return isLate;
  }

  return {
    arrive: (match) => !isDistinct || match.values[0] !== undefined,
    onArrival: waitsForOrder(alert) ? undefined : 'all',
    needsNoOrder: needsOneMatch && alert.cooldownMillis === 0,
    match: needsOneMatch ? fireAtOnce : isDistinct ? add : addRepeated,
    headroom() {
      if (needsOneMatch || groups.size > FEW_GROUPS) return 0;
      let least = Math.max(...counts);
      for (const id of groups.ids()) {
        least = Math.min(least, Math.max(...counts.map((count, rule) => count - store.mostHeld(id, rule))));
      }
      return Math.max(0, least - 1);
    },
    wake(id) {
      const until = store.expiresAt(id);
      if (until > context.now) groups.wake(id, until);
      else groups.close(id);
      store.tidy();
    },
    standing(key) {
      if (needsOneMatch)
        return { text: `fires at every match of ${rules[0]!.name}${isDistinct ? ` with ${distinct}` : ''}` };
      const id = groups.find(key);
      const had = id === undefined ? counts.map(() => 0) : tallier.progress(store.tallyOf(id));
      return { text: describe((rule) => `${had[rule]} of ${counts[rule]}`), progress: sum(had) / sum(counts) };
    },
    on: {
      tick() {
        context.count('unjudged', maybeUnjudged);
        maybeUnjudged = 0;
      },
      redate(spans) {
        maybeUnjudged = 0;
        for (const id of groups.ids()) {
          const tally = groups.states[id] as Tally;
          if (!tally.recalled) continue;
          groups.states[id] = tallier.redated(tally, spans);
          groups.see(id, (groups.states[id] as Tally).until - window);
        }
      },
    },
    codec: {
      pack: (_, id) => store.pack(id),
      unpack: (saved: SavedCount, id) => store.unpack(saved, id),
      save: () => (maybeUnjudged > 0 ? [maybeUnjudged] : []),
      load(saved: number) {
        maybeUnjudged = saved;
      },
    },
  };
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
