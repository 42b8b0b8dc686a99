import type { Span } from './spans.ts';

/** Anything with an event time. */
export interface Timed {
  /** As the record gives it. */
  time: number;
  /** Added to `time` where the sender's clock is steadily wrong. */
  offset?: number;
}

/** A part has delivered a run of entries that were already old. */
export interface Lag {
  part: string;
  /** How old the run's oldest entry was on arrival. */
  millis: number;
  /** The time from the run's oldest entry to its newest. */
  spanMillis: number;
}

/** A part has a sender whose entries are judged `millis` later than their own times. Negative: its clock is ahead. */
export interface Offset {
  part: string;
  millis: number;
  /** With the report that finds the offset: the times of the sender's earlier entries, which went out without it. */
  earlier?: Span;
}

/** What one epoch shows of time. Times of entries include their offsets. It is plain JSON. */
export interface TimeReport {
  /** The reader's wall clock when the epoch closed. */
  wallTime: number;
  /** The wall clock was stepped by this much since the last report. */
  stepMillis?: number;
  /** This is a reader's first epoch. */
  opened?: boolean;
  /** The first and the newest time among the epoch's records, matching or not, leaving out outliers. */
  firstTime?: number;
  newestTime?: number;
  /** No entry of the epoch is older than an earlier one by more than this. Absent where that is not known. */
  disorderMillis?: number;
  /** Everything that was written before this wall time has been read. Absent while the source is behind or failing. */
  caughtUpAt?: number;
  /** While the source is behind: every part has been read at least up to this event time. By default, the newest so far. */
  readUntil?: number;
  /** The entries come in no order, as a table's rows do. Those up to this time have all come. */
  completeUntil?: number;
  lags?: Lag[];
  offsets?: Offset[];
  /** A file has appeared at a new path with lines already in it. These are their times. */
  turnedUp?: Span;
  /** Senders push the entries to LogBuddy, so there is no backlog and none of them is backfill. */
  pushed?: boolean;
  /** The source cannot be read again, and was not listening since it was last caught up. */
  gap?: boolean;
  /** Says which records expired or were dropped before they were read. */
  lost?: string;
}
