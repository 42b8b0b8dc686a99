// An alert's `context` through the built command. How lines are found is in packages/context/test.
import { gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { call, jsonLines, lines, range, test, until } from './support/index.ts';

const entry = (message, more?) => ({ timestamp: new Date().toISOString(), level: 'INFO', message, ...more });
const error = (message, more?) => entry(message, { level: 'ERROR', ...more });
const onErrors = (more) => ({ requiredRules: [{ check: { level: 'ERROR' } }], ...more });
const messagesOf = ({ context }) =>
  context?.map(({ source, logs }) => [source, ...logs.map((line) => JSON.parse(line).message)]);

test('a firing brings masked lines from a file and a push source', async ({ lab }) => {
  const hook = await lab.hook();
  const context = { before: 1, after: 1, sameField: 'id', sources: ['web'] };
  const alerts = {
    slow: onErrors({ context, alertEndpoints: [hook.url] }),
    plain: onErrors({ alertEndpoints: [hook.url] }),
  };
  await lab.configure({ alerts, sources: { web: { pathInfo: { platform: 'HTTP' }, logFormat: { logType: 'JSON' } } } });
  lab.log(entry('first'));
  await lab.up();
  const body = lines([entry('received', { id: 7 }), entry('other', { id: 8 })]);
  await until(
    'the push',
    async () => (await call(lab.ports.ingest, '/ingest/web', { method: 'POST', body })).status < 300,
  );
  lab.log(entry('password=hunter2'), error('boom', { id: 7 }), entry('next'), entry('last'));
  const [plain, slow] = (await hook.received(2)).sort((a, b) => a.alertName.localeCompare(b.alertName));
  expect([plain.alertName, plain.context]).toEqual(['plain', undefined]);
  expect(messagesOf(slow)).toEqual([
    ['app', expect.stringMatching(/^password=(?!hunter2)/), 'boom', 'next'],
    ['web', 'received'],
  ]);
  expect((await lab.api(`/api/v1/alerts/${slow.id}`)).json.notification.context).toEqual(slow.context);

  const draft = { alerts: { tried: onErrors({ source: 'app', context: { ...context, before: 0, after: 2 } }) } };
  const { json } = await lab.api('/api/v1/backtest', { method: 'POST', body: { source: 'app', draft } });
  expect(json.notifications.map(messagesOf)).toEqual([
    [
      ['app', 'boom', 'next', 'last'],
      ['web', 'received'],
    ],
  ]);
});

test('replay gives the same context from a file, a gzip and a pipe, and a rule test may expect it', async ({ lab }) => {
  const rows = range(30_000).map((i) => (i % 1000 === 999 ? error : entry)(`m${i}`));
  await lab.configure({ alerts: { a: onErrors({ context: { before: 1, after: 1 } }) } });
  const expected = range(30).map((i) => [
    ['app', ...rows.slice(1000 * i + 998, 1000 * i + 1001).map(({ message }) => message)],
  ]);
  const input = lines(rows);
  for (const file of [lab.write('a.log', input), lab.write('a.log.gz', gzipSync(input)), '-']) {
    const { out } = await lab.run(['replay', '--json', file], file === '-' ? { input } : {});
    expect(jsonLines(out).map(messagesOf)).toEqual(expected);
  }
  const logs = rows.slice(998, 1001).map((row) => JSON.stringify(row));
  const one = {
    name: 'around',
    lines: rows.slice(990, 1010),
    expect: [{ alertName: 'a', context: [{ source: 'app', logs }] }],
  };
  lab.write('config/tests/a.yaml', JSON.stringify({ tests: [one] }));
  expect(await lab.run(['test'])).toMatchObject({ code: 0 });
});

test("an alert across sources shows the neighbours in its deciding line's source, and a third source's lines", async ({
  lab,
}) => {
  const sourceOf = (name, rows) => ({
    path: lab.write(`logs/${name}.log`, lines(rows)),
    logFormat: { logType: 'JSON' },
  });
  const requiredRules = [{ check: 'deployed' }, { check: 'level:error', source: 'web' }];
  const context = { before: 1, sameField: 'id', sources: ['db'] };
  lab.log(entry('deployed', { timestamp: new Date(Date.now() - 1000).toISOString() }));
  const [web, db] = [[entry('fine'), error('boom', { id: 3 })], [entry('deadlock', { id: 3 })]];
  const alerts = { a: { requiredRules, timeWindowMillis: '1m', context } };
  await lab.configure({ alerts, sources: { web: sourceOf('web', web), db: sourceOf('db', db) } });
  const { out } = await lab.run(['replay', '--json']);
  expect(jsonLines(out).map(messagesOf)).toEqual([
    [
      ['web', 'fine', 'boom'],
      ['db', 'deadlock'],
    ],
  ]);

  const otherSources = { web: { lines: web }, db: { lines: db } };
  const expected = { alertName: 'a', context: [{ source: 'web' }, { source: 'db' }] };
  const one = { name: 'across', source: 'app', files: [lab.path('logs/app.log')], otherSources, expect: [expected] };
  lab.write('config/tests/a.yaml', JSON.stringify({ tests: [one] }));
  expect(await lab.run(['test'])).toMatchObject({ code: 0 });
});

test('check names a source of context that does not exist', async ({ lab }) => {
  await lab.configure({ alerts: { a: onErrors({ context: { sameField: 'id', sources: ['ap'] } }) } });
  expect((await lab.run(['check'])).err).toMatch(/context: no source is named "ap".*"app"/);
});
