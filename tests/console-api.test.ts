import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { expect } from 'vitest';
import { call, freePort, lines, logsOf, range, test, until } from './support/index.ts';

const error = (n, more = {}) => ({ timestamp: new Date().toISOString(), level: 'ERROR', message: `e${n}`, ...more });
const post = (lab, route, body) => lab.api(`/api/v1/${route}`, { method: 'POST', body });
const total = (counts) => counts.reduce((sum, count) => sum + count, 0);

/** Follows the event stream through the control panel. */
async function listen(lab, headers = {}, query = '') {
  const url = `http://127.0.0.1:${lab.ports.gateway}/api/v1/events${query}`;
  const response = await fetch(url, { headers: { authorization: 'Bearer secret', ...headers } });
  const pieces = [];
  response.body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (piece) => void pieces.push(piece) }))
    .catch(() => {});
  const events = () =>
    [...pieces.join('').matchAll(/^id: (\d+)\nevent: notification\ndata: (.*)\n\n/gm)].map(([, id, data]) => ({
      id,
      message: JSON.parse(logsOf(JSON.parse(data))[0]).message,
    }));
  return { response, events, upTo: (message) => until(message, () => events().at(-1)?.message === message) };
}

test('events, counts over time and one notification, with a token and through a restart', async ({ lab }) => {
  lab.env.LOGBUDDY_TOKEN = 'secret';
  const hook = await lab.hook();
  await lab.configure({
    app: { endpoints: { hook: { url: `${hook.url}?key=hidden` } } },
    rules: { errors: { check: { level: 'ERROR' } } },
    alerts: { each: { requiredRules: ['errors'], alertEndpoints: ['hook'], severity: 'critical' } },
  });
  lab.log(error('old'), { level: 'INFO' });
  const run = await lab.up();
  await lab.settled(2);
  for (const route of [
    'events',
    'rules',
    'throughput',
    'timeline',
    'alerts/x',
    'explain',
    'backtest',
    'lines',
    'catalogue/rules',
  ])
    expect((await lab.api(`/api/v1/${route}`, { headers: { authorization: '' } })).status).toBe(401);

  const [stream, sampled] = [await listen(lab), await listen(lab, {}, '?sample=true')];
  expect(stream.response.headers.get('content-type')).toBe('text/event-stream');
  lab.log(...range(250).map((n) => error(n)));
  await Promise.all([stream.upTo('e249'), sampled.upTo('e249'), lab.settled(252)]);
  expect(stream.events().map(({ message }) => message)).toEqual(range(250).map((n) => `e${n}`));
  expect(sampled.events().length).toBeLessThan(20);

  // Open streams hold up no stop.
  expect(await run.stop()).toBe(0);
  await lab.up();
  const resumed = await listen(lab, { 'last-event-id': stream.events()[247].id });
  await resumed.upTo('e249');
  expect(resumed.events()).toEqual(stream.events().slice(248));

  const rules = await lab.api('/api/v1/rules?range=15m');
  const [use] = rules.json.rules[0].sources;
  expect([use.source, use.alerts, use.matches, total(use.counts)]).toEqual(['app', ['each'], 251, 251]);
  expect(rules.json.alerts).toMatchObject([{ alertName: 'each', rules: ['errors'], notifications: 251 }]);
  expect(total((await lab.api('/api/v1/throughput')).json.sources[0].counts)).toBe(252);
  const { counts } = (await lab.api('/api/v1/timeline?range=7d')).json;
  expect([total(counts.critical), total(counts.error)]).toEqual([251, 0]);

  const [first] = hook.notifications;
  const detail = await lab.api(`/api/v1/alerts/${first.id}`);
  expect(detail.json).toMatchObject({
    notification: first,
    active: false,
    deliveries: [{ endpoint: 'hook', state: 'sent', attempts: 1 }],
  });
  expect(detail.text + rules.text).not.toContain('hidden');
  expect((await lab.api('/api/v1/alerts/none')).status).toBe(404);
  expect((await lab.api('/api/v1/rules?range=2h')).status).toBe(400);
});

