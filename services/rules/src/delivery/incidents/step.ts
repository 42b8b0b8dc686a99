// The life of an incident. `step` takes an incident and an event, and says what the incident is now and what is to be
// sent. It has no I/O and no clock, and leaves its arguments as they are.
//
//   firing ──acknowledge──▶ acknowledged
//      └──────────┬──────────────┘
//                 ▼  the alert's resolve, a person's, or an hour with no firing
//              resolved ──▶ a new incident, if a person has resolved it and its alert goes on firing
import { formatDuration } from '@logbuddy/base';
import { resolves } from '@logbuddy/engine';
import { fingerprint, HEALTH_ALERT, type Message } from '@logbuddy/notify';
import type { Outgoing } from '../../store/history.ts';
import type { IncidentUpdate } from '../../store/incidents.ts';
import { addLinks } from '../intake/links.ts';
import { hashesOf, type Subject } from '../intake/subject.ts';
import { type Address, type AddressBook, addressByRoutes, addressResolve, groupKeysOf } from './addressing.ts';
import {
  ended,
  escalatesAt,
  expired,
  holding,
  isQuiet,
  joining,
  noting,
  opened,
  planned,
  sent,
  superseded,
} from './changes.ts';
import { type Hold, type Incident, lastEntry, toldOf, union } from './incident.ts';

/** After a person's resolve, an alert gets one window and this much more time to resolve too. */
const GRACE_MILLIS = 300_000;

/** All that a step knows beyond its incident and its event. */
export interface World extends AddressBook {
  now: number;
  /** The inhibitor or the silence that covers a subject now. */
  holdOf(subject: Subject): Hold | undefined;
  hasCaughtUp(source: string): boolean;
}

export interface Responder {
  by: string;
  comment?: string;
}

/** `message` is the notification that has come or, for the other events, the incident's newest firing. */
export type Event = { message: Message; subject: Subject } & (
  | { type: 'notification' | 'review' }
  | ({ type: 'acknowledge' | 'resolve' } & Responder)
);

export interface Outcome {
  /** Undefined if the notification belongs to none. */
  incident: Incident | undefined;
  /** A notification for history, which carries the changes to incidents along. */
  outgoing?: Outgoing;
  /** Without `outgoing`: the deliveries that the step adds. */
  update?: Pick<IncidentUpdate, 'deliveries' | 'unmuted'>;
}

export function step(incident: Incident | undefined, event: Event, world: World): Outcome {
  if (event.type === 'notification') {
    if (event.message.status === 'firing') return fire(incident, event, world);
    return event.message.status === 'resolved' && incident ? resolve(incident, event, world) : passOn(event, world);
  }
  if (!incident) return { incident };
  if (incident.state === 'resolved')
    return event.type === 'review' ? reopenIfDue(incident, event, world) : { incident };
  if (event.type === 'acknowledge') return acknowledge(incident, event, world);
  return event.type === 'resolve' ? resolveByHand(incident, event, world) : review(incident, event, world);
}

/** Whether an alert's incidents are lasting: they stay open until a resolve, and do not expire. */
export function isLasting({ type, alertName }: Message): boolean {
  return resolves(type) || alertName === HEALTH_ALERT;
}

function fire(previous: Incident | undefined, { message: firing, subject }: Event, world: World): Outcome {
  const { now, directory } = world;
  const isBackfill = firing.backfill === true;
  const firedAt = isBackfill ? Math.min(Date.parse(firing.timestamp), now) : now;
  const isLastingNow = isLasting(firing);
  const isOver =
    previous && (previous.state === 'resolved' || previous.lasting !== isLastingNow || isQuiet(previous, firedAt));
  const before = previous && !isOver ? previous : opened(firing, isLastingNow, firedAt);

  const hold = world.holdOf(subject);
  const address = addressByRoutes(subject, isBackfill, directory, before);
  let incident: Incident = {
    ...before,
    count: before.count + 1,
    firedAt: Math.max(before.firedAt, firedAt),
    muted: hold !== undefined,
    addressees: address.endpoints,
  };
  const isLive = !hold && !isBackfill;
  const hashes = hashesOf(subject);
  // The usual firing of a storm changes nothing but the count, which is cheaper to work out and to store.
  const isRepeat =
    before.count > 0 &&
    before.muted === incident.muted &&
    before.held?.id === hold?.id &&
    (before.sentAt !== undefined || !isLive) &&
    before.addressees.join() === address.endpoints.join() &&
    Object.keys(hashes ?? {}).every((field) => before.hashes?.[field]);
  if (!isRepeat) {
    if (hashes) incident.hashes = { ...before.hashes, ...hashes };
    incident.alsoTold = toldOf(before).filter((id) => hold || !address.endpoints.includes(id));
    const awaitsPresent = isBackfill && isLastingNow && before.sentAt === undefined;
    incident = holding(incident, hold ?? (awaitsPresent ? { by: 'backfill', id: incident.source } : undefined), now);
    if (isLive) incident = sent(incident, address, before.sentAt === undefined || before.muted, now);
    incident = planned(incident, subject, world);
  }

  const incidents = [{ incident, isChanged: !isRepeat }];
  if (isOver) incidents.unshift({ incident: expired(previous, now), isChanged: true });
  return { incident, outgoing: outgoingOf(linked(firing, incident, world), address, hold, incidents) };
}

