import type { Span } from '@logbuddy/time';
import type { Match } from '../match.ts';
import type { Sample } from '../sample.ts';
import type { Logged, Marks } from '../state/match-log.ts';
import type { NamedRule } from './common.ts';
import type { Finding } from './type.ts';

export const LINES_SHOWN = 20;
/** A record that stands for more matches than this counts as this many. */
export const MOST_REPEATS = 10_000;

/** A match as it goes into a tally, or comes out of one. */
export type TalliedMatch = Logged & { lateAt?: number };

/** A match as the history has it: once for each of its marks, and with no line. */
export type Remembered = { time: number; mark: number };

export type Clock = { readonly now: number };

/** A match that a tally holds. */
export interface CountedMatch {
  sample: Sample;
  /** Orders the matches of one time. */
  serial: number;
  /** The watermark when it arrived, if it was late. It is held for a window from then. */
  lateAt?: number;
}

/** One group's matches. Only its `Tallier` knows how they are held. */
export interface Tally {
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

/** Finds a full window among a group's matches. `Full` is how it names such a window to its own methods. */
export abstract class Tallier<Own extends Tally = Tally, Full extends object = object> {
  protected readonly rules: NamedRule[];
  protected readonly window: number;
  protected readonly clock: Clock;

  constructor(rules: NamedRule[], window: number, clock: Clock) {
    this.rules = rules;
    this.window = window;
    this.clock = clock;
  }

  abstract marksOf(match: Match): Marks;
  /** The matches that `of` would make this tally from, in order of arrival. */
  abstract matchesOf(tally: Own): TalliedMatch[];
  /** The evidence for a window that `add` has found. */
  abstract completions(tally: Own, full: Full): Finding['evidence'];
  /** The time of the newest match in such a window. */
  abstract newestOf(tally: Own, full: Full): number;
  /** How many of its count each rule has in the open window. */
  abstract progress(tally: Own): number[];
  /** An upper bound on how much of one rule's count any window has. */
  abstract mostHeld(tally: Own, rule: number): number;
  /** Drops the matches up to `time`. */
  abstract dropUntil(tally: Own, time: number): void;

  protected abstract empty(until: number, recalled: Recalled | undefined): Own;
  protected abstract hold(tally: Own, sample: Sample, marks: Marks, lateAt: number | undefined): CountedMatch;
  /** Calls `holdAgain` for the matches of a span that the tally may lack. */
  protected abstract holdMissing(tally: Own, matches: Remembered[], span: Span): void;
  /** Finds a full window that `added` is part of. */
  protected abstract findWindow(tally: Own, added: CountedMatch): Full | undefined;
  /** Drops the matches that no window can use any more. */
  protected abstract sweep(tally: Own): Own;

  /** A tally of matches that did not fill a window. It lasts `until` that time, or longer for a late match. */
  of(matches: TalliedMatch[], until: number, recalled?: Recalled): Own {
    const tally = this.empty(until, recalled);
    for (const { time, line, marks, lateAt } of matches) {
      this.hold(tally, { time, line, fields: undefined, row: undefined }, marks, lateAt);
      if (lateAt !== undefined) tally.until = Math.max(tally.until, lateAt + this.window);
    }
    return tally;
  }

  /** Takes the history's `matches` of a span, and adds those that the tally no longer holds, as if they were late. */
  restore(tally: Own, matches: Remembered[], span: Span): void {
    this.sweep(tally).recalled = { ...span, until: this.clock.now + this.window };
    if (matches.length > 0) this.holdMissing(tally, matches, span);
  }

  /** The tally with the late matches of these spans moved, as their sender's offset has become known. */
  redated(tally: Own, spans: (Span & { by: number })[]): Own {
    const matches = this.matchesOf(tally).map((match) => {
      const span = spans.find(({ from, to }) => match.time >= from && match.time <= to);
      if (!span || match.lateAt === undefined) return match;
      // Its new time may be ahead of the watermark, and it is then held for a window from that time.
      const time = match.time + span.by;
      return { ...match, time, lateAt: Math.max(match.lateAt, time) };
    });
    return this.of(matches, tally.until, { from: 0, to: 0, until: 0 });
  }

  /** Adds a match. If that fills a window, returns that window. */
  add(tally: Own, sample: Sample, marks: Marks): Full | undefined {
    const { now } = this.clock;
    const isLate = sample.time < now;
    tally.until = Math.max(tally.until, sample.time + this.window, now + this.window);
    const added = this.hold(tally, sample, marks, isLate ? now : undefined);
    let full = this.findWindow(tally, added);
    // Only a late match can reach back to matches that have expired.
    if (full && isLate) full = this.findWindow(this.sweep(tally), added);
    if (!full && tally.serial >= tally.sweepAt) this.sweep(tally);
    return full;
  }

  /** Whether a tally is sure to hold every unused match from one time to another. */
  hasRecalled({ recalled }: Tally, from: number, to = from): boolean {
    return recalled !== undefined && recalled.until > this.clock.now && from >= recalled.from && to <= recalled.to;
  }

  protected hasExpired(tally: Tally, { lateAt, sample }: CountedMatch): boolean {
    return (lateAt ?? sample.time) + this.window <= this.clock.now && !this.hasRecalled(tally, sample.time);
  }

  protected holdAgain(tally: Own, time: number, mark: number): void {
    this.hold(tally, { time, line: undefined, fields: undefined, row: undefined }, [mark], this.clock.now);
  }
}
