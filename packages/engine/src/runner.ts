import type { Entry } from '@logbuddy/checks';
import type { Notification } from '@logbuddy/protocol';
import { type Gap, type Gaps, HOUR, type Step } from '@logbuddy/time';
import { compose } from './compose.ts';
import type { Feeding } from './feeding.ts';
import { detachMatch, KeptSamples } from './kept-samples.ts';
import { LateJudge } from './late-judge.ts';
import type { Limits } from './limits.ts';
import type { Match } from './match.ts';
import { MatchMaker } from './match-maker.ts';
import type { Sample } from './sample.ts';
import type { SourceTime } from './source-time.ts';
import { type EngineSpec, sampleFields } from './spec.ts';
import { newAgenda } from './state/agenda.ts';
import { Arrivals } from './state/arrivals.ts';
import { Cooldowns } from './state/cooldowns.ts';
import { Groups } from './state/groups.ts';
import { History } from './state/history.ts';
import { redate } from './state/late-matches.ts';
import { ReorderBuffer } from './state/reorder.ts';
import { StepNotifications } from './step-notifications.ts';
import type { AlertSpec } from './types/common.ts';
import { typeOf } from './types/index.ts';
import type { Context, Detector, DropKind, Events, Finding } from './types/type.ts';

/** How long a history is kept beyond the alert's windows, while it has room. */
const HISTORY_MILLIS = 6 * HOUR;

/**
 * Runs one alert. It holds the alert's matches until the watermark passes them, gives them and the timers to the alert's
 * `Detector` in time order, and makes notifications of the detector's findings. It is also that detector's `Context`,
 * where most of its public members are described. saved/runner-state.ts saves and loads it.
 */
export class Runner implements Context<unknown> {
  readonly alert: AlertSpec;
  readonly groups: Groups<unknown>;
  readonly detector: Detector<unknown>;
  readonly showsFields: boolean;
  readonly limits: Limits;
  readonly historyCells: number;
  readonly cooldowns: Cooldowns;
  /** The matches that wait for the watermark. */
  readonly buffer = new ReorderBuffer();
  /** Present where it takes another alert's firings as matches, or gives its own to one. */
  feeding: Feeding | undefined;
  /** The match that its detector has been handed, until that returns. */
  judging: Match | undefined;
  now = -Infinity;
  start = Infinity;
  missedUntil = -Infinity;
  /** `generation` numbers the reload that began its state. That and `sent` go into each notification's id. */
  counts = { generation: 0, sent: 0, droppedGroups: 0, droppedWaits: 0, skippedChecks: 0, unjudged: 0 };
  readonly agenda = newAgenda();
  readonly late: LateJudge;
  readonly histories: History[] = [];

  /** Kept until the end of its next step. */
  #headroom: number | undefined;
  readonly #on: Events;
  readonly #out = new StepNotifications(() => [this.counts.generation, this.counts.sent++]);
  readonly #spec: Pick<EngineSpec, 'source' | 'maxOutOfOrderMillis'>;
  readonly #time: SourceTime;
  readonly #kept = new KeptSamples();
  /** Made at the first match, which most alerts of a large set never have. */
  #maker: MatchMaker | undefined;
  /** Present in a step from when the groups are many. */
  #arrivals: Arrivals | undefined;
  #fields: readonly string[] = [];

