// Incidents through the built command. Their timing and their corners are in services/rules/test.
import { expect } from 'vitest';
import { httpService } from './support/destinations.ts';
import { test, until } from './support/index.ts';

const post = (lab, route, body) => lab.api(`/api/v1/${route}`, { method: 'POST', body });
const error = (host) => ({ timestamp: new Date().toISOString(), level: 'ERROR', host });

test('two hosts are one page, which is acknowledged and resolved through the API', async ({ lab }) => {
  const pager = await httpService('pagerduty');
  await lab.configure({
    alerts: { a: { requiredRules: [{ check: { level: 'ERROR' } }], groupBy: 'host', alertEndpoints: 'pager' } },
    app: {
      publicUrl: 'http://logs.test',
      endpoints: { pager: { ...pager.config, groupBy: 'alertName', groupWaitMillis: 100 } },
    },
  });
  await lab.up();
  const silence = { group: { host: [' db-* ', 'cache'] }, endsAt: '2999-01-01T00:00:00Z' };
  const { json: made } = await post(lab, 'silences', silence);
  expect(made).toMatchObject({ group: { host: ['db-*', 'cache'] }, createdBy: 'anonymous' });
  expect((await post(lab, 'silences', silence)).json.id).toBe(made.id);
  expect((await post(lab, 'silences', { ...silence, severity: 'fatal' })).json.message).toMatch(/"severity" takes/);

  lab.log(error('web-1'), error('web-2'), error('db-1'));
  await lab.settled(3);
  const { json: open } = await lab.api('/api/v1/incidents?state=open&limit=2');
  expect(open).toMatchObject({ total: 3, items: [{ heldBy: { by: 'silence', id: made.id } }, { heldBy: null }] });
  const [groupKey] = open.items[1].groupKeys;
  const ids = (await lab.api(`/api/v1/incidents?groupKey=${groupKey}`)).json.items.map(({ id }) => id);

  expect((await post(lab, 'incidents/acknowledge', { ids: [...ids, 'other'] })).status).toBe(404);
  const taken = (await post(lab, 'incidents/acknowledge', { ids, comment: 'mine' })).json.items;
  expect((await lab.api('/api/v1/audit?action=incident.acknowledge')).json.items[0].target).toBe(`ids=${ids}`);
  expect(taken.map(({ timeline }) => timeline.at(-1))).toMatchObject(
    Array(2).fill({ by: 'anonymous', comment: 'mine' }),
  );
  expect(taken).toContainEqual((await post(lab, `incidents/${ids[0]}/acknowledge`)).json);
  await until('the acknowledgement', () => pager.calls.length === 2);
  for (const id of ids) expect((await post(lab, `incidents/${id}/resolve`)).json.state).toBe('resolved');
  await lab.settled(3);
  const events = await pager.received();
  expect(events.map((event) => event.event_action)).toEqual(['trigger', 'acknowledge', 'resolve']);
  expect(new Set(events.map((event) => event.dedup_key)).size).toBe(1);
});
