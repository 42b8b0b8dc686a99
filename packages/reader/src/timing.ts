import type { Item } from '@logbuddy/parse';
import type { Chunk, Poll } from '@logbuddy/sources';
import {
  type BacklogOffsets,
  type Clocks,
  FURTHEST_ZONE,
  findOffsets,
  MAX_AHEAD,
  MAX_DELAY,
  NO_TIME,
  type SenderClock,
  SenderClocks,
  type Tail,
  type TimeReport,
  WallClock,
} from '@logbuddy/time';
import { CopiedFiles } from './copied-files.ts';
import { LagTrial } from './lag-trial.ts';
import type { TimedPart } from './timed-part.ts';

export interface TimingSettings {
  disorderMillis: number;
  clocks: Clocks;
  finite: boolean;
  /** Senders bring the records, so they are live from the first. */
  isPushed: boolean;
  /** The source is a table, whose rows come in no order. */
  isTable: boolean;
  /** The source has `idleMillis`, so its lines may be an old log that is fed in at any speed. */
  entriesLead: boolean;
  /** The source has never been read, so no sender's lag is known. */
  isFirstStart: boolean;
  /** Other readers have other parts of the source. */
  isShared: boolean;
}

/** The reader's side of event time: it watches the chunks and the clocks, and fills in each epoch's `TimeReport`. */
export class Timing {
  readonly disorderMillis: number;
  readonly clocks: Clocks;
  /** Of the open epoch's items: the newest time, and the most that one was older than an earlier one. */
  batch = { newest: -Infinity, disorder: 0 };
  readonly #settings: TimingSettings;
  readonly #wall: WallClock;
  readonly #senders: SenderClocks;
  /** The wall time of the latest poll, and that at which the source was last read to its end. */
  #polledAt: number;
  #caughtUpAt: number | undefined;
  #hasReportedEnd = false;
  /** A step of the wall clock that no epoch has told of yet. */
  #stepMillis = 0;
  /** The parts that have given items since they were last reported as being at their end. */
  readonly #unreported = new Set<TimedPart>();
  /** For each part with records that cannot be read yet: the wall time before which all of its records were read. */
  #unfinished = new Map<string, number>();
  readonly #copiedFiles = new CopiedFiles();
  /** By a part's name: the offsets for its backlog, which its last lines showed when the reader opened. */
  #backlogOffsets = new Map<string, BacklogOffsets>();
  #lagTrial: LagTrial | undefined;

  constructor(settings: TimingSettings) {
    this.#settings = settings;
    this.disorderMillis = settings.disorderMillis;
    this.clocks = settings.clocks;
    this.#wall = new WallClock(settings.clocks);
    this.#senders = new SenderClocks(settings.disorderMillis);
    this.#polledAt = this.#wall.now;
    const { isFirstStart, isShared, finite } = settings;
    if ((isFirstStart || isShared) && !finite) this.#lagTrial = new LagTrial(isShared);
    if (settings.isPushed) this.#caughtUpAt = this.#polledAt;
  }

  /** The wall clock, less any step since `beginPoll`. */
  now(): number {
    return this.#wall.steady();
  }

  /** Whether the wall clock has been stepped. An open epoch must then be closed before the next poll. */
  get isStepped(): boolean {
    return this.#wall.isStepped;
  }

  restore(part: TimedPart, [label, clocks]: [string, SenderClock[]]): void {
    part.label = label;
    this.#senders.restore(label, clocks);
  }

  /** Learns from the last lines of parts that have a backlog whether their senders' clocks are wrong. */
  learnFromTails(tails: ReadonlyMap<string, Tail>): void {
    this.#backlogOffsets = findOffsets(tails, this.now());
  }

  clocksOf({ label }: TimedPart): [string, SenderClock[]] | undefined {
    const clocks = this.#senders.save(label);
    return clocks && [label, clocks];
  }