  constructor({ source, maxOutOfOrderMillis, alerts }: EngineSpec, alert: AlertSpec, time: SourceTime, limits: Limits) {
    this.#spec = { source, maxOutOfOrderMillis };
    this.#time = time;
    this.historyCells = Math.max(limits.leastHistoryCells, limits.historyCells / alerts.length);
    this.alert = alert;
    this.limits = limits;
    this.showsFields = sampleFields(alert).length > 0;
    this.cooldowns = new Cooldowns(alert.cooldownMillis, alert.maxGroups, () => this.counts.droppedGroups++);
    this.groups = new Groups(alert.maxGroups, (id) => {
      this.counts.droppedGroups++;
      this.#on.retire?.(id);
    });
    this.late = new LateJudge(this, time, maxOutOfOrderMillis, () => this.#pruneHistories());
    this.detector = typeOf(alert).run(alert, this);
    this.#on = this.detector.on ?? {};
  }

  get skew(): number {
    return this.#time.skew;
  }

  get gaps(): Gaps {
    return this.#time.gaps;
  }

  get isFull(): boolean {
    return this.#out.length >= this.#time.slice;
  }

  /** The watermark at which it next has something to do. */
  get dueAt(): number {
    if (this.agenda.dueKeys.length > 0) return this.now;
    const next = Math.min(this.agenda.beginAt, this.agenda.tickAt, this.groups.timers.earliest, this.buffer.earliest);
    return next + (this.alert.holdMillis ?? 0);
  }

  /** See `Engine.headroom`. */
  get headroom(): number {
    this.#headroom ??= this.detector.onArrival === 'all' ? (this.detector.headroom?.() ?? 0) : Infinity;
    return this.#headroom;
  }

  get isGatheringLate(): boolean {
    return this.late.isGathering;
  }

  /**
   * After a step: until the watermark reaches this, steps would do nothing but move `now`. That excludes those with a
   * match for it, and those with a gap or a change of clocks.
   */
  get restsUntil(): number {
    const { buffer } = this;
    if (
      this.agenda.phase !== 'running' ||
      this.feeding ||
      this.isGatheringLate ||
      buffer.earliest < Infinity ||
      buffer.bytes > 0
    )
      return -Infinity;
    let until = Math.min(this.dueAt, this.cooldowns.groups.timers.earliest);
    for (const history of this.histories) until = Math.min(until, history.restsUntil);
    return until;
  }

  /** Whether a step with no entries would change anything but `now`. */
  hasWorkFor({ watermark = -Infinity, firstTime, tick, completeUntil = Infinity }: Step): boolean {
    if (this.agenda.phase === 'new' || (this.agenda.phase !== 'running' && firstTime !== undefined)) return true;
    if (this.dueAt <= watermark || (tick && this.isGatheringLate)) return true;
    return (
      this.detector.onArrival === 'all' && this.buffer.earliest < Infinity && this.buffer.earliest <= completeUntil
    );
  }

  /** Learns where the plan puts its fields. */
  bind(fields: readonly string[]): void {
    this.#maker = undefined;
    this.#fields = fields;
    this.feeding = undefined;
  }

  /** Begins a step. `watermark` is still that of the step before. `isStepped`: the skew has changed since then. */
  beginStep(watermark: number, isStepped: boolean): void {
    const { rewind, gap, redated, firstTime, asleep, completeUntil, watermark: next } = this.#time.step;
    if (rewind) {
      // The groups that are still due get their timers back, since no group can be judged at a time of -Infinity.
      for (const key of this.agenda.dueKeys.splice(0)) {
        const id = this.groups.find(key);
        if (id !== undefined) this.groups.wake(id, this.now);
      }
      this.now = -Infinity;
      this.cooldowns.clear();
    }
    if (gap) this.#endGap(gap, next ?? watermark);
    this.advance(watermark);
    if (isStepped) this.#on.clockStep?.();
    if (completeUntil === undefined) this.#releaseWaiting(Infinity);
    if (redated) this.#on.redate?.(redated);
    for (const match of redated ? this.late.matches.redate(redated) : []) {
      if (match.time < this.now) this.late.add(match);
      else this.#addOnTime(match);
    }
    if (asleep) return;
    if (firstTime !== undefined) this.#sawEntry(firstTime);
    else if (next !== undefined) this.#sawSilence(next + this.#spec.maxOutOfOrderMillis);
  }

  /**
   * Takes an entry that matches `rules`, after it has advanced to any `watermark`. The entry's time plus `offset` is the
   * engine's time, and `row` is its place in the step. For `turn`, see `Match`.
   */
  add(entry: Entry, offset: number, rules: readonly number[], row: number, watermark = -Infinity, turn?: number): void {
    this.#maker ??= new MatchMaker(this.alert, this.#fields);
    const maker = this.#maker;
    if (rules.length === 1 || !maker.hasSeveralGroupings)
      this.#receive(maker.make(entry, offset, rules, row), watermark, turn);
    else
      for (const some of maker.byGroup(entry, rules))
        this.#receive(maker.make(entry, offset, some, row), watermark, turn);
  }

  #receive(match: Match, watermark: number, turn: number | undefined): void {
    if (this.feeding) match.turn = turn ?? this.#time.turn;
    // A feeder and its listeners move each other's time on, so none of them may hold matches back.
    if (this.groups.size > this.limits.cachedGroups && !this.feeding)
      this.#arrivals ??= new Arrivals(this.groups, this.#addMatch.bind(this));
    if (this.#arrivals) this.#arrivals.add(match, watermark);
    else this.#addMatch(match, watermark);
  }

  #addMatch(match: Match, watermark: number): void {
    // Another entry of the watermark's own time may follow, and must come before a feeder's firings of that time.
    if (watermark > -Infinity) this.advance(this.feeding ? watermark - 1 : watermark);
    const { step } = this.#time;
    // The batch that shows a sender's offset may also hold its last entries from before.
    if (step.redated && match.time < this.now) redate(match, step.redated);
    if (step.asleep) this.#on.asleep?.(match);
    else if (match.time < this.now) this.late.add(match);
    else this.#addOnTime(match);
  }

