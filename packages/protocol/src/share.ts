import type { SentEpoch } from './epoch.ts';

/** What a consumer group has given one of a source's readers. */
export interface Share {
  parts: string[];
  /** Those of all its readers together. */
  all: string[];
}

/** The answer to an epoch that has waited long for the other shares. It is no fault, and the reader sends it again. */
export const HELD_BACK = 'the source waits for its other partitions';

export interface ShareEpoch extends SentEpoch {
  /**
   * When the broker last vouched for all of the share, counted from when the reader got the answer to its previous call.
   * So no two machines' clocks are compared, and time on the way only makes the word seem older.
   */
  knownAfterMillis?: number;
  /** From the merge of the shares: the source's present is no later than this, whatever the wall clock says. */
  horizon?: number;
}
