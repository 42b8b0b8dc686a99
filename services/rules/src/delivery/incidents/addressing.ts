// Who gets an incident's firings, and who gets its resolve.
import type { Audience, Endpoint } from '@logbuddy/notify';
import type { Outgoing } from '../../store/history.ts';
import type { Directory } from '../intake/directory.ts';
import { groupKeyOf, type Subject } from '../intake/subject.ts';
import { type Incident, toldOf, union } from './incident.ts';

export interface AddressBook {
  directory: Directory;
  /** Unlike the directory, it also knows the endpoints that a reload has removed. */
  endpointOf(id: string): Endpoint | undefined;
}

export type Address = Pick<Outgoing, 'endpoints' | 'skipped' | 'groupKeys'>;

/** The key of the group that a firing joins at each of these endpoints that has `groupBy`. */
export function groupKeysOf(ids: string[], subject: Subject, { endpoints }: Directory): Address['groupKeys'] {
  let keys: Address['groupKeys'];
  for (const id of ids) {
    const { groupBy } = endpoints.get(id)!;
    if (!groupBy) continue;
    keys ??= new Map();
    keys.set(id, groupKeyOf(subject, groupBy));
  }
  return keys;
}

/** Backfill skips pagers. Once an incident is acknowledged, its further firings go only to programs, such as webhooks. */
function reasonToSkip(audience: Audience, isBackfill: boolean, incident?: Incident) {
  if (isBackfill && audience === 'pager') return 'backfill';
  return incident?.state === 'acknowledged' && audience !== 'program' ? 'acknowledged' : undefined;
}

/** Addresses a notification to the endpoints of its routes, and to those that its incident has escalated to. */
export function addressByRoutes(
  subject: Subject,
  isBackfill: boolean,
  directory: Directory,
  incident?: Incident,
): Address {
  const escalatedTo = isBackfill
    ? undefined
    : incident?.escalated?.endpoints.filter((id) => directory.endpoints.has(id));
  const address: Address = { endpoints: [] };
  for (const endpoint of union(directory.route(subject), escalatedTo ?? [])) {
    const reason = reasonToSkip(directory.endpoints.get(endpoint)!.audience, isBackfill, incident);
    if (reason) address.skipped = [...(address.skipped ?? []), { endpoint, reason }];
    else address.endpoints.push(endpoint);
  }
  if (subject.status === 'firing' && !isBackfill)
    address.groupKeys = groupKeysOf(address.endpoints, subject, directory);
  return address;
}

/** A resolve goes to whoever was told of the incident, whatever was silenced or reloaded since, and at whatever hour. */
export function addressResolve(incident: Incident, subject: Subject, isBackfill: boolean, book: AddressBook): string[] {
  const { directory, endpointOf } = book;
  const told = toldOf(incident);
  let endpoints = told.filter(endpointOf);
  if (told.length === 0 || !directory.knows(subject)) return endpoints;
  const routeAs = (status: Subject['status']) =>
    addressByRoutes({ ...subject, status, at: incident.sentAt ?? subject.at }, isBackfill, directory).endpoints;
  if (directory.routesByStatus) {
    const [firing, resolved] = [routeAs('firing'), routeAs('resolved')];
    // A pager gets it whatever the routes say, or its page would stay open.
    const declines = (id: string) =>
      firing.includes(id) && !resolved.includes(id) && endpointOf(id)!.audience !== 'pager';
    endpoints = union(
      endpoints.filter((id) => !declines(id)),
      resolved.filter((id) => !firing.includes(id)),
    );
  }
  // An endpoint that the alert no longer goes to may live on under another name.
  const reachable = directory.mayReach(subject);
  return told.every((id) => reachable.includes(id)) ? endpoints : union(endpoints, routeAs('resolved'));
}
