import { expect, test } from 'vitest';
import { DerivedWorld, START } from './derived-world.ts';

const failed = { check: { field: 'message', equals: 'failed' } };
const count = { requiredRules: [failed], cooldownMillis: '4h' };
const metric = { ...count, type: 'metric', metric: { fn: 'count', gt: 0 }, timeWindowMillis: '5s', everyMillis: '1s' };
const logOf = (...seconds) => seconds.map((at) => [at, { message: 'failed' }]);
const firingsIn = (sent) =>
  sent
    .filter(({ status }) => status === 'firing')
    .map(({ timestamp, backfill }) => `${(Date.parse(timestamp) - START) / 1000}${backfill ? ' backfill' : ''}`);

test.each([
  ['a count', { a: { count }, b: {} }, ['-9000 backfill', '20']],
  ['a metric', { a: { metric }, b: {} }, ['-8999 backfill', '21']],
  [
    'an alert across sources',
    { a: {}, b: { count: { ...count, requiredRules: [{ ...failed, source: 'a' }] } } },
    ['-9000 backfill', '20'],
  ],
])(
  'the cooldown of a backfill firing of %s holds back old lines only, also after a kill',
  async (_, alerts, firings) => {
    const world = await new DerivedWorld(alerts, { a: logOf(-9000, -8000, 20, 40) }).start();
    await world.runUntil(10);
    await world.start();
    expect(firingsIn(await world.runUntil(60))).toEqual(firings);
  },
);

test('a metric that such a cooldown holds back is sent if it still holds at the first start', async () => {
  const long = { ...metric, timeWindowMillis: '30m' };
  const world = await new DerivedWorld({ a: { long } }, { a: logOf(-9000, -600) }).start();
  expect(firingsIn(await world.runUntil(60))).toEqual(['-8999 backfill', expect.stringMatching(/^-?\d+$/)]);
});

test('the cooldown of a recent firing among the old lines lasts', async () => {
  const hourly = { ...count, cooldownMillis: '2h' };
  const world = await new DerivedWorld({ a: { hourly } }, { a: logOf(-9000, -600, 20) }).start();
  expect(firingsIn(await world.runUntil(60))).toEqual(['-9000 backfill', '-600']);
});
