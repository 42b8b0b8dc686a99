import { formatDuration, iso, Strict } from '@logbuddy/base';
import { MAX_DELAY, MINUTE } from '@logbuddy/time';
import { hashOf } from '../functions/hash.ts';
import type { Match } from '../match.ts';
import { release, type Sample } from '../sample.ts';
import { redate } from '../state/late-matches.ts';
import type { AlertSpec } from './common.ts';
import type { AlertType, Context, Detector } from './type.ts';

/** The match that opened a wait. */
interface Wait extends Sample {
  /** Where the match was late: the time from which the wait counts. See `sinceOf`. */
  since?: number;
  /** The wait is kept under `lateKeyOf` its group's key, since the group has a later one open. */
  isBeside?: boolean;
}

/** Fires when a match of the first rule is not followed in time by one of the second. */
export const followUp: AlertType<unknown, Wait> = {
  schema: Strict({}),
  ruleCount: [2, 2],
  needsWindow: true,
  run,
};

const lateKeyOf = (key: string) => `\0${key}`;

function run({ rules, timeWindowMillis }: AlertSpec, context: Context<Wait>): Detector<Wait> {
  const { groups } = context;
  const window = timeWindowMillis!;
  const [first, second] = rules.map(({ name }) => name) as [string, string];
  /** The matches of the second rule, so that a start which is judged after its end opens no wait. */
  const ends = context.history();
  let newestEnd = -Infinity;
  let mayHaveLateWaits = false;

  const deadlineOf = ({ time, since = time }: Wait) => context.gaps.endOfWait(since, window);

  /** A start that is a whole window late gets another window, as its end may be just as late. */
  function sinceOf(time: number): number | undefined {
    if (time + window < context.now) return context.now;
    return time + MINUTE < context.now ? time : undefined;
  }

  function open(match: Match): void {
    const { key, time } = match;
    const { now } = context;
    const other = groups.states[groups.find(key) ?? -1];
    if (other && other.time <= time + window) return;
    if (other && groups.find(lateKeyOf(key)) !== undefined) return;
    const mayHaveEnded = time < now || time < newestEnd;
    if (mayHaveEnded && ends.read(hashOf(key), time, time + window).length > 0) return;
    const id = groups.open(other ? lateKeyOf(key) : key, time);
    const wait: Wait = context.keep(match);
    if (time < now) wait.since = sinceOf(time);
    if (other) wait.isBeside = mayHaveLateWaits = true;
    groups.states[id] = wait;
    // An end at the deadline is in time.
    groups.wake(id, deadlineOf(wait) + 1);
  }

  function close({ key, time }: Match): void {
    ends.add(hashOf(key), time, 0, 1);
    newestEnd = Math.max(newestEnd, time);
    for (const id of waitsOf(key)) if (time >= groups.states[id]!.time) end(id);
  }

  /** The matches' own times decide, unless a start was so late that its sender may be in another zone than this match. */
  function isOverBy(match: Match, wait: Wait): boolean {
    const { time, since = time } = wait;
    const isOtherClock = since - time > MAX_DELAY && match.time >= since;
    return match.time > context.gaps.endOfWait(isOtherClock ? since : time, window);
  }

  function waitsOf(key: string): number[] {
    const [own, late] = [groups.find(key), mayHaveLateWaits ? groups.find(lateKeyOf(key)) : undefined];
    return late === undefined ? (own === undefined ? [] : [own]) : own === undefined ? [late] : [late, own];
  }

  function end(id: number): void {
    release(groups.states[id]);
    groups.close(id);
  }

  function fire(id: number): void {
    const opening = groups.states[id]!;
    const { time, offset = 0, isBeside } = opening;
    context.fire(groups.keys[id]!.slice(isBeside ? 1 : 0), time + window, () => ({
      summary: `no ${second} within ${formatDuration(window)} of the ${first} at ${iso(time - offset)}`,
      evidence: [{ rule: first, time, count: 1, samples: [opening] }],
      newest: opening,
    }));
    end(id);
  }

  return {
    match(match) {
      for (const id of waitsOf(match.key)) if (isOverBy(match, groups.states[id]!)) fire(id);
      if (match.rules.includes(0) && !(match.time < context.missedUntil && match.time >= context.now)) open(match);
      if (match.rules.includes(1)) close(match);
    },
    wake(id) {
      const deadline = deadlineOf(groups.states[id]!);
      if (deadline >= context.now) return groups.wake(id, deadline + 1);
      // A restore may swap two timers of the same time, so a group's two waits fire in the order of `waitsOf`.
      const key = groups.keys[id]!.slice(groups.states[id]!.isBeside ? 1 : 0);
      for (const due of waitsOf(key)) if (deadlineOf(groups.states[due]!) < context.now) fire(due);
    },
    standing(key) {
      const wait = groups.states[groups.find(key) ?? -1];
      if (!wait) return { text: `no wait is open: a ${first} opens one` };
      const progress = Math.min(1, Math.max(0, context.now - wait.time) / window);
      return { text: `it fires unless a ${second} comes by ${iso(deadlineOf(wait) - context.skew)}`, progress };
    },
    on: {
      asleep(match) {
        if (match.rules.includes(1)) close(match);
      },
      redate(spans) {
        for (const id of groups.ids()) {
          const wait = groups.states[id]!;
          // A start of those times that was not late is another sender's.
          if (wait.since === undefined || !redate(wait, spans)) continue;
          wait.since = sinceOf(wait.time);
          groups.see(id, wait.time);
          groups.wake(id, deadlineOf(wait) + 1);
        }
      },
      gap({ lossy }) {
        if (!lossy) return;
        context.count('droppedWaits', groups.size);
        for (const id of groups.ids()) end(id);
      },
    },
    codec: {
      unpack(wait: Wait) {
        mayHaveLateWaits ||= wait.isBeside === true;
        return wait;
      },
      save: () => [newestEnd],
      load(saved: number | null) {
        newestEnd = saved ?? -Infinity;
      },
    },
  };
}
