import type { Json } from '@logbuddy/base';
import type { Check, Entry } from '@logbuddy/checks';
import type { TimeReport } from '@logbuddy/time';
import type { FieldReport } from './field-report.ts';

/** What a source's alerts need from its reader. It is plain JSON. */
export interface Plan {
  /** The fields of an entry's `values`, in order. They cover those that `checks` read. */
  fields: string[];
  /** An entry that matches none of these is not sent. */
  checks: Check[];
  /** What alerts need of their own fields, such as a number to add up. What these checks cannot see is reported; they are not run. */
  expected?: Check[];
  /** Some alert waits for the watermark, so the reader reports even on a quiet source, and finds a replay's newest entry. */
  ticks: boolean;
  /** False where no alert decides on arrival, so that entries may gather for a moment before they are sent. */
  urgent?: boolean;
  /** A record with no usable time of its own is only counted, and not sent. */
  datedOnly?: boolean;
  /** Where given, `plainText` is needed only of entries that match one of `checks`, or are near one of `thresholds`. */
  lines?: { checks: Check[]; thresholds: Threshold[] };
}

/** An alert that shows a group's lines only once the group has `linesFrom` matches in its window. */
export interface Threshold {
  groupBy: string[];
  linesFrom: number;
  windowMillis: number;
}

/** What a stretch of reading tells the watermark and the engine. */
export interface Epoch extends TimeReport {
  /** In arrival order: merged by time while several parts catch up. */
  entries: Entry[];
}

/** What became of an epoch's records. All but `read` count only among the records that were parsed. */
export interface Counts {
  read: number;
  parsed: number;
  parseFailures: number;
  /** Entries with no usable time of their own. */
  undated: number;
  /** Entries with a declared field whose value does not fit its type. */
  misfits: number;
  /** A table's commits that deleted or rewrote rows, so that any new ones could not be told apart. */
  skippedCommits?: number;
}

/** An epoch as a reader hands it over: to be committed whole, or not at all. */
export interface ReadEpoch extends Epoch {
  /** Entries that come before `entries`, already in their wire form. */
  packed?: Buffer[];
  counts: Counts;
  /** Its span, in W3C's form, while traces are sent. */
  traceparent?: string;
  /** The latest cause behind each kind of count, for status. */
  examples: Partial<Record<keyof Counts, string>>;
  /** The new position of each part that moved; null for one that is gone. */
  positions: Record<string, Json>;
  /** From a reader of a share: every part that can be read is at its end. */
  drained?: boolean;
  /**
   * From the same: when the broker last confirmed how far the share goes, counted from when the reader got the answer to
   * its previous epoch. So no two machines' clocks are compared, and time on the way only makes the news seem older.
   */
  knownAfterMillis?: number;
}

/** An epoch as the rule service gets it. Its entries are decoded as they are judged. */
export type SentEpoch = Omit<ReadEpoch, 'entries' | 'packed'> & { entries: Iterable<Entry> };

export function noCounts(): Counts {
  return { read: 0, parsed: 0, parseFailures: 0, undated: 0, misfits: 0 };
}

export function emptyEpoch(wallTime: number): ReadEpoch {
  return { entries: [], wallTime, counts: noCounts(), examples: {}, positions: {} };
}

export function addCounts(total: Counts, more: Partial<Counts>): void {
  for (const name in more)
    total[name as keyof Counts] = (total[name as keyof Counts] ?? 0) + more[name as keyof Counts]!;
}

/** What the ingest service says of a source. */
export interface SourceHealth {
  state: 'waiting' | 'running' | 'failing' | 'stopped';
  /** Why it is waiting or failing. */
  error?: string;
  /** What is still to read, in the platform's own unit: bytes, for files. */
  lag: number;
  /** Names a part that is odd or far behind, and holds up no other. */
  warning?: string;
  /** What its rules cannot see. Absent, or null after gRPC, while that is not known. Its values are not masked. */
  fields?: FieldReport | null;
}
