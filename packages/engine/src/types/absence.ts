import { type Fault, formatDuration, iso, List, messageOf, type Static, Strict, Type } from '@logbuddy/base';
import { Cron } from 'croner';
import type { Sample } from '../sample.ts';
import { type AlertState, forgetAfter, forgetAfterMillis, lower, raise, retire } from './alert-state.ts';
import type { AlertSpec, Common } from './common.ts';
import type { AlertType, Context, Detector, Finding } from './type.ts';

const schema = Strict({
  expect: Type.Optional(
    List(Type.Unsafe<string | number>({ type: ['string', 'number'] }), {
      description: 'Values of the one groupBy field that must match, even if they never have',
    }),
  ),
  by: Type.Optional(
    Strict({ cron: Type.String({ description: 'When it is judged' }), timeZone: Type.Optional(Type.String()) }),
  ),
  forgetAfterMillis,
});
type Own = Static<typeof schema>;

interface Silence extends AlertState {
  last?: Sample;
  firedAt?: number;
  /** Whether `expect` listed it, which a reload may change. */
  expected?: boolean;
  /** When a reload added it to `expect`. Its wait begins no earlier. */
  addedAt?: number;
}

/** The first of a schedule's times after `time`. Each answer is kept while it stands, as a time zone is slow. */
function scheduleOf({ cron, timeZone = 'UTC' }: NonNullable<Own['by']>): (time: number) => number {
  const job = new Cron(cron, { timezone: timeZone });
  let known: [from: number, next: number][] = [];
  return (time) => {
    const found = known.find(([from, next]) => from <= time && time < next);
    if (found) return found[1];
    const next = job.nextRun(new Date(time))?.getTime() ?? Infinity;
    known = [[time, next], ...known.filter((other) => other[1] !== next).slice(0, 15)];
    return next;
  };
}

/** A time that has passed, in whole seconds where it is one or more. */
const roughly = (millis: number) => formatDuration(millis < 1000 ? millis : millis - (millis % 1000));

function faults({ expect, groupBy, by, forgetAfterMillis, timeWindowMillis = 0, maxGroups }: Common & Own): Fault[] {
  const found: Fault[] = [];
  const problem = (message: string, ...path: string[]) => found.push({ path, message });
  if (expect && groupBy.length !== 1) problem('needs exactly one "groupBy" field, whose values it lists', 'expect');
  if (expect && expect.length > maxGroups) problem('lists more values than maxGroups allows', 'expect');
  if (groupBy.length > 0 && !expect && forgetAfterMillis !== undefined && forgetAfterMillis <= timeWindowMillis) {
    problem('must be longer than timeWindowMillis, or a group is forgotten before it fires', 'forgetAfterMillis');
  }
  if (!by) return found;
  try {
    new Intl.DateTimeFormat('en', { timeZone: by.timeZone });
  } catch {
    problem(`"${by.timeZone}" is not an IANA time zone such as Europe/Oslo`, 'by', 'timeZone');
    return found;
  }
  try {
    if (scheduleOf(by)(0) === Infinity) problem('names a time that never comes', 'by', 'cron');
  } catch (error) {
    problem(`is not a schedule such as "0 3 * * 1-5": ${messageOf(error).replace(/^Cron\w*: /, '')}`, 'by', 'cron');
  }
  return found;
}

/** Fires when a window passes with no match, and resolves at the next one. */
export const absence: AlertType<Own, Silence> = {
  schema,
  ruleCount: [0, 1],
  resolves: true,
  needsWindow: true,
  faults,
  run,
};

