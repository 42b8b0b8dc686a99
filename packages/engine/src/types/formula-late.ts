import type { Series, Track } from '../formula/series.ts';
import { SeriesHistory } from '../formula/series-history.ts';
import type { Match } from '../match.ts';
import type { AlertSpec } from './common.ts';
import type { FormulaEvaluator, Reading } from './formula-evaluator.ts';
import type { Own } from './formula-settings.ts';
import { type Condition, changeAt } from './metric-condition.ts';
import { type Episode, type LiveState, NEAR_MILLIS, PastFirings } from './past-firings.ts';
import type { Context, Finding } from './type.ts';

/** What `LateEvaluations` needs of the live alert. */
interface Live {
  series: ReadonlyMap<string, Series>;
  evaluator: FormulaEvaluator;
  /** Gives the id of a group, which it opens with a state if need be. */
  openGroup(key: string): number;
  finding(reading: Reading, isFiring: boolean, time: number): Finding;
}

/** The late matches that have not been judged yet. */
interface Revision {
  /** The first evaluation that sees one of them, and the first after it that sees none. */
  from: number;
  until: number;
  /** The newest one's time. */
  newest: number;
  /** How many are not backfill. */
  matches: number;
  /** The evaluations before this time see one that is backfill. */
  backfillUntil?: number;
  /** How often their evaluation has been put off. */
  waits: number;
}

export type SavedLate = ['revision', Revision] | ['forgotten', string, number] | ['track', string, string, Track];

type TimedReading = Reading & { time: number };
type PastGroup = Condition & { reading: Reading; episodes: Episode<TimedReading>[] };

/** A cell of a series takes about as much memory as this many of a `History`. */
const CELL_SIZE = 4;
/** If late matches keep coming, `evaluate` puts them off at most this many times. It is called about every 6 s. */
const MOST_WAITS = 50;
/** A revision that takes more work than this, which is about a second's, is given up. */
const MOST_COST = 20_000_000;

/**
 * Judges a `formula`'s late matches with the other matches of their time. As a formula may join groups, the evaluations
 * that see them are repeated for all groups.
 */
export class LateEvaluations {
  readonly firings: PastFirings;
  readonly #alert: AlertSpec<Own>;
  readonly #context: Context<LiveState>;
  readonly #live: Live;
  readonly #histories: Map<string, SeriesHistory>;
  #revision: Revision | undefined;

  constructor(alert: AlertSpec<Own>, context: Context<LiveState>, live: Live) {
    const size = context.historyCells / CELL_SIZE / live.series.size;
    this.firings = new PastFirings(context, live.openGroup);
    this.#alert = alert;
    this.#context = context;
    this.#live = live;
    this.#histories = new Map(Array.from(live.series, ([name, series]) => [name, new SeriesHistory(series, size)]));
  }

