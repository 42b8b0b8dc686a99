import { detach, type Fault, List, type Static, Strict, Type } from '@logbuddy/base';
import { HOUR, MINUTE } from '@logbuddy/time';
import { FIRING, GROUP_KEY } from '../derived/stream.ts';
import { groupValues } from '../group-key.ts';
import type { Match } from '../match.ts';
import { addPeriod, isFiringAt, nextChange, pruneTimeline, type Timeline } from '../state/timeline.ts';
import { templateFields } from '../wording.ts';
import { type AlertState, fireOnce, resolveIfFiring, retire } from './alert-state.ts';
import type { AlertSpec, Common } from './common.ts';
import type { AlertType, Context, Detector, Finding } from './type.ts';

const Alerts = (description: string) =>
  List(Type.String({ minLength: 1 }), { default: [], description: `${description}. Each is ALERT or SOURCE/ALERT` });

const schema = Strict({
  all: Alerts('Every one of these alerts must be firing'),
  any: Alerts('One of these must be'),
  none: Alerts('None of these may be'),
});

export const ROLES = ['all', 'any', 'none'] as const;

/** An alert that a composite names. The composite has a rule for each, whose matches are that alert's changes. */
export interface Operand {
  role: (typeof ROLES)[number];
  /** For each of the composite's `groupBy` fields, whether the alert has it. */
  shares: boolean[];
  /** For an alert that does not resolve: how long a firing counts. */
  lastsMillis?: number;
}

type Own = Static<typeof schema> & { operands?: Operand[] };

/** A group's own timeline has the times for which it has been reported, and `since` while it is firing. */
interface Verdict extends AlertState, Timeline {
  /** The earliest time at which its condition is still to be evaluated. */
  due?: number;
  /** Taken off the times of its notifications. */
  offset: number;
  /** The latest change that concerns it comes of an old file. */
  backfill?: boolean;
}

type SavedRecord =
  [operand: number, key: string, timeline: Timeline] | [operand: number, key: string, since: number, timeline: string];

/** A change that comes later than this is no longer judged with the other alerts' changes of its time. */
const HISTORY_MILLIS = 6 * HOUR;
const PRUNE_MILLIS = 30 * MINUTE;

function faults(alert: Common & Own): Fault[] {
  const { all, any, timeWindowMillis } = alert;
  const found: Fault[] = templateFields(alert).map((name) => ({
    path: [],
    message: `{{fields.${name}}} always prints as "?": a composite has no entry, only its {{group.NAME}}`,
    warning: true,
  }));
  if (all.length + any.length === 0) found.push({ path: [], message: 'needs an alert under "all" or "any"' });
  if (timeWindowMillis !== undefined)
    found.push({ path: ['timeWindowMillis'], message: 'does not apply: each alert that it names has its own' });
  return found;
}

/** Fires while some other alerts are firing and others are not, for the same values of its `groupBy`. */
export const composite: AlertType<Own, Verdict> = {
  schema,
  ruleCount: [0, 0],
  resolves: true,
  faults,
  needs: () => ({ fields: [FIRING, GROUP_KEY] }),
  run,
};

