// A person's acknowledgement or resolve, in the rule service that judges the incidents' sources.
import { groupBy } from '@logbuddy/base';
import type { Response } from './delivery/incidents/tracker.ts';
import type { LocalService } from './deployment.ts';
import { Refusal } from './refusal.ts';
import type { StoredIncident } from './store/incidents.ts';

/**
 * Returns the ids of the incidents that this rule service has dealt with. A resolve also ends the cooldown of the
 * incident's group, so that errors which go on open a new incident.
 */
export async function respondHere(service: LocalService, response: Response): Promise<string[]> {
  const { store, dispatcher, sessions } = service;
  if (response.type !== 'resolve') return dispatcher.incidents.respond(response);
  const coolingSessionOf = ({ incident: { state, source, alert } }: StoredIncident) =>
    state === 'resolved' ? undefined : sessions.find((session) => session.hasCooldown(source, alert));
  const done: string[] = [];
  for (const [session, found] of groupBy(await store.incidents.find(response.ids), coolingSessionOf)) {
    const resolve = () => dispatcher.incidents.respond({ ...response, ids: found.map(({ incident }) => incident.id) });
    const keys = new Set(found.map(({ incident }) => incident.key));
    try {
      done.push(...(await (session?.endCooldowns(keys, resolve) ?? resolve())));
    } catch (error) {
      if (!(error instanceof Refusal && error.kind === 'elsewhere')) throw error;
    }
  }
  return done;
}
