// The parts of the store that delivery uses.
import type { DigestReason, Message } from '@logbuddy/notify';

export interface Page<T> {
  items: T[];
  next: string | null;
}

/** A notification, and the ids of the endpoints that are to get it. */
export interface Outgoing {
  message: Message;
  endpoints: string[];
  silenced: boolean;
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

/** How a delivery left the outbox. An `unneeded` one resolves a page that was never opened. */
export type Ending = 'sent' | 'folded' | 'moved' | 'unneeded' | 'purged';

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
export interface Tally extends Pick<Message, 'status' | 'severity'> {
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
  tallies(query: HistoryFilter & { from: number; to: number; stepMillis: number }): Promise<Tally[]>;
  /** The place of the newest notification; 0 if there is none. Places become visible in order. */
  end(): Promise<number>;
  /** Those after a place, oldest first. */
  after(place: number, limit: number): Promise<{ place: number; notification: Recorded }[]>;
  /** For notifications that come from no source's commit. One transaction, with their deliveries. */
  record(outgoing: Outgoing[], now: number): Promise<void>;
  /** Those of `keys` that are firing, with who was told. */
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

/** One message on its way to one endpoint. */
export interface Delivery {
  id: number;
  messageId: string;
  key: string;
  source: string;
  alert: string;
  status: Message['status'];
  backfill: boolean;
  digest: DigestReason | null;
  createdAt: number;
  /** Counted before each attempt. Above 0 the endpoint may have the message, which so must never change. */
  attempts: number;
  failingSince: number | null;
}

/** What an endpoint has been told of one key. */
export interface Thread {
  key: string;
  source: string;
  alert: string;
  /** When it last took a firing; 0 if never. */
  firedAt: number;
  touchedAt: number;
  /** For a pager that may hold it open: the endpoint's `scope` at the time. */
  openIn?: string;
}

export interface PaceState {
  /** Stands for the endpoint's config. */
  config: string;
  pausedUntil: number;
  failingSince?: number;
  /** Attempts in the last minute, by second. */
  recent: [second: number, count: number][];
}

export type Change =
  | { kind: 'remove'; ids: number[]; ending: Ending }
  | { kind: 'replace'; id: number; message: Message }
  | { kind: 'attempt'; id: number; attempts: number }
  | { kind: 'fail'; id: number; failingSince: number; reason: string }
  | { kind: 'bury'; ids: number[]; reason: string }
  /** A dead letter that never was a delivery in the store. */
  | { kind: 'lose'; message: Message; now: number; reason: string }
  /** The same message, for another endpoint. */
  | { kind: 'copy'; id: number; endpoint: string; now: number }
  /** Sets the `addressees` of this delivery's notification. */
  | { kind: 'readdress'; id: number; endpoints: string[] }
  | { kind: 'thread'; thread: Thread; message?: Message }
  | { kind: 'forget'; key: string }
  | { kind: 'pace'; state: PaceState };

export interface DeliveryFilter {
  id?: number;
  state?: 'pending' | 'dead';
  endpoint?: string;
}

export interface DeliveryItem {
  id: string;
  state: 'pending' | 'dead';
  endpoint: string;
  createdAt: string;
  attempts: number;
  reason: string | null;
  notification: Message;
}

export interface Outbox {
  /** The endpoints with something waiting, or a thread. */
  endpoints(): Promise<string[]>;
  /** An endpoint's waiting deliveries with ids above `after`, oldest first. Ids become visible in order. */
  waiting(endpoint: string, after: number, limit: number): Promise<Delivery[]>;
  /** In order of id. Throws if one is gone. */
  messages(ids: number[]): Promise<Message[]>;
  /** The endpoints to which a delivery's notification, or a digest's last one, is addressed. */
  addressees(id: number): Promise<string[]>;
  memory(endpoint: string): Promise<{ threads: Thread[]; pace?: PaceState }>;
  /** The last message of each of these threads. */
  threadMessages(endpoint: string, keys: string[]): Promise<Message[]>;
  /** One transaction. It survives a crash; a power cut may undo it, which repeats a message and loses none. */
  change(endpoint: string, changes: Change[]): Promise<void>;

  /** Newest first. */
  page(query: DeliveryFilter & { cursor?: number; limit: number }): Promise<Page<DeliveryItem>>;
  /** Makes dead letters wait again. */
  revive(filter: DeliveryFilter, now: number): Promise<(Delivery & { endpoint: string })[]>;
  purge(filter: DeliveryFilter): Promise<number>;
  counts(): Promise<{ pending: number; dead: number }>;
  /** With the newest one's reason. */
  deadLetters(): Promise<{ source: string; alert: string; endpoint: string; count: number; reason: string }[]>;
}
