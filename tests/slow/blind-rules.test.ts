import { expect } from 'vitest';
import { lines, range, test, until } from '../support/index.ts';

test('status and replay name what the rules cannot see, and a log with no levels raises a health alert', async ({
  lab,
}) => {
  const hook = await lab.hook();
  const checks = [{ field: 'staus', gte: 500 }, { field: 'token', gt: 2 }, { minLevel: 'ERROR' }];
  const file = lab.write(
    'app.log',
    lines(range(30).map(() => ({ time: Date.now(), status: 502, token: 'hunter2hunter2' }))),
  );
  await lab.configure({
    source: { path: file },
    alerts: { a: { requiredRules: [{ check: { any: checks } }] } },
    app: { healthEndpoints: [hook.url] },
  });
  const { err } = await lab.run(['replay']);
  expect(err).toContain('a rule tests "staus", which no sampled entry has; the nearest is "status"');
  expect(err).toContain('a rule compares "token" as a number, and cannot read this value: ***');

  await lab.up();
  const status = async () => (await lab.api('/api/v1/status')).json?.sources[0].fields;
  await until('the report', async () => (await status())?.unseen.length);
  expect(await status()).toEqual({
    sampled: 30,
    unseen: [{ field: 'level' }, { field: 'staus', nearest: 'status' }],
    moreUnseen: 0,
    unreadable: [{ field: 'token', value: '***', expected: 'a number' }],
  });
  await until('the health alert', () => hook.calls.length);
  expect(hook.calls).toMatchObject([{ body: { group: { problem: 'no-level' } } }]);
});

test('status and replay name a distinct field that no entry has', async ({ lab }) => {
  const file = lab.write('app.log', lines(range(30).map((user) => ({ time: Date.now(), level: 'ERROR', user }))));
  const requiredRules = [{ check: { level: 'ERROR' }, count: 3 }];
  await lab.configure({
    source: { path: file },
    alerts: { a: { requiredRules, distinct: 'usr', timeWindowMillis: '1m' } },
  });
  expect((await lab.run(['replay'])).err).toContain('"usr", which no sampled entry has; the nearest is "user"');
  await lab.up();
  const unseen = async () => (await lab.api('/api/v1/status')).json?.sources[0].fields?.unseen;
  await until('the report', async () => (await unseen())?.length);
  expect(await unseen()).toEqual([{ field: 'usr', nearest: 'user' }]);
});

test('replay names the field of any alert that no entry has, or that is no number', async ({ lab }) => {
  const row = { time: Date.now(), level: 'ERROR', size: '12kB', took: 'long', bytes: 5, user: 'ann' };
  const file = lab.write('app.log', lines(range(30).map(() => row)));
  const alert = (own) => ({ requiredRules: [{ check: { level: 'ERROR' } }], timeWindowMillis: '1m', ...own });
  await lab.configure({
    source: { path: file },
    alerts: {
      a: alert({ measure: { fn: 'sum', field: 'size', gt: 1 } }),
      b: alert({ type: 'metric', metric: { fn: 'p95', field: 'took', gt: 1 } }),
      c: alert({ type: 'metric', metric: { fn: 'sum', field: 'byts', gt: 1 } }),
      d: alert({ type: 'new_value', field: 'usr' }),
      e: alert({ type: 'change', field: 'version' }),
      f: alert({ type: 'report', columns: { most: { fn: 'max', field: 'queue' } } }),
      g: alert({ type: 'formula', series: { s: { fn: 'sum', field: 'cost' } }, formula: 's > 1' }),
      sound: alert({ type: 'metric', metric: { fn: 'avg', field: 'bytes', gt: 1 } }),
      texts: alert({ type: 'metric', metric: { fn: 'distinct', field: 'user', gt: 1 } }),
    },
  });
  const { err } = await lab.run(['replay']);
  const named = (verb) => [...err.matchAll(new RegExp(`a rule ${verb} "(\\w+)"`, 'g'))].map(([, field]) => field);
  expect(named('tests')).toEqual(['byts', 'usr', 'version', 'queue', 'cost']);
  expect(named('compares')).toEqual(['size', 'took']);
});
