import { expect } from 'vitest';
import { error, errorsTo, messagesOf } from './support/errors.ts';
import { call, lines, range, test, until } from './support/index.ts';

test('the services start apart in any order, and the control panel names the one that is down', async ({ lab }) => {
  const hook = await lab.hook();
  await lab.configure(errorsTo(hook));
  lab.log(error('early'));
  lab.start(['control-panel']);
  await until('the control panel', async () => (await lab.api('/health')).status === 200);
  expect(await lab.api('/spark/list-queries')).toMatchObject({ status: 502, json: { message: /the ingest service/ } });
  expect((await lab.api('/api/v1/status')).json.message).toMatch(/the rule service at .* is down/);
  const ingest = lab.start(['ingest']);
  await until('the ingest service', async () => (await lab.api('/control-plane/status')).status === 200);
  expect((await lab.api('/spark/reload-settings')).status).toBe(502);
  lab.start(['rules']);
  expect(messagesOf(await hook.received(1))).toEqual(['early']);
  await until('the source to run', async () => (await lab.status()).state === 'running');
  await ingest.kill();
  await until('status to tell', async () => (await lab.status()).error === 'the ingest service is not connected');
});

test('asleep, lines are counted and ignored, also after a crash; a timed sleep ends by itself', async ({ lab }) => {
  const hook = await lab.hook();
  await lab.configure(errorsTo(hook));
  const first = await lab.up();
  expect((await lab.api('/api/control-panel/sleep?for=soon')).status).toBe(400);
  expect((await lab.api('/api/control-panel/sleep?duration=1m')).status).toBe(400);
  expect((await lab.api('/api/control-panel/sleep', { method: 'POST', body: { for: 'soon' } })).status).toBe(400);
  expect((await lab.api('/api/control-panel/sleep', { method: 'HEAD' })).status).toBe(404);
  expect((await lab.api('/api/control-panel/sleep', { method: 'POST', body: '' })).json.sleeping).toBe(true);
  await first.kill();
  await lab.up();
  lab.log(error('asleep'));
  await lab.committed(1);
  expect((await lab.api('/api/control-panel/wake')).json.sleeping).toBe(false);
  await lab.api('/api/control-panel/sleep?for=200ms');
  await until('it to wake', async () => !(await lab.api('/api/control-panel/status')).json.sleeping);
  lab.log(error('awake'));
  await lab.settled(2);
  expect(messagesOf(hook.notifications)).toEqual(['awake']);
  expect(await lab.status()).toMatchObject({ read: 2, ignored: 1 });
});

test('a stopped query goes on from its position after start-query or a reload', async ({ lab }) => {
  const hook = await lab.hook();
  await lab.configure({
    ...errorsTo(hook),
    sources: { 'café/日誌': { path: 'other.log', logFormat: { logType: 'JSON' } } },
  });
  await lab.up();
  expect((await call(lab.ports.ingest, '/control-plane/terminate-query')).status).toBe(400);
  expect((await lab.api('/spark/stop-query/nope')).json).toEqual({
    error: 'Not Found',
    message: 'no source is named "nope"',
  });
  expect((await lab.api(`/spark/stop-query/${encodeURIComponent('café/日誌')}`)).status).toBe(200);
  expect((await lab.api('/spark/list-queries')).json).toEqual(['app']);
  for (const [i, route] of ['/control-plane/start-query', '/spark/reload-settings'].entries()) {
    await lab.api('/spark/stop-query/app');
    await until('status to tell', async () => (await lab.status()).state === 'stopped');
    lab.log(error(route));
    expect((await lab.status()).read).toBe(i);
    expect((await lab.api(route, { headers: { 'Query-Id': 'app' } })).status).toBe(200);
    await lab.settled(i + 1);
  }
  expect(messagesOf(hook.notifications)).toEqual(['/control-plane/start-query', '/spark/reload-settings']);
  expect((await lab.api('/spark/list-queries')).json).toEqual(['app', 'café/日誌']);
});

test('a stopped source stays so through a restart of either service, and one that is started stays so', async ({
  lab,
}) => {
  await lab.configure(errorsTo(await lab.hook()));
  const runs = Object.fromEntries(['rules', 'ingest', 'control-panel'].map((name) => [name, lab.start([name])]));
  const restart = async (...names) => {
    await Promise.all(names.map((name) => runs[name].kill()));
    for (const name of names) runs[name] = lab.start([name]);
    await lab.ready(...Object.values(runs));
  };
  await restart();
  expect(runs['control-panel'].err).toContain(`"console":"http://localhost:${lab.ports.gateway}"`);
  await lab.api('/spark/stop-query/app');
  lab.log(error('one'));
  for (const names of [['ingest'], ['rules', 'ingest']]) {
    await restart(...names);
    expect((await lab.api('/spark/list-queries')).json).toEqual([]);
    await until('status to tell', async () => (await lab.status()).state === 'stopped');
  }
  expect((await lab.status()).read).toBe(0);
  await lab.api('/spark/reload-settings');
  await restart('rules', 'ingest');
  expect((await lab.api('/spark/list-queries')).json).toEqual(['app']);
  await lab.committed(1);
});

