import { advanceBacklog, BACKFILL_AGE, type Backlog } from './backfill.ts';
import type { Gap } from './gaps.ts';
import { isStray, type LagsState, lagToWaitFor, learnLags, type PartLag, waitOutStep } from './lags.ts';
import { MAX_AHEAD, MAX_DELAY, MINUTE, NO_TIME, roundOffset, SECOND } from './limits.ts';
import type { TimeReport } from './report.ts';
import type { Span } from './spans.ts';
import type { Step } from './step.ts';

export type { PartLag };

export interface WatermarkSettings {
  maxOutOfOrderMillis: number;
  /** The watermark follows the wall clock only after this much quiet, and stays this far behind it. */
  idleMillis: number;
  /** The log is read to its end and no further, so the wall clock plays no part. */
  finite?: boolean;
}

/** All that a watermark remembers. It is plain JSON, and is committed with the positions. Times do not have `skew` added. */
export interface WatermarkState {
  watermark?: number;
  /** The newest time of any entry, leaving out outliers. */
  newest?: number;
  skew: number;
  lags: LagsState;
  /** The lines that were there at the first start have been read, and the watermark may now follow the wall clock. */
  isCurrent: boolean;
  backlog?: Backlog;
  /** The wall time of the last report. */
  wallTime?: number;
  /** The wall time of the last report that had entries, or was a reader's first. */
  heardAt?: number;
  /** The wall time of the last step with `tick`. */
  tickedAt?: number;
  /** The last wall time at which the source was read to its end. */
  caughtUpAt?: number;
  asleepSince?: number;
  lastGap?: Span;
  /** After a downtime, the watermark stays where that began, while senders retry what was refused. */
  retries?: { from: number; until: number };
}

/** The times in the state that a step of the wall clock moves. */
const STEPPED = ['watermark', 'newest', 'wallTime', 'heardAt', 'tickedAt', 'caughtUpAt', 'asleepSince'] as const;
/**
 * After a first backlog that ends in the past, the watermark waits for this much quiet before it goes to the wall
 * clock. A busy log in a wrong time zone shows itself in that time.
 */
const SETTLE_MILLIS = 3 * SECOND;
/** Up to this many runs of very old entries count as strays, and not as an old log. */
const FEW_STRAYS = 10;
/** Senders are taken to retry through a downtime no longer than this. */
const LONGEST_SAFE_DOWNTIME = MINUTE;
/** After such a downtime, their retries are waited for as long as it lasted, and at most for this. */
const RETRY_MILLIS = 10 * SECOND;

/**
 * Turns a source's time reports into the steps of its engine. The watermark is the time before which no more entries
 * are expected. It follows the entries while the source is behind, and the wall clock once it is read to its end, less
 * the allowed disorder and the lag of the slowest sender. It never goes back once there has been an entry.
 */
export class Watermark {
  settings: WatermarkSettings;
  readonly state: WatermarkState;

  constructor(settings: WatermarkSettings, saved?: WatermarkState) {
    this.settings = settings;
    this.state = saved ?? { skew: 0, lags: { parts: [] }, isCurrent: false };
  }

  /** While `asleep`, the watermark does not move. The first step after a sleep reports that sleep as a gap. */
  advance(report: TimeReport, asleep = false): Step {
    const { state } = this;
    const { wallTime, firstTime, newestTime } = report;
    const clockGap = this.settings.finite ? undefined : this.#followWallClock(report);
    const backfill = this.#backfillOf(report);
    const rewind = newestTime !== undefined && state.newest === undefined && this.#rewind(report, backfill);
    state.backlog = advanceBacklog(state.backlog, report);
    const redated = this.#redate(report);
    if (asleep) state.asleepSince ??= this.#startOfSleep(report);
    if (newestTime !== undefined) state.newest = Math.max(newestTime, state.newest ?? newestTime);
    if (newestTime !== undefined || report.opened || state.heardAt === undefined) state.heardAt = wallTime;
    const gap = this.#gapOf(report, asleep) ?? clockGap;
    // A reader sees a lag when it decodes a chunk, which may be an epoch before the chunk's entries go out.
    if (newestTime !== undefined || report.lags || report.offsets) this.#learn(report);

    const tick = this.settings.finite || wallTime - (state.tickedAt ?? -Infinity) >= 0.9 * SECOND;
    if (tick) state.tickedAt = wallTime;
    const target = asleep ? -Infinity : this.#target(report);
    if (target > Math.max(state.watermark ?? NO_TIME, NO_TIME)) state.watermark = Math.floor(target);
    state.wallTime = wallTime;
    state.caughtUpAt = report.caughtUpAt ?? state.caughtUpAt;

    const { skew } = state;
    const skewed = (time: number | undefined) => (time === undefined || skew === 0 ? time : time + skew);
    const skewedSpan = <T extends Span>(span: T): T => ({ ...span, from: span.from + skew, to: span.to + skew });
    return {
      watermark: skewed(state.watermark),
      rewind: rewind || undefined,
      skew,
      firstTime: skewed(firstTime),
      newestTime: skewed(newestTime),
      disorderMillis: report.disorderMillis,
      completeUntil: skewed(report.completeUntil),
      lateUntil: target < state.watermark! ? skewed(Math.max(Math.floor(target), NO_TIME)) : undefined,
      tick: tick || undefined,
      asleep: asleep || undefined,
      gap: gap && skewedSpan(gap),
      backfill: backfill && skewedSpan(backfill),
      redated: redated?.map(skewedSpan),
    };
  }

