// What waits for each endpoint, and what each has been told. sql-outbox.ts implements it.
import type { DigestReason, Message } from '@logbuddy/notify';
import type { Page } from './sql.ts';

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
  /** Counted before each attempt. Above 0 the endpoint may have the message, so it must never change. */
  attempts: number;
  failingSince: number | null;
}

/** How a delivery left the outbox. An `unneeded` one resolves a page that was never opened. */
export type Ending = 'sent' | 'folded' | 'moved' | 'unneeded' | 'purged';

/** What an endpoint has been told of one key. */
export interface NotificationLogEntry {
  key: string;
  source: string;
  alert: string;
  /** When it last took a firing; 0 if never. */
  firedAt: number;
  touchedAt: number;
  /** For a pager that may hold it open: the endpoint's `scope` at the time. */
  openIn?: string;
}

export interface RateLimiterState {
  /** Stands for the endpoint's config. */
  config: string;
  pausedUntil: number;
  failingSince?: number;
  /** Attempts in the last minute, by second. */
  recent: [second: number, count: number][];
}

/** What a sender writes. To `bury` a delivery is to make it a dead letter. */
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
  | { kind: 'logEntry'; logEntry: NotificationLogEntry; message?: Message }
  | { kind: 'forget'; key: string }
  | { kind: 'rateLimiter'; state: RateLimiterState };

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
  /** The endpoints with something waiting, or a notification log entry. */
  endpoints(): Promise<string[]>;
  /** An endpoint's waiting deliveries with ids above `after`, oldest first. Ids become visible in order. */
  waiting(endpoint: string, after: number, limit: number): Promise<Delivery[]>;
  /** In order of id. Throws if one is gone. */
  messages(ids: number[]): Promise<Message[]>;
  /** The endpoints to which a delivery's notification, or a digest's last one, is addressed. */
  addressees(id: number): Promise<string[]>;
  memory(endpoint: string): Promise<{ notificationLog: NotificationLogEntry[]; rateLimiter?: RateLimiterState }>;
  /** The last message of each of these notification log entries. */
  loggedMessages(endpoint: string, keys: string[]): Promise<Message[]>;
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
