import { type Fault, formatDuration, iso, List, messageOf, type Static, Strict, Type } from '@logbuddy/base';
import { MAX_DELAY, MINUTE } from '@logbuddy/time';
import { Cron } from 'croner';
import type { Match } from '../match.ts';
import type { Sample } from '../sample.ts';
import { type AlertState, fireOnce, forgetAfter, forgetAfterMillis, resolveIfFiring, retire } from './alert-state.ts';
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
  /** A late match is a sign of life when it arrives. This is the time that the latest one counts as. */
  aliveAt?: number;
  firedAt?: number;
  /** With `by`: the skew when its wait began. */
  skew?: number;
  /** The last time of `by` that gaps made it skip. */
  skippedAt?: number;
  /** Whether `expect` listed it, which a reload may change. */
  expected?: boolean;
  /** When its wait began, where that was before the source's first entry. */
  watchedSince?: number;
  /** When a reload added it to `expect`. Its wait begins no earlier. */
  addedAt?: number;
}

/** Gives the first of a schedule's times after `time`. Recent answers are cached, as time zone arithmetic is slow. */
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
  // A missing group is the one idle longest, and no match would bring it back.
  groups.spared = expected;

  /** When a group is silent for too long, if its last sign of life is at `last` and its wait began at `start`. */
  function deadlineAfter(last: number, start: number, state?: Silence): number {
    if (!schedule || start === Infinity) return context.gaps.endOfWait(Math.max(last, start), window);
    const { skew } = context;
    const earliest = Math.max(last + window, start + window - 1);
    // Where the wall clock has jumped during the wait, neither its old nor its new time may make a check fail.
    const wallTime = Math.max(earliest - Math.min(skew, state?.skew ?? skew), (state?.skippedAt ?? -Infinity) - skew);
    return schedule(wallTime) + skew;
  }

  const startOf = ({ last, addedAt = -Infinity, watchedSince = Infinity }: Silence) =>
    Math.max(Math.min(context.start, watchedSince), last ? -Infinity : addedAt);
  const lifeOf = ({ last, aliveAt = -Infinity }: Silence) => Math.max(last?.time ?? -Infinity, aliveAt);
  const deadlineOf = (state: Silence) => deadlineAfter(lifeOf(state), startOf(state), state);

  function finding({ last }: Silence, time: number, summary: string): Finding {
    const evidence = [{ rule, time: last?.time ?? time, count: last ? 1 : 0, samples: [last] }];
    return { time, summary, evidence, newest: last, backfill: false };
  }

  /** A match at a deadline is in time, so each deadline is acted on a millisecond after it. */
  function review(id: number): void {
    const { now } = context;
    const state = groups.states[id]!;
    const start = startOf(state);
    if (start === Infinity) return;
    const since = Math.max(lifeOf(state), start);
    let deadline = deadlineOf(state);
    while (
      schedule &&
      state.status === 'quiet' &&
      now > deadline &&
      context.gaps.coverage(deadline - window, deadline) < 0.5
    ) {
      context.count('skippedChecks');
      state.skippedAt = deadline;
      deadline = deadlineOf(state);
    }
    const isExpected = expected.has(groups.keys[id]!);
    const forgetAt = isExpected ? Infinity : since + forgetAfter(alert.forgetAfterMillis, deadline - since);
    if (now > forgetAt) {
      const why = `: no ${rule} for ${formatDuration(forgetAt - since)}`;
      retire(context, id, (summary) => finding(state, forgetAt, summary), why);
      groups.close(id);
      return;
    }
    // It has matched while LogBuddy was asleep.
    if (state.status === 'firing' && state.last && state.last.time > state.firedAt!) recover(id, -Infinity);
    let due = state.status === 'firing' ? Infinity : deadline;
    if (now > due) due = fire(id, state, deadline);
    groups.wake(id, Math.min(due, forgetAt) + 1);
  }

  /** Returns when to try again, where a cooldown holds it back. */
  function fire(id: number, state: Silence, deadline: number): number {
    const { last, status, aliveAt } = state;
    // A sender that lagged has its silence dated by its own times, as a replay would.
    const silentFrom =
      aliveAt !== undefined && !schedule ? last!.time : Math.max(last?.time ?? -Infinity, startOf(state));
    const due = aliveAt !== undefined && !schedule ? silentFrom + window : deadline;
    const time =
      status === 'held' ? Math.max(due, Math.min(context.cooldownEnd(groups.keys[id]!), context.now - 1)) : due;
    state.firedAt = time;
    return fireOnce(context, id, time, () => {
      const seen = last ? `last seen ${iso(last.time - (last.offset ?? 0))}` : 'never seen';
      const wait = schedule ? `in the last ${formatDuration(window)}` : `for ${formatDuration(time - silentFrom)}`;
      return { ...finding(state, time, `no ${rule} ${wait}, ${seen}`), ...(schedule && { offset: context.skew }) };
    });
  }

  /** Resolves a group that has matched again. `before` is the time of its match before that. */
  function recover(id: number, before: number): void {
    const state = groups.states[id]!;
    const { time } = state.last!;
    const again = before > -Infinity && time > before ? ` again after ${roughly(time - before)}` : '';
    const at = time < context.now ? Math.max(time, Math.min(state.firedAt!, context.now)) : time;
    resolveIfFiring(context, id, () => finding(state, at, `${rule} seen${again}`));
  }

  /** Takes a match as its group's sign of life, and returns the group. */
  function noteLife(match: Match): number {
    const { now } = context;
    const { key, time } = match;
    const id = groups.open(key, Math.max(time, now));
    groups.states[id] ??= { status: 'quiet' };
    const state = groups.states[id];
    if (schedule) state.skew = context.skew;
    if (time >= (state.last?.time ?? -Infinity)) state.last = context.keep(match, state.last);
    // The next line of a sender that is this late may take as much longer to come.
    if (time < now && !match.backfill) state.aliveAt = now + (schedule ? 0 : Math.min(now - time, MAX_DELAY));
    else if (state.aliveAt !== undefined && time >= now) state.aliveAt = undefined;
    groups.wake(id, Math.max(time, now) + Math.min(window, alert.forgetAfterMillis ?? Infinity) + 1);
    return id;
  }

  function begin(addedAt?: number): void {
    if (context.start === Infinity) return;
    for (const key of expected) {
      const id = groups.open(key, context.start);
      const known = groups.states[id];
      groups.states[id] = { status: 'quiet', skew: context.skew, ...known, expected: true };
      if (!known || addedAt === undefined) groups.states[id].addedAt = addedAt;
    }
    wakeAll();
  }

  function wakeAll(): void {
    for (const id of groups.ids()) groups.wake(id, context.now + 1);
  }

  /** A check that the wall clock has jumped over waits a minute, in case it jumps back. */
  function reschedule(): void {
    if (!schedule || context.start === Infinity) return;
    for (const id of groups.ids()) {
      const deadline = deadlineOf(groups.states[id]!);
      groups.wake(id, deadline > context.now ? deadline + 1 : context.now + MINUTE);
    }
  }

  function retireGroup(id: number): void {
    const state = groups.states[id]!;
    // The watermark starts over at a silent source's first entry, and may then be before the firing or unset.
    retire(context, id, (summary) => finding(state, Math.max(context.now, state.firedAt!), summary));
  }

  return {
    onArrival: 'late',
    match(match) {
      const known = groups.states[groups.find(match.key) ?? -1];
      // An old file teaches no group, and says nothing of the present.
      if (match.backfill && (!known || deadlineAfter(match.time, -Infinity) < context.now)) return;
      const before = known?.last?.time ?? -Infinity;
      const id = noteLife(match);
      if (known && known.status !== 'quiet') recover(id, before);
    },
    wake: review,
    standing(key) {
      const state = groups.states[groups.find(key) ?? -1];
      if (!state || context.start === Infinity) return { text: `not watched yet: it waits for a first ${rule}` };
      const [since, deadline] = [Math.max(lifeOf(state), context.start), deadlineOf(state)];
      const silent = Math.max(0, context.now - since);
      const text = `no ${rule} for ${roughly(silent)}`;
      if (state.status !== 'quiet') return { text, firing: state.status === 'firing', progress: 1 };
      const progress = Math.min(1, silent / (deadline - since));
      return { text: `${text}; it fires at ${iso(deadline - context.skew)}`, progress };
    },
    on: {
      begin(isSilent) {
        begin();
        if (isSilent) for (const id of groups.ids()) groups.states[id]!.watchedSince = context.start;
      },
      asleep: (match) => void noteLife(match),
      gap: wakeAll,
      clockStep: reschedule,
      retire: retireGroup,
      revise() {
        // A value that is no longer expected goes at once: that is how a retired host's alert is ended.
        for (const id of groups.ids()) {
          if (!groups.states[id]!.expected || expected.has(groups.keys[id]!)) continue;
          retireGroup(id);
          groups.close(id);
        }
        begin(context.now);
      },
    },
  };
}