function resolve(before: Incident, { message, subject }: Event, world: World): Outcome {
  // If a person has resolved it, everybody has been told already.
  const isOpen = before.state !== 'resolved';
  const incident = isOpen ? ended(before, { at: world.now, event: 'resolved' }) : superseded(before);
  const endpoints = isOpen ? addressResolve(before, subject, message.backfill === true, world) : [];
  const hold = before.muted && endpoints.length === 0 ? (before.held ?? UNKNOWN_SILENCE) : undefined;
  const incidents = [{ incident, isChanged: true }];
  return { incident, outgoing: outgoingOf(linked(message, incident, world), { endpoints }, hold, incidents) };
}

/** The hold of a silenced incident from format version 1, until its first review. */
const UNKNOWN_SILENCE: Hold = { by: 'silence', id: '' };

/** A report, or a resolve whose firing was never stored. */
function passOn({ message, subject }: Event, world: World): Outcome {
  const address = addressByRoutes(subject, message.backfill === true, world.directory);
  const outgoing = outgoingOf(linked(message, undefined, world), address, world.holdOf(subject), []);
  return { incident: undefined, outgoing };
}

function acknowledge(
  before: Incident,
  { message: firing, subject, by, comment }: Event & Responder,
  world: World,
): Outcome {
  if (before.state === 'acknowledged') return { incident: before };
  const entry = { at: world.now, event: 'acknowledged', by, comment } as const;
  const incident = planned({ ...noting(before, entry), state: 'acknowledged' }, subject, world);
  const message = { ...live(firing), id: fingerprint(`acknowledged ${incident.id}`), acknowledged: { by, comment } };
  // Every sender for people gets it, so that it drops the repeats that it holds. Only some pagers pass it on.
  const people = toldOf(incident).filter((id) => (world.endpointOf(id)?.audience ?? 'program') !== 'program');
  return { incident, update: { deliveries: people.map((endpoint) => ({ endpoint, message })) } };
}

function resolveByHand(
  before: Incident,
  { message: firing, subject, by, comment }: Event & Responder,
  world: World,
): Outcome {
  const { now } = world;
  const incident = ended(before, { at: now, event: 'resolved', by, comment });
  if (incident.lasting) {
    // The alert is still firing, and the lines in its window keep it so for a while after the trouble has ended.
    incident.current = true;
    incident.dueAt = now + (world.directory.alertOf(firing)?.timeWindowMillis ?? 0) + GRACE_MILLIS;
  }
  const { aiOverview, ...rest } = live(firing);
  const message: Message = {
    ...rest,
    id: fingerprint(`resolved by hand ${incident.id}`),
    status: 'resolved',
    summary: `Resolved by ${by}: ${firing.summary}`,
    timestamp: new Date(now).toISOString(),
    suppressed: 0,
  };
  const address = { endpoints: addressResolve(before, subject, false, world) };
  const incidents = [{ incident, isChanged: true }];
  return { incident, outgoing: outgoingOf(linked(message, incident, world), address, undefined, incidents) };
}

/** Opens a new incident for an alert that is still firing well after a person has resolved its incident. */
function reopenIfDue(before: Incident, event: Event, world: World): Outcome {
  const { now, directory } = world;
  if (before.dueAt === undefined || before.dueAt > now) return { incident: before };
  if (!directory.knows(event.subject)) return { incident: { ...before, dueAt: undefined } };
  const { at, by } = lastEntry(before, 'resolved')!;
  const firing = live(event.message);
  const elapsed = formatDuration(Math.round((now - at) / 60_000) * 60_000);
  const message: Message = {
    ...firing,
    id: fingerprint(`reopened ${before.id}`),
    summary: `Still firing ${elapsed} after ${by} resolved it: ${firing.summary.replace(STILL_FIRING, '')}`,
    timestamp: new Date(now).toISOString(),
    suppressed: 0,
  };
  return fire(before, { ...event, message }, world);
}

