import type { Span } from '@logbuddy/time';
import type { Match } from '../match.ts';
import { holdsText, release, type Sample } from '../sample.ts';
import { arrayOf, countIn, itemAt, type List, withItem } from '../state/long-list.ts';
import type { Marks } from '../state/match-log.ts';
import type { NamedRule } from './common.ts';
import {
  type Clock,
  type CountedMatch,
  isBefore,
  LINES_SHOWN,
  type Recalled,
  type Remembered,
  type TalliedMatch,
  Tallier,
  type Tally,
} from './tally.ts';
import type { Finding } from './type.ts';

interface RuleTally extends Tally {
  /** For each rule, in time order. Matches that are of no more use stay until the next sweep. */
  held: List<CountedMatch>[];
}

const timeAt = (list: List<CountedMatch>, place: number) => itemAt(list, place)!.sample.time;

/**
 * Finds a window in which each rule has its count. A match's marks are the places of its rules. A full window is given as
 * `ends`: for each rule, the index in `held` just after its last match in that window.
 */
export class RuleTallier extends Tallier<RuleTally, number[]> {
  readonly #ordered: boolean;
  /** The next sweep waits for as many new matches as the last one kept, plus this, so sweeps cost O(1) a match. */
  readonly #slack: number;
  /** A firing shows only its newest lines, so older ones can be let go while all the matches fit in one window. */
  readonly #showsNewest: boolean;

  constructor(rules: NamedRule[], ordered: boolean, window: number, clock: Clock) {
    super(rules, window, clock);
    this.#ordered = ordered;
    this.#slack = 32 + Math.min(256, Math.max(...rules.map(({ logTargetCount }) => logTargetCount)));
    this.#showsNewest = rules.length === 1 && rules[0]!.maxCompletionsPerAlert === 1;
  }

  marksOf({ rules }: Match): Marks {
    return rules;
  }

  mostHeld({ held }: RuleTally, rule: number): number {
    return held[rule]!.length;
  }

  matchesOf({ held }: RuleTally): TalliedMatch[] {
    const bySerial = new Map<number, TalliedMatch & { marks: number[] }>();
    for (const [rule, list] of held.entries()) {
      for (const { sample, serial, lateAt } of arrayOf(list)) {
        if (!bySerial.has(serial)) bySerial.set(serial, { time: sample.time, line: sample.line, marks: [], lateAt });
        bySerial.get(serial)!.marks.push(rule);
      }
    }
    return [...bySerial].sort(([a], [b]) => a - b).map(([, match]) => match);
  }

  completions(tally: RuleTally, ends: number[]): Finding['evidence'] {
    const { held } = tally;
    const newest = this.newestOf(tally, ends);
    return this.rules.flatMap(({ name, logTargetCount: count, maxCompletionsPerAlert }, rule) => {
      const list = arrayOf(held[rule]!);
      const found: Finding['evidence'] = [];
      for (let end = ends[rule]!; end >= count && found.length < maxCompletionsPerAlert; end -= count) {
        if (newest - timeAt(list, end - count) >= this.window) break;
        const samples = list.slice(end - Math.min(count, LINES_SHOWN), end).map(({ sample }) => sample);
        found.push({ rule: name, time: samples.at(-1)!.time, count, samples });
      }
      return found.reverse();
    });
  }

  progress({ held }: RuleTally): number[] {
    let previous: CountedMatch | undefined;
    let isReached = true;
    return this.rules.map(({ logTargetCount }, rule) => {
      const isNext = (one: CountedMatch) => !this.#ordered || (isReached && (!previous || isBefore(previous, one)));
      const open = arrayOf(held[rule]!).filter((one) => one.sample.time + this.window > this.clock.now && isNext(one));
      previous = open[logTargetCount - 1];
      isReached = previous !== undefined;
      return Math.min(open.length, logTargetCount);
    });
  }

  newestOf({ held }: RuleTally, ends: number[]): number {
    return Math.max(...held.map((list, rule) => timeAt(list, ends[rule]! - 1)));
  }

  dropUntil(tally: RuleTally, time: number): void {
    tally.held = tally.held.map((list) => {
      const all = arrayOf(list);
      const used = countIn(all, (one) => one.sample.time <= time);
      for (const { sample } of all.splice(0, used)) release(sample);
      return all;
    });
  }

