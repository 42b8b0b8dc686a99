import { detach } from '@logbuddy/base';
import type { Entry } from '@logbuddy/checks';
import type { Notification } from '@logbuddy/protocol';
import { compose } from './compose.ts';
import { GONE, type Match } from './match.ts';
import { MatchMaker } from './match-maker.ts';
import { Outgoing } from './outgoing.ts';
import { detachSample, holdsText, type Sample } from './sample.ts';
import type { JournalWriter } from './saved/journal.ts';
import { inBatches, type SavedRecord } from './saved/snapshot.ts';
import { Cooldowns } from './state/cooldowns.ts';
import { Groups, type SavedGroup } from './state/groups.ts';
import { ReorderBuffer } from './state/reorder.ts';
import type { AlertSpec } from './types/common.ts';
import { typeOf } from './types/index.ts';
import type { Context, Detector, Finding } from './types/type.ts';
import { templateFields } from './wording.ts';

/** With this many groups, reading one is mostly a wait for memory. Asked for together, they come ten times as fast. */
const MANY_GROUPS = 20_000;

/** Runs one alert: gives its type the matches and timers in time order, and makes notifications of its findings. */
export class Runner implements Context<unknown> {
  readonly alert: AlertSpec;
  readonly groups: Groups<unknown>;
  readonly detector: Detector<unknown>;
  readonly showsFields: boolean;
  now = -Infinity;
  /** This epoch's entries are a table's, in no order of time. */
  unordered = false;
  start = Infinity;
  missedUntil = -Infinity;
  /** `generation` and `sent` make each notification's id its own. */
  counts = { generation: 0, sent: 0, droppedGroups: 0, droppedWaits: 0 };
  /** Where the epoch being judged is written, if it is. */
  journal: JournalWriter | undefined;

  /** It waits for the source's first entry, and then for the clock to reach it at `#beginAt`. */
  #phase: 'new' | 'silent' | 'beginning' | 'running' = 'new';
  #beginAt = Infinity;
  #tickAt = Infinity;
  readonly #out = new Outgoing(() => [this.counts.generation, this.counts.sent++]);
  readonly #source: string;
  readonly #buffer = new ReorderBuffer();
  readonly #cooldowns: Cooldowns;
  /** Samples that still share memory with the epoch being judged. */
  #kept: Sample[] = [];
  #maker!: MatchMaker;

  constructor(source: string, alert: AlertSpec) {
    this.#source = source;
    this.alert = alert;
    this.showsFields = templateFields(alert.summary).length > 0;
    this.#cooldowns = new Cooldowns(alert.cooldownMillis, alert.maxGroups, () => this.counts.droppedGroups++);
    this.groups = new Groups(alert.maxGroups, (id) => {
      this.counts.droppedGroups++;
      this.detector.retire?.(id);
    });
    this.detector = typeOf(alert).run(alert, this);
  }

  /** Learns where the plan puts its fields. */
  bind(fields: readonly string[]): void {
    this.#maker = new MatchMaker(this.alert, fields, this.groups);
  }

