import { append } from '@logbuddy/base';
import { type Batch, type Engine, Outlet, type StreamHead } from '@logbuddy/engine';
import { decodeEntries, encodeEntries } from '@logbuddy/protocol';
import type { Step } from '@logbuddy/time';
import type { Progress } from '../store/store.ts';
import type { StoredBatch, StreamChanges } from '../store/streams.ts';

/** More exports than this are not kept waiting for a lazy commit. */
const MOST_UNSAVED_BYTES = 4 << 20;

function encodeBatch({ stream, seq, entries, ...header }: Batch): StoredBatch {
  return { stream, seq, header: JSON.stringify(header), entries: encodeEntries(entries) };
}

export function decodeBatch({ stream, seq, header, entries }: StoredBatch): Batch {
  return { ...JSON.parse(header), stream, seq, entries: decodeEntries(entries) };
}

/** The part of a `Ledger` that concerns streams: what its engine has exported, and which batches it has used up. */
export class StreamLedger {
  readonly #engine: Engine;
  readonly #progress: Progress;
  readonly #outlet: Outlet;
  #written: StoredBatch[] = [];
  #bytes = 0;
  /** By input. */
  #spent = new Map<string, number[]>();

  constructor(engine: Engine, progress: Progress) {
    this.#engine = engine;
    this.#progress = progress;
    this.#outlet = new Outlet(progress.exported);
  }

  get hasUnsaved(): boolean {
    return this.#written.length > 0;
  }

  get isFull(): boolean {
    return this.#bytes >= MOST_UNSAVED_BYTES;
  }

  /**
   * How far this source has come, for the derived sources that it feeds; undefined while a batch is uncommitted. An
   * uncommitted watermark is safe to give: after a crash the same lines are read again, and again export nothing.
   */
  get head(): StreamHead | undefined {
    const { exports } = this.#engine.spec;
    if (!exports || this.hasUnsaved) return undefined;
    const { time, backlogs = time.backlog ? [time.backlog] : [] } = this.#progress;
    return { ...this.#outlet.state, streams: exports.map(({ stream }) => stream), wallTime: time.wallTime, backlogs };
  }

  /** Takes what the engine has exported in a step or a reload. */
  collect(step?: Step): void {
    if (!this.#engine.spec.exports) return;
    this.#progress.exported = this.#outlet.state;
    for (const batch of this.#outlet.take(this.#engine, step).map(encodeBatch)) {
      this.#written.push(batch);
      this.#bytes += batch.entries.length;
    }
  }

  spend(source: string, seq: number): void {
    append(this.#spent, source, seq);
  }

  /** Hands over what is unsaved. `isReconfigured`: streams that the spec no longer has may be left in the store. */
  take(isReconfigured: boolean): StreamChanges | undefined {
    const { exported, merge } = this.#progress;
    if (!exported && !merge) return undefined;
    const kept = isReconfigured ? (this.#engine.spec.exports ?? []).map(({ stream }) => stream) : undefined;
    const spent = [...this.#spent].map(([source, seqs]) => ({ source, stream: merge!.stream, seqs }));
    const written = this.#written;
    [this.#written, this.#bytes, this.#spent] = [[], 0, new Map()];
    return { written, kept, spent };
  }
}
