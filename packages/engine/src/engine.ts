import { isDeepStrictEqual } from 'node:util';
import type { Entry } from '@logbuddy/checks';
import type { Notification } from '@logbuddy/protocol';
import { Router, type RuleStats } from './router.ts';
import { Runner } from './runner.ts';
import { JournalWriter, readJournal, type Times } from './saved/journal.ts';
import { fromPieces, type SavedRecord, toPieces } from './saved/snapshot.ts';
import { type EngineSpec, stateIdentityOf } from './spec.ts';
import { type AlertStanding, standingOf } from './standing.ts';

export interface AlertStats {
  groups: number;
  /** Groups dropped past `maxGroups`. */
  droppedGroups: number;
  /** `follow_up` waits dropped at a gap. */
  droppedWaits: number;
  notifications: number;
}

/** All but `clock` and `groups` count from the engine's first start. */
export interface EngineStats extends Omit<AlertStats, 'notifications'> {
  clock?: number;
  late: number;
  rules: Record<string, RuleStats>;
  /** By key, for today's alerts. */
  alerts: Record<string, AlertStats>;
}

/** Entries are taken so many at a time, so that their groups can be fetched from memory together. */
const BATCH = 256;

/** Judges one source's epochs. What it does depends on nothing but its spec and those epochs. */
export class Engine {
  #spec: EngineSpec;
  #runners: Runner[];
  #router: Router;
  #clock = -Infinity;
  /** The newest entry's time. Until there is one, the clock is a stand-in taken from the wall. */
  #newest = -Infinity;
  /** Its dropped groups and waits are those of alerts that are gone. The others count their own. */
  #counts = { late: 0, reloads: 0, droppedGroups: 0, droppedWaits: 0 };

  constructor(spec: EngineSpec) {
    this.#spec = spec;
    this.#runners = spec.alerts.map((alert) => new Runner(spec.source, alert));
    this.#router = new Router(spec, this.#runners);
  }

