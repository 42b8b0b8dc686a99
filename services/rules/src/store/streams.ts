/** A `Batch` as it is stored: its entries as columns, and the rest as JSON. */
export interface StoredBatch {
  stream: string;
  seq: number;
  header: string;
  entries: Buffer;
}

/** What one source's commit does to streams. */
export interface StreamChanges {
  written: StoredBatch[];
  /** Where given, the source's other streams are deleted. */
  kept?: string[];
  /** The batches of its inputs that a derived source has used up. */
  spent: { source: string; stream: string; seqs: number[] }[];
}

/** Queues from sources to derived sources. The writer's commit adds a batch, and the reader's deletes it. */
export interface Streams {
  /** The first batches whose `seq` is above `after` and at most `upTo`. */
  read(source: string, stream: string, after: number, upTo: number, limit: number): Promise<StoredBatch[]>;
}
