// What travels as JSON on the `feed` stream. The rule service judges each epoch at once, and commits when it must.
import type { ReadEpoch } from './epoch.ts';

/** An epoch, less its entries. */
export interface FedEpoch extends Omit<ReadEpoch, 'entries' | 'packed'> {
  source: string;
  /** From `open`. */
  token: string;
  /** Counts from 1 under each token. */
  number: number;
  /** How many of the stream's next batches of columns are its entries. */
  batches: number;
  /** The reader waits for an answer once the epoch is `judged`, or once it is `committed`, which then happens at once. */
  awaits?: 'judged' | 'committed';
}

/** Tells a reader how far its epochs have come. One follows every commit, whether awaited or not. */
export interface FeedAnswer {
  token: string;
  judged?: number;
  committed?: number;
  /** So many entries after the `judged` epoch cannot fire an alert as they arrive, and need not be sent at once. */
  headroom?: number;
  /** The epochs after `committed` are void, and the reader must open the source again. */
  failure?: { message: string; isStale: boolean };
}
