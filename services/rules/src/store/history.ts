// Every notification that was raised, and which of them are firing. sql-history.ts implements it.
import type { Message } from '@logbuddy/notify';
import type { Ending } from './outbox.ts';
import type { Page } from './sql.ts';

/** A notification, and the ids of the endpoints that are to get it. */
export interface Outgoing {
  message: Message;
  endpoints: string[];
  silenced: boolean;
  inhibited?: boolean;
  /** Those that a silence keeps it from. They are stored in place of `endpoints`, with no deliveries. */
  withheldFrom?: string[];
  /** It is firing until a resolve with its key is recorded. */
  lasting: boolean;
}

export type Recorded = Message & { silenced?: true };

export interface HistoryFilter {
  source?: string;
  alertName?: string;
  status?: string;
  severity?: string;
}

/** Where a notification stands with one endpoint. */
export interface Receipt {
  endpoint: string;
  state: 'pending' | 'dead' | Ending;
  /** When it ended or, in the outbox, when it was queued. */
  at: string;
  attempts: number;
  /** These two only while it is in the outbox. */
  id?: string;
  reason?: string;
}

export interface Detail {
  notification: Recorded;
  /** It is firing now. */
  active: boolean;
  recordedAt: string;
  deliveries: Receipt[];
}

/** The notifications of one status and severity in the step that begins at `start`. */
export interface TimelineCount extends Pick<Message, 'status' | 'severity'> {
  start: number;
  count: number;
}

export interface HistoryQuery extends HistoryFilter {
  /** Event time, [from, to). */
  from?: number;
  to?: number;
  /** Only those that are firing now. */
  active?: boolean;
  /** The `next` of the page before. */
  cursor?: number;
  limit: number;
}

export interface History {
  /** Newest first. */
  page(query: HistoryQuery): Promise<Page<Recorded>>;
  find(id: string): Promise<Detail | undefined>;
  /** By event time. `stepMillis` is whole minutes, and `from` and `to` are multiples of it. */
  timelineCounts(query: HistoryFilter & { from: number; to: number; stepMillis: number }): Promise<TimelineCount[]>;
  /** The place of the newest notification; 0 if there is none. Places become visible in order. */
  end(): Promise<number>;
  /** Those after a place, oldest first. */
  after(place: number, limit: number): Promise<{ place: number; notification: Recorded }[]>;
  /** For notifications that come from no source's commit. One transaction, with their deliveries. */
  record(outgoing: Outgoing[], now: number): Promise<void>;
  /** Those of `keys` that are firing, with who was told or, of a silenced one, would have been. */
  firing(keys: string[]): Promise<Map<string, Pick<Outgoing, 'endpoints' | 'silenced'>>>;
  anyFiring(source: string, alertName: string): Promise<boolean>;
  /** What is firing and silenced, in order of key. */
  silenced(afterKey: string, limit: number): Promise<Message[]>;
  /** Queues notifications that were silenced and are still firing. */
  release(outgoing: Pick<Outgoing, 'message' | 'endpoints'>[], now: number): Promise<void>;
  addOverview(id: string, aiOverview: string): Promise<void>;
  /** Forgets some of what is older than `before` or beyond the limits, but nothing firing. True if there may be more. */
  prune(before: number, most: { notifications: number; deadLetters: number }): Promise<boolean>;
}