test('explain and back-tests read as the source does, and change nothing', async ({ lab }) => {
  lab.env.SECRET = 'e1';
  const hook = await lab.hook();
  const port = await freePort();
  const burst = { requiredRules: ['errors'], groupBy: ['host'], timeWindowMillis: '1h', alertEndpoints: [hook.url] };
  await lab.configure({
    rules: { errors: { check: { level: 'ERROR' }, logTargetCount: 3 } },
    alerts: { burst },
    sources: {
      table: {
        path: lab.write('logs/t.csv', `level,host\n${'INFO,padding-padding\n'.repeat(250_000)}ERROR,a\n`),
        logFormat: { logType: 'TABLE' },
      },
      wide: {
        path: lab.write(
          'logs/wide.log',
          Buffer.from(`\ufeff${'a line that pads\n'.repeat(130_000)}the last\n`, 'utf16le'),
        ),
        logFormat: { logType: 'TEXT', encoding: 'utf-16le' },
      },
      pushed: {
        pathInfo: { platform: 'SYSLOG', location: `udp://127.0.0.1:${port}` },
        logFormat: { logType: 'SYSLOG' },
      },
    },
  });
  lab.log(error(1, { host: 'a' }), error(2, { host: 'a', password: 'hunter22' }), error(3, { host: 'b' }));
  await lab.up();
  await lab.committed(3);

  const explain = async (source, line) => (await post(lab, 'explain', { source, line })).json;
  const [entry] = (await explain('app', '{"level":"warn","host":"a"}')).entries;
  expect(entry.rules).toEqual([
    {
      name: 'errors',
      matches: false,
      alerts: ['burst'],
      verdicts: [{ holds: false, asked: 'level "ERROR"', found: 'level is "WARN"' }],
    },
  ]);
  expect(entry.alerts).toMatchObject([{ group: { host: 'a' }, text: '2 of 3 × errors within 1h' }]);
  expect((await explain('table', 'ERROR,z')).entries[0].fields).toContainEqual(['host', 'z']);
  expect((await explain('app', 'x\n'.repeat(11))).message).toMatch(/at most 10/);
  expect((await explain('nope', 'x')).message).toBe('no source is named "nope"');

  const backtest = async (source, draft, lines?) => (await post(lab, 'backtest', { source, draft, lines })).json;
  const pairs = { alerts: { pair: { ...burst, source: 'app', requiredRules: [{ rule: 'errors', count: 2 }] } } };
  const recent = await backtest('app', pairs);
  expect(recent).toMatchObject({
    read: 3,
    total: 1,
    rules: [{ matches: 3 }],
    notifications: [{ group: { host: 'a' } }],
  });
  expect(JSON.stringify(recent)).not.toContain('hunter22');
  for (const route of ['/recent', '/control-plane/recent', '/control-plane/../recent'])
    expect((await lab.api(`${route}?source=app`)).status).toBe(404);
  for (const headers of [{}, { 'logbuddy-key': 'a guess' }])
    expect((await call(lab.ports.ingest, '/recent?source=app', { headers })).status).toBe(403);
  const byPassword = { alerts: { login: { ...burst, source: 'table', groupBy: ['password'] } } };
  expect((await backtest('table', byPassword, 'level,password\nERROR,hunter22\n')).rules[0].logs).toEqual([
    'ERROR,***',
  ]);
  const again = await backtest('app', {
    rules: { errors: { check: { level: 'WARN' } } },
    alerts: { burst: { ...burst, source: 'app' } },
  });
  expect(again.warnings.filter((text) => /is in the config already/.test(text))).toHaveLength(2);
  const many = await backtest('app', pairs, lines(range(200).map((n) => error(n))));
  expect([many.total, many.notifications.length, many.rules[0].logs.length]).toEqual([100, 50, 10]);
  expect(logsOf(many.notifications[0]).at(-1)).toContain('e199');

  const rule = (check) => ({ rules: { draft: { check } } });
  // Only the end of a large file is read, under its header.
  const tail = await backtest('table', rule({ field: 'host', equals: 'a' }));
  expect(tail).toMatchObject({ parseFailures: 0, rules: [{ matches: 1, logs: ['ERROR,a'] }] });
  expect(tail.read).toBeLessThan(200_000);
  expect(await backtest('wide', rule({ pattern: 'last' }))).toMatchObject({ rules: [{ logs: ['the last'] }] });
  await until('the listener', async () => (await lab.status('pushed')).state === 'running');
  const socket = createSocket('udp4');
  socket.send('<11>1 2026-03-01T10:00:00Z h app - - - disk full', port, '127.0.0.1', () => socket.close());
  await once(socket, 'close');
  await lab.committed(1, 'pushed');
  expect((await backtest('pushed', rule({ field: 'message', contains: 'disk' }))).rules[0].matches).toBe(1);
  expect((await backtest('app', rule({ field: 'message', equals: '${SECRET}' }))).rules[0].matches).toBe(0);

  expect(
    (
      await backtest(
        'app',
        'rules:\n  r:\n    check: { levl: ERROR }\nalerts:\n  a: { source: app, requiredRules: [erors] }',
      )
    ).faults,
  ).toEqual([
    expect.stringMatching(/^line 3: rules.r.check.levl: unknown key; the nearest is "level"/),
    expect.stringMatching(/^line 3: rules.r.check: is empty/),
    expect.stringMatching(/^line 5: .*no rule is named "erors"/),
  ]);
  expect((await backtest('app', 'rules: [')).faults[0]).toMatch(/not valid JSON or YAML/);
  expect((await backtest('app', rule('level:error host:a'))).rules[0].matches).toBeGreaterThan(0);
  expect((await backtest('app', rule('a OR (b'))).faults[0]).toMatch(/column 6: this "\(" is never closed/);
  const nested = (depth) => `{"rules":{"r":{"check":${'{"not":'.repeat(depth)}{"level":"WARN"}${'}'.repeat(depth)}}}}`;
  for (const draft of [nested(50_000), JSON.stringify(nested(6000)), JSON.stringify(`# YAML\n${nested(6000)}`)]) {
    const headers = { 'content-type': 'application/json' };
    const body = `{"source":"app","lines":"","draft":${draft}}`;
    const { status, json } = await lab.api('/api/v1/backtest', { method: 'POST', headers, body });
    expect([status, JSON.stringify(json)]).toEqual([400, expect.stringContaining('nested more than 100 deep')]);
  }
  expect((await backtest('app', '')).faults[0]).toMatch(/needs a rule/);
  await lab.api('/spark/stop-query/app');
  expect((await backtest('app', pairs)).message).toMatch(/is stopped/);

  expect((await lab.status()).rules.errors.matches).toBe(3);
  expect((await lab.api('/api/v1/alerts')).json.items).toEqual([]);
  expect(hook.calls).toEqual([]);
});

test("the list of alerts names a count's distinct field and its measure", async ({ lab }) => {
  const requiredRules = [{ check: { level: 'ERROR' }, count: 3 }];
  const spray = { requiredRules, distinct: 'user', timeWindowMillis: '1m' };
  const large = {
    requiredRules: [{ check: 'upload' }],
    measure: { fn: 'sum', field: 'n', gt: 9 },
    timeWindowMillis: '1m',
  };
  await lab.configure({ alerts: { spray, large } });
  await lab.up();
  expect((await lab.api('/api/v1/catalogue/alerts')).json.items).toMatchObject([
    { type: 'count', distinct: 'user' },
    { type: 'count', measure: 'sum of n above 9' },
  ]);
});
