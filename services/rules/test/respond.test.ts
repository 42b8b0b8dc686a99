import { expect, test } from 'vitest';
import { respondHere } from '../src/respond.ts';
import { brief, DerivedWorld } from './derived-world.ts';

const failed = { check: { field: 'message', equals: 'failed' } };
const errors = { requiredRules: [failed], groupBy: ['host'], cooldownMillis: '4h' };
const log = [10, 20, 40, 50].flatMap((at) => ['x', 'y'].map((host) => [at, { message: 'failed', host }]));

test.each([
  ['resolve', 'an alert', { a: { errors } }, ['firing 40 x']],
  [
    'resolve',
    'a derived one',
    { a: {}, b: { errors: { ...errors, requiredRules: [{ ...failed, source: 'a' }] } } },
    ['firing 40 x'],
  ],
  ['acknowledge', 'an alert', { a: { errors } }, []],
])("only a person's resolve ends the group's cooldown, also through a kill: %s %s", async (type, _, alerts, more) => {
  const world = await new DerivedWorld(alerts, { a: log }).start();
  const [{ id, key, dataSource, alertName }] = await world.runUntil(30);
  const incident = { id, key, source: dataSource, alert: alertName, state: 'firing' };
  const service = {
    sessions: [...world.sessions.values()],
    store: { incidents: { find: async () => [{ incident }] } },
    dispatcher: { incidents: { respond: async ({ ids }) => ids } },
  };
  expect(await respondHere(service, { type, ids: [id], by: 'ann' })).toEqual([id]);
  await world.start();
  expect(brief(await world.runUntil(60), 'errors')).toEqual(['firing 10 x', 'firing 10 y', ...more]);
});
