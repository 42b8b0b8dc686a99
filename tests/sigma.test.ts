import { expect } from 'vitest';
import { test } from './support/index.ts';

const rule = (name, action) =>
  `title: ${name}\nname: ${name}\nlogsource: {product: app}\ndetection: {s: {action: ${action}}, condition: s}\n`;
const correlation = (name, keys) =>
  `title: ${name}\nname: ${name}\ncorrelation: {group-by: [user], timespan: 10m, ${keys}}\n`;
const event = (action) => ({ timestamp: new Date().toISOString(), action, user: 'ann' });

test('Sigma rules run live, and a correlation outlasts a reload of another rule and a crash', async ({ lab }) => {
  const hook = await lab.hook();
  const documents = [
    rule('failed', 'failed'),
    rule('login', 'login'),
    correlation('many', 'type: event_count, rules: [failed], condition: {gte: 2}'),
    correlation('break-in', 'type: temporal_ordered, rules: [many, login]'),
  ];
  lab.write('sigma/logins.yml', documents.join('---\n'));
  lab.write('sigma/bad.yml', rule('odd', '[]'));
  lab.write('sigma/wipe.yml', rule('wipe', 'wipe'));
  const sigma = { rules: lab.path('sigma'), logsource: { product: 'app' }, alertEndpoints: hook.url };
  await lab.configure({ source: { sigma } });
  expect((await lab.run(['check'])).err).toMatch(/left out of app: .*bad.yml:1: odd: "action" has an empty list/);

  const run = await lab.up();
  lab.log(event('failed'), event('failed'));
  await lab.committed(2);
  expect((await lab.status()).imported).toMatchObject({ running: 2, leftOutCount: 1, leftOut: [{ rule: 'odd' }] });
  lab.write('sigma/wipe.yml', rule('wipe', 'erase'));
  await lab.api('/api/control-panel/restart', { method: 'POST' });
  lab.log(event('erase'));
  await hook.received(1);
  await lab.settled(3);
  await run.kill();

  lab.log(event('login'));
  await lab.up();
  await hook.received(2);
  expect(hook.notifications).toMatchObject([{ alertName: 'wipe' }, { alertName: 'break-in', group: { user: 'ann' } }]);
});

test('explain gives the standing of each correlation that an event counts for, in its group', async ({ lab }) => {
  const documents = [
    ...['a', 'b', 'c'].map((name) => rule(name, name)),
    correlation(
      'two of three',
      'type: temporal, rules: [a, b, c], condition: {gte: 2}, aliases: {user: {a: user, b: to, c: user}}',
    ),
    correlation('twice', 'type: event_count, rules: [b], condition: {gte: 2}'),
    correlation('then', 'type: temporal_ordered, rules: [twice, c], generate: true'),
  ];
  const sigma = { rules: lab.write('sigma.yml', documents.join('---\n')), logsource: { product: 'app' } };
  await lab.configure({ source: { sigma } });
  const line = JSON.stringify({ ...event('b'), user: 'bob', to: 'ann' });
  expect((await lab.run(['explain', line])).out).toContain('b: matches (for two of three, twice, then)');

  lab.log(event('a'));
  await lab.up();
  await lab.committed(1);
  const { json } = await lab.api('/api/v1/explain', { method: 'POST', body: { source: 'app', line } });
  expect(json.entries[0].alerts).toMatchObject([
    { alertName: 'c' },
    { alertName: 'two of three', group: { user: 'ann' }, text: expect.stringMatching(/^1 of 2 × a or b or c/) },
    { alertName: 'twice', group: { user: 'bob' } },
    { alertName: 'then', group: { user: 'bob' } },
  ]);
});
