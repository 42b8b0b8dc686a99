import { isDeepStrictEqual } from 'node:util';
import type { Entry } from '@logbuddy/checks';
import type { Notification } from '@logbuddy/protocol';
import { Gaps, type Step } from '@logbuddy/time';
import { cancel, cooldownsOfFirings, cooldownsOfKeys } from './cancelled-cooldowns.ts';
import { Exporter } from './derived/exporter.ts';
import { LIMITS, type Limits } from './limits.ts';
import { Router } from './router.ts';
import { RuleCounts } from './rule-counts.ts';
import { Runner } from './runner.ts';
import { Runners } from './runners.ts';
import { type CancelledCooldown, type JournalHead, JournalWriter, readJournal } from './saved/journal.ts';
import { loadRunner, saveRunner } from './saved/runner-state.ts';
import { fromPieces, type SavedRecord, toPieces } from './saved/snapshot.ts';
import { SourceTime } from './source-time.ts';
import { type EngineSpec, stateIdentityOf } from './spec.ts';
import { type AlertStanding, standingsOf } from './standing.ts';
import { DROPS, type EngineStats, statsOf } from './stats.ts';

export interface JudgeOptions {
  /** Gets the journal record that `restore` needs to repeat this step. */
  save?(record: Buffer): void;
  /** An alert stops after about this many notifications. `isBehind` then asks for another step. */
  slice?: number;
}

/** Judges one source's entries against its watermark. What it does depends on nothing but its spec and its steps. */
export class Engine {
  #spec: EngineSpec;
  readonly #limits: Limits;
  readonly #time = new SourceTime();
  #runners: Runners;
  #router: Router;
  #ruleCounts: RuleCounts;
  #exporter: Exporter;
  #watermark = -Infinity;
  #newest = -Infinity;
  /** The drops here are those of alerts that a reload removed or reset. A running alert's are in its `Runner`. */
  #counts = { late: 0, reloads: 0, droppedGroups: 0, droppedWaits: 0, skippedChecks: 0, unjudged: 0 };

