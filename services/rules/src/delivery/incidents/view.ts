import type { Escalation } from '@logbuddy/engine';
import type { Message } from '@logbuddy/notify';
import type { StoredIncident } from '../../store/incidents.ts';
import { escalatesAt } from './changes.ts';
import { type Hold, type Incident, lastEntry, type TimelineEntry, toldOf } from './incident.ts';

/** An incident as the API gives it. Times are ISO 8601. */
export interface IncidentView
  extends Pick<Incident, 'id' | 'state' | 'count'>,
    Pick<Message, 'alertName' | 'dataSource' | 'group' | 'labels' | 'severity' | 'summary' | 'type'> {
  /** The id of its newest firing, which has the log lines. */
  notification: string;
  openedAt: string;
  lastFiredAt: string;
  endedAt: string | null;
  acknowledgedBy: string | null;
  /** Null unless a person resolved it. */
  resolvedBy: string | null;
  /** After a person's resolve: when a new incident opens, unless the alert has resolved by then. */
  reopensAt: string | null;
  /** What keeps it from being sent or from escalating. */
  heldBy: Hold | null;
  /** The endpoints that have been told of it. */
  endpoints: string[];
  /** The keys of the endpoints' groups that it belongs to. */
  groupKeys: string[];
  /** What follows if nobody acknowledges it. While it is held, that waits. */
  nextEscalation: (Pick<Escalation, 'endpoints'> & { at: string }) | null;
  timeline: (Omit<TimelineEntry, 'at'> & { at: string })[];
}

const iso = (time: number) => new Date(time).toISOString();

export function viewOf({ incident, firing }: StoredIncident): IncidentView {
  const { id, state, count, held, dueAt, nextEscalation, groupKeys = [], timeline } = incident;
  const { alertName, dataSource, group, labels, severity, summary, type } = firing;
  const end = lastEntry(incident, 'resolved') ?? lastEntry(incident, 'expired');
  return {
    ...{ id, state, alertName, dataSource, group, labels, severity, summary, type, count },
    notification: firing.id,
    openedAt: iso(timeline[0]!.at),
    lastFiredAt: iso(incident.firedAt),
    endedAt: end ? iso(end.at) : null,
    acknowledgedBy: lastEntry(incident, 'acknowledged')?.by ?? null,
    resolvedBy: end?.by ?? null,
    reopensAt: state === 'resolved' && dueAt !== undefined ? iso(dueAt) : null,
    heldBy: held ?? null,
    endpoints: toldOf(incident),
    groupKeys,
    nextEscalation: nextEscalation ? { at: iso(escalatesAt(incident)), endpoints: nextEscalation.endpoints } : null,
    timeline: timeline.map((entry) => ({ ...entry, at: iso(entry.at) })),
  };
}
