import type { Span } from '@logbuddy/time';
import { holdsText, release, type Sample } from '../sample.ts';
import { arrayOf, countIn, itemAt, type List, withItem } from '../state/long-list.ts';
import type { Logged } from '../state/match-log.ts';
import type { NamedRule } from './common.ts';
import type { Finding } from './type.ts';

export const LINES_SHOWN = 20;
/** A record that stands for more matches than this counts as this many. */
export const MOST_REPEATS = 10_000;

/** A match as it goes into a tally, or comes out of one. */
export type TalliedMatch = Logged & { lateAt?: number };

/** A match in a tally's list for one rule. */
export interface CountedMatch {
  sample: Sample;
  /** Orders the matches of one time. */
  serial: number;
  /** The watermark when it arrived, if it was late. It is held for a window from then. */
  lateAt?: number;
}

/** One group's matches. */
export interface Tally {
  /** For each rule, in time order. Matches that are of no more use stay until the next sweep. */
  held: List<CountedMatch>[];
  /** How many matches have ever been added. */
  serial: number;
  /** The `serial` at which the next sweep is due. A sweep drops the matches that no window can use any more. */
  sweepAt: number;
  /** When the last of them expires. */
  until: number;
  /** Set once it has had a late match. */
  recalled?: Recalled;
}

/** The span whose unused matches have been put back from the history. They are held until the watermark is at `until`. */
export type Recalled = Span & { until: number };

export const byTime = (a: CountedMatch, b: CountedMatch) => a.sample.time - b.sample.time || a.serial - b.serial;
export const isBefore = (a: CountedMatch, b: CountedMatch) => byTime(a, b) < 0;
const timeAt = (list: List<CountedMatch>, place: number) => itemAt(list, place)!.sample.time;

/** Finds, among a group's matches, a window in which each rule has its count. */
export class Tallier {
  protected readonly rules: NamedRule[];
  readonly #ordered: boolean;
  protected readonly window: number;
  protected readonly clock: { readonly now: number };
  /** The next sweep waits for as many new matches as the last one kept, plus this, so sweeps cost O(1) a match. */
  readonly #slack: number;
  /** A firing shows only its newest lines, so older ones can be let go while all the matches fit in one window. */
  readonly #showsNewest: boolean;

  constructor(rules: NamedRule[], ordered: boolean, window: number, clock: { readonly now: number }) {
    this.rules = rules;
    this.#ordered = ordered;
    this.window = window;
    this.clock = clock;
    this.#slack = 32 + Math.min(256, Math.max(...rules.map(({ logTargetCount }) => logTargetCount)));
    this.#showsNewest = rules.length === 1 && rules[0]!.maxCompletionsPerAlert === 1;
  }

  /** A tally of matches that did not fill a window. It lasts `until` that time, or longer for a late match. */
  of(matches: TalliedMatch[], until: number, recalled?: Recalled): Tally {
    const tally = this.empty(until, recalled);
    for (const { time, line, rules, lateAt } of matches) {
      this.hold(tally, { time, line, fields: undefined, row: undefined }, rules, lateAt);
      if (lateAt !== undefined) tally.until = Math.max(tally.until, lateAt + this.window);
    }
    return tally;
  }

  /** The matches that `of` would make this tally from, in order of arrival. */
  matchesOf({ held }: Tally): TalliedMatch[] {
    const bySerial = new Map<number, TalliedMatch & { rules: number[] }>();
    for (const [rule, list] of held.entries()) {
      for (const { sample, serial, lateAt } of arrayOf(list)) {
        if (!bySerial.has(serial)) bySerial.set(serial, { time: sample.time, line: sample.line, rules: [], lateAt });
        bySerial.get(serial)!.rules.push(rule);
      }
    }
    return [...bySerial].sort(([a], [b]) => a - b).map(([, match]) => match);
  }