test('a reload keeps a half-filled window, and a broken config never replaces the running one', async ({ lab }) => {
  const hook = await lab.hook();
  const config = errorsTo(hook, 3);
  await lab.configure(config);
  const run = await lab.up();
  lab.log(error('one'));
  await lab.committed(1);
  config.alerts.slow = { requiredRules: [{ check: { field: 'ms', gt: 100 } }], alertEndpoints: [hook.url] };
  await lab.configure({ ...config, app: { ingestHost: 'elsewhere' } });
  expect((await lab.api('/spark/reload-settings')).json.warnings).toEqual([
    expect.stringMatching(/ingestHost changes only/),
  ]);
  lab.log(error('two'));
  await lab.committed(2);
  expect((await lab.api('/api/control-panel/restart')).status).toBe(200);

  lab.write('config/rule.conf', '{"rules": {');
  for (const route of ['/spark/reload-settings', '/api/control-panel/restart']) {
    expect(await lab.api(route)).toMatchObject({
      status: 400,
      json: { faults: [expect.stringMatching(/^rule.conf:1: /)] },
    });
  }
  lab.log(error('three'), { message: 'slow', ms: 101 });
  await lab.settled(4);
  expect(messagesOf(hook.notifications).sort()).toEqual(['one', 'slow', 'three', 'two']);

  await lab.configure({ sources: { more: { path: 'more.log', logFormat: { logType: 'JSON' } } } });
  run.child.kill('SIGHUP');
  await until('the new source', async () => (await lab.api('/spark/list-queries')).json.includes('more'));
});

test('a source that a reload removes and another brings back repeats nothing', async ({ lab }) => {
  const hook = await lab.hook();
  await lab.configure(errorsTo(hook));
  await lab.up();
  lab.log(error('one'));
  await lab.settled(1);
  lab.write('config/ds.conf', '{}');
  await lab.api('/spark/reload-settings');
  expect((await lab.api('/api/v1/status')).json.sources).toEqual([]);
  lab.log(error('two'));
  await lab.configure(errorsTo(hook));
  await lab.api('/spark/reload-settings');
  await lab.settled(2);
  expect(messagesOf(hook.notifications)).toEqual(['one', 'two']);
});

test('a window survives kill -9 and a change of config while it is down', async ({ lab }) => {
  const hook = await lab.hook();
  await lab.configure(errorsTo(hook, 3));
  const first = await lab.up();
  lab.log(error('one'), error('two'));
  await lab.committed(2);
  await first.kill();
  await lab.configure(errorsTo(hook, 3, { severity: 'critical', summary: '{{fields.user}}' }));
  await lab.up();
  lab.log(error('three', { user: 'u1' }));
  await lab.settled(3);
  expect(hook.notifications).toMatchObject([{ severity: 'critical', summary: 'u1' }]);
  expect(messagesOf(hook.notifications)).toEqual(['one', 'two', 'three']);
});

test('history is newest first, filtered and paged', async ({ lab }) => {
  await lab.configure(errorsTo(await lab.hook()));
  lab.append('logs/app.log', lines(range(5).map((i) => error(`${i}`, { timestamp: `2026-03-01T10:00:0${i}Z` }))));
  await lab.up();
  await lab.committed(5);
  const page = async (query) => (await lab.api(`/api/v1/alerts?${query}`)).json;
  const first = await page('limit=3');
  expect(messagesOf(first.items)).toEqual(['4', '3', '2']);
  expect(await page(`limit=3&cursor=${first.next}`)).toMatchObject({ items: [{}, {}], next: null });
  expect(messagesOf((await page('from=2026-03-01T11:00:01+01:00&to=2026-03-01T10:00:03Z&source=app')).items)).toEqual([
    '2',
    '1',
  ]);
  for (const query of ['alertName=other', 'status=resolved', 'active=true'])
    expect((await page(query)).items).toEqual([]);
  for (const query of ['from=yesterday', 'limit=0', 'alert=errors'])
    expect((await page(query)).error, query).toBe('Bad Request');
});

test('a schedule delays the first read', async ({ lab }) => {
  const hook = await lab.hook();
  const later = {
    path: lab.path('logs/app.log'),
    logFormat: { logType: 'JSON' },
    schedule: { delayAfterStartUpMillis: '1h' },
  };
  await lab.configure({ ...errorsTo(hook), sources: { later } });
  lab.log(error('one'));
  const run = await lab.up();
  await lab.committed(1);
  expect(await lab.status('later')).toMatchObject({ state: 'waiting', read: 0 });
  expect(await run.stop()).toBe(0);
});
