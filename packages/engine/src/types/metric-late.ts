import { detach } from '@logbuddy/base';
import { hashOf } from '../functions/hash.ts';
import type { Match } from '../match.ts';
import { release, type Sample } from '../sample.ts';
import type { History } from '../state/history.ts';
import type { AlertSpec } from './common.ts';
import type { Baseline } from './metric-baseline.ts';
import { evaluatePast, type Reading } from './metric-past.ts';
import { describe, isLow, isMonotone, LINES_SHOWN, type Own } from './metric-settings.ts';
import { type LiveState, NEAR_MILLIS, PastFirings, withSample } from './past-firings.ts';
import type { Context, Finding } from './type.ts';

/** A group whose past windows must be evaluated again. */
interface Revision {
  /** The oldest late match that has not been evaluated, and the newest of all. */
  from: number;
  to: number;
  /** How many of its late matches have not been counted as unjudged. */
  matches: number;
  /** How many of those have windows that reach back past what the history remembers. */
  forgotten: number;
  /** How often it has been evaluated since its last match. */
  idlePasses: number;
  offset: number;
  /** All of its late matches are from an old file. */
  backfill: boolean;
  /** Some of them, oldest first, for the notifications. */
  samples: Sample[];
}

export type SavedRevision = [key: string, revision: Revision];

/**
 * Judges a `metric`'s late matches with the other matches of their time. The windows that they fall in are evaluated
 * again from the alert's history, and a firing that has not been reported yet is sent with the time that a replay gives.
 */
export class LateWindows {
  readonly revisions = new Map<string, Revision>();
  readonly firings: PastFirings;
  readonly #alert: AlertSpec<Own>;
  readonly #context: Context<LiveState>;
  readonly #matches: History;
  readonly #baseline: Baseline | undefined;
  /** How far back an evaluation looks. */
  readonly #reach: number;

  /** `openGroup` gives the id of a group, which it opens with a state if need be. */
  constructor(
    alert: AlertSpec<Own>,
    context: Context<LiveState>,
    matches: History,
    openGroup: (key: string) => number,
    baseline?: Baseline,
  ) {
    this.#alert = alert;
    this.#context = context;
    this.#matches = matches;
    this.firings = new PastFirings(context, openGroup);
    this.#baseline = baseline;
    this.#reach = (alert.metric.fn === 'spike' ? 2 : 1) * (alert.timeWindowMillis ?? alert.everyMillis);
  }

