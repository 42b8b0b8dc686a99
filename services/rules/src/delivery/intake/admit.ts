// The stages between the engine and the commit: redact, mark backfill, silence, route.

import { resolves } from '@logbuddy/engine';
import { type Endpoint, HEALTH_ALERT, MASK, type Message, type Redactor } from '@logbuddy/notify';
import type { Notification } from '@logbuddy/protocol';
import type { Outgoing } from '../../store/history.ts';
import { type Backlog, isBackfill } from './backfill.ts';
import type { Directory } from './directory.ts';

export interface Intake {
  now: number;
  directory: Directory;
  redactor: Redactor;
  publicUrl?: string;
  backlog?: Backlog;
  isSilenced(message: Message, original?: Notification['group']): boolean;
  /** Also knows the endpoints that a reload has removed. */
  endpointOf(id: string): Endpoint | undefined;
  /** Who was told of each key that is firing. It is kept up to date through the batch. */
  firing: Map<string, Pick<Outgoing, 'endpoints' | 'silenced'>>;
}

/** What to commit for a notification. */
export function admit(notification: Notification, intake: Intake): Outgoing {
  const { key, status, type, alertName } = notification;
  const message = prepare(notification, intake);
  const outgoing = {
    message,
    lasting: status === 'firing' && (resolves(type) || alertName === HEALTH_ALERT),
    ...(status === 'resolved' && intake.firing.has(key)
      ? followFiring(message, notification, intake)
      : address(message, notification, intake)),
  };
  if (outgoing.lasting) intake.firing.set(key, outgoing);
  else intake.firing.delete(key);
  return outgoing;
}

function prepare(notification: Notification, { directory, redactor, backlog, publicUrl, now }: Intake): Message {
  const alert: { field?: string; timeWindowMillis?: number } = directory.alertOf(notification) ?? {};
  const message: Message = redactor.notification(notification, alert.field);
  if (isBackfill(notification, backlog, alert.timeWindowMillis ?? 0, now)) message.backfill = true;
  if (publicUrl) message.url = `${publicUrl.replace(/\/+$/, '')}/?notification=${message.id}`;
  return message;
}

/** Where `message` goes, unless it is silenced. Masking must lose it no endpoint, and the store has no `original`. */
export function targetsOf(message: Message, directory: Directory, original?: Notification): string[] {
  const ids = directory.route(original ?? directory.routedOfStored(message));
  return message.backfill ? ids.filter((id) => directory.endpoints.get(id)!.audience !== 'pager') : ids;
}

/** Where a firing goes as its silence ends. A masked group fits many routes, so the choice made with the original stands. */
export function targetsAfterSilence(message: Message, directory: Directory, withheldFrom: string[]): string[] {
  const targets = targetsOf(message, directory);
  const isMasked = Object.values(message.group).some((value) => value.includes(MASK));
  const stillHolds = withheldFrom.length > 0 && withheldFrom.every((id) => targets.includes(id));
  return isMasked && stillHolds ? withheldFrom : targets;
}

type Address = Pick<Outgoing, 'endpoints' | 'silenced' | 'withheldFrom'>;

function address(message: Message, original: Notification, intake: Intake): Address {
  const endpoints = targetsOf(message, intake.directory, original);
  return intake.isSilenced(message, original.group)
    ? { silenced: true, endpoints: [], withheldFrom: endpoints }
    : { silenced: false, endpoints };
}

/** A resolve reaches whoever was told of the firing, whatever was silenced or reloaded since. */
function followFiring(message: Message, original: Notification, { firing, directory, endpointOf }: Intake): Address {
  const { silenced, endpoints } = firing.get(message.key)!;
  if (silenced) return { silenced, endpoints: [] };
  const told = endpoints.filter(endpointOf);
  // An endpoint that is gone may live on under another name.
  const moved =
    endpoints.some((id) => !directory.endpoints.has(id)) &&
    (directory.alertOf(message) || message.alertName === HEALTH_ALERT);
  return { silenced, endpoints: [...new Set([...told, ...(moved ? targetsOf(message, directory, original) : [])])] };
}