  /** Moves the cells that no live evaluation sees any more into the histories. */
  expire(now: number): void {
    for (const [name, history] of this.#histories) {
      this.#live.series.get(name)!.expire(now, history.keep);
      if (!this.#revision) history.prune();
    }
  }

  /**
   * Notes a match that a past evaluation should have seen. With `isExpired` no live one will, so its value is kept here.
   * False where it cannot be judged.
   */
  add(name: string, key: string, match: Match, how: { value: number; isShown: boolean; isExpired: boolean }): boolean {
    const history = this.#histories.get(name)!;
    const { time, backfill } = match;
    const [from, until] = history.past.spanOf(time);
    if (until <= this.#forgottenUntil()) return false;
    if (how.isExpired && !history.past.add(key, time, how.value)) return false;
    if (how.isShown) history.keepSample(key, this.#context.keep(match));
    this.#revision ??= { from, until, newest: time, matches: 0, waits: 0 };
    const revision = this.#revision;
    revision.from = Math.min(revision.from, from);
    revision.until = Math.max(revision.until, until);
    revision.newest = Math.max(revision.newest, time);
    if (backfill) revision.backfillUntil = Math.max(revision.backfillUntil ?? until, until);
    else revision.matches++;
    return true;
  }

  /** Repeats the evaluations once their late matches have all come: see `Events.lateUntil`. True where it has. */
  evaluate(until: number | undefined, isQuiet: boolean): boolean {
    const revision = this.#revision;
    if (!revision) return false;
    const { now } = this.#context;
    if (until !== undefined) {
      const hasStopped = isQuiet || revision.newest >= now - NEAR_MILLIS;
      const haveAllCome = hasStopped && until >= Math.min(now, revision.until);
      if (!haveAllCome && (isQuiet || ++revision.waits < MOST_WAITS)) return false;
      this.#revise(revision);
    }
    this.#revision = undefined;
    for (const history of this.#histories.values()) history.releaseSamples();
    return true;
  }

  *save(): Iterable<SavedLate> {
    if (this.#revision) yield ['revision', this.#revision];
    for (const [name, { forgottenUntil, past }] of this.#histories) {
      if (forgottenUntil > -Infinity) yield ['forgotten', name, forgottenUntil];
      for (const [key, track] of past.tracks) yield ['track', name, key, track];
    }
  }

  load(record: SavedLate): void {
    if (record[0] === 'revision') this.#revision = record[1];
    else if (record[0] === 'forgotten') this.#histories.get(record[1])!.forgottenUntil = record[2];
    else this.#histories.get(record[1])!.past.load(record[2], record[3]);
  }

  #forgottenUntil(): number {
    let time = -Infinity;
    for (const { forgottenUntil } of this.#histories.values()) time = Math.max(time, forgottenUntil);
    return time;
  }

  #revise(revision: Revision): void {
    const { groups } = this.#context;
    const { from, matches, backfillUntil = -Infinity } = revision;
    const affectedUntil = revision.until + this.#alert.forMillis + this.#alert.everyMillis;
    const past = this.#evaluatePast(from, affectedUntil);
    if (!past) this.#context.count('unjudged', matches);
    for (const [key, group] of past?.groups ?? []) {
      const episodes = group.episodes.filter(({ start }) => start.time >= from);
      this.firings.report(key, episodes, affectedUntil, (reading, isFiring) => ({
        ...this.#live.finding(reading, isFiring, reading.time),
        backfill: matches === 0 || reading.time <= backfillUntil,
      }));
      if (past!.isPresent) this.firings.carryOver(key, group);
      const live = groups.states[groups.find(key) ?? -1];
      if (!live?.isLate) continue;
      const samples = group.reading.samples.map((sample) => this.#context.keep(sample as Match));
      Object.assign(live, group.reading, { samples, isLate: undefined });
    }
  }

  /**
   * Evaluates from a little before `from`, until what began by `affectedUntil` has ended or the present is reached.
   * Undefined where that is too much work.
   */
  #evaluatePast(from: number, affectedUntil: number) {
    const { everyMillis: every, forMillis, keepFiringMillis } = this.#alert;
    const roundUp = (time: number) => Math.ceil(time / every) * every;
    // The evaluations before the first that changes tell for how long the condition had held by then.
    let time = Math.max(from - roundUp(forMillis + keepFiringMillis) - every, this.#forgottenUntil());
    const series = new Map(Array.from(this.#histories, ([name, history]) => [name, history.since(time)]));
    const groups = new Map<string, PastGroup>();
    const active = new Map<string, PastGroup>();
    const isAffected = ({ status, episodes }: PastGroup) =>
      status === 'firing' && episodes.at(-1)!.start.time >= from && episodes.at(-1)!.start.time <= affectedUntil;

    for (let spent = 0; time <= this.#context.now; ) {
      if (time > affectedUntil && ![...active.values()].some(isAffected)) return { groups, isPresent: false };
      const { readings, isInDoubt, changesAt, cost } = this.#live.evaluator.at(time, series);
      spent += cost;
      if (spent > MOST_COST) return undefined;
      for (const [key, reading] of readings) {
        const group = groups.get(key) ?? { status: 'quiet', holds: false, reading, episodes: [] };
        if (isInDoubt && group.status === 'quiet') readings.delete(key);
        // Samples are released as they expire, and a firing is sent only afterwards.
        else group.reading = { ...reading, samples: reading.samples.map((sample) => ({ ...sample })) };
        groups.set(key, group);
        active.set(key, group);
      }
      let due = changesAt;
      for (const [key, group] of active) {
        due = Math.min(due, this.#advance(group, readings.has(key), time));
        if (!group.holds && group.status === 'quiet') active.delete(key);
      }
      time = roundUp(due);
    }
    return { groups, isPresent: true };
  }

  /** Takes one evaluation into a group's episodes. Returns when the group is due to change if the result stays. */
  #advance(group: PastGroup, holds: boolean, time: number): number {
    const due = changeAt(this.#alert, group, holds, time);
    if (holds === (group.status === 'firing')) return Infinity;
    if (due > time) return due;
    if (holds) group.episodes.push({ start: { ...group.reading, time } });
    else group.episodes.at(-1)!.end = { ...group.reading, time };
    group.status = holds ? 'firing' : 'quiet';
    return Infinity;
  }
}