  protected empty(until: number, recalled: Recalled | undefined): RuleTally {
    return { held: this.rules.map(() => []), serial: 0, sweepAt: this.#slack, until, recalled };
  }

  protected holdMissing(tally: RuleTally, matches: Remembered[], span: Span): void {
    const held = new Map<string, number>();
    for (const [rule, list] of tally.held.entries()) {
      for (const { sample } of arrayOf(list)) {
        if (sample.time < span.from || sample.time > span.to) continue;
        held.set(`${rule} ${sample.time}`, (held.get(`${rule} ${sample.time}`) ?? 0) + 1);
      }
    }
    for (const { time, mark: rule } of matches) {
      const count = held.get(`${rule} ${time}`);
      if (count) held.set(`${rule} ${time}`, count - 1);
      else this.holdAgain(tally, time, rule);
    }
  }

  protected hold(tally: RuleTally, sample: Sample, rules: Marks, lateAt: number | undefined): CountedMatch {
    const { time } = sample;
    const added = { sample, serial: tally.serial++, lateAt };
    for (let i = 0; i < rules.length; i++) {
      const before = tally.held[rules[i]!]!;
      // A group that matches only now and then is seldom swept, so its expired matches are dropped here.
      while (
        Array.isArray(before) &&
        before.length > 0 &&
        before.length <= this.#slack &&
        this.hasExpired(tally, before[0]!)
      ) {
        release(before.shift()!.sample);
      }
      const place = countIn(before, (one) => one.sample.time <= time);
      const list = withItem(before, place, added);
      tally.held[rules[i]!] = list;
      if (!this.#showsNewest || list.length <= LINES_SHOWN) continue;
      if (Math.min(timeAt(list, 0), this.clock.now) + this.window > timeAt(list, list.length - 1)) {
        release(itemAt(list, Math.min(place, list.length - 1 - LINES_SHOWN))!.sample);
        // With that line gone, a sweep would find nothing to drop, so it is put off.
        tally.sweepAt++;
      }
    }
    return added;
  }

  /** Finds the newest full window that `added` is part of, and returns where each rule's matches end in it. */
  protected findWindow({ held }: RuleTally, added: CountedMatch): number[] | undefined {
    for (let rule = 0; rule < held.length; rule++) {
      if (held[rule]!.length < this.rules[rule]!.logTargetCount) return undefined;
    }
    for (let reach = added.sample.time + this.window; ; ) {
      let last: CountedMatch | undefined;
      for (const list of this.#ordered ? held.slice(-1) : held) {
        const newest = itemAt(list, countIn(list, (one) => one.sample.time < reach) - 1);
        if (newest && (!last || isBefore(last, newest))) last = newest;
      }
      if (!last || isBefore(last, added)) return undefined;
      const { ends, from } = this.#gather(held, last);
      if (last.sample.time - from < this.window) return ends;
      // A window that ends earlier begins no later, so those that end in between need no look.
      reach = from + this.window;
    }
  }

  /** Takes the newest matches of each rule up to `last`, from the last rule back. `from` is the oldest one's time. */
  #gather(held: RuleTally['held'], last: CountedMatch): { ends: number[]; from: number } {
    const ends: number[] = [];
    let from = Infinity;
    let next: CountedMatch | undefined;
    for (let rule = held.length - 1; rule >= 0; rule--) {
      const end = countIn(held[rule]!, (one) => (next ? isBefore(one, next) : !isBefore(last, one)));
      const first = itemAt(held[rule]!, end - this.rules[rule]!.logTargetCount);
      if (!first) return { ends, from: -Infinity };
      if (this.#ordered) next = first;
      from = Math.min(from, first.sample.time);
      ends[rule] = end;
    }
    return { ends, from };
  }

  /** Drops the matches that have expired or that enough newer ones stand in for, and the lines that cannot be shown. */
  protected sweep(tally: RuleTally): RuleTally {
    const { now } = this.clock;
    const before = tally.held.map(arrayOf);
    const shown = new Set<Sample>();
    tally.held = before.map((list, rule) => {
      const { logTargetCount, maxCompletionsPerAlert } = this.rules[rule]!;
      const needed = logTargetCount * maxCompletionsPerAlert;
      const following = (this.#ordered && before[rule + 1]) || [];
      let next = following.length;
      let newer = 0;
      const isUseful = (one: CountedMatch) => {
        // A completion of the next rule may begin here, and then needs the matches before it.
        for (; next > 0 && isBefore(one, following[next - 1]!); next--) newer = 0;
        if (this.hasExpired(tally, one)) return false;
        // A match is settled once the watermark has passed it. Any open window that holds a settled match also holds the
        // newer settled ones, so only the newest `needed` of those are kept.
        const { time } = one.sample;
        const isSettled = time <= now && time + this.window > now && !this.hasRecalled(tally, time);
        if (isSettled && ++newer > needed) return false;
        const isShown = !isSettled || maxCompletionsPerAlert > 1 || newer <= LINES_SHOWN;
        if (isShown && holdsText(one.sample)) shown.add(one.sample);
        return true;
      };
      const kept: CountedMatch[] = [];
      for (let i = list.length - 1; i >= 0; i--) if (isUseful(list[i]!)) kept.push(list[i]!);
      return kept.reverse();
    });
    for (const list of before) {
      for (const { sample } of list) if (holdsText(sample) && !shown.has(sample)) release(sample);
    }
    tally.sweepAt = tally.serial + tally.held.reduce((sum, list) => sum + list.length, this.#slack);
    return tally;
  }
}
