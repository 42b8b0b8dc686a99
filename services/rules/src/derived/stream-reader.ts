import { type DerivedSource, type StreamHead, StreamMerge } from '@logbuddy/engine';
import type { Backlog } from '@logbuddy/time';
import type { Ledger } from '../ledger.ts';
import type { Streams } from '../store/streams.ts';
import { decodeBatch } from './stream-ledger.ts';

/** One read takes this many batches of an input at most. A batch is one epoch's matches. */
const PAGE = 32;

/** What a derived source's reader is told of one of its inputs. */
export interface InputStatus {
  head?: StreamHead;
  isBackfilling: boolean;
}

/** A `follow_up` that judges nothing, as the source of its second rule has stalled. */
export interface BlockedAlert {
  alertName: string;
  waitsFor: string;
}

/** Feeds a derived source's ledger from its inputs' streams in the store. It lasts as long as that ledger. */
export class StreamReader {
  /** Old lines are still being judged, here or in an input. */
  isBackfilling = true;
  blocked: BlockedAlert[] = [];
  readonly derived: DerivedSource;
  readonly #ledger: Ledger;
  readonly #streams: Streams;
  readonly #merge: StreamMerge;

  private constructor(derived: DerivedSource, ledger: Ledger, streams: Streams, now: number) {
    this.derived = derived;
    this.#ledger = ledger;
    this.#streams = streams;
    this.#merge = new StreamMerge(derived, now, ledger.progress.merge);
    ledger.progress.merge = this.#merge.state;
  }

  /** The ledger must hold nothing unsaved. `now` is the monotonic clock. */
  static async open(derived: DerivedSource, ledger: Ledger, streams: Streams, now: number): Promise<StreamReader> {
    const reader = new StreamReader(derived, ledger, streams, now);
    // The batches that were waiting for the watermark are still in the store.
    for (const [source, { seq }] of Object.entries(reader.#merge.state.inputs)) {
      for (const batch of await streams.read(source, derived.stream, 0, seq, Number.MAX_SAFE_INTEGER))
        reader.#merge.add(source, decodeBatch(batch), now);
    }
    return reader;
  }

  /** Reads more batches, and judges the entries that need not wait. Returns true if there is more to read right now. */
  async judge(statusOf: (source: string) => InputStatus | undefined, now: number): Promise<boolean> {
    const merge = this.#merge;
    const { stream, inputs } = this.derived;
    // An input that is still under another config does not write this stream.
    const heads = new Map(
      inputs.flatMap(({ source }) => {
        const head = statusOf(source)?.head;
        return head?.streams.includes(stream) ? [[source, head]] : [];
      }),
    );
    const isUnread = (source: string) => (heads.get(source)?.seq ?? 0) > merge.state.inputs[source]!.seq;
    for (const source of heads.keys()) if (isUnread(source)) merge.noteUnread(source, now);
    const wanted = merge.wanted(now);
    for (const [source, head] of heads) {
      if (isUnread(source) && !wanted.includes(source)) continue;
      const after = merge.state.inputs[source]!.seq;
      const batches = isUnread(source) ? await this.#streams.read(source, stream, after, head.seq, PAGE) : [];
      for (const batch of batches) merge.add(source, decodeBatch(batch), now);
      if (batches.length < PAGE) merge.reach(source, head, now);
    }
    this.#release([...heads.values()], now);
    const hasMore = merge.wanted(now).some(isUnread);
    // A stalled input does not count, or one that never starts would hold back the backlog's notifications for ever.
    const isInputBackfilling = inputs.some(
      ({ source }) => statusOf(source)?.isBackfilling && !merge.isStalled(source, now),
    );
    this.isBackfilling = isInputBackfilling || (this.isBackfilling && hasMore);
    this.blocked = inputs
      .filter(({ source, isIndispensable }) => isIndispensable && merge.isStalled(source, now))
      .map(({ source }) => ({ alertName: this.derived.spec.alerts[0]!.alertName, waitsFor: source }));
    return hasMore;
  }

  #release(heads: StreamHead[], now: number): void {
    const ledger = this.#ledger;
    const { time } = ledger.progress;
    const { state } = this.#merge;
    // For the derived source, an input's backlog is over only once its own watermark has passed the backlog's end.
    const asSeenHere = (backlog: Backlog): Backlog =>
      backlog.phase === 'over' && (time.watermark ?? -Infinity) < backlog.newest
        ? { ...backlog, phase: 'read' }
        : backlog;
    ledger.progress.backlogs = heads.flatMap(({ backlogs }) => backlogs.map(asSeenHere));
    const wallTimes = heads.flatMap(({ wallTime }) => wallTime ?? []);
    if (wallTimes.length > 0) time.wallTime = Math.max(...wallTimes);
    for (const { entries, step } of this.#merge.release(now)) ledger.judgeAt(entries, step);
    time.watermark = state.watermark === undefined ? undefined : state.watermark - state.skew;
    for (const [source, seq] of this.#merge.takeSpent()) {
      ledger.streams.spend(source, seq);
      ledger.isDirty = true;
    }
  }
}
