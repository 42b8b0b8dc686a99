import type { Gap } from './gaps.ts';
import type { Span } from './spans.ts';

/**
 * All that the engine is told of time with one batch of entries. It is plain JSON, and the journal records it, so
 * recovery needs no clock. An entry's time in the engine is its own time, plus its offset, plus `skew`.
 */
export interface Step {
  /** No entry older than this is expected any more, so all that is due up to it is judged. Absent: it has not moved. */
  watermark?: number;
  /** The watermark before this batch. Set only where earlier steps gave the engine nothing to do, and were skipped. */
  previous?: number;
  /** These are the source's first entries. The watermark so far came from the wall clock alone, and starts afresh. */
  rewind?: boolean;
  /** How far the engine's time is ahead of the wall clock. It changes when that clock jumps, so the engine's time does not. */
  skew?: number;
  /** The first and the newest time among the batch's records, matching or not. */
  firstTime?: number;
  newestTime?: number;
  /** No entry is older than an earlier one by more than this. It lets the engine judge the batch as it goes. */
  disorderMillis?: number;
  /** The entries come in no order, so even an alert that decides on arrival takes only those up to this time. */
  completeUntil?: number;
  /** Set while a sender lags behind the watermark, which cannot go back. That sender's entries have come up to this time. */
  lateUntil?: number;
  /** Set about once a second, to time the end of a run of late matches. An alert type's `tick` event is unrelated. */
  tick?: boolean;
  /** Late matches join the open windows at once, and past windows are not judged again. */
  lateAtOnce?: boolean;
  /** LogBuddy is asleep. The entries fire nothing, but still end a `follow_up`'s wait and count as seen for an `absence`. */
  asleep?: boolean;
  /** A gap has ended. */
  gap?: Gap;
  /** Late entries of these times are backfill. */
  backfill?: Span;
  /** A sender's offset has just been found. Its entries of these times were sent without it, and must move `by` later. */
  redated?: (Span & { by: number })[];
}
