// One row for each incident. sql-incidents.ts implements it, and delivery/incidents decides what the rows hold.
import type { Message } from '@logbuddy/notify';
import type { Incident } from '../delivery/incidents/incident.ts';
import type { Outgoing } from './history.ts';
import type { Addressed } from './outbox.ts';
import type { Page } from './sql.ts';

/** An incident as it is stored, with its newest firing. */
export interface StoredIncident {
  incident: Incident & { seq: number };
  firing: Message;
}

/** A change to a stored incident that comes with no notification of its own. */
export interface IncidentUpdate extends StoredIncident {
  /** Its newest firing, which was silenced or inhibited, is now addressed to the incident's `addressees`. */
  unmuted?: boolean;
  /** Those with no `message` of their own send `firing`. */
  deliveries: (Addressed & { message?: Message })[];
}

export interface IncidentFilter {
  /** `open` is firing or acknowledged. */
  state?: Incident['state'] | 'open';
  source?: string;
  alertName?: string;
  /** The key of an endpoint's group. Only open incidents are found by it. */
  groupKey?: string;
}

export interface Incidents {
  /** By key: the incident to which the next notification with each of these keys belongs. */
  current(keys: string[]): Promise<Map<string, Incident>>;
  /** Leaves out the ids that it does not know. */
  find(ids: string[]): Promise<StoredIncident[]>;
  at(seqs: number[]): Promise<StoredIncident[]>;
  /** The seqs of those that are open, that something holds back, or whose `dueAt` has come by a time. */
  seqs(which: 'open' | 'held' | { dueBy: number }): Promise<number[]>;
  /** The earliest `dueAt` after `time`; Infinity if there is none. */
  nextDue(time: number): Promise<number>;
  /** An alert's open incidents and, with `firedAfter`, those that fired since then. */
  ofAlert(source: string, alertName: string, limit: number, firedAfter?: number): Promise<StoredIncident[]>;
  /** Whether an alert has an open incident that lasts until its resolve. */
  anyLasting(source: string, alertName: string): Promise<boolean>;
  /** Newest first. */
  page(query: IncidentFilter & { cursor?: number; limit: number }): Promise<Page<StoredIncident> & { total: number }>;
  /** One transaction. `outgoing` are resolves that people have asked for. */
  save(updates: IncidentUpdate[], outgoing: Outgoing[], now: number, options: SaveOptions): Promise<void>;
  /** Moves the times from which these sources' open incidents count, after a step of the wall clock. */
  shift(sources: string[], millis: number): Promise<void>;
}

export interface SaveOptions {
  lease: string;
  synced: boolean;
}
