// Every notification that was raised. sql-history.ts implements it.
import type { Message } from '@logbuddy/notify';
import type { Incident } from '../delivery/incidents/incident.ts';
import type { Ending, WaitReason } from './outbox.ts';
import type { Page } from './sql.ts';

/** A notification with all that is stored along with it. */
export interface Outgoing {
  message: Message;
  /** The ids of the endpoints that are to get it. */
  endpoints: string[];
  silenced: boolean;
  inhibited?: boolean;
  /** The endpoints that a silence or an inhibitor keeps it from. They are stored, but get no deliveries. */
  withheldFrom?: string[];
  /** The endpoints that its routes name but that do not get it, and why. */
  skipped?: { endpoint: string; reason: Extract<Ending, 'backfill' | 'acknowledged'> }[];
  /** For each of `endpoints` that has `groupBy`: the key of the group that it joins there. */
  groupKeys?: Map<string, string>;
  /** Its own incident, after any earlier one that it replaces. Without `isChanged`, an incident has only counted this firing. */
  incidents?: { incident: Incident; isChanged: boolean }[];
}

export type Recorded = Message & { silenced?: true; inhibited?: true };

export interface HistoryFilter {
  source?: string;
  alertName?: string;
  status?: string;
  severity?: string;
}

/** Where one message stands with one endpoint. */
export interface DeliveryState {
  state: 'pending' | 'dead' | Ending;
  /** When it left the outbox or, while it is there, when it was queued. */
  at: string;
  attempts: number;
  /** The delivery's id, while it is in the outbox. */
  id?: string;
  /** Why its last attempt failed, while it is in the outbox. */
  reason?: string;
  waiting?: WaitReason;
}

export interface Receipt extends DeliveryState {
  endpoint: string;
  /** For one that is `folded`: what became of the digest that stands for it. */
  digest?: DeliveryState & { messageId: string };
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

/** What a notification gains after its commit. */
export type Addition = Pick<Message, 'id' | 'context' | 'aiOverview'>;

export interface History {
  /** Newest first. */
  page(query: HistoryQuery): Promise<Page<Recorded>>;
  /** How many notifications all the pages of a query hold. */
  count(query: Omit<HistoryQuery, 'cursor' | 'limit'>): Promise<number>;
  find(id: string): Promise<Detail | undefined>;
  /** The same count, by step of event time. `stepMillis` is whole minutes, and each step begins at a multiple of it. */
  timelineCounts(
    query: Omit<HistoryQuery, 'cursor' | 'limit'> & { from: number; to: number; stepMillis: number },
  ): Promise<TimelineCount[]>;
  /** The whole hours within which all event times lie; undefined while history is empty. */
  span(): Promise<{ from: number; to: number } | undefined>;
  /** The place of the newest notification; 0 if there is none. Places become visible in order. */
  end(): Promise<number>;
  /** Those after a place, oldest first. */
  after(place: number, limit: number): Promise<{ place: number; notification: Recorded }[]>;
  /** For notifications that come from no source's commit. One transaction, with their deliveries. */
  record(outgoing: Outgoing[], now: number): Promise<void>;
  add(additions: Addition[]): Promise<void>;
  /** Forgets some of what is older than `before` or beyond the limits, but no open incident. True if there may be more. */
  prune(before: number, most: { notifications: number; deadLetters: number }): Promise<boolean>;
}