  /** Where the watermark may go with this report. */
  #target({ wallTime, caughtUpAt, readUntil, pushed }: TimeReport): number {
    const { state } = this;
    const { maxOutOfOrderMillis: disorder, idleMillis, finite } = this.settings;
    const newest = state.newest ?? -Infinity;
    const quietMillis = wallTime - (state.heardAt ?? wallTime);
    const isCaughtUp = caughtUpAt !== undefined && !finite;
    state.isCurrent ||=
      isCaughtUp && (state.newest === undefined || newest >= wallTime - MAX_DELAY || quietMillis >= SETTLE_MILLIS);

    // Entries from the future wait for the wall clock, except for a first backlog from a zone that is ahead.
    const mayPassWallClock = finite || (!state.isCurrent && !pushed && newest > wallTime + MAX_AHEAD);
    const readTo = Math.min(readUntil ?? newest, newest, mayPassWallClock ? Infinity : wallTime);
    // A source with no entry yet needs a watermark at once, or an alert on silence would never begin to wait.
    const hasNoTime = state.newest === undefined && state.watermark === undefined;
    const isIdle = isCaughtUp && state.isCurrent && (quietMillis >= idleMillis || hasNoTime);
    const lag = lagToWaitFor(state.lags, Math.min(newest, wallTime), wallTime);
    const byWallClock = isIdle ? (hasNoTime ? wallTime : caughtUpAt) - idleMillis : -Infinity;
    // By default an idle source goes by `caughtUpAt` alone, since a part with an open transaction holds that back.
    const base = isIdle && idleMillis === 0 ? byWallClock : Math.max(readTo, byWallClock);
    // However long the lag, the watermark stays within `MAX_DELAY` of the entries that have been read.
    const target = Math.max(base - lag - disorder, readTo - Math.max(MAX_DELAY, disorder));
    if (wallTime >= (state.retries?.until ?? Infinity)) state.retries = undefined;
    return Math.min(target, (state.retries?.from ?? Infinity) - disorder);
  }

  #learn({ lags, offsets, wallTime, newestTime }: TimeReport): void {
    const { lastGap, newest = wallTime } = this.state;
    // Entries that senders kept during a gap are old because LogBuddy was away, so they show no lag.
    const isFromGap = (time: number) => lastGap && time >= lastGap.from - 5 * SECOND && time <= lastGap.to;
    const own = lags?.filter(({ millis }) => !isFromGap(wallTime - millis));
    const present = newestTime === undefined ? wallTime : Math.min(newest, wallTime);
    learnLags(this.state.lags, { lags: own, offsets }, this.settings.finite ? newest : present);
  }

  /**
   * Deals with a step of the wall clock.
   * - A large step is added to `skew`, so that the engine's time goes on evenly.
   * - After a small step back, the watermark stays where it is until the clock has caught up.
   * - A small step forward is returned as a gap: senders whose clocks made the same step have no lines for that time.
   */
  #followWallClock({ wallTime, stepMillis = 0, opened, caughtUpAt }: TimeReport): Gap | undefined {
    const { state } = this;
    // The clock may also have gone back while no reader watched it.
    const back = opened ? Math.max(0, (state.wallTime ?? wallTime) + stepMillis - wallTime) : 0;
    const step = stepMillis - Math.ceil(back / SECOND) * SECOND;
    // A large step back has raised `skew`. A step forward that fits within that is taken as the clock's correction.
    const undoesStepBack = step > 0 && step <= state.skew;
    const isLarge =
      undoesStepBack || step > MAX_DELAY || (step < 0 && (state.watermark ?? wallTime) > wallTime + MAX_AHEAD);
    if (isLarge) this.#rebase(step, STEPPED);
    else if (step !== 0) state.heardAt = state.tickedAt = wallTime;
    if (step !== 0) state.retries = undefined;
    if (step !== 0) waitOutStep(state.lags, isLarge ? 0 : step, wallTime);
    // A first backlog that ends in the future is from a zone that is ahead, and its next entries will have an offset.
    // The skew takes that offset up, so that they follow on from the backlog.
    const ahead = state.isCurrent || caughtUpAt === undefined ? 0 : (state.watermark ?? wallTime) - wallTime;
    if (ahead > MAX_AHEAD) this.#rebase(roundOffset(-ahead), ['watermark', 'newest']);
    return step > 0 && !isLarge ? { from: wallTime - step, to: wallTime } : undefined;
  }

  /** The times in reports have jumped by `millis`. Moves the saved `times` along, and cancels the jump in `skew`. */
  #rebase(millis: number, times: readonly (typeof STEPPED)[number][]): void {
    const { state } = this;
    state.skew -= millis;
    for (const name of times) if (state[name] !== undefined) state[name] += millis;
    for (const lag of state.lags.parts) lag.at += millis;
    state.lastGap = undefined;
  }

  /**
   * Before a source's first entry, its watermark follows the wall clock for the sake of alerts on silence. The first
   * entries may be an old log, so this starts the watermark afresh from them, and returns true. A few very old entries
   * may instead be from one sender in a wrong zone. For those it returns false, unless the source is a table or has
   * `idleMillis`.
   */
  #rewind({ lags = [], completeUntil }: TimeReport, backfill: Span | undefined): boolean {
    const far = lags.filter(({ millis }) => millis > MAX_DELAY);
    const areStrays = far.length > 0 && far.length <= FEW_STRAYS && far.every(isStray);
    if (areStrays && completeUntil === undefined && this.settings.idleMillis === 0) return false;
    Object.assign(this.state, { watermark: undefined, isCurrent: false });
    if (backfill) this.state.backlog = undefined;
    return true;
  }

  /** For offsets that have just been found: which earlier entries the engine must move, and how far. */
  #redate({ offsets }: TimeReport): Step['redated'] {
    const { state } = this;
    const found = offsets?.flatMap(({ earlier, millis }) => (earlier ? [{ ...earlier, by: millis }] : []));
    if (!found?.length || state.isCurrent) return found;
    // The watermark is still at the end of this sender's backlog. With the offset in the skew, no entry has to move.
    this.#rebase(found[0]!.by, ['watermark', 'newest']);
    return undefined;
  }

  /** The times of a copied file's lines that are old enough to be backfill. */
  #backfillOf({ turnedUp }: TimeReport): Span | undefined {
    const before = (this.state.caughtUpAt ?? -Infinity) - BACKFILL_AGE;
    return turnedUp && turnedUp.from < before ? { from: turnedUp.from, to: Math.min(turnedUp.to, before) } : undefined;
  }

  /** The event time at which a sleep begins: the wall clock's if the watermark follows that, else its first entry's. */
  #startOfSleep({ wallTime, firstTime = wallTime, caughtUpAt }: TimeReport): number {
    const { isCurrent, watermark = -Infinity, caughtUpAt: before = -Infinity } = this.state;
    const isOnWallClock = isCurrent && caughtUpAt !== undefined && this.settings.idleMillis === 0;
    return Math.max(Math.min(firstTime, wallTime), watermark, isOnWallClock ? before : -Infinity);
  }

  /** The gap that ends with this report, if any: a downtime, a sleep, or records that were lost. */
  #gapOf({ wallTime, firstTime, gap, lost }: TimeReport, asleep: boolean): Gap | undefined {
    const { state } = this;
    const downSince = gap ? state.caughtUpAt : undefined;
    const asleepSince = asleep ? undefined : state.asleepSince;
    const lostSince = lost === undefined ? undefined : (state.watermark ?? wallTime);
    if (downSince === undefined && asleepSince === undefined && lostSince === undefined) return undefined;
    const from = Math.min(downSince ?? Infinity, asleepSince ?? Infinity, lostSince ?? Infinity);
    const present = state.isCurrent ? wallTime : (state.newest ?? wallTime);
    const to = Math.max(from, downSince === undefined && asleepSince === undefined ? (firstTime ?? present) : present);
    if (!asleep) state.asleepSince = undefined;
    state.lastGap = { from, to };
    const downMillis = wallTime - (downSince ?? wallTime);
    const isLong = downMillis > LONGEST_SAFE_DOWNTIME;
    if (downMillis > 0 && !isLong && !state.retries)
      state.retries = { from: downSince!, until: wallTime + Math.min(downMillis, RETRY_MILLIS) };
    return {
      from,
      to,
      lagMillis: lagToWaitFor(state.lags, to, wallTime) || undefined,
      lossy: lost !== undefined || isLong,
    };
  }
}
