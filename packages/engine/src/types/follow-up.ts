import { detach, formatDuration, iso, Strict } from '@logbuddy/base';
import { release, type Sample } from '../sample.ts';
import type { AlertSpec } from './common.ts';
import type { AlertType, Context, Detector } from './type.ts';

/** At least this many groups' latest ends are remembered, so that a late start whose end came first opens no wait. */
const ENDS_KEPT = 10_000;

/** Fires when a match of the first rule is not followed in time by one of the second. Its state is the opening match. */
export const followUp: AlertType<unknown, Sample> = {
  schema: Strict({}),
  ruleCount: [2, 2],
  needsWindow: true,
  run,
};

function run({ rules, timeWindowMillis }: AlertSpec, context: Context<Sample>): Detector<Sample> {
  const { groups } = context;
  const window = timeWindowMillis!;
  const [first, second] = rules.map(({ name }) => name) as [string, string];
  let ends = new Map<string, number>();
  let olderEnds = new Map<string, number>();

  function open(key: string, time: number, keep: () => Sample): void {
    const { now } = context;
    const end = time < now ? (ends.get(key) ?? olderEnds.get(key) ?? -Infinity) : -Infinity;
    if (groups.find(key) !== undefined || (end >= time && end <= time + window)) return;
    const id = groups.open(key, time);
    groups.states[id] = keep();
    // An end at the deadline is in time. A start that is a whole window late gets another: its end may be as late.
    groups.wake(id, (time + window < now ? now : time) + window + 1);
  }

  function close(key: string, time: number): void {
    if (ends.size >= ENDS_KEPT) [olderEnds, ends] = [ends, new Map()];
    if (time > (ends.get(key) ?? -Infinity)) ends.set(detach(key), time);
    const id = groups.find(key);
    if (id === undefined || time < groups.states[id]!.time) return;
    release(groups.states[id]);
    groups.close(id);
  }

  function fire(id: number): void {
    const opening = groups.states[id]!;
    const { time } = opening;
    context.fire(groups.keys[id]!, time + window, () => ({
      summary: `no ${second} within ${formatDuration(window)} of the ${first} at ${iso(time)}`,
      evidence: [{ rule: first, time, count: 1, samples: [opening] }],
      newest: opening,
    }));
    release(opening);
    groups.close(id);
  }

  return {
    match(match) {
      const { key, time } = match;
      const id = groups.find(key);
      // Among late matches, their own times say that a wait is over.
      if (id !== undefined && time > groups.states[id]!.time + window) fire(id);
      if (match.rules.includes(0) && time >= context.missedUntil) open(key, time, () => context.keep(match));
      if (match.rules.includes(1)) close(key, time);
    },
    wake: fire,
    standing(key) {
      const id = groups.find(key);
      if (id === undefined) return { text: `no wait is open: a ${first} opens one` };
      const { time } = groups.states[id]!;
      const progress = Math.min(1, Math.max(0, context.now - time) / window);
      return { text: `it fires unless a ${second} comes by ${iso(time + window)}`, progress };
    },
    gap() {
      context.countDroppedWaits(groups.size);
      for (const id of groups.ids()) groups.close(id);
    },
    save: () => [[[...ends], [...olderEnds]]],
    load([newer, older]: [string, number][][]) {
      [ends, olderEnds] = [new Map(newer), new Map(older)];
    },
  };
}