/** The words that `reopenIfDue` puts before a summary, which must not pile up. */
const STILL_FIRING = /^Still firing \S+ after .+? resolved it: /;

/** Does what time, the end of a hold or a new config asks for: ends the incident, sends it at last, or escalates it. */
function review(before: Incident, event: Event, world: World): Outcome {
  const { message: firing, subject } = event;
  const { now } = world;
  if (isQuiet(before, now)) return { incident: expired(before, now) };
  const incident = planned(before, subject, world);
  const isUnsent = incident.lasting && (incident.muted || incident.sentAt === undefined);
  const isEscalationDue = escalatesAt(incident) <= now;
  // The session is about to resolve the incidents of an alert that a reload has removed.
  if (!world.directory.knows(subject) || !(isUnsent || isEscalationDue || incident.held)) return { incident };

  const awaitsPresent = isUnsent && firing.backfill && !world.hasCaughtUp(incident.source);
  const hold = world.holdOf(subject) ?? (awaitsPresent ? { by: 'backfill', id: incident.source } : undefined);
  const next = holding(incident, hold, now);
  if (!hold && isUnsent) return release(next, event, world);
  if (!hold && isEscalationDue) return escalate(next, event, world);
  return { incident: planned(next, subject, world) };
}

/** Sends a firing that still lasts when its silence or its inhibitor has ended, or when its source has caught up. */
function release(before: Incident, { message: firing, subject }: Event, world: World): Outcome {
  const { directory, now } = world;
  const address = addressByRoutes(subject, false, directory, before);
  // A program has had a firing from old lines already. People have had it at most as a line in a digest.
  const hasIt = (id: string) =>
    !before.muted && before.addressees.includes(id) && directory.endpoints.get(id)!.audience === 'program';
  const endpoints = address.endpoints.filter((id) => !hasIt(id));
  const incident = before.muted
    ? { ...before, muted: false, addressees: endpoints }
    : { ...before, alsoTold: union(before.alsoTold, endpoints) };
  const message = firing.backfill ? live(firing) : undefined;
  const deliveries = endpoints.map((endpoint) => ({ endpoint, message, groupKey: address.groupKeys?.get(endpoint) }));
  return {
    incident: planned(sent(incident, { ...address, endpoints }, true, now), subject, world),
    update: { deliveries, unmuted: before.muted },
  };
}

function escalate(before: Incident, { message: firing, subject }: Event, world: World): Outcome {
  const { afterMillis, endpoints } = before.nextEscalation!;
  const groupKeys = groupKeysOf(endpoints, subject, world.directory);
  const told = toldOf(before);
  const deliveries = endpoints.map((endpoint) => {
    // A receiver drops a message whose id it has seen, so one that knows of the incident needs a new id.
    const id = told.includes(endpoint) ? fingerprint(`escalated ${before.id} ${afterMillis}`) : firing.id;
    return {
      endpoint,
      groupKey: groupKeys?.get(endpoint),
      message: { ...live(firing), id, escalated: { afterMillis } },
    };
  });
  const { steps = 0, endpoints: earlier = [] } = before.escalated ?? {};
  const incident = {
    ...joining(noting(before, { at: world.now, event: 'escalated', endpoints }), groupKeys),
    alsoTold: union(before.alsoTold, endpoints),
    escalated: { steps: steps + 1, afterMillis, endpoints: union(earlier, endpoints) },
  };
  return { incident: planned(incident, subject, world), update: { deliveries } };
}

/** A firing without its `backfill` mark, for an incident that began in old lines and is still firing. */
function live({ backfill, ...firing }: Message): Message {
  return firing;
}

function linked(message: Message, incident: Incident | undefined, { directory }: World): Message {
  // In V8, a spread copy that then gains a key gets a shape of its own, which slows every later use of it.
  const copy = Object.assign({}, message);
  addLinks(copy, incident?.id, directory.publicUrl);
  return copy;
}

function outgoingOf(
  message: Message,
  address: Address,
  hold: Hold | undefined,
  incidents: Outgoing['incidents'],
): Outgoing {
  const { endpoints, skipped, groupKeys } = address;
  if (!hold) return { message, endpoints, silenced: false, inhibited: false, skipped, groupKeys, incidents };
  const inhibited = hold.by === 'inhibitor';
  return { message, endpoints: [], silenced: !inhibited, inhibited, withheldFrom: endpoints, incidents };
}