function run(alert: AlertSpec<Own>, context: Context<Silence>): Detector<Silence> {
  const { groups } = context;
  const window = alert.timeWindowMillis!;
  const rule = alert.rules[0]!.name;
  const expected = new Set(alert.groupBy.length === 0 ? [''] : alert.expect?.map(String));
  const schedule = alert.by && scheduleOf(alert.by);
  // The one that is missing is the one idle longest, and no match would bring it back.
  groups.spared = expected;

  function deadlineAfter(last: number, start: number): number {
    if (!schedule || start === Infinity) return Math.max(last, start) + window;
    return schedule(Math.max(last + window, start + window - 1));
  }

  function finding({ last }: Silence, time: number, summary: string): Finding {
    const evidence = [{ rule, time: last?.time ?? time, count: last ? 1 : 0, samples: [last] }];
    return { time, summary, evidence, newest: last };
  }

  /** A match at a deadline is in time, so each is acted on a millisecond after it. */
  function review(id: number): void {
    const { now } = context;
    const key = groups.keys[id]!;
    const state = groups.states[id]!;
    const start = Math.max(context.start, state.last ? -Infinity : (state.addedAt ?? -Infinity));
    if (start === Infinity) return;
    const last = state.last?.time ?? -Infinity;
    const since = Math.max(last, start);
    const deadline = deadlineAfter(last, start);
    const forgetAt = expected.has(key) ? Infinity : since + forgetAfter(alert.forgetAfterMillis, deadline - since);
    if (now > forgetAt) {
      const why = `: no ${rule} for ${formatDuration(forgetAt - since)}`;
      retire(context, id, (summary) => finding(state, forgetAt, summary), why);
      groups.close(id);
      return;
    }
    let due = state.status === 'firing' ? Infinity : deadline;
    if (now > due) {
      const time = Math.max(deadline, state.status === 'held' ? Math.min(context.cooldownEnd(key), now - 1) : deadline);
      const seen = state.last ? `last seen ${iso(last)}` : 'never seen';
      state.firedAt = time;
      const wait = `${schedule ? 'in the last' : 'for'} ${formatDuration(schedule ? window : time - since)}`;
      due = raise(context, id, time, () => finding(state, time, `no ${rule} ${wait}, ${seen}`));
    }
    groups.wake(id, Math.min(due, forgetAt) + 1);
  }

  function begin(addedAt?: number): void {
    if (context.start === Infinity) return;
    for (const key of expected) {
      const id = groups.open(key, context.start);
      const known = groups.states[id];
      groups.states[id] = { status: 'quiet', ...known, expected: true };
      if (!known || addedAt === undefined) groups.states[id].addedAt = addedAt;
    }
    for (const id of groups.ids()) groups.wake(id, context.now + 1);
  }

  return {
    match(match) {
      const { key, time } = match;
      // A late match that is already a window old says nothing about the present.
      const isStale = time < context.now && deadlineAfter(time, -Infinity) < context.now;
      if (isStale && groups.find(key) === undefined) return;
      const id = groups.open(key, time);
      groups.states[id] ??= { status: 'quiet' };
      const state = groups.states[id];
      const before = state.last?.time ?? -Infinity;
      if (time < before) return;
      state.last = context.keep(match, state.last);
      if (isStale) return;
      if (state.status !== 'quiet') {
        const again = before > -Infinity ? ` again after ${roughly(time - before)}` : '';
        const at = time < context.now ? Math.max(time, Math.min(state.firedAt!, context.now)) : time;
        lower(context, id, () => finding(state, at, `${rule} seen${again}`));
      }
      groups.wake(id, time + Math.min(window, alert.forgetAfterMillis ?? Infinity) + 1);
    },
    prefetch(_, due) {
      groups.prefetch(due);
      groups.prefetchStates(due, ({ last }) => last?.time ?? 0);
    },
    wake: review,
    standing(key) {
      const id = groups.find(key);
      const state = id === undefined ? undefined : groups.states[id];
      if (!state || context.start === Infinity) return { text: `not watched yet: it waits for a first ${rule}` };
      const last = state.last?.time ?? -Infinity;
      const [since, deadline] = [Math.max(last, context.start), deadlineAfter(last, context.start)];
      const silent = Math.max(0, context.now - since);
      const text = `no ${rule} for ${roughly(silent)}`;
      if (state.status !== 'quiet') return { text, firing: state.status === 'firing', progress: 1 };
      return { text: `${text}; it fires at ${iso(deadline)}`, progress: Math.min(1, silent / (deadline - since)) };
    },
    begin,
    beginSilent: begin,
    revise() {
      // A value that is no longer expected goes at once: that is how a retired host's alert is ended.
      for (const id of groups.ids()) {
        if (!groups.states[id]!.expected || expected.has(groups.keys[id]!)) continue;
        this.retire!(id);
        groups.close(id);
      }
      begin(context.now);
    },
    retire(id) {
      const state = groups.states[id]!;
      // The clock starts over at a silent source's first entry, and may then be before the firing or unset.
      retire(context, id, (summary) => finding(state, Math.max(context.now, state.firedAt!), summary));
    },
  };
}
