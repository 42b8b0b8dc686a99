import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Engine } from '../src/index.ts';
import { brief, feed, spec } from './support.ts';

test('a metric over many groups counts the same in one epoch, in small ones, and through a snapshot', () => {
  const alerts = {
    a: { type: 'metric', groupBy: ['user'], timeWindowMillis: 20_000, metric: { fn: 'count', gte: 3 } },
  };
  const users = (second) => Array.from({ length: 25_000 }, (_, user) => [second + user / 5000, { user }]);
  // The late matches join steps that are already sealed.
  const before = [...users(0), ...users(5), [10, { user: 7 }]];
  const after = [
    [1.5, { user: 9 }],
    [11, { user: 24_999 }],
    [60, { user: 0 }],
  ];
  const expected = [
    'firing 6 9',
    'firing 11 7',
    'firing 12 24999',
    'resolved 21 7',
    'resolved 21 9',
    'resolved 26 24999',
  ];

  const whole = new Engine(spec(alerts));
  expect(brief(feed(whole, [...before, ...after]))).toEqual(expected);
  const first = new Engine(spec(alerts));
  for (let at = 0; at < before.length; at += 100) expect(feed(first, before.slice(at, at + 100))).toEqual([]);
  expect(brief(feed(Engine.restore([...first.snapshot()], []), after))).toEqual(expected);
});

test.each([1_000_000, 21_000])(
  'groups that come and go are found the same in batches as one by one, with room for %d',
  (maxGroups) => {
    const metric = { fn: 'count', gt: 3 };
    const alerts = {
      a: { type: 'metric', groupBy: ['user'], everyMillis: 100, timeWindowMillis: 3000, metric, maxGroups },
    };
    const users = fc.sample(fc.noBias(fc.nat(60_000)), 70_000);
    const rows = users.map((user, i) => [i / 10_000, { user: user % 2 ? user : `a long name for ${user}` }]);
    const [whole, single] = [new Engine(spec(alerts, {}, 200)), new Engine(spec(alerts, {}, 200))];
    const expected = [];
    for (let at = 0; at < rows.length; at += 200) expected.push(...feed(single, rows.slice(at, at + 200)));
    expect(expected.length).toBeGreaterThan(100);
    expect(feed(whole, rows)).toEqual(expected);
    expect(whole.stats()).toEqual(single.stats());
  },
);