  /** Ends a step. `watermark` is now that step's own. */
  endStep(watermark: number): void {
    const { tick, completeUntil } = this.#time.step;
    this.#arrivals?.flush();
    this.#arrivals = undefined;
    if (tick) this.late.tick();
    this.advance(watermark);
    if (completeUntil !== undefined) this.#releaseWaiting(completeUntil);
  }

  /**
   * Runs the timers and judges the waiting matches up to `until`, in time order. Time with nothing due costs nothing.
   * Feeders may hold it back, but not behind `least`.
   */
  advance(until: number, least = -Infinity): void {
    const { agenda } = this;
    const { timers } = this.groups;
    const watermark = this.feeding ? Math.max(least, this.feeding.advanceFeeders(until)) : until;
    if (watermark > this.now) this.late.judgeIfCaughtUp();
    for (;;) {
      const due = agenda.dueKeys.length > 0 ? this.now : Math.min(agenda.beginAt, agenda.tickAt, timers.earliest);
      const waiting = this.buffer.earliest;
      const next = Math.min(due, waiting);
      if (next > watermark || next === Infinity) break;
      if (this.isFull) return;
      if (next > this.now) this.now = next;
      if (due <= waiting) this.#runTimers();
      else this.#judge(this.buffer.take());
    }
    if (watermark > this.now) this.now = watermark;
  }

  /**
   * No more entries will come. Those that still wait after `until` are outliers, and are judged with no time passing.
   * Where feeders hold the alert back, its matches go on waiting, as firings of their time may still be missing.
   */
  finish(until: number): void {
    if (this.late.isGathering) this.late.judge(true);
    this.advance(until);
    // A type with a `finish` event, such as `report`, sends all that it has.
    const isHeld = Boolean(this.alert.holdMillis) && !this.#on.finish;
    while (!isHeld && this.buffer.earliest < Infinity) this.#hand(this.buffer.take());
    this.#on.finish?.();
  }

  /** Before a reload resets the alert: a type with a `finish` event, such as `report`, sends what it has up to `newest`. */
  flush(newest: number): void {
    if (!this.#on.finish) return;
    this.finish(newest);
    this.#out.assignIds();
  }

  revise(): void {
    this.#on.revise?.();
  }

  /** Resolves the groups that are firing, because a reload removes or resets the alert. */
  retire(): void {
    if (this.#on.retire) for (const id of this.groups.ids()) this.#on.retire(id);
    this.#out.sortNew();
  }

  /** Returns the step's notifications, and lets go of the step's batch. */
  takeNotifications(): readonly Notification[] {
    const { journal } = this.#time;
    for (const match of this.buffer.takeNew()) detachMatch(match, journal);
    if (this.late.isGathering) for (const match of this.late.matches.takeNew()) detachMatch(match, journal);
    else this.#pruneHistories();
    this.#kept.endStep(journal);
    this.late.endStep();
    this.#headroom = undefined;
    this.cooldowns.expire(this.now);
    return this.#out.take();
  }

  history(): History {
    const keepMillis = HISTORY_MILLIS + 2 * (this.alert.timeWindowMillis ?? 0);
    return this.histories[this.histories.push(new History(this, this.historyCells, keepMillis)) - 1]!;
  }

  keep(match: Match, replaced?: Sample): Sample {
    return this.#kept.keep(match, replaced);
  }

  keepLine({ row, line }: Match): void {
    if (row >= 0 && line !== undefined) this.#time.journal?.line(row, line);
  }

  fire(key: string, time: number, finding: () => Omit<Finding, 'time'>): boolean {
    const suppressed = this.cooldowns.pass(key, time, this.now);
    if (suppressed === undefined) return false;
    const found = { time, ...finding() };
    if (!this.alert.silent)
      this.#out.add(compose(this.#spec.source, this.alert, 'firing', key, suppressed, found, this.skew));
    this.feeding?.feed(key, found);
    this.#time.onChange(this.alert, key, true, found);
    return true;
  }

  cooldownEnd(key: string): number {
    return this.cooldowns.end(key);
  }

  send(status: 'resolved' | 'report', key: string, finding: Finding): void {
    if (!this.alert.silent) this.#out.add(compose(this.#spec.source, this.alert, status, key, 0, finding, this.skew));
    if (status === 'resolved') this.#time.onChange(this.alert, key, false, finding);
  }

  tickAt(time: number): void {
    if (time < this.agenda.tickAt) this.agenda.tickAt = time;
  }

  count(kind: DropKind, by = 1): void {
    this.counts[kind] += by;
  }

  #sawEntry(firstTime: number): void {
    if (this.agenda.phase === 'running') return;
    this.agenda.phase = 'beginning';
    this.start = Infinity;
    // A later batch may be older, as another reader's share or a table's rows may be.
    const at = Math.max(firstTime, this.missedUntil);
    if (at < this.agenda.beginAt - this.#spec.maxOutOfOrderMillis) this.agenda.beginAt = at;
  }

  #sawSilence(time: number): void {
    if (this.agenda.phase !== 'new') return;
    this.agenda.phase = 'silent';
    this.start = Math.max(time, this.missedUntil);
    this.#on.begin?.(true);
  }

  #endGap(gap: Gap, watermark: number): void {
    // The matches from before the gap come first, as far as the watermark allows.
    this.advance(Math.min(gap.from, watermark));
    this.#on.gap?.(gap);
  }

