// An on-call person for the crash trials: acknowledges some incidents, and leaves the others to escalate.
import { until } from './lab.mjs';

/** Each of its matches opens an incident, which goes to `first` and two seconds later to `second`. */
export const pagedAlert = (first, second) => ({
  requiredRules: [{ check: { level: 'FATAL' } }],
  groupBy: ['message'],
  alertEndpoints: [first.url],
  escalate: [{ afterMillis: '2s', endpoints: [second.url] }],
});

/** `api` calls whichever rule service is there. The alert must be named `paged`. */
export function startResponder(api, first, second, random) {
  const confirmed = new Set();
  const calls = [];
  let seen = 0;
  const timer = setInterval(() => {
    for (const { body } of first.calls.slice(seen)) {
      if (body.alertName !== 'paged' || random() < 0.5) continue;
      const call = api(`/api/v1/incidents/${body.incident}/acknowledge`, { method: 'POST' });
      calls.push(call.then(({ json }) => json?.state === 'acknowledged' && confirmed.add(json.id)));
    }
    seen = first.calls.length;
  }, 200);

  async function incidents() {
    const all = [];
    for (let next = ''; next !== null; ) {
      const { json } = await api(`/api/v1/incidents?alertName=paged&limit=1000${next && `&cursor=${next}`}`);
      all.push(...json.items);
      next = json.next;
    }
    return all;
  }

  return {
    stop: () => clearInterval(timer),
    /** Waits for the last escalation. Returns what happened, and the number of each kind of fault. */
    async outcome() {
      clearInterval(timer);
      await Promise.all(calls);
      await until('the last escalation', async () => (await incidents()).every((one) => !one.nextEscalation));
      await until('an empty outbox', async () => (await api('/api/v1/status')).json?.deliveries?.pending === 0);
      const all = await incidents();
      const eventsOf = ({ timeline }) => timeline.map(({ event }) => event).join(' ');
      const escalated = all.filter((one) => eventsOf(one).includes('escalated')).map(({ id }) => id);
      const received = second.notifications.map(({ incident }) => incident);
      const count = (test) => all.filter(test).length;
      return {
        acknowledged: confirmed.size,
        escalated: escalated.length,
        incidentFaults: {
          acknowledgementsLost: count(({ id, state }) => confirmed.has(id) && state !== 'acknowledged'),
          escalationsLost:
            count((one) => eventsOf(one) === 'opened sent') + escalated.filter((id) => !received.includes(id)).length,
          escalationsTooMany:
            count((one) => /(escalated|acknowledged) .*escalated/.test(eventsOf(one))) +
            Math.max(0, received.length - escalated.length),
        },
      };
    },
  };
}

export const NO_INCIDENT_FAULTS = { acknowledgementsLost: 0, escalationsLost: 0, escalationsTooMany: 0 };
