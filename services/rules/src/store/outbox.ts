// What waits for each endpoint, and what each has been told. sql-outbox.ts implements it.
import type { DigestReason, Message, RateLimiterState } from '@logbuddy/notify';
import type { Page } from './sql.ts';

/** One message on its way to one endpoint. */
export interface Delivery {
  id: number;
  messageId: string;
  key: string;
  source: string;
  alert: string;
  status: Message['status'] | 'acknowledged';
  backfill: boolean;
  digest: DigestReason | null;
  /** The endpoint's group that it belongs to. It has joined the group once `key` is the same. */
  groupKey: string | null;
  createdAt: number;
  /** Counted before each attempt. Above 0 the endpoint may have the message, which must then never be folded. */
  attempts: number;
  failingSince: number | null;
}

export interface Addressed {
  endpoint: string;
  /** The key of the group that a firing joins there. */
  groupKey?: string;
}

/** How a delivery left the outbox, or why it never entered it. */
export const ENDINGS = [
  'sent',
  // A digest stands for it.
  'folded',
  // It went to the endpoint that replaced this one.
  'moved',
  // It resolves or acknowledges a page that is not open.
  'unneeded',
  // It resolves one member of a group in which others still fire.
  'grouped',
  // It repeats an incident that somebody has acknowledged.
  'acknowledged',
  // It comes from old lines, and the endpoint is a pager.
  'backfill',
  // It was a dead letter, and no longer true when it was to be sent again.
  'outdated',
  'purged',
] as const;
export type Ending = (typeof ENDINGS)[number];

export const WAIT_REASONS = [
  // Its last attempt failed.
  'retry',
  'sending',
  // Its source's old lines are being gathered into one digest.
  'backfill',
  // Its group waits for others to join.
  'group',
  // Its key was sent less than `repeatMillis` ago.
  'repeat',
  // The endpoint has asked for a pause.
  'paused',
  // `maxPerMinute` is used up.
  'rate-limit',
  // Other deliveries to the endpoint fail.
  'endpoint-failing',
  // Others go first.
  'queued',
] as const;

/** Why a pending delivery has not gone out yet. */
export interface WaitReason {
  why: (typeof WAIT_REASONS)[number];
  /** ISO 8601, where the end is known. */
  until?: string;
}

/** What an endpoint has been told of one key. */
export interface NotificationLogEntry {
  key: string;
  source: string;
  alert: string;
  /** When it last took a firing; 0 if never. */
  firedAt: number;
  /** When it last got any message for the key. */
  touchedAt: number;
  /** The last message that it took was a firing. */
  isFiring?: boolean;
  /** The key is that of one of the endpoint's groups. */
  isGroup?: boolean;
  /** For a pager that may hold it open: the endpoint's `scope` at the time. */
  openIn?: string;
  /** Set where the entry is about a member of one of the endpoint's groups: see schedule/groups.ts. */
  member?: { key: string; groupKey: string; isAcknowledged: boolean };
}

/** What a sender writes. */
export type Change =
  /** `into` is the delivery that carries their digest. */
  | { kind: 'remove'; ids: number[]; ending: Ending; into?: number }
  /** Makes the delivery a digest. */
  | { kind: 'replace'; id: number; message: Message; groupKey: string | null; createdAt: number }
  /** It joins a group, and goes out under the group's key. */
  | { kind: 'join'; id: number; groupKey: string }
  | { kind: 'attempt'; id: number; attempts: number }
  | { kind: 'fail'; id: number; failingSince: number; reason: string }
  /** Makes them dead letters. */
  | { kind: 'bury'; ids: number[]; reason: string }
  /** Stores a dead letter that had no row: the failed resolve of a quiet page. */
  | { kind: 'lose'; message: Message; now: number; reason: string }
  /** The same message, for another endpoint. */
  | { kind: 'copy'; id: number; to: Addressed; key: string; now: number }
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
  /** Also those before it was last sent again. */
  attempts: number;
  reason: string | null;
  waiting?: WaitReason;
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
  /** With `keys`, only those entries of the notification log. */
  memory(
    endpoint: string,
    keys?: string[],
  ): Promise<{ notificationLog: NotificationLogEntry[]; rateLimiter?: RateLimiterState }>;
  /** The last message of each of these notification log entries. */
  loggedMessages(endpoint: string, keys: string[]): Promise<Message[]>;
  /** One transaction. It survives a crash; a power cut may undo it, which repeats a message and loses none. */
  change(endpoint: string, changes: Change[]): Promise<void>;
  /** In a cluster, throws unless this process is still the one that sends. So does `change`. */
  confirmLease(): Promise<void>;

  /** Newest first. */
  page(query: DeliveryFilter & { cursor?: number; limit: number }): Promise<Page<DeliveryItem>>;
  count(filter: DeliveryFilter): Promise<number>;
  /** Oldest first. */
  list(
    filter: DeliveryFilter & { ids?: number[]; after?: number },
    limit: number,
  ): Promise<(Delivery & { endpoint: string })[]>;
  /** Makes the dead letters `ids` wait again, and removes those that are `outdated`. */
  revive(ids: number[], outdated: number[], now: number): Promise<void>;
  purge(filter: DeliveryFilter): Promise<number>;
  counts(): Promise<{ pending: number; dead: number }>;
  /** The number of dead letters for each alert and endpoint, with the newest one's reason. */
  deadLetters(): Promise<{ source: string; alert: string; endpoint: string; count: number; reason: string }[]>;
}
