import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Json } from '@logbuddy/base';
import type { Entry } from '@logbuddy/checks';
import { alertFinder, Engine, type EngineSpec, firesAfterMatches, type Limits } from '@logbuddy/engine';
import { addCounts, type Job, type Notification, noCounts, type SentEpoch } from '@logbuddy/protocol';
import { isBackfill, SECOND, type Step, Watermark } from '@logbuddy/time';
import type { CommitRequest } from './committer.ts';
import { StreamLedger } from './derived/stream-ledger.ts';
import type { Progress, SavedSource } from './store/store.ts';

/** A journal smaller than this is never worth a snapshot. */
const LEAST_JOURNAL_BYTES = 32 << 20;
/** More journal than this is not kept waiting for a lazy commit. */
const MOST_UNSAVED_BYTES = 4 << 20;
/** When a mass of deadlines falls due, each commit takes about this many, so that other work goes on between them. */
const SLICE = 1000;

const NO_ENTRIES: Entry[] = [];

/** A source's engine, watermark and progress in memory, and what must be written for the store to hold the same. */
export class Ledger {
  readonly engine: Engine;
  readonly progress: Progress;
  readonly streams: StreamLedger;
  readonly #watermark: Watermark;
  // What the store lacks.
  #notifications: Notification[] = [];
  #unsaved: Buffer[] = [];
  #unsavedBytes = 0;
  #positions: Record<string, Json> = {};
  #freshPositions = false;
  #wantsSnapshot = false;
  /** Whether a commit has anything to write. A change to the progress's times alone does not count. */
  isDirty = false;
  /** The latest step, where it gave the engine nothing to do and so was not judged. */
  #skipped: Step | undefined;
  #journalBytes = 0;
  #snapshotBytes = 0;
  #hasHadBackfill = false;

