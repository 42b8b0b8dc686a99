import { detach } from '@logbuddy/base';
import { hashOf } from '../functions/hash.ts';
import type { Match } from '../match.ts';
import { release, type Sample } from '../sample.ts';
import type { History } from '../state/history.ts';
import type { AlertSpec } from './common.ts';
import type { Baseline } from './metric-baseline.ts';
import type { Condition } from './metric-condition.ts';
import { type Episode, evaluatePast, type Reading } from './metric-past.ts';
import { describe, isLow, isMonotone, LINES_SHOWN, type Own } from './metric-settings.ts';
import type { Context, Finding } from './type.ts';

/** What late matches may change of a group's live state. */
export interface LiveState extends Condition {
  /** When the firing that `status` shows began. */
  firedAt?: number;
  /** It fired on late matches of which more may come, so the live windows do not resolve it yet. */
  isLate?: boolean;
}

/** A group whose past windows must be evaluated again. */
interface Revision {
  /** The oldest late match that has not been evaluated, and the newest of all. */
  from: number;
  to: number;
  matches: number;
  /** How often it has been evaluated since its last match. */
  idlePasses: number;
  offset: number;
  /** All of its late matches are from an old file. */
  backfill: boolean;
  /** Some of them, oldest first, for the notifications. */
  samples: Sample[];
}

export type SavedRevision = [key: string, revision: Revision];

const MOST_SAMPLES = 40;
/** Late matches that come this near to the watermark have caught up with it. */
const NEAR_MILLIS = 2000;

/**
 * Judges a `metric`'s late matches with the other matches of their time. The windows that they fall in are evaluated
 * again from the alert's history, and a firing that has not been reported yet is sent with the time that a replay gives.
 */
export class LateWindows {
  readonly revisions = new Map<string, Revision>();
  readonly #alert: AlertSpec<Own>;
  readonly #context: Context<LiveState>;
  readonly #matches: History;
  /** The firings that are over: each cell has its end as its time, and its start as its value. */
  readonly #reported: History;
  readonly #groupOf: (key: string) => number;
  readonly #baseline: Baseline | undefined;

  /** `groupOf` gives the id of a group, which it opens with a state if need be. */
  constructor(
    alert: AlertSpec<Own>,
    context: Context<LiveState>,
    matches: History,
    groupOf: (key: string) => number,
    baseline?: Baseline,
  ) {
    this.#alert = alert;
    this.#context = context;
    this.#matches = matches;
    this.#reported = context.history();
    this.#groupOf = groupOf;
    this.#baseline = baseline;
  }

  /** Notes a late match, which is in the history already. `isShown`: its line helps to explain a firing. */
  add(match: Match, isShown: boolean): void {
    const { time, offset } = match;
    let revision = this.revisions.get(match.key);
    if (!revision) {
      revision = { from: time, to: time, matches: 0, idlePasses: 0, offset, backfill: true, samples: [] };
      this.revisions.set(detach(match.key), revision);
    }
    revision.from = Math.min(revision.from, time);
    revision.to = Math.max(revision.to, time);
    revision.matches++;
    revision.idlePasses = 0;
    revision.backfill &&= match.backfill === true;
    if (!isShown || revision.samples.push(this.#context.keep(match)) <= MOST_SAMPLES) return;
    // Every second one goes, from after the first few, so that those left are spread over the whole run.
    revision.samples = revision.samples.filter(
      (sample, place) => place < LINES_SHOWN || place % 2 === 0 || release(sample),
    );
  }

  /** A firing is over. Late matches of its time will not report it again. */
  noteOver(key: string, { firedAt }: LiveState, time: number): void {
    this.#reported.add(hashOf(key), time, firedAt ?? -Infinity, 1);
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
      if (end > revision.from) this.#revise(key, revision, end, end === present);
      if (end < present) {
        revision.from = Math.max(revision.from, end - every);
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

  #revise(key: string, revision: Revision, end: number, isPresent: boolean): void {
    const alert = this.#alert;
    const { everyMillis: every, timeWindowMillis: window = every, forMillis, keepFiringMillis } = alert;
    const { groups, start } = this.#context;
    const hash = hashOf(key);
    const roundUp = (time: number) => Math.ceil(time / every) * every;
    const reach = alert.metric.fn === 'spike' ? 2 * window : window;
    const first = roundUp(revision.from + 1);
    // The evaluations before the first that changes tell for how long the condition had held by then.
    let from = first - roundUp(forMillis + keepFiringMillis) - every;
    if (reach > window || isLow(alert)) from = Math.max(from, roundUp(Math.min(start, revision.from) + reach));
    if (this.#lacksHistory(hash, from - reach, revision)) return;

    const cells = this.#matches.read(hash, from - reach, end);
    const baseline = this.#baseline;
    if (baseline?.hasForgotten(first)) this.#giveUp(revision);
    const past = baseline && {
      at: (time: number) => baseline.at(key, time),
      changeAfter: (time: number) => baseline.changeAfter(key, time),
    };
    const { episodes, state } = evaluatePast(alert, cells, from, end, past);
    const reported = this.#reported.read(hash, from, Infinity);
    const affectedUntil = revision.to + reach + forMillis + every;
    for (const episode of episodes) {
      const [begins, ends] = [episode.start.time, episode.end?.time ?? Infinity];
      if (ends < first) continue;
      const live = groups.states[groups.find(key) ?? -1];
      const isFiring = live !== undefined && live.status !== 'quiet';
      if (isFiring && (live.firedAt ?? -Infinity) < ends) {
        if (live.isLate && episode.end) this.#resolve(key, live, episode.end, revision);
      } else if (begins <= affectedUntil && !reported.some(({ time, value }) => value < ends && time > begins)) {
        this.#report(key, episode, revision, isFiring);
      }
    }
    if (!isPresent) return;
    const live = groups.states[state.holds ? this.#groupOf(key) : (groups.find(key) ?? -1)];
    if (live && (live.status === 'quiet') === (state.status === 'quiet')) {
      live.holds = state.holds;
      live.since = state.since;
    }
  }

  /** Whether the other matches of that time are forgotten, and could have made the value less extreme. */
  #lacksHistory(hash: number, from: number, revision: Revision): boolean {
    const { forgottenUntil } = this.#matches;
    if (from > forgottenUntil || isMonotone(this.#alert)) return false;
    // A group that has only late matches is likely to have had no others then either.
    if (this.#matches.read(hash, revision.to + 1, Infinity).length === 0) return false;
    this.#giveUp(revision);
    return true;
  }

  /** Counts a group's late matches as unjudged. */
  #giveUp(revision: Revision): void {
    if (!revision.backfill) this.#context.count('unjudged', revision.matches);
    revision.matches = 0;
  }

  /** `isFiring`: the group has a later firing open, which a resolve would close. */
  #report(key: string, { start, end }: Episode, revision: Revision, isFiring: boolean): void {
    const context = this.#context;
    const isSent = context.fire(key, start.time, () => this.#finding(start, true, revision));
    if (isFiring) {
      this.#reported.add(hashOf(key), end?.time ?? context.now, start.time, 1);
      return;
    }
    const live = context.groups.states[this.#groupOf(key)]!;
    Object.assign(live, { status: isSent ? 'firing' : 'held', firedAt: start.time, isLate: true });
    if (end) this.#resolve(key, live, end, revision);
  }

  #resolve(key: string, live: LiveState, end: Reading, revision: Revision): void {
    if (live.status === 'firing') this.#context.send('resolved', key, this.#finding(end, false, revision));
    this.noteOver(key, live, end.time);
    Object.assign(live, { status: 'quiet', isLate: undefined });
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