  /** Notes a late match, which is in the history already. `isShown`: its line helps to explain a firing. */
  add(match: Match, isShown: boolean): void {
    const { time, offset } = match;
    let revision = this.revisions.get(match.key);
    if (!revision) {
      revision = { from: time, to: time, matches: 0, forgotten: 0, idlePasses: 0, offset, backfill: true, samples: [] };
      this.revisions.set(detach(match.key), revision);
    }
    revision.from = Math.min(revision.from, time);
    revision.to = Math.max(revision.to, time);
    revision.matches++;
    if (time - this.#reach <= this.#matches.forgottenUntil) revision.forgotten++;
    revision.idlePasses = 0;
    revision.backfill &&= match.backfill === true;
    if (isShown) revision.samples = withSample(revision.samples, this.#context.keep(match));
  }

  /** Evaluates the windows whose late matches should all have come: see `Events.lateUntil`. */
  evaluate(until: number, isQuiet: boolean): void {
    const { everyMillis: every } = this.#alert;
    const { now } = this.#context;
    const present = Math.floor(now / every) * every;
    for (const [key, revision] of this.revisions) {
      // The windows after a group's newest late match wait for as long as more may come.
      const isComing = !isQuiet && revision.to < now - NEAR_MILLIS && revision.idlePasses++ < 2;
      const complete = isComing ? revision.to : Math.max(until, revision.to + every);
      const end = Math.min(Math.floor(complete / every) * every, present);
      const openSince = end > revision.from ? this.#revise(key, revision, end, end === present) : undefined;
      if (end < present) {
        revision.from = Math.max(revision.from, (openSince ?? end) - every);
        continue;
      }
      this.revisions.delete(key);
      for (const sample of revision.samples) release(sample);
      const id = this.#context.groups.find(key);
      const live = this.#context.groups.states[id ?? -1];
      if (!live) continue;
      live.isLate = undefined;
      this.#context.groups.wake(id!, present + every);
    }
  }

  /** A group is about to fire. If its late matches are still gathering, they may show that the firing began earlier. */
  reviseBeforeFiring(key: string): void {
    const revision = this.revisions.get(key);
    const { groups, now } = this.#context;
    const end = now - this.#alert.everyMillis;
    if (!revision || end <= revision.from) return;
    this.#revise(key, revision, end, false);
    // The live windows hold the firing, so they may also resolve it.
    groups.states[groups.find(key)!]!.isLate = undefined;
  }

  /** Evaluates up to `end`. Returns the start of an episode that must be evaluated again: see `PastFirings.report`. */
  #revise(key: string, revision: Revision, end: number, isPresent: boolean): number | undefined {
    const alert = this.#alert;
    const { everyMillis: every, timeWindowMillis: window = every, forMillis, keepFiringMillis } = alert;
    const { start } = this.#context;
    const hash = hashOf(key);
    const roundUp = (time: number) => Math.ceil(time / every) * every;
    const reach = this.#reach;
    const first = roundUp(revision.from + 1);
    // The evaluations before the first that changes tell for how long the condition had held by then.
    let from = first - roundUp(forMillis + keepFiringMillis) - every;
    if (reach > window || isLow(alert)) from = Math.max(from, roundUp(Math.min(start, revision.from) + reach));
    if (this.#lacksHistory(hash, from - reach, revision)) {
      this.#giveUp(revision, revision.forgotten);
      // Windows that lack forgotten matches are evaluated only if more matches could not have undone a firing.
      if (!isMonotone(alert)) from = roundUp(this.#matches.forgottenUntil + reach + 1);
    }

    const cells = this.#matches.read(hash, from - reach, end);
    const baseline = this.#baseline;
    if (baseline?.hasForgotten(first)) this.#giveUp(revision, revision.matches);
    const past = baseline && {
      at: (time: number) => baseline.at(key, time),
      changeAfter: (time: number) => baseline.changeAfter(key, time),
    };
    const { episodes, state } = evaluatePast(alert, cells, from, end, past);
    const affected = episodes.filter(({ end }) => (end?.time ?? Infinity) >= first);
    const affectedUntil = revision.to + reach + forMillis + every;
    const finding = (reading: Reading, holds: boolean) => this.#finding(reading, holds, revision);
    const openSince = this.firings.report(key, affected, affectedUntil, finding);
    if (isPresent) this.firings.carryOver(key, state);
    return openSince;
  }

  /** Whether a group's other matches, from this time on, may have been forgotten. */
  #lacksHistory(hash: number, from: number, { to }: Revision): boolean {
    // A group that has only late matches is likely to have had no others then either.
    return from <= this.#matches.forgottenUntil && this.#matches.read(hash, to + 1, Infinity).length > 0;
  }

  /** Counts so many of a group's late matches as unjudged. */
  #giveUp(revision: Revision, matches: number): void {
    if (!revision.backfill) this.#context.count('unjudged', matches);
    revision.matches -= matches;
    revision.forgotten = 0;
  }

  #finding(
    { time, value, count, baseline }: Reading,
    holds: boolean,
    { samples, offset, backfill }: Revision,
  ): Finding {
    const before = samples.filter((one) => one.time < time);
    const shown = holds ? before.filter((one) => one.time >= time - this.#alert.timeWindowMillis!) : [];
    return {
      time,
      summary: describe(this.#alert, value, holds, baseline),
      evidence: [{ rule: this.#alert.rules[0]!.name, time, count, samples: shown.slice(-LINES_SHOWN) }],
      newest: before.at(-1),
      details: value === undefined ? {} : { value },
      offset,
      backfill,
    };
  }
}