  private constructor(engine: Engine, progress: Omit<Progress, 'time'> & Partial<Progress>) {
    const { maxOutOfOrderMillis } = engine.spec;
    this.engine = engine;
    this.#watermark = new Watermark({ maxOutOfOrderMillis, idleMillis: 0 }, progress.time);
    this.progress = { ...progress, time: this.#watermark.state };
    this.streams = new StreamLedger(engine, this.progress);
  }

  /** Saved state is recovered under the config that wrote it. `reconfigure` then brings it to today's. */
  static async recover(
    saved: SavedSource | undefined,
    spec: EngineSpec,
    positions: () => Promise<Record<string, Json>>,
    limits?: Partial<Limits>,
  ) {
    if (!saved)
      return new Ledger(new Engine(spec, limits), {
        counts: { ...noCounts(), ignored: 0 },
        examples: {},
      }).#requireSnapshot();
    if (!saved.progress.time) {
      const { migrate } = await import('@logbuddy/engine/version-1');
      const { engine, progress, notifications, forgotten } = migrate(saved, await positions());
      const ledger = new Ledger(engine, progress as Progress).#requireSnapshot();
      ledger.#notifications = notifications;
      ledger.#positions = Object.fromEntries(forgotten.map((name) => [name, null]));
      return ledger;
    }
    const ledger = new Ledger(Engine.restore(saved.snapshot, saved.journal.flatMap(recordsIn), limits), saved.progress);
    ledger.#journalBytes = sizeOf(saved.journal);
    ledger.#snapshotBytes = sizeOf(saved.snapshot);
    return ledger;
  }

  /** A commit cannot wait: something is to be sent, or the journal would be read under the wrong config, or it is long. */
  get isUrgent(): boolean {
    return (
      this.#notifications.length > 0 ||
      this.#wantsSnapshot ||
      this.#unsavedBytes >= MOST_UNSAVED_BYTES ||
      this.streams.isFull
    );
  }

  /** Old lines are still being judged, so a firing that they raised may yet be resolved by them. */
  get isBackfilling(): boolean {
    const { backlog, isCurrent } = this.progress.time;
    if (backlog?.phase !== 'over' && (backlog?.behind || !isCurrent || this.engine.isBehind)) return true;
    this.#hasHadBackfill &&= this.engine.isGatheringLate;
    return this.#hasHadBackfill;
  }

  /** The watermark by the wall clock's time, whether or not it is committed. */
  get watermark(): number | undefined {
    return this.progress.time.watermark;
  }

  /** While `asleep`, the entries are counted as ignored, and only close waits. */
  judge(epoch: SentEpoch, job: Job, asleep: boolean): void {
    const { progress } = this;
    const { counts, positions, lost, wallTime } = epoch;
    if (counts.read > 0 || lost || epoch.opened) this.isDirty = true;
    addCounts(progress.counts, counts);
    if (asleep) progress.counts.ignored += counts.read;
    if (lost) progress.lost = { reason: lost, at: wallTime };
    for (const part in positions) {
      this.#positions[part] = positions[part]!;
      this.isDirty = true;
    }
    this.#watermark.settings = job;
    const step = this.#watermark.advance(epoch, asleep);
    this.#hasHadBackfill ||= step.backfill !== undefined;
    if (step.gap || epoch.stepMillis) this.isDirty = true;
    if (step.rewind) progress.backlogJudgedAt = undefined;
    this.judgeAt(epoch.entries, step);
    if (progress.time.backlog?.phase !== 'reading' && !this.engine.isBehind && !this.engine.isGatheringLate)
      progress.backlogJudgedAt ??= step.watermark;
  }

  /** Judges entries whose step is worked out already, as a derived source's are. */
  judgeAt(entries: Iterable<Entry>, step: Step): void {
    step.previous = this.#skipped?.watermark;
    step.newestTime ??= this.#skipped?.newestTime;
    const hasEntries = !entries[Symbol.iterator]().next().done;
    if (hasEntries || this.engine.hasWorkFor(step)) this.#judgeStep(entries, step);
    else {
      this.#skipped = { watermark: step.watermark, skew: step.skew, newestTime: step.newestTime };
      this.streams.collect(step);
    }
  }

  /** Brings the engine up to the watermark: after steps that it had no work in, or one that a slice ended early. */
  catchUp(): void {
    if (this.#skipped || this.engine.isBehind) this.#judgeStep(NO_ENTRIES, this.#skipped ?? {});
  }

  /** The positions so far are another platform's, and are forgotten. */
  changePlatform(platform: string): void {
    this.progress.platform = platform;
    this.#positions = {};
    this.#freshPositions = this.isDirty = true;
  }

  reconfigure(spec: EngineSpec): void {
    if (JSON.stringify(spec) === JSON.stringify(this.engine.spec)) return;
    this.catchUp();
    this.#notifications = this.#notifications.concat(this.engine.reconfigure(spec, Date.now()));
    this.streams.collect();
    this.#requireSnapshot();
  }

  endCooldowns(notificationKeys: ReadonlySet<string>): void {
    const record = this.engine.endCooldowns(notificationKeys);
    if (record) this.#journal(record);
  }

  /** Has the next commit replace the journal with a snapshot. */
  compact(): void {
    if (this.#journalBytes > 0) this.#requireSnapshot();
  }

  /** Hands over what is unsaved. If that is not committed, the ledger is ahead of the store and must be dropped. */
  async take(source: string): Promise<CommitRequest> {
    const snapshot = this.#wantsSnapshot ? await this.#snapshot() : undefined;
    const [notifications, records] = [this.#notifications, snapshot ? [] : this.#unsaved];
    const [positions, freshPositions] = [this.#positions, this.#freshPositions];
    [this.#notifications, this.#unsaved, this.#unsavedBytes, this.#positions] = [[], [], 0, {}];
    const streams = this.streams.take(snapshot !== undefined);
    this.#wantsSnapshot = this.#freshPositions = this.isDirty = false;
    return {
      notifications,
      build: (outgoing) => {
        // Nobody hears of a silenced or inhibited firing, so the next one must not be held back.
        const unheard = notifications.filter(
          ({ status }, i) => status === 'firing' && (outgoing[i]!.silenced || outgoing[i]!.inhibited),
        );
        const backfill = notifications.filter((one) => one.status === 'firing' && one.backfill);
        const { wallTime = Date.now() } = this.progress.time;
        const cancelling =
          unheard.length + backfill.length > 0 ? this.engine.cancelCooldowns(unheard, backfill, wallTime) : undefined;
        const journal = joinRecords(cancelling ? [...records, cancelling] : records);
        return { source, progress: this.progress, positions, freshPositions, snapshot, journal, streams };
      },
    };
  }

  readonly #journal = (record: Buffer): void => {
    this.#unsaved.push(record);
    this.#unsavedBytes += record.length;
    this.#journalBytes += record.length;
    this.isDirty = true;
  };

  #judgeStep(entries: Iterable<Entry>, step: Step): void {
    const notifications = this.engine.judge(entries, step, { save: this.#journal, slice: SLICE });
    this.streams.collect(step);
    this.#skipped = undefined;
    this.isDirty = true;
    this.#wantsSnapshot ||= this.#journalBytes > Math.max(LEAST_JOURNAL_BYTES, 2 * this.#snapshotBytes);
    if (notifications.length === 0) return;
    this.#markBackfill(notifications);
    this.#notifications = this.#notifications.concat(notifications);
  }

  /** Marks the notifications that were raised by the lines that were there at the source's first start. */
  #markBackfill(notifications: Notification[]): void {
    const { backlog, wallTime = Date.now(), watermark = -Infinity, skew } = this.progress.time;
    const { backlogs = [backlog] } = this.progress;
    const judgedAt = this.progress.backlogJudgedAt ?? -Infinity;
    const alertOf = alertFinder(this.engine.spec.alerts);
    for (const notification of notifications) {
      const { type, timestamp } = notification;
      const alert = alertOf(notification);
      const waits = alert !== undefined && firesAfterMatches(alert);
      const facts = { type, time: Date.parse(timestamp), windowMillis: alert?.timeWindowMillis ?? 0, waits };
      // A start that was late within the backlog waits for one more window.
      const mayBeWaiting = type === 'follow_up' && watermark + skew <= judgedAt + facts.windowMillis + 2 * SECOND;
      if (facts.time < judgedAt && !mayBeWaiting) continue;
      if (backlogs.some((one) => isBackfill(one, facts, wallTime))) notification.backfill = true;
    }
  }

  #requireSnapshot(): this {
    this.#wantsSnapshot = this.isDirty = true;
    return this;
  }

  /** A large one is written a piece at a time, so that the other sources go on meanwhile. */
  async #snapshot(): Promise<Buffer[]> {
    const pieces: Buffer[] = [];
    for (const piece of this.engine.snapshot()) if (pieces.push(piece) > 1) await nextTurn();
    this.#journalBytes = 0;
    this.#snapshotBytes = sizeOf(pieces);
    return pieces;
  }
}

function sizeOf(pieces: Buffer[]): number {
  return pieces.reduce((sum, { length }) => sum + length, 0);
}

/** A commit's journal records are stored as one row, each after its length as a u32, little-endian. */
function joinRecords(records: Buffer[]): Buffer | undefined {
  if (records.length === 0) return undefined;
  const row = Buffer.allocUnsafe(sizeOf(records) + 4 * records.length);
  let at = 0;
  for (const record of records) {
    at = row.writeUInt32LE(record.length, at);
    at += record.copy(row, at);
  }
  return row;
}

function recordsIn(row: Buffer): Buffer[] {
  const records: Buffer[] = [];
  for (let at = 0; at < row.length; at += 4 + records.at(-1)!.length) {
    records.push(row.subarray(at + 4, at + 4 + row.readUInt32LE(at)));
  }
  return records;
}
