import { countWhile, type Fault, formatDuration, type Static, Strict, Type } from '@logbuddy/base';
import { holdsText, type Match, release, type Sample } from '../match.ts';
import { Block, Freezer } from '../state/freezer.ts';
import { insert } from '../state/sorted.ts';
import type { AlertSpec, AlertType, Common, Context, Detector, Finding, NamedRule } from './type.ts';

const schema = Strict({
  ordered: Type.Boolean({ default: false, description: "Each rule's matches come after those of the rule before it" }),
});
type Own = Static<typeof schema>;

const LINES_SHOWN = 20;

interface Held {
  sample: Sample;
  /** Orders the matches of one time. */
  serial: number;
  /** The clock when it arrived, if it was late. It is held for a window from then. */
  lateAt?: number;
}

interface Tally {
  /** For each rule, in time order. Matches that are of no more use stay until the next sweep. */
  held: Held[][];
  serial: number;
  sweepAt: number;
  /** When the last of them expires. */
  until: number;
}

const isBefore = (a: Held, b: Held) => (a.sample.time - b.sample.time || a.serial - b.serial) < 0;

const newestOf = (list: Held[]) => list[list.length - 1]!.sample.time;

function faults({ timeWindowMillis, ordered }: Common & Own, rules: (NamedRule | undefined)[]): Fault[] {
  if (timeWindowMillis !== undefined) return [];
  if (rules.some((rule) => rule && rule.logTargetCount > 1) || (ordered && rules.length > 1)) {
    return [{ path: [], message: 'needs "timeWindowMillis": the time within which its matches must fall' }];
  }
  const message = 'has no "timeWindowMillis", so it fires only when one entry matches all of its rules';
  return rules.length > 1 ? [{ path: [], message, warning: true }] : [];
}

/** Fires at the entry that gives every rule its count of matches, all less than a window apart. */
export const count: AlertType<Own, Tally | Block> = {
  schema,
  ruleCount: [1, Infinity],
  faults,
  shape: ({ ordered }) => ordered,
  ticks: ({ ordered }) => ordered,
  run,
};