  #addOnTime(match: Match): void {
    const { detector } = this;
    if (detector.arrive?.(match) === false) return;
    const isEager =
      detector.onArrival === 'all' && (this.#time.step.completeUntil === undefined || detector.needsNoOrder);
    if (isEager) this.#hand(match);
    // Among feeders and listeners, a match of this time with an earlier turn may still come in this step.
    else if (match.time <= this.now && this.agenda.dueKeys.length === 0 && !this.feeding) this.#judge(match);
    else this.buffer.add(match);
  }

  #pruneHistories(): void {
    for (const history of this.histories) {
      history.prune();
      if (this.#time.step.tick && !this.late.isGathering) history.dropIndexes();
    }
  }

  /** For an alert that decides on arrival: judges the matches up to `time` that were held by a step's `completeUntil`. */
  #releaseWaiting(time: number): void {
    if (this.detector.onArrival !== 'all') return;
    while (this.buffer.earliest <= time && this.buffer.earliest < Infinity) this.#hand(this.buffer.take());
  }

  #judge(match: Match): void {
    // Within the allowed disorder, a match may be older than the entry that arrived first.
    if (this.agenda.phase === 'beginning' && match.time >= Math.max(this.now, this.missedUntil)) this.#begin();
    this.#hand(match);
  }

  #hand(match: Match): void {
    this.judging = match;
    this.detector.match(match);
    this.judging = undefined;
  }

  #begin(): void {
    this.agenda.phase = 'running';
    this.agenda.beginAt = Infinity;
    this.start = this.now;
    this.#on.begin?.(false);
  }

  #runTimers(): void {
    const { agenda, detector, groups, now } = this;
    this.#out.assignIds();
    if (agenda.beginAt <= now) this.#begin();
    if (agenda.tickAt <= now) {
      agenda.tickAt = Infinity;
      this.#on.tick!();
    }
    // The heap gives timers of the same time in an order that a restore changes. They are sorted by key where that order
    // affects the result: the step may fill up before all have run, or new cooldowns may push out older ones.
    const mayFillStep = groups.size + this.#out.length > this.#time.slice && detector.onArrival !== 'all';
    if (!mayFillStep && agenda.dueKeys.length === 0 && this.cooldowns.hasRoomFor(groups.size)) {
      while (groups.timers.earliest <= now) detector.wake!(groups.timers.take());
    } else {
      if (agenda.dueKeys.length === 0) agenda.dueKeys = groups.takeDue(now).reverse();
      while (agenda.dueKeys.length > 0 && !this.isFull) {
        const id = groups.find(agenda.dueKeys.pop()!);
        if (id !== undefined) detector.wake!(id);
      }
    }
    this.#out.sortNew();
  }
}