function run(alert: AlertSpec<Own>, context: Context<Verdict>): Detector<Verdict> {
  const { groups } = context;
  const { groupBy } = alert;
  const operands = alert.operands!.map((operand, place) => ({
    ...operand,
    name: alert.rules[place]!.name,
    isPartial: operand.shares.includes(false),
    /** By the key of the composite's group, in which the fields that the operand lacks are empty. */
    timelines: new Map<string, Timeline>(),
    /** By the same key: since when each of the operand's own groups has been firing. */
    open: new Map<string, Map<string, number>>(),
  }));
  type Known = (typeof operands)[number];
  const [all, any, none] = ROLES.map((role) => operands.filter((one) => one.role === role)) as [
    Known[],
    Known[],
    Known[],
  ];
  const wanted = [...all, ...any];

  function keyFor({ isPartial, shares }: Known, key: string): string {
    if (!isPartial) return key;
    return groupBy.length === 1
      ? ''
      : JSON.stringify(groupValues(key, groupBy).map((value, i) => (shares[i] ? value : '')));
  }

  const timelineOf = (operand: Known, key: string) => operand.timelines.get(keyFor(operand, key));
  const firingAt = (some: Known[], key: string, time: number) =>
    some.filter((operand) => isFiringAt(timelineOf(operand, key), time));

  function holdsAt(key: string, time: number): boolean {
    const count = (some: Known[]) => firingAt(some, key, time).length;
    // An alert that applies to every group does not fire, by itself, each group that has ever been seen.
    if (!wanted.some(({ timelines }) => isFiringAt(timelines.get(key), time))) return false;
    return count(all) === all.length && (any.length === 0 || count(any) > 0) && count(none) === 0;
  }

  function describe(key: string, time: number): string {
    const names = (some: Known[], joint = ' and ') => some.map(({ name }) => name).join(joint);
    const are = (some: Known[], what: string) => `${names(some)} ${some.length === 1 ? 'is' : 'are'} ${what}`;
    const [firing, blocking] = [firingAt(wanted, key, time), firingAt(none, key, time)];
    if (holdsAt(key, time)) return are(firing, 'firing');
    const missing = [...all, ...(any.some((one) => firing.includes(one)) ? [] : any)].filter(
      (one) => !firing.includes(one),
    );
    if (missing.length > 0) return are(missing, 'not firing');
    return blocking.length > 0 ? are(blocking, 'firing') : `no alert is firing for this group`;
  }

  function finding(id: number, time: number, summary = describe(groups.keys[id]!, time)): Finding {
    const key = groups.keys[id]!;
    const evidence = firingAt(holdsAt(key, time) ? wanted : [], key, time).map((operand) => {
      const { sample } = timelineOf(operand, key)!;
      const shown = sample && sample.time <= time ? sample : undefined;
      return { rule: operand.name, time: shown?.time ?? time, count: 1, samples: [shown] };
    });
    const { offset, backfill } = groups.states[id]!;
    return { time, summary, evidence, offset, backfill };
  }

  /** Takes one change of an operand into its timeline. False where that cannot change any verdict. */
  function note(operand: Known, match: Match): boolean {
    const { key, time, values } = match;
    const [isFiring, own = ''] = values;
    if (!isFiring && !operand.open.get(key)?.has(own)) return false;
    if (!operand.timelines.has(key)) addTimeline(operand, detach(key));
    const timeline = operand.timelines.get(key)!;
    const wasFiring = isFiringAt(timeline, time);
    if (isFiring && time >= (timeline.sample?.time ?? -Infinity))
      timeline.sample = context.keep(match, timeline.sample);
    if (operand.lastsMillis !== undefined) addPeriod(timeline.periods, [time, time + operand.lastsMillis]);
    else if (isFiring) begin(operand, timeline, key, own, time);
    else end(operand, timeline, key, own, time);
    return time < context.now || wasFiring !== isFiringAt(timeline, time);
  }

  /** Past `maxGroups`, the oldest timeline makes room. */
  function addTimeline({ timelines, open }: Known, key: string): void {
    timelines.set(key, { periods: [] });
    if (timelines.size <= alert.maxGroups) return;
    const [oldest] = timelines.keys();
    timelines.delete(oldest!);
    open.delete(oldest!);
    const id = groups.find(oldest!);
    if (id !== undefined) review(id, context.now);
  }

  function begin({ open }: Known, timeline: Timeline, key: string, own: string, time: number): void {
    if (!open.has(key)) open.set(detach(key), new Map());
    if (open.get(key)!.has(own)) return;
    open.get(key)!.set(detach(own), time);
    timeline.since = Math.min(timeline.since ?? time, time);
  }

  function end({ open }: Known, timeline: Timeline, key: string, own: string, time: number): void {
    const starts = open.get(key)!;
    addPeriod(timeline.periods, [starts.get(own)!, time]);
    starts.delete(own);
    if (starts.size === 0) {
      open.delete(key);
      timeline.since = undefined;
    } else if (time < context.now) {
      // The firings that are left may have begun after this one ended.
      timeline.since = [...starts.values()].reduce((a, b) => Math.min(a, b));
    }
  }

  /** A time is evaluated a millisecond later, when all the changes of that time have come. */
  function review(id: number, time: number): void {
    const state = groups.states[id]!;
    state.due = Math.min(state.due ?? time, time);
    groups.wake(id, Math.max(state.due, context.now) + 1);
  }

  function take(match: Match): void {
    const { key, time, offset } = match;
    if (time < context.now - HISTORY_MILLIS && !match.backfill) context.count('unjudged');
    for (const place of match.rules) {
      const operand = operands[place]!;
      if (!note(operand, match)) continue;
      if (operand.role !== 'none') groups.states[groups.open(key, time)] ??= { status: 'quiet', periods: [], offset };
      const ids = operand.isPartial
        ? [...groups.ids()].filter((id) => keyFor(operand, groups.keys[id]!) === key)
        : [groups.find(key)];
      for (const id of ids) {
        if (id === undefined) continue;
        Object.assign(groups.states[id]!, { offset, backfill: match.backfill });
        review(id, time);
      }
    }
    context.tickAt(context.now + PRUNE_MILLIS);
  }

  /** Goes through the times before `until` at which a group's condition may change, and sends what is not yet reported. */
  function evaluate(id: number, until = context.now): void {
    const state = groups.states[id]!;
    const key = groups.keys[id]!;
    let time = state.due ?? Infinity;
    while (time < until) {
      const retryAt = judge(id, state, time);
      const changes = [state, ...operands.map((operand) => timelineOf(operand, key))].map((one) =>
        nextChange(one, time),
      );
      time = Math.min(retryAt > time ? retryAt : Infinity, ...changes);
    }
    state.due = time < Infinity ? time : undefined;
    groups.wake(id, time + 1);
  }

  /** Returns when to try again, where a cooldown holds a firing back. */
  function judge(id: number, state: Verdict, time: number): number {
    // A late change does not undo what has been sent.
    if (time < (state.since ?? -Infinity)) return Infinity;
    if (holdsAt(groups.keys[id]!, time)) {
      if (state.status === 'quiet' && isFiringAt(state, time)) return Infinity;
      state.since ??= time;
      return fireOnce(context, id, time, () => finding(id, time));
    }
    if (state.since !== undefined) addPeriod(state.periods, [state.since, time]);
    state.since = undefined;
    resolveIfFiring(context, id, () => finding(id, time));
    return Infinity;
  }

  function prune(): void {
    const before = context.now - HISTORY_MILLIS;
    for (const { timelines } of operands) {
      for (const [key, timeline] of timelines) if (!pruneTimeline(timeline, before)) timelines.delete(key);
    }
    for (const id of groups.ids()) {
      const isNamed = wanted.some(({ timelines }) => timelines.has(groups.keys[id]!));
      if (!pruneTimeline(groups.states[id]!, before) && !isNamed) groups.close(id);
    }
    if (groups.size > 0 || operands.some(({ timelines }) => timelines.size > 0))
      context.tickAt(context.now + PRUNE_MILLIS);
  }

  return {
    match: take,
    wake: (id) => evaluate(id),
    onArrival: 'late',
    standing(key) {
      const { now } = context;
      const firing = groups.states[groups.find(key) ?? -1]?.status === 'firing';
      const met = firingAt(all, key, now).length + Math.min(1, firingAt(any, key, now).length);
      return { text: describe(key, now), firing, progress: met / (all.length + Math.min(1, any.length)) };
    },
    on: {
      tick: prune,
      finish() {
        for (const id of groups.ids()) evaluate(id, context.now + 1);
      },
      retire: (id) => retire(context, id, (summary) => finding(id, context.now, summary)),
    },
    codec: {
      *save(): Iterable<SavedRecord> {
        for (const [place, { timelines, open }] of operands.entries()) {
          for (const [key, timeline] of timelines) yield [place, key, timeline];
          for (const [key, starts] of open) for (const [own, since] of starts) yield [place, own, since, key];
        }
      },
      load(record: SavedRecord) {
        const { timelines, open } = operands[record[0]]!;
        if (record.length === 3) timelines.set(record[1], record[2]);
        else open.set(record[3], (open.get(record[3]) ?? new Map()).set(record[1], record[2]));
      },
    },
  };
}