  beginPoll(): void {
    const step = this.#wall.read();
    this.#polledAt = this.#wall.now;
    if (step === 0) return;
    this.#stepMillis += step;
    this.#senders.step(step, this.#polledAt);
    if (this.#caughtUpAt !== undefined) this.#caughtUpAt += step;
    this.#unfinished.clear();
  }

  /** Gives a chunk's items their offsets, and notes in the report what their times show. */
  observe(part: TimedPart, { fields, records }: Chunk, items: Item[], report: TimeReport): void {
    const { finite, isPushed, isTable } = this.#settings;
    if (items.length > 0) this.#unreported.add(part);
    const path = fields._file;
    part.label = path ?? fields._peer ?? (isPushed ? 'senders' : part.label);
    if (path !== undefined && part.isNew) this.#copiedFiles.noteNew(part, path, this.#polledAt);
    if (finite || items.length === 0) return;
    const areCopied = path !== undefined && this.#copiedFiles.areCopied(part, path, items, this.#polledAt);
    const backlog = this.#backlogOffsets.get(part.name);
    if (backlog && !part.live) {
      this.#senders.observeBacklog(part.label, items, backlog, this.now(), report);
      return;
    }
    if (part.isNew) this.#senders.inherit(part.label);
    const senderAt = (time: number) => {
      const item = items.find((one) => one.time === time && one.ordinal <= (records?.ends.length ?? 0));
      return item && records?.fieldsOf?.(item.ordinal - 1)?._peer;
    };
    const now = this.now();
    const isOldLog = this.#settings.entriesLead && items[0]!.time < now - FURTHEST_ZONE;
    const arrival = { now, since: this.#caughtUpAt, mayBeSteady: !isTable && !areCopied && !isOldLog, senderAt };
    this.#senders.observe(part.label, items, arrival, report);
    if (areCopied) this.#copiedFiles.add(part, items);
  }

  /** Notes how far a poll's reading has come. `behind` are the parts that are not at their end. */
  endPoll(report: TimeReport, poll: Poll, behind: ReadonlySet<TimedPart>, parts: ReadonlyMap<string, TimedPart>): void {
    report.readUntil = undefined;
    // A part whose lines are late anyway, such as an old file that has turned up, holds up no other.
    const lateBefore = (this.#caughtUpAt ?? -Infinity) - MAX_DELAY;
    for (const part of behind) {
      const until = Math.max(part.readUntil, NO_TIME);
      if (!(part.isNew && until < lateBefore && until > NO_TIME))
        report.readUntil = Math.min(report.readUntil ?? until, until);
    }
    const hasMore = poll.lagUnit === 'commits' && poll.lag > 0;
    const isAtEnd = report.readUntil === undefined && !poll.error && !hasMore;
    const heldAt = poll.unfinished || this.#unfinished.size > 0 ? this.#heldAt(poll, parts) : Infinity;
    report.caughtUpAt = isAtEnd ? Math.min(this.#polledAt, heldAt) : undefined;
    if (report.readUntil! > heldAt) report.readUntil = Math.max(heldAt, report.readUntil! - MAX_DELAY);
    this.#caughtUpAt = report.caughtUpAt ?? this.#caughtUpAt;
    if (!this.#lagTrial) return;
    const times = { wallTime: this.#polledAt, monotonic: this.clocks.monotonic() };
    if (!this.#lagTrial.hold(report, parts.values(), behind, times)) this.#lagTrial = undefined;
  }

  /** Completes the report of an epoch. */
  close(report: TimeReport, behind: ReadonlySet<TimedPart>): void {
    const { finite, isPushed, isTable } = this.#settings;
    const { newest, disorder } = this.batch;
    report.wallTime = this.now();
    if (this.#stepMillis !== 0) report.stepMillis = this.#stepMillis;
    if (isPushed) report.pushed = true;
    report.turnedUp = this.#copiedFiles.takeSpan(behind);
    if (newest > -Infinity && !isTable) report.disorderMillis = disorder;
    let believed = isTable ? newest : -Infinity;
    for (const part of this.#unreported) {
      const { progress } = part;
      // A jump ahead that no later entry has confirmed counts once the part is at its end, unless it is to the future.
      const isBelieved = !behind.has(part) && (finite || progress.newest <= report.wallTime + MAX_AHEAD);
      believed = Math.max(believed, isBelieved ? progress.newest : progress.confirmed);
      if (!behind.has(part)) this.#unreported.delete(part);
      this.#reportDisorder(part, report);
    }
    if (believed === -Infinity && report.firstTime !== undefined)
      believed = Math.min(report.firstTime, report.readUntil ?? Infinity, report.wallTime);
    if (believed > -Infinity) report.newestTime = Math.max(believed, NO_TIME);
    if (report.firstTime !== undefined) report.firstTime = Math.min(report.firstTime, report.newestTime!);
    this.batch = { newest: -Infinity, disorder: 0 };
    this.#stepMillis = 0;
    this.#hasReportedEnd ||= report.caughtUpAt !== undefined;
  }

  /** In a backlog there is no arrival to compare with, so a sender's lag shows only as disorder. */
  #reportDisorder({ progress, label }: TimedPart, report: TimeReport): void {
    const { finite, isTable } = this.#settings;
    const isBacklog = finite || !this.#hasReportedEnd;
    if (isBacklog && !isTable && progress.lag > this.disorderMillis) {
      report.lags ??= [];
      report.lags.push({ part: label, millis: progress.lag, spanMillis: 0 });
    }
    progress.lag = 0;
  }

  /** The wall time up to which the parts with records that cannot be read yet, as in an open transaction, are complete. */
  #heldAt({ unfinished = [] }: Poll, parts: ReadonlyMap<string, TimedPart>): number {
    const before = this.#unfinished;
    this.#unfinished = new Map(
      unfinished.map((name) => {
        // After a start it is not known when the transaction began, so it gets the longest wait.
        const since = before.get(name) ?? this.#caughtUpAt ?? this.#polledAt - MAX_DELAY;
        return [name, Math.max(since, parts.get(name)?.progress.newest ?? -Infinity)];
      }),
    );
    return Math.min(...this.#unfinished.values());
  }
}
