import type { Gap } from './gaps.ts';
import type { Span } from './report.ts';

/**
 * All that the engine is told of time with one batch of entries. It is plain JSON, and the journal records it, so
 * recovery needs no clock. An entry's time in the engine is its own time, plus its offset, plus `skew`.
 */
export interface Step {
  /** No entry older than this is expected any more, so all that is due up to it is judged. Absent: it has not moved. */
  watermark?: number;
  /** The watermark before this batch, where the engine was not given the steps that moved it there. */
  previous?: number;
  /** These are the source's first entries, so the watermark that stood in for them no longer counts. */
  rewind?: boolean;
  /** How far the engine's time is ahead of the wall clock. It takes up steps of that clock, so the engine sees none. */
  skew?: number;
  /** The first and the newest time among the batch's records, matching or not. */
  firstTime?: number;
  newestTime?: number;
  /** No entry is older than an earlier one by more than this. It lets the engine judge the batch as it goes. */
  disorderMillis?: number;
  /** The entries come in no order, so even an alert that decides on arrival takes only those up to this time. */
  completeUntil?: number;
  /** Set while the watermark stands for a sender that lags: late entries have come up to this time. */
  lateUntil?: number;
  /** Set about once a second. The engine counts these while it waits for the end of a run of late matches. */
  tick?: boolean;
  /** Late matches join the open windows at once, and past windows are not judged again. */
  lateAtOnce?: boolean;
  /** The entries raise nothing. They only close waits and count as signs of life. */
  asleep?: boolean;
  /** A gap has ended. */
  gap?: Gap;
  /** Late entries of these times are backfill. */
  backfill?: Span;
  /** Recent entries of these times came from a sender whose offset is known only now, and should be `by` later. */
  redated?: (Span & { by: number })[];
}