  constructor(spec: EngineSpec, limits: Partial<Limits> = {}) {
    this.#spec = spec;
    this.#limits = { ...LIMITS, ...limits };
    const runners = spec.alerts.map((alert) => new Runner(spec, alert, this.#time, this.#limits));
    this.#runners = new Runners(runners);
    this.#router = new Router(spec, this.#runners);
    this.#ruleCounts = new RuleCounts(spec);
    this.#exporter = new Exporter(spec, this.#time);
  }

  /** The engine that wrote `snapshot`, after it has judged the steps in `journal` again. */
  static restore(snapshot: Iterable<Buffer>, journal: Iterable<Buffer>, limits?: Partial<Limits>): Engine {
    const engine = Engine.load(fromPieces(snapshot), limits);
    for (const record of journal) engine.redo(record);
    return engine;
  }

  /** The engine whose snapshot has these records. */
  static load(records: Iterable<SavedRecord>, limits?: Partial<Limits>): Engine {
    let engine: Engine | undefined;
    let place = -1;
    for (const record of records) {
      const [kind, saved] = record;
      if (kind === 'alert') place++;
      if (engine) {
        loadRunner(engine.#runners.all[place]!, record, engine.#time);
        continue;
      }
      engine = new Engine(saved.spec, limits);
      engine.#watermark = saved.watermark ?? -Infinity;
      engine.#newest = saved.newest ?? -Infinity;
      engine.#time.skew = saved.skew;
      engine.#time.gaps = new Gaps(saved.gaps);
      Object.assign(engine.#counts, saved.counts);
      engine.#ruleCounts.load(saved.rules);
    }
    if (!engine) throw new RangeError('the snapshot is empty');
    return engine;
  }

  get spec(): EngineSpec {
    return this.#spec;
  }

  /** A `slice` ended the last step early. Judge an empty one to go on. */
  get isBehind(): boolean {
    return this.#runners.some(this.#watermark, (runner) => runner.dueAt <= this.#watermark);
  }

  /** Whether some alert is still gathering a run of late matches, whose windows it judges when the run is over. */
  get isGatheringLate(): boolean {
    return this.#runners.some(-Infinity, (runner) => runner.isGatheringLate);
  }

  /** How many more entries can come, in time, before one raises a notification on its arrival. */
  headroom(): number {
    let least = Number.MAX_SAFE_INTEGER;
    for (const { headroom } of this.#runners.all) {
      least = Math.min(least, headroom);
      if (least <= 0) break;
    }
    return least;
  }

  /** Whether a step with no entries would do more than move the watermark. */
  hasWorkFor(step: Step): boolean {
    return this.#disturbs(step) || this.#runners.some(step.watermark ?? -Infinity, (runner) => runner.hasWorkFor(step));
  }

  judge(entries: Iterable<Entry>, step: Step, { save, slice }: JudgeOptions = {}): Notification[] {
    const { match, stateSlots } = this.#router;
    const journal = save && new JournalWriter(stateSlots);
    this.#time.journal = journal;
    this.#exporter.clear();
    this.#beginStep({ step, slice });
    let row = 0;
    for (const entry of entries) {
      const checks = match(entry);
      journal?.row(entry, checks);
      this.#exporter.addMatch(entry, checks);
      this.#addEntry(entry, checks, row++);
    }
    this.#endStep();
    const forcedTo = this.#keepWithinBounds();
    const notifications = this.#takeNotifications();
    save?.(journal!.finish({ step, slice, forcedTo }));
    return notifications;
  }

  /** Repeats a journal record, and sends nothing. `adapt` may change what the record says of time. */
  redo(record: Buffer, adapt = (head: JournalHead, _entries: Entry[]) => head): void {
    const { head: saved, rows } = readJournal(record, this.#router.fields, this.#router.stateSlots);
    const head = adapt(
      saved,
      rows.map(({ entry }) => entry),
    );
    if (head.cancelled) cancel(this.#runners.all, head.cancelled);
    if (!head.step) return;
    this.#beginStep(head);
    for (const [row, { entry, checks }] of rows.entries()) this.#addEntry(entry, checks, row);
    this.#endStep();
    if (head.forcedTo !== undefined) this.#force(head.forcedTo);
    this.#takeNotifications();
    this.#exporter.clear();
  }

  /** The matches and firings of the last step that derived sources need. The next step discards any that are not taken. */
  takeExports(step: Step): ReturnType<Exporter['take']> {
    return this.#exporter.take(step);
  }

  /**
   * Ends the cooldowns that `firings` began, as nobody was told of them. Those of `backfill`, which paged nobody, end at
   * `wallTime`, and so hold back only old lines. Returns the journal record, if any.
   */
  cancelCooldowns(firings: Notification[], backfill: Notification[] = [], wallTime = 0): Buffer | undefined {
    return this.#cancelAndJournal(cooldownsOfFirings(this.#spec, firings, backfill, wallTime, this.#time.skew));
  }

  /**
   * Ends the cooldowns of the groups whose notifications have these keys. It takes keys because the store has a group's
   * values only after masking. Returns the journal record, if any.
   */
  endCooldowns(notificationKeys: ReadonlySet<string>): Buffer | undefined {
    return this.#cancelAndJournal(cooldownsOfKeys(this.#spec, this.#runners.all, notificationKeys));
  }

  /** Ends a replay: the watermark moves to `until`, or else to the newest entry's time. */
  finish(until = this.#newest): Notification[] {
    this.#watermark = Math.max(this.#watermark, until);
    for (const runner of this.#runners.wake(Infinity)) runner.finish(this.#watermark);
    return this.#takeNotifications();
  }

  /** Swaps the spec. Journal records from before and after do not mix: take a snapshot next. */
  reconfigure(spec: EngineSpec, wallTime = Infinity): Notification[] {
    if (isDeepStrictEqual(spec, this.#spec)) return [];
    const generation = ++this.#counts.reloads;
    this.#exporter = new Exporter(spec, this.#time);
    const old = new Map(this.#runners.upToDate().map((runner) => [runner.alert.key, runner]));
    const runners = spec.alerts.map((alert) => {
      const before = old.get(alert.key);
      const keepsState = before && isDeepStrictEqual(stateIdentityOf(before.alert), stateIdentityOf(alert));
      if (keepsState) old.delete(alert.key);
      if (keepsState && isDeepStrictEqual(before.alert, alert)) return before;
      const runner = new Runner(spec, alert, this.#time, this.#limits);
      runner.counts.generation = generation;
      runner.missedUntil = Math.min(this.#newest, wallTime + this.#time.skew);
      if (!keepsState) return runner;
      for (const record of fromPieces(toPieces(saveRunner(before)))) loadRunner(runner, record, this.#time);
      runner.revise();
      return runner;
    });
    const kept = new Set(spec.alerts.map(({ key }) => key));
    for (const runner of old.values()) {
      // A removed alert has no endpoints left, and nobody who wants its report.
      if (kept.has(runner.alert.key)) runner.flush(this.#newest);
      runner.retire();
      for (const drop of DROPS) this.#counts[drop] += runner.counts[drop];
    }
    this.#exporter.beginStreams(this.#spec, runners);
    this.#spec = spec;
    this.#runners = new Runners(runners);
    this.#router = new Router(spec, this.#runners);
    this.#ruleCounts = new RuleCounts(spec, { before: this.#ruleCounts, generation });
    const last = [...old.values()].flatMap((runner) => runner.takeNotifications());
    return [...last, ...this.#takeNotifications(runners)];
  }

  /** The spec and all state, in pieces of at most 1 MiB. Take them all before the next step. */
  snapshot(): Iterable<Buffer> {
    return toPieces(this.#save());
  }

  /**
   * How far each alert is from firing, for the group of an entry with these fields. `matches` says which rules the entry
   * matches, since a rule may have its own `groupBy`. Without it, `fields` has each group under its alert's own names.
   */
  standings(fields: ReadonlyMap<string, string | undefined>, matches?: (rule: string) => boolean): AlertStanding[] {
    return standingsOf(this.#runners.upToDate(), fields, matches);
  }

  stats(): EngineStats {
    const { late, reloads, ...drops } = this.#counts;
    const { total, alerts } = statsOf(this.#runners.all, drops);
    return {
      clock: Number.isFinite(this.#watermark) ? this.#watermark - this.#time.skew : undefined,
      late,
      ...total,
      ...this.#ruleCounts.stats(),
      alerts,
    };
  }

  *#save(): Iterable<SavedRecord> {
    const [spec, watermark, newest, counts] = [this.#spec, this.#watermark, this.#newest, this.#counts];
    const { skew, gaps } = this.#time;
    yield ['engine', { spec, watermark, newest, skew, gaps: gaps.list, counts, rules: this.#ruleCounts.save() }];
    for (const runner of this.#runners.upToDate()) yield* saveRunner(runner);
  }

  /** Whether a step concerns every alert, whatever its entries and its watermark. */
  #disturbs({ skew = this.#time.skew, gap, redated, rewind }: Step): boolean {
    return skew !== this.#time.skew || Boolean(gap || redated || rewind);
  }

  #beginStep({ step = {}, slice = Infinity }: JournalHead): void {
    const time = this.#time;
    const reach = Math.max(this.#watermark, step.previous ?? -Infinity, step.watermark ?? -Infinity);
    const runners = this.#runners.wake(this.#disturbs(step) ? Infinity : reach);
    time.step = step;
    time.slice = slice;
    const isStepped = (step.skew ?? time.skew) !== time.skew;
    time.skew = step.skew ?? time.skew;
    if (step.gap) time.gaps.add(step.gap);
    this.#watermark = step.rewind ? -Infinity : Math.max(this.#watermark, step.previous ?? -Infinity);
    this.#newest = Math.max(this.#newest, step.newestTime ?? -Infinity);
    for (const runner of runners) runner.beginStep(this.#watermark, isStepped);
  }

  /**
   * Where the batch's disorder is known, the watermark moves along with its entries. That changes no result, and frees
   * matches sooner. Each alert catches up when it next gets a match, so an entry costs the others nothing.
   */
  #addEntry(entry: Entry, checks: readonly number[], row: number): void {
    const { step, skew } = this.#time;
    const offset = (entry.offset ?? 0) + skew;
    const time = entry.time + offset;
    if (time < this.#watermark) this.#counts.late++;
    else if (step.disorderMillis !== undefined && step.watermark !== undefined) {
      const passed = Math.min(time - step.disorderMillis, step.watermark);
      if (passed > this.#watermark) this.#watermark = passed;
    }
    if (checks.length === 0) return;
    this.#ruleCounts.add(checks, entry.time);
    this.#time.turn++;
    this.#router.route(entry, offset, checks, row, this.#watermark);
  }

  #endStep(): void {
    this.#watermark = Math.max(this.#watermark, this.#time.step.watermark ?? -Infinity);
    for (const runner of this.#runners.inStep()) runner.endStep(this.#watermark);
  }

  /** If waiting matches take too much memory, moves the watermark past half of the fullest alert's, and returns it. */
  #keepWithinBounds(): number | undefined {
    const runners = this.#runners.inStep();
    let bytes = 0;
    for (const { buffer } of runners) bytes += buffer.bytes;
    if (bytes <= this.#limits.bufferedBytes || this.isBehind) return undefined;
    const fullest = runners.reduce((a, b) => (b.buffer.bytes > a.buffer.bytes ? b : a));
    const watermark = fullest.buffer.medianTime();
    this.#force(watermark);
    return watermark;
  }

  #force(watermark: number): void {
    this.#watermark = Math.max(this.#watermark, watermark);
    for (const runner of this.#runners.wake(this.#watermark))
      runner.advance(this.#watermark, runner.alert.holdMillis ? watermark : undefined);
  }

  #cancelAndJournal(cancelled: CancelledCooldown[]): Buffer | undefined {
    if (cancelled.length === 0) return undefined;
    cancel(this.#runners.all, cancelled);
    return new JournalWriter([]).finish({ cancelled });
  }

  /** Merges the alerts' notifications by time, and keeps each alert's in its own order. */
  #takeNotifications(runners = this.#runners.inStep()): Notification[] {
    const all: { notification: Notification; at: number }[] = [];
    for (const runner of runners) {
      let at = -Infinity;
      for (const notification of runner.takeNotifications()) {
        at = Math.max(at, Date.parse(notification.timestamp));
        all.push({ notification, at });
      }
    }
    this.#runners.rest(this.#watermark);
    Object.assign(this.#time, { step: {}, slice: Infinity, journal: undefined });
    return all.sort((a, b) => a.at - b.at).map(({ notification }) => notification);
  }
}