  /** An epoch begins, whose first entry is at `firstTime`. */
  sawEntry(firstTime: number): void {
    if (this.#phase !== 'new' && this.#phase !== 'silent') return;
    this.#phase = 'beginning';
    this.start = Infinity;
    this.#beginAt = Math.max(firstTime, this.missedUntil);
  }

  /** An epoch has no entry. */
  sawSilence(time: number): void {
    if (this.#phase !== 'new' || !this.detector.beginSilent) return;
    this.#phase = 'silent';
    this.start = Math.max(time, this.missedUntil);
    this.detector.beginSilent();
  }

  /** The source's first entry replaces the clock that stood in for it. */
  rewind(): void {
    this.now = -Infinity;
    this.#cooldowns.clear();
  }

  gap(newest: number): void {
    this.advance(newest);
    this.#phase = 'new';
    this.start = this.#beginAt = Infinity;
    this.detector.gap?.();
  }

  /** Readies the groups of the entries that come next, from `row` on, and those of the matches that are due next. */
  prefetch(entries: Entry[], row: number): void {
    if (!this.detector.prefetch || this.groups.size < MANY_GROUPS) return;
    this.detector.prefetch(this.#maker.lookAhead(entries, row), this.#buffer.nextGroups(entries.length));
  }

  add(entry: Entry, rules: readonly number[], row: number, clock: number): void {
    this.advance(clock);
    const match = this.#maker.make(entry, rules, row);
    if (this.detector.arrive?.(match) === false) return;
    if (this.detector.eager && !this.unordered) this.detector.match(match);
    else if (match.time <= this.now) this.#judge(match);
    else this.#buffer.add(match);
  }

  /** No row older than `time` is still to come, which is all that an eager alert waits for. */
  admit(time: number): void {
    while (this.detector.eager && this.#buffer.earliest <= time) this.detector.match(this.#buffer.take());
  }

  /** Does all that is due up to `clock`, at a cost that does not depend on how far that is. */
  advance(clock: number): void {
    const { timers } = this.groups;
    for (;;) {
      const due = Math.min(this.#beginAt, this.#tickAt, timers.earliest);
      const waiting = this.#buffer.earliest;
      const next = Math.min(due, waiting);
      if (next > clock || next === Infinity) break;
      if (next > this.now) this.now = next;
      if (due <= waiting) this.#ring();
      else this.#judge(this.#buffer.take());
    }
    if (clock > this.now) this.now = clock;
  }

  #judge(match: Match): void {
    // Within the allowed disorder, a match may be older than the entry that arrived first.
    if (this.#phase === 'beginning' && match.time >= Math.max(this.now, this.missedUntil)) this.#begin();
    this.detector.match(match);
  }

  #begin(): void {
    this.#phase = 'running';
    this.#beginAt = Infinity;
    this.start = this.now;
    this.detector.begin?.();
  }

  #ring(): void {
    const { detector, groups, now } = this;
    this.#out.name();
    if (this.#beginAt <= now) this.#begin();
    if (this.#tickAt <= now) {
      this.#tickAt = Infinity;
      detector.tick!();
    }
    while (groups.timers.earliest <= now) {
      // Where their firings may cut cooldowns short, their order decides which.
      if (this.#cooldowns.hasRoomFor(groups.size)) detector.wake!(groups.timers.take());
      else for (const id of groups.takeDue(now)) detector.wake!(id);
    }
    this.#out.sortUnnamed();
  }

  /** Sends what it has gathered up to `newest`, if it gathers: a reload resets the alert. */
  flush(newest: number): void {
    if (!this.detector.finish) return;
    this.advance(newest);
    this.detector.finish();
    this.#out.name();
  }

  /** Resolves what is firing: the alert is removed or reset. */
  retire(): void {
    if (this.detector.retire) for (const id of this.groups.ids()) this.detector.retire(id);
    this.#out.sortUnnamed();
  }

  /** Ends an epoch: copies the text that outlives it, journals the samples among that, and gives the notifications. */
  settle(): readonly Notification[] {
    const { journal } = this;
    this.journal = undefined;
    this.#maker.endEpoch();
    for (const match of this.#buffer.takeNew()) {
      if (detachSample(match)) journal?.sample(match.row, match);
      match.key = detach(match.key);
      if (match.values.length > 0) match.values = match.values.map((text) => text && detach(text));
      match.row = -1;
    }
    if (this.#kept.length > 0) {
      for (const sample of this.#kept) {
        if (sample.row! >= 0 && detachSample(sample)) journal?.sample(sample.row!, sample);
        sample.row = undefined;
      }
      this.#kept = [];
    }
    this.#cooldowns.expire(this.now);
    return this.#out.take();
  }

  keep(match: Match, replaced?: Sample): Sample {
    const { time, line, fields, row } = match;
    const sample = replaced ?? { time, line, fields, row: undefined };
    sample.time = time;
    sample.line = line;
    sample.fields = fields;
    if (sample.row === undefined) {
      if (row < 0 || !holdsText(match)) return sample;
      this.#kept.push(sample);
    }
    sample.row = row;
    return sample;
  }

  keepLine({ row, line }: Match): void {
    if (row >= 0 && line !== undefined) this.journal?.line(row, line);
  }

  fire(key: string, time: number, finding: () => Omit<Finding, 'time'>): boolean {
    const suppressed = this.#cooldowns.pass(key, time, this.now);
    if (suppressed === undefined) return false;
    this.#out.add(compose(this.#source, this.alert, 'firing', key, suppressed, { time, ...finding() }));
    return true;
  }

  cooldownEnd(key: string): number {
    return this.#cooldowns.end(key);
  }

  send(status: 'resolved' | 'report', key: string, finding: Finding): void {
    this.#out.add(compose(this.#source, this.alert, status, key, 0, finding));
  }

  tickAt(time: number): void {
    if (time < this.#tickAt) this.#tickAt = time;
  }

  countDroppedWaits(count: number): void {
    this.counts.droppedWaits += count;
  }

  *save(): Iterable<SavedRecord> {
    const { counts, now, start, missedUntil, detector } = this;
    const [phase, beginAt, tickAt] = [this.#phase, this.#beginAt, this.#tickAt];
    yield ['alert', { key: this.alert.key, counts, now, start, missedUntil, phase, beginAt, tickAt }];
    yield* inBatches('groups', this.groups.save(detector.pack));
    yield* inBatches('cooldowns', this.#cooldowns.groups.save());
    yield* inBatches('idle', this.groups.idle);
    yield* inBatches('idleCooldowns', this.#cooldowns.groups.idle);
    for (const record of detector.save?.() ?? []) yield ['own', record];
    yield* inBatches('waiting', this.#buffer.all());
  }

  /** Takes what `save` gave, after a trip through JSON, which writes null for an infinite time and an absent value. */
  load([kind, saved]: SavedRecord): void {
    if (kind === 'alert') {
      this.counts = saved.counts;
      this.now = saved.now ?? -Infinity;
      this.start = saved.start ?? Infinity;
      this.missedUntil = saved.missedUntil ?? -Infinity;
      this.#phase = saved.phase;
      this.#beginAt = saved.beginAt ?? Infinity;
      this.#tickAt = saved.tickAt ?? Infinity;
    }
    if (kind === 'groups') for (const group of saved as SavedGroup[]) this.groups.load(group, this.detector.unpack);
    if (kind === 'cooldowns') for (const group of saved as SavedGroup[]) this.#cooldowns.groups.load(group);
    if (kind === 'idle') this.groups.idle.push(...saved);
    if (kind === 'idleCooldowns') this.#cooldowns.groups.idle.push(...saved);
    if (kind === 'own') this.detector.load!(saved as never);
    if (kind !== 'waiting') return;
    for (const { time, line, fields, key, rules, values: texts, weight, group } of saved as Match[]) {
      const values = texts.map((text) => text ?? undefined);
      // If its group has gone since it arrived, it gets a new one when its time comes, and no sooner.
      const isOrphan = group === GONE || (group >= 0 && this.groups.keys[group] !== key);
      const match = { time, line, fields, key, rules, values, weight, row: -1, group: isOrphan ? GONE : -1 };
      if (isOrphan || this.detector.arrive?.(match) !== false) this.#buffer.add(match);
    }
    this.#buffer.takeNew();
  }
}
