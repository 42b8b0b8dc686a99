// The changes to an incident's record that `step` is made of. Each leaves its argument as it is.
import type { Escalation } from '@logbuddy/engine';
import type { Message } from '@logbuddy/notify';
import type { Subject } from '../intake/subject.ts';
import type { Address, AddressBook } from './addressing.ts';
import { type Hold, type Incident, QUIET_MILLIS, type TimelineEntry, union } from './incident.ts';

const MOST_TIMELINE_ENTRIES = 50;

/** It has every key that a first firing sets, since V8 is slow to add one to a spread copy. */
export function opened({ id, key, dataSource, alertName }: Message, lasting: boolean, at: number): Incident {
  return {
    id,
    key,
    source: dataSource,
    alert: alertName,
    lasting,
    state: 'firing',
    current: true,
    count: 0,
    firedAt: at,
    sentAt: undefined,
    dueAt: undefined,
    held: undefined,
    nextEscalation: undefined,
    muted: false,
    addressees: [],
    alsoTold: [],
    timeline: [{ at, event: 'opened' }],
  };
}

export function isQuiet({ lasting, firedAt }: Incident, now: number): boolean {
  return !lasting && now - firedAt >= QUIET_MILLIS;
}

export function ended(incident: Incident, entry: TimelineEntry): Incident {
  const cleared = { held: undefined, dueAt: undefined, nextEscalation: undefined };
  return { ...noting(incident, entry), ...cleared, state: 'resolved', current: false };
}

/** An incident that a person has resolved, once its alert has resolved too or a new incident has taken its place. */
export function superseded(incident: Incident): Incident {
  return { ...incident, current: false, dueAt: undefined };
}

export function expired(incident: Incident, now: number): Incident {
  if (incident.state === 'resolved') return superseded(incident);
  return ended(incident, { at: Math.min(incident.firedAt + QUIET_MILLIS, now), event: 'expired' });
}

/** A long timeline loses its oldest `held` or `sent`, the only entries that can come any number of times. */
export function noting(incident: Incident, entry: TimelineEntry): Incident {
  const timeline = [...incident.timeline, entry];
  const oldest = timeline.findIndex(({ event }) => event === 'held' || event === 'sent');
  if (timeline.length > MOST_TIMELINE_ENTRIES && oldest >= 0) timeline.splice(oldest, 1);
  return { ...incident, timeline };
}

export function holding(incident: Incident, hold: Hold | undefined, at: number): Incident {
  if (incident.held?.id === hold?.id) return incident;
  return { ...(hold ? noting(incident, { at, event: 'held', hold }) : incident), held: hold };
}

export function joining(incident: Incident, groupKeys: Address['groupKeys']): Incident {
  return groupKeys ? { ...incident, groupKeys: union(incident.groupKeys ?? [], [...groupKeys.values()]) } : incident;
}

/** `isNews` is false for a firing that only follows others that were sent, which the timeline leaves out. */
export function sent(incident: Incident, { endpoints, groupKeys }: Address, isNews: boolean, at: number): Incident {
  const noted = isNews ? noting(incident, { at, event: 'sent', endpoints }) : incident;
  return { ...joining(noted, groupKeys), sentAt: incident.sentAt ?? at };
}

/** Infinity where no escalation is to come. */
export function escalatesAt({ sentAt, nextEscalation }: Incident): number {
  return sentAt !== undefined && nextEscalation ? sentAt + nextEscalation.afterMillis : Infinity;
}

/** Works out the next escalation under today's config, and when the incident next needs a review. */
export function planned(incident: Incident, subject: Subject, { directory }: AddressBook): Incident {
  const { state, sentAt, escalated, held, lasting, firedAt } = incident;
  const mayEscalate = state === 'firing' && sentAt !== undefined && directory.knows(subject);
  const escalations = mayEscalate ? directory.escalationsOf({ ...subject, at: sentAt }) : [];
  // Both the number and the time count, so that a reload which delays a step, or puts one before it, does not repeat it.
  const isAhead = ({ afterMillis }: Escalation, i: number) =>
    !escalated || (i >= escalated.steps && afterMillis > escalated.afterMillis);
  const next = { ...incident, nextEscalation: escalations.find(isAhead) };
  const dueAt = Math.min(held ? Infinity : escalatesAt(next), lasting ? Infinity : firedAt + QUIET_MILLIS);
  next.dueAt = dueAt === Infinity ? undefined : dueAt;
  return next;
}
