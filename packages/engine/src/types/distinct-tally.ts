import { countWhile } from '@logbuddy/base';
import { hashOf } from '../functions/hash.ts';
import type { Match } from '../match.ts';
import { release, type Sample } from '../sample.ts';
import { countIn, itemAt, type List, withItem, withoutItem } from '../state/long-list.ts';
import type { Marks } from '../state/match-log.ts';
import {
  byTime,
  type CountedMatch,
  isBefore,
  LINES_SHOWN,
  type Remembered,
  type TalliedMatch,
  Tallier,
  type Tally,
} from './tally.ts';
import type { Finding } from './type.ts';

type ValuedMatch = CountedMatch & { value: number };

/**
 * A run is a value's matches that follow each other by at most a window. Every window that overlaps a run has that value,
 * so a window has as many values as runs have begun by its end, less those that ended before its start.
 */
interface DistinctTally extends Tally {
  /** For each value, in time order. No three are within a window: any window with the middle one has another too. */
  values: Map<number, ValuedMatch[]>;
  /** The first match of each run, and the last. Each list is in time order. */
  edges: List<CountedMatch>[];
}

/** The lists in `edges`. */
const [FIRSTS, LASTS] = [0, 1];

const allOf = ({ values }: DistinctTally) => [...values.values()].flat();

/** A full window, by the time at which it ends. */
type Full = { end: number };

/** Finds a window in which an alert's one rule has its count of different values. A match's mark is its value's hash. */
export class DistinctTallier extends Tallier<DistinctTally, Full> {
  marksOf({ values }: Match): Marks {
    return [hashOf(values[0]!)];
  }

  mostHeld({ values }: DistinctTally): number {
    return values.size;
  }

  matchesOf(tally: DistinctTally): TalliedMatch[] {
    return allOf(tally)
      .sort((a, b) => a.serial - b.serial)
      .map(({ sample: { time, line }, value, lateAt }) => ({ time, line, marks: [value], lateAt }));
  }

  override add(tally: DistinctTally, sample: Sample, marks: Marks): Full | undefined {
    const dropIfExpired = (one?: CountedMatch) => one && this.hasExpired(tally, one) && this.#drop(tally, one);
    while (dropIfExpired(itemAt(tally.edges[LASTS]!, 0)));
    while (dropIfExpired(tally.values.get(marks[0]!)?.[0]));
    return super.add(tally, sample, marks);
  }

  /** Shows one line for each value. */
  completions({ values }: DistinctTally, { end }: Full): Finding['evidence'] {
    const found = [...values.values()]
      .flatMap((own) => own.findLast(({ sample }) => sample.time <= end) ?? [])
      .filter(({ sample }) => end - sample.time < this.window)
      .sort(byTime);
    const samples = found.slice(-LINES_SHOWN).map(({ sample }) => sample);
    return [{ rule: this.rules[0]!.name, time: samples.at(-1)!.time, count: found.length, samples }];
  }

  progress({ values }: DistinctTally): number[] {
    const open = [...values.values()].filter((own) => own.at(-1)!.sample.time + this.window > this.clock.now);
    return [Math.min(open.length, this.rules[0]!.logTargetCount)];
  }

  newestOf(_: Tally, { end }: Full): number {
    return end;
  }

  dropUntil(tally: DistinctTally, time: number): void {
    const dropped = allOf(tally)
      .filter(({ sample }) => sample.time <= time)
      .sort(byTime);
    for (const one of dropped.toReversed()) this.#drop(tally, one);
  }

  /** It drops matches as it goes, so no sweep is ever due. */
  protected empty(until: number, recalled: Tally['recalled']): DistinctTally {
    return { edges: [[], []], serial: 0, sweepAt: Infinity, until, recalled, values: new Map() };
  }

  protected hold(tally: DistinctTally, sample: Sample, marks: Marks, lateAt: number | undefined) {
    const { time } = sample;
    const value = marks[0]!;
    const added = { sample, serial: tally.serial++, lateAt: time < (lateAt ?? time) ? lateAt : undefined, value };
    const own = tally.values.get(value) ?? [];
    const place = countWhile(own, (one) => one.sample.time <= time);
    const [before, after] = [own[place - 1], own[place]];
    if (before?.sample.time === time || this.#isRun(before, after)) {
      release(sample);
      return added;
    }
    this.#setEdges(tally, before, after, false);
    this.#setEdges(tally, before, added, true);
    this.#setEdges(tally, added, after, true);
    if (own.length === 0) tally.values.set(value, [added]);
    else own.splice(place, 0, added);
    if (this.#isRun(added, own[place + 2])) release(own.splice(place + 1, 1)[0]!.sample);
    if (this.#isRun(own[place - 2], added)) release(own.splice(place - 1, 1)[0]!.sample);
    return added;
  }

  /** `hold` ignores a value that it has at that time already. */
  protected holdMissing(tally: DistinctTally, matches: Remembered[]): void {
    for (const { time, mark } of matches) this.holdAgain(tally, time, mark);
  }

  /** Finds the oldest full window that `added` is part of. Matches that come in order need one look. */
  protected findWindow({ edges }: DistinctTally, { sample: { time } }: CountedMatch): Full | undefined {
    for (let end = time; end < time + this.window; ) {
      const ended = countIn(edges[LASTS]!, (one) => one.sample.time <= end - this.window);
      // A window that ends here or later is not full before this run has begun.
      const needed = itemAt(edges[FIRSTS]!, ended + this.rules[0]!.logTargetCount - 1);
      if (!needed) break;
      if (needed.sample.time <= end) return { end };
      end = needed.sample.time;
    }
    return undefined;
  }

  protected sweep(tally: DistinctTally): DistinctTally {
    for (const one of allOf(tally)) if (this.hasExpired(tally, one)) this.#drop(tally, one);
    return tally;
  }

  #isRun(earlier: CountedMatch | undefined, later: CountedMatch | undefined): boolean {
    return earlier !== undefined && later !== undefined && later.sample.time - earlier.sample.time <= this.window;
  }

  /** Two matches of a value become neighbours, or stop being so. Unless they are of one run, each is at the edge of its own. */
  #setEdges(
    { edges }: DistinctTally,
    earlier: CountedMatch | undefined,
    later: CountedMatch | undefined,
    meet: boolean,
  ): void {
    if (this.#isRun(earlier, later)) return;
    for (let edge = FIRSTS; edge <= LASTS; edge++) {
      const match = edge === FIRSTS ? later : earlier;
      if (!match) continue;
      const place = countIn(edges[edge]!, (one) => isBefore(one, match));
      edges[edge] = meet ? withItem(edges[edge]!, place, match) : withoutItem(edges[edge]!, place);
    }
  }

  #drop(tally: DistinctTally, match: CountedMatch): true {
    const { value, sample } = match as ValuedMatch;
    const own = tally.values.get(value)!;
    const place = countWhile(own, (one) => isBefore(one, match));
    const [before, after] = [own[place - 1], own[place + 1]];
    this.#setEdges(tally, before, match, false);
    this.#setEdges(tally, match, after, false);
    this.#setEdges(tally, before, after, true);
    if (own.length === 1) tally.values.delete(value);
    else own.splice(place, 1);
    release(sample);
    return true;
  }
}