  /** The engine that wrote `snapshot`, after it has judged the epochs in `journal` again. */
  static restore(snapshot: Iterable<Buffer>, journal: Iterable<Buffer>): Engine {
    let engine: Engine | undefined;
    let place = -1;
    for (const record of fromPieces(snapshot)) {
      const [kind, saved] = record;
      if (kind === 'alert') place++;
      if (engine) {
        engine.#runners[place]!.load(record);
        continue;
      }
      engine = new Engine(saved.spec);
      engine.#clock = saved.clock ?? -Infinity;
      engine.#newest = saved.newest ?? -Infinity;
      engine.#counts = saved.counts;
      for (const [name, stats] of saved.rules) Object.assign(engine.#router.ruleStats.get(name)!, stats);
    }
    if (!engine) throw new RangeError('the snapshot is empty');
    for (const bytes of journal) {
      const { times, rows } = readJournal(bytes, engine.#router.fields, engine.#router.stateSlots);
      engine.#open(times);
      for (const [row, { entry, checks }] of rows.entries()) engine.#take(entry, checks, row, times);
      engine.#close(times);
      engine.#settle();
    }
    return engine;
  }

  get spec(): EngineSpec {
    return this.#spec;
  }

  /** `save` gets the journal record that `restore` needs to repeat this step. */
  judge(epoch: Times & { entries: Iterable<Entry> }, save?: (record: Buffer) => void): Notification[] {
    const { entries, newestTime, idleMillis, wallTime, gap, ceiling } = epoch;
    const [first] = epoch.firstTime === undefined ? entries : [];
    const times = {
      firstTime: epoch.firstTime ?? first?.time ?? newestTime,
      newestTime,
      idleMillis,
      wallTime,
      gap,
      ceiling,
    };
    const { match, stateSlots } = this.#router;
    const journal = save && new JournalWriter(stateSlots);
    this.#open(times, journal);
    let row = 0;
    let batch = new Array<Entry>(BATCH);
    let size = 0;
    const takeBatch = () => {
      if (size === BATCH) for (const runner of this.#runners) runner.prefetch(batch, row);
      for (let i = 0; i < size; i++) {
        const entry = batch[i]!;
        const checks = match(entry);
        journal?.row(entry, checks);
        this.#take(entry, checks, row++, times);
      }
      // In an array that has grown old, entries would outlive the next collection.
      batch = new Array(BATCH);
      size = 0;
    };
    for (const entry of entries) {
      batch[size++] = entry;
      if (size === BATCH) takeBatch();
    }
    takeBatch();
    this.#close(times);
    const notifications = this.#settle();
    save?.(journal!.finish(times));
    return notifications;
  }

  /** Ends a replay: the clock moves to `until`, or else to the newest entry's time. */
  finish(until = this.#newest): Notification[] {
    this.#clock = Math.max(this.#clock, until);
    for (const runner of this.#runners) {
      runner.advance(this.#clock);
      runner.detector.finish?.();
    }
    return this.#settle();
  }

  /** Swaps the spec. Journal records from before and after do not mix: take a snapshot next. */
  reconfigure(spec: EngineSpec, wallTime = Infinity): Notification[] {
    if (isDeepStrictEqual(spec, this.#spec)) return [];
    const generation = ++this.#counts.reloads;
    const old = new Map(this.#runners.map((runner) => [runner.alert.key, runner]));
    const runners = spec.alerts.map((alert) => {
      const before = old.get(alert.key);
      const runner = new Runner(spec.source, alert);
      runner.counts.generation = generation;
      runner.missedUntil = Math.min(this.#newest, wallTime);
      if (!before || !isDeepStrictEqual(stateIdentityOf(before.alert), stateIdentityOf(alert))) return runner;
      old.delete(alert.key);
      if (isDeepStrictEqual(before.alert, alert)) return before;
      for (const record of fromPieces(toPieces(before.save()))) runner.load(record);
      runner.detector.revise?.();
      return runner;
    });
    for (const runner of old.values()) {
      // A removed alert has no endpoints left, and nobody who wants its report.
      if (spec.alerts.some(({ key }) => key === runner.alert.key)) runner.flush(this.#newest);
      runner.retire();
      this.#counts.droppedGroups += runner.counts.droppedGroups;
      this.#counts.droppedWaits += runner.counts.droppedWaits;
    }
    this.#spec = spec;
    this.#runners = runners;
    this.#router = new Router(spec, runners, this.#router.ruleStats);
    return [...[...old.values()].flatMap((runner) => runner.settle()), ...this.#settle()];
  }

  /** The spec and all state, in pieces of at most 1 MiB. Take them all before the next step. */
  snapshot(): Iterable<Buffer> {
    return toPieces(this.#save());
  }

  /** How far each alert is from firing, for the group of an entry with these fields. */
  standings(fields: ReadonlyMap<string, string | undefined>): AlertStanding[] {
    return this.#runners.map((runner) => standingOf(runner, fields));
  }

  stats(): EngineStats {
    const { late, droppedGroups, droppedWaits } = this.#counts;
    const total = { groups: 0, droppedGroups, droppedWaits };
    const alerts = this.#runners.map(({ alert, groups, counts: { droppedGroups, droppedWaits, sent } }) => {
      total.groups += groups.size;
      total.droppedGroups += droppedGroups;
      total.droppedWaits += droppedWaits;
      return [alert.key, { groups: groups.size, droppedGroups, droppedWaits, notifications: sent }];
    });
    return {
      clock: Number.isFinite(this.#clock) ? this.#clock : undefined,
      late,
      ...total,
      rules: Object.fromEntries([...this.#router.ruleStats].map(([name, stats]) => [name, { ...stats }])),
      alerts: Object.fromEntries(alerts),
    };
  }

  *#save(): Iterable<SavedRecord> {
    const rules = [...this.#router.ruleStats];
    yield ['engine', { spec: this.#spec, clock: this.#clock, newest: this.#newest, counts: this.#counts, rules }];
    for (const runner of this.#runners) yield* runner.save();
  }

  #open({ firstTime, idleMillis, wallTime, gap, ceiling }: Times, journal?: JournalWriter): void {
    const disorder = this.#spec.maxOutOfOrderMillis;
    if (this.#newest === -Infinity && firstTime !== undefined) {
      this.#clock = -Infinity;
      for (const runner of this.#runners) runner.rewind();
    } else if (this.#newest === -Infinity && this.#clock === -Infinity) this.#clock = wallTime - disorder - idleMillis;
    for (const runner of this.#runners) {
      runner.journal = journal;
      runner.unordered = ceiling !== undefined;
      if (gap) runner.gap(Math.min(this.#newest, wallTime));
      runner.advance(this.#clock);
      if (firstTime === undefined) runner.sawSilence(Math.floor(this.#clock + disorder));
      else runner.sawEntry(firstTime);
    }
  }

  /** Each alert catches up with the clock when it next gets a match, so an entry costs nothing to the others. */
  #take(entry: Entry, checks: readonly number[], row: number, { wallTime, ceiling }: Times): void {
    if (entry.time < this.#clock) this.#counts.late++;
    this.#reach(entry.time, wallTime, ceiling === undefined ? Infinity : -Infinity);
    if (checks.length > 0) this.#router.route(entry, checks, row, this.#clock);
  }

  #close({ firstTime = -Infinity, newestTime = firstTime, idleMillis, wallTime, ceiling = Infinity }: Times): void {
    this.#reach(newestTime, wallTime, ceiling ?? -Infinity);
    const limit = Math.min(wallTime - this.#spec.maxOutOfOrderMillis, ceiling ?? -Infinity);
    this.#clock = Math.max(this.#clock, Math.min(this.#clock + idleMillis, limit));
    for (const runner of this.#runners) {
      runner.advance(this.#clock);
      if (runner.unordered && ceiling !== null) runner.admit(ceiling);
    }
  }

  #reach(time: number, wallTime: number, ceiling: number): void {
    if (time > this.#newest) this.#newest = time;
    const clock = Math.min(Math.min(this.#newest, wallTime) - this.#spec.maxOutOfOrderMillis, ceiling);
    if (clock > this.#clock) this.#clock = clock;
  }

  /** Merges the alerts' notifications by time, and keeps each alert's in its own order. */
  #settle(): Notification[] {
    const all: { notification: Notification; at: number }[] = [];
    for (const runner of this.#runners) {
      let at = -Infinity;
      for (const notification of runner.settle()) {
        at = Math.max(at, Date.parse(notification.timestamp));
        all.push({ notification, at });
      }
    }
    return all.sort((a, b) => a.at - b.at).map(({ notification }) => notification);
  }
}
