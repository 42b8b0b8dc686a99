import type { Escalation } from '@logbuddy/engine';

/** An incident of an alert that does not resolve ends after this long with no firing. */
export const QUIET_MILLIS = 3_600_000;

/** What keeps an incident from being sent, or from escalating. */
export type Hold =
  | { by: 'silence'; id: string }
  /** `id` is that of the inhibiting alert's incident. */
  | { by: 'inhibitor'; id: string; dataSource: string; alertName: string }
  /** It fired on old lines, and its source, `id`, has not yet caught up with the present. */
  | { by: 'backfill'; id: string };

export interface TimelineEntry {
  at: number;
  /**
   * `held` comes with a `hold`. `sent` marks the first delivery, and the first after each hold. `expired` is the end
   * after an hour with no firing.
   */
  event: 'opened' | 'held' | 'sent' | 'escalated' | 'acknowledged' | 'resolved' | 'expired';
  /** The name of a person's token. A `resolved` with none is the alert's own resolve. */
  by?: string;
  comment?: string;
  endpoints?: string[];
  hold?: Hold;
}

/** One group of one alert, from its first firing to its end. All times are the wall clock's. */
export interface Incident {
  /** Its place among the stored incidents; undefined until it is stored. */
  seq?: number;
  /** The id of its first firing. */
  id: string;
  /** The key of its notifications. */
  key: string;
  source: string;
  alert: string;
  /** Its alert is of a type that resolves. */
  lasting: boolean;
  state: 'firing' | 'acknowledged' | 'resolved';
  /**
   * The next notification with this key belongs to this incident. After a person resolves a lasting incident, this
   * stays true until the alert resolves too or a new incident opens.
   */
  current: boolean;
  /** Its firings. */
  count: number;
  /** When its newest firing came. */
  firedAt: number;
  /** When it was first sent other than as backfill. Escalations count from here. */
  sentAt?: number;
  /** It needs no review before this time, unless its hold ends or the config changes. */
  dueAt?: number;
  held?: Hold;
  /** Its newest firing was silenced or inhibited. */
  muted: boolean;
  /** The endpoints that got its newest firing or, if that is muted, would have. */
  addressees: string[];
  /** Other endpoints that were told of it, by an earlier firing or an escalation. */
  alsoTold: string[];
  /** The escalations so far: their number, the last one's `afterMillis`, and the endpoints of all. */
  escalated?: Escalation & { steps: number };
  nextEscalation?: Escalation;
  /** The keys of the endpoints' groups that it has joined. */
  groupKeys?: string[];
  /** By field, the hashes of the group values that are masked in its notifications. */
  hashes?: Record<string, string>;
  timeline: TimelineEntry[];
}

export function union(some: string[], others: string[]): string[] {
  return others.length === 0 ? some : [...new Set([...some, ...others])];
}

/** The endpoints that know of an incident, and so must hear of its end. */
export function toldOf({ muted, addressees, alsoTold }: Incident): string[] {
  return muted ? alsoTold : union(addressees, alsoTold);
}

export function lastEntry({ timeline }: Incident, event: TimelineEntry['event']): TimelineEntry | undefined {
  return timeline.findLast((entry) => entry.event === event);
}