  /** Takes the history's `matches` of a span, and adds those that the tally no longer holds, as if they were late. */
  restore(tally: Tally, matches: { time: number; rule: number }[], span: Span): void {
    this.sweep(tally).recalled = { ...span, until: this.clock.now + this.window };
    if (matches.length === 0) return;
    const held = new Map<string, number>();
    for (const [rule, list] of tally.held.entries()) {
      for (const { sample } of arrayOf(list)) {
        if (sample.time < span.from || sample.time > span.to) continue;
        held.set(`${rule} ${sample.time}`, (held.get(`${rule} ${sample.time}`) ?? 0) + 1);
      }
    }
    for (const { time, rule } of matches) {
      const count = held.get(`${rule} ${time}`);
      if (count) held.set(`${rule} ${time}`, count - 1);
      else this.hold(tally, { time, line: undefined, fields: undefined, row: undefined }, [rule], this.clock.now);
    }
  }

  /** The tally with the late matches of these spans moved, as their sender's offset has become known. */
  redated(tally: Tally, spans: (Span & { by: number })[]): Tally {
    const matches = this.matchesOf(tally).map((match) => {
      const span = spans.find(({ from, to }) => match.time >= from && match.time <= to);
      return span && match.lateAt !== undefined ? { ...match, time: match.time + span.by } : match;
    });
    return this.of(matches, tally.until, { from: 0, to: 0, until: 0 });
  }

  /**
   * Adds a match of these rules. If that fills a window, returns the newest such window as `ends`: for each rule, the index
   * in `held` just after its last match in that window.
   */
  add(tally: Tally, sample: Sample, rules: readonly number[]): number[] | undefined {
    const { now } = this.clock;
    const isLate = sample.time < now;
    tally.until = Math.max(tally.until, sample.time + this.window, now + this.window);
    const added = this.hold(tally, sample, rules, isLate ? now : undefined);
    let ends = this.findWindow(tally, added);
    // Only a late match can reach back to matches that have expired.
    if (ends && isLate) ends = this.findWindow(this.sweep(tally), added);
    if (!ends && tally.serial >= tally.sweepAt) this.sweep(tally);
    return ends;
  }

  /** The evidence for a window that `add` has found. */
  completions(tally: Tally, ends: number[]): Finding['evidence'] {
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

  /** How many of its count each rule has in the open window. */
  progress({ held }: Tally): number[] {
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

  /** The time of the newest match in a window that `add` has found. */
  newestOf({ held }: Tally, ends: number[]): number {
    return Math.max(...held.map((list, rule) => timeAt(list, ends[rule]! - 1)));
  }

  /** Drops the matches up to `time`, and returns the span of their times. */
  dropUntil(tally: Tally, time: number): Span {
    const dropped = { from: Infinity, to: -Infinity };
    tally.held = tally.held.map((list) => {
      const all = arrayOf(list);
      for (const { sample } of all.splice(
        0,
        countIn(all, (one) => one.sample.time <= time),
      )) {
        dropped.from = Math.min(dropped.from, sample.time);
        dropped.to = Math.max(dropped.to, sample.time);
        release(sample);
      }
      return all;
    });
    return dropped;
  }

  /** Whether a tally is sure to hold every unused match from one time to another. */
  hasRecalled({ recalled }: Tally, from: number, to = from): boolean {
    return recalled !== undefined && recalled.until > this.clock.now && from >= recalled.from && to <= recalled.to;
  }

  protected empty(until: number, recalled: Recalled | undefined): Tally {
    return { held: this.rules.map(() => []), serial: 0, sweepAt: this.#slack, until, recalled };
  }

  protected hasExpired(tally: Tally, { lateAt, sample }: CountedMatch): boolean {
    return (lateAt ?? sample.time) + this.window <= this.clock.now && !this.hasRecalled(tally, sample.time);
  }

  protected hold(tally: Tally, sample: Sample, rules: readonly number[], lateAt: number | undefined): CountedMatch {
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
  protected findWindow({ held }: Tally, added: CountedMatch): number[] | undefined {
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
  #gather(held: Tally['held'], last: CountedMatch): { ends: number[]; from: number } {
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
  protected sweep(tally: Tally): Tally {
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
