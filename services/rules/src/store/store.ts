import type { Json } from '@logbuddy/base';
import type { Notification } from '@logbuddy/engine';
import type { Counts, ReadEpoch } from '@logbuddy/protocol';

/** How far a source has come, apart from its positions and its alerts' state. */
export interface Progress {
  /** The number of the last epoch. */
  epoch: number;
  /** The platform that the positions belong to; absent until a reader has committed. */
  platform?: string;
  counts: Counts & { ignored: number };
  examples: ReadEpoch['examples'];
  /** Entries were ignored since the engine last judged. */
  gap: boolean;
}

/** A notification, and the ids of the endpoints that are to get it. */
export interface Outgoing {
  notification: Notification;
  endpoints: string[];
}

/** One transaction: all of it is stored, or none. */
export interface Commit {
  source: string;
  progress: Progress;
  /** The parts that moved; null forgets one. With `freshPositions`, all others are forgotten too. */
  positions?: Record<string, Json>;
  freshPositions?: boolean;
  /** Replaces the snapshot and empties the journal. */
  snapshot?: Iterable<Buffer>;
  /** Appended to the journal. */
  journal?: Buffer[];
  outgoing: Outgoing[];
  now: number;
}

export interface SavedSource {
  progress: Progress;
  snapshot: Buffer[];
  journal: Buffer[];
}

export interface HistoryQuery {
  source?: string;
  alertName?: string;
  status?: string;
  /** Event time, [from, to). */
  from?: number;
  to?: number;
  /** Only those that are firing now. */
  active?: boolean;
  /** The `next` of the page before. */
  cursor?: number;
  limit: number;
}

export interface Page<T> {
  items: T[];
  next: string | null;
}

/** One notification on its way to one endpoint. */
export interface Delivery {
  id: number;
  key: string;
  createdAt: number;
  attempts: number;
  dueAt: number;
}

export interface Outbox {
  /** The endpoints for which something is waiting. */
  endpoints(): Promise<string[]>;
  /** An endpoint's waiting deliveries with ids above `after`, oldest first. */
  waiting(endpoint: string, after: number, limit: number): Promise<Delivery[]>;
  notificationOf(delivery: number): Promise<Notification>;
  sent(delivery: number): Promise<void>;
  postpone(delivery: number, dueAt: number, reason: string): Promise<void>;
  giveUp(delivery: number, reason: string): Promise<void>;
  counts(): Promise<{ pending: number; dead: number }>;
}

/** Everything that the rule service keeps. */
export interface Store {
  sourceNames(): Promise<string[]>;
  load(source: string): Promise<SavedSource | undefined>;
  positions(source: string): Promise<Record<string, Json>>;
  /** Resolves once the commit would survive a power cut. */
  commit(commit: Commit): Promise<void>;
  setting(name: string): Promise<Json | undefined>;
  setSetting(name: string, value: Json): Promise<void>;
  /** Newest first. */
  history(query: HistoryQuery): Promise<Page<Notification>>;
  readonly outbox: Outbox;
  close(): Promise<void>;
}
