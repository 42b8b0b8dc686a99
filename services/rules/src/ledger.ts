import { Engine, type EngineSpec } from '@logbuddy/engine';
import { type Notification, noCounts, type ShareEpoch } from '@logbuddy/protocol';
import type { Commit, Progress, SavedSource } from './store/store.ts';

/** A journal smaller than this is never worth a snapshot. */
const LEAST_JOURNAL_BYTES = 32 << 20;

/** A source's engine and progress in memory, and what must be written for the store to hold the same. */
export class Ledger {
  readonly engine: Engine;
  readonly progress: Progress;
  #notifications: Notification[] = [];
  #unsaved: Buffer[] = [];
  #journalBytes: number;
  #snapshotBytes: number;
  #wantsSnapshot: boolean;

  /** Saved state is recovered under the config that wrote it. `reconfigure` then brings it to today's. */
  constructor(saved: SavedSource | undefined, spec: EngineSpec) {
    this.engine = saved ? Engine.restore(saved.snapshot, saved.journal) : new Engine(spec);
    this.progress = saved?.progress ?? { epoch: 0, counts: { ...noCounts(), ignored: 0 }, examples: {}, gap: false };
    this.#journalBytes = sizeOf(saved?.journal);
    this.#snapshotBytes = sizeOf(saved?.snapshot);
    this.#wantsSnapshot = !saved;
  }

  /** A commit cannot wait: something is to be sent, or the journal would be read under the wrong config, or it is long. */
  get urgent(): boolean {
    return this.#notifications.length > 0 || this.#wantsSnapshot || this.#unsaved.length >= 100;
  }

  judge(epoch: ShareEpoch): void {
    const wallTime = Math.min(epoch.wallTime, epoch.horizon ?? Infinity);
    const notifications = this.engine.judge({ ...epoch, wallTime, gap: epoch.gap || this.progress.gap }, (record) => {
      this.#unsaved.push(record);
      this.#journalBytes += record.length;
    });
    this.progress.gap = false;
    this.#notifications = this.#notifications.concat(notifications);
    this.#wantsSnapshot ||= this.#journalBytes > Math.max(LEAST_JOURNAL_BYTES, 2 * this.#snapshotBytes);
  }

  reconfigure(spec: EngineSpec): void {
    if (JSON.stringify(spec) === JSON.stringify(this.engine.spec)) return;
    this.#notifications = this.#notifications.concat(this.engine.reconfigure(spec, Date.now()));
    this.#wantsSnapshot = true;
  }

  /** Has the next commit replace the journal with a snapshot. */
  compact(): void {
    this.#wantsSnapshot ||= this.#journalBytes > 0;
  }

  /** Hands over what is unsaved. If that is not committed, the ledger is ahead of the store and must be dropped. */
  take(): Pick<Commit, 'snapshot' | 'journal'> & { notifications: Notification[] } {
    const state = this.#wantsSnapshot ? { snapshot: this.#snapshot() } : { journal: this.#unsaved };
    const notifications = this.#notifications;
    this.#notifications = [];
    this.#unsaved = [];
    this.#wantsSnapshot = false;
    return { ...state, notifications };
  }

  *#snapshot(): Generator<Buffer> {
    this.#journalBytes = 0;
    this.#snapshotBytes = 0;
    for (const piece of this.engine.snapshot()) {
      this.#snapshotBytes += piece.length;
      yield piece;
    }
  }
}

function sizeOf(pieces: Buffer[] = []): number {
  return pieces.reduce((sum, { length }) => sum + length, 0);
}