function run(alert: AlertSpec<Own>, context: Context<Tally | Block>): Detector<Tally | Block> {
  const { rules, ordered, timeWindowMillis: window = 0 } = alert;
  const { groups } = context;
  // A frozen group's matches expire a window after the newest, which is known without thawing it.
  const freezer = new Freezer<Tally>(
    groups.states,
    ({ serial, until }, id) => serial <= 4 && until === groups.seen[id]! + window,
  );
  // A sweep waits for this many matches more than it left, so that it costs each match a constant.
  const slack = 32 + Math.min(256, Math.max(...rules.map(({ logTargetCount }) => logTargetCount)));
  const atOnce = window === 0 || (rules.length === 1 && rules[0]!.logTargetCount === 1);
  // While all of a group's matches, and any that can still come in time, fit in one window, only the newest can be shown.
  const showsNewest = rules.length === 1 && rules[0]!.maxCompletionsPerAlert === 1;
  const isOrderless = atOnce && !ordered && alert.cooldownMillis === 0;
  const wanted = rules
    .map(({ name, logTargetCount }) => `${logTargetCount} × ${name}`)
    .join(ordered ? ', then ' : ' and ');
  const summary = atOnce ? wanted : `${wanted} within ${formatDuration(window)}`;

  const hasExpired = ({ lateAt, sample }: Held) => (lateAt ?? sample.time) + window <= context.now;

  function judge(match: Match): void {
    const { key, time } = match;
    if (atOnce) {
      if (match.rules.length < rules.length) return;
      const evidence = rules.map(({ name }) => ({ rule: name, time, count: 1, samples: [match] }));
      context.fire(key, time, () => ({ summary, evidence, newest: match }));
      return;
    }
    const id = groups.open(key, time);
    const tally = freezer.thaw(id) ?? { held: rules.map(() => []), serial: 0, sweepAt: slack, until: time };
    groups.states[id] = tally;
    const added = hold(tally, match);
    let ends = findWindow(tally, added);
    // Only a late match can reach back to matches that have expired.
    if (ends && added.lateAt !== undefined) ends = findWindow(sweep(tally), added);
    if (ends) {
      context.fire(key, time, () => ({ summary, evidence: completions(tally, ends), newest: match }));
      for (const list of tally.held) for (const { sample } of list) release(sample);
      groups.close(id);
      return;
    }
    if (tally.serial >= tally.sweepAt) sweep(tally);
    groups.wake(id, tally.until);
    if (tally.serial === 1) freezer.opened(id, groups.size);
  }

  function hold(tally: Tally, match: Match): Held {
    const { time } = match;
    const { now } = context;
    const added = { sample: context.keep(match), serial: tally.serial++, lateAt: time < now ? now : undefined };
    tally.until = Math.max(tally.until, time + window, now + window);
    for (const rule of match.rules) {
      const list = tally.held[rule]!;
      // A sweep is far off for a group that matches now and then, and many such groups would hold mostly what has expired.
      while (list.length > 0 && list.length <= slack && hasExpired(list[0]!)) release(list.shift()!.sample);
      // A list that grows by a push takes room for 16 more, and most never get a second.
      if (list.length === 0) tally.held[rule] = [added];
      else if (newestOf(list) <= time) list.push(added);
      else
        insert(
          list,
          countWhile(list, (held) => held.sample.time <= time),
          added,
        );
      if (showsNewest && list.length > LINES_SHOWN && Math.min(list[0]!.sample.time, now) + window > newestOf(list)) {
        release(list[list.length - 1 - LINES_SHOWN]!.sample);
      }
    }
    return added;
  }

  /** Where each rule's matches end in the newest full window that `added` is part of. */
  function findWindow({ held }: Tally, added: Held): number[] | undefined {
    for (let rule = 0; rule < held.length; rule++)
      if (held[rule]!.length < rules[rule]!.logTargetCount) return undefined;
    for (let reach = added.sample.time + window; ; ) {
      let last: Held | undefined;
      for (const list of ordered ? held.slice(-1) : held) {
        const newest = list[countWhile(list, (one) => one.sample.time < reach) - 1];
        if (newest && (!last || isBefore(last, newest))) last = newest;
      }
      if (!last || isBefore(last, added)) return undefined;
      const { ends, from } = gather(held, last);
      if (last.sample.time - from < window) return ends;
      // A window that ends earlier begins no later, so those that end in between need no look.
      reach = from + window;
    }
  }

  /** Takes the newest matches of each rule up to `last`, from the last rule back. `from` is the oldest one's time. */
  function gather(held: Held[][], last: Held): { ends: number[]; from: number } {
    const ends: number[] = [];
    let from = Infinity;
    let next: Held | undefined;
    for (let rule = rules.length - 1; rule >= 0; rule--) {
      const end = countWhile(held[rule]!, (one) => (next ? isBefore(one, next) : !isBefore(last, one)));
      const first = held[rule]![end - rules[rule]!.logTargetCount];
      if (!first) return { ends, from: -Infinity };
      if (ordered) next = first;
      from = Math.min(from, first.sample.time);
      ends[rule] = end;
    }
    return { ends, from };
  }

  function completions({ held }: Tally, ends: number[]): Finding['evidence'] {
    const newest = Math.max(...held.map((list, rule) => list[ends[rule]! - 1]!.sample.time));
    return rules.flatMap(({ name, logTargetCount: count, maxCompletionsPerAlert }, rule) => {
      const list = held[rule]!;
      const found: Finding['evidence'] = [];
      for (let end = ends[rule]!; end >= count && found.length < maxCompletionsPerAlert; end -= count) {
        if (newest - list[end - count]!.sample.time >= window) break;
        const samples = list.slice(end - Math.min(count, LINES_SHOWN), end).map(({ sample }) => sample);
        found.push({ rule: name, time: samples.at(-1)!.time, count, samples });
      }
      return found.reverse();
    });
  }

  /** Drops the matches that have expired or that enough newer ones stand in for, and the lines that cannot be shown. */
  function sweep(tally: Tally): Tally {
    const { now } = context;
    const before = tally.held;
    const shown = new Set<Sample>();
    tally.held = tally.held.map((list, rule) => {
      const { logTargetCount, maxCompletionsPerAlert } = rules[rule]!;
      const needed = logTargetCount * maxCompletionsPerAlert;
      const following = (ordered && tally.held[rule + 1]) || [];
      let next = following.length;
      let newer = 0;
      const isUseful = (one: Held) => {
        // A completion of the next rule may begin here, and then needs the matches before it.
        for (; next > 0 && isBefore(one, following[next - 1]!); next--) newer = 0;
        if (hasExpired(one)) return false;
        // Every window that is still open and holds a settled match also holds the settled ones after it.
        const isSettled = one.sample.time <= now && one.sample.time + window > now;
        if (isSettled && ++newer > needed) return false;
        const isShown = !isSettled || maxCompletionsPerAlert > 1 || newer <= LINES_SHOWN;
        if (isShown && holdsText(one.sample)) shown.add(one.sample);
        return true;
      };
      const kept: Held[] = [];
      for (let i = list.length - 1; i >= 0; i--) if (isUseful(list[i]!)) kept.push(list[i]!);
      return kept.reverse();
    });
    for (const list of before)
      for (const { sample } of list) if (holdsText(sample) && !shown.has(sample)) release(sample);
    tally.sweepAt = tally.serial + tally.held.reduce((sum, list) => sum + list.length, slack);
    return tally;
  }

  return {
    // Where each match is an alert of its own, not even a table's need be put in order.
    arrive(match) {
      if (isOrderless) judge(match);
      return !isOrderless;
    },
    eager: !ordered,
    match: judge,
    standing(key) {
      if (atOnce) return { text: `fires at every match of ${rules[0]!.name}` };
      const id = groups.find(key);
      const held = id === undefined ? [] : freezer.thaw(id)!.held;
      let previous: Held | undefined;
      let [have, need] = [0, 0];
      const terms = rules.map(({ name, logTargetCount }, rule) => {
        const isNext = (one: Held) => !ordered || (have === need && (!previous || isBefore(previous, one)));
        const open = (held[rule] ?? []).filter((one) => one.sample.time + window > context.now && isNext(one));
        const count = Math.min(open.length, logTargetCount);
        previous = open[logTargetCount - 1];
        have += count;
        need += logTargetCount;
        return `${count} of ${logTargetCount} × ${name}`;
      });
      const within = alert.timeWindowMillis ? ` within ${formatDuration(window)}` : '';
      return { text: terms.join(ordered ? ', then ' : ' and ') + within, progress: have / need };
    },
    wake(id) {
      const state = groups.states[id]!;
      const until = state instanceof Block ? groups.seen[id]! + window : state.until;
      if (until <= context.now) groups.close(id);
      else groups.wake(id, until);
    },
    pack: (state) => freezer.pack(state),
    unpack: (saved) => freezer.unpack(saved),
    *save() {
      freezer.done();
      yield null;
    },
    load: () => freezer.done(),
  };
}
