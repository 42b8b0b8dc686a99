// Delivery through the built command. Its timing and its corners are in services/rules/test, on a clock that tests move.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import {
  alertmanagerService,
  hasAlertmanager,
  httpServer,
  httpService,
  smtpService,
  strings,
} from './support/destinations.ts';
import { lines, logsOf, range, test, until } from './support/index.ts';

const rules = { error: { check: { level: 'ERROR' } }, fatal: { check: { level: 'FATAL' } } };
const error = (message, more) => ({ timestamp: new Date().toISOString(), level: 'ERROR', message, ...more });
const onErrors = (alertEndpoints, more) => ({ requiredRules: ['error'], alertEndpoints, ...more });
const messagesOf = (notifications) => notifications.flatMap(logsOf).map((line) => JSON.parse(line).message);
const post = (lab, route, body) => lab.api(route, { method: 'POST', body });
const heard = (service, text) =>
  until(text, async () =>
    strings(await service.received())
      .join('\n')
      .includes(text),
  );

test('a dead letter is listed, reported and sent again, and its URL shows nowhere', async ({ lab }) => {
  const [hook, ops, heart] = [await lab.hook(() => 400), await lab.hook(), await httpServer()];
  const app = { healthEndpoints: [ops.url], heartbeatUrl: heart.url };
  await lab.configure({ rules, alerts: { a: onErrors([`${hook.url}/T0KEN`]) }, app });
  const run = await lab.up();
  await until('a heartbeat', () => heart.calls.length);
  lab.log(error('one'), error('two'));
  await until('a health alert', () => ops.calls.length);
  expect(ops.calls[0].body).toMatchObject({ alertName: 'logbuddy-health', group: { problem: 'dead-letters' } });
  await lab.settled(2);
  const newest = (await lab.api('/api/v1/deliveries?state=dead&limit=1')).json;
  const oldest = (await lab.api(`/api/v1/deliveries?state=dead&cursor=${newest.next}`)).json;
  expect(oldest).toMatchObject({ items: [{ state: 'dead', attempts: 1, reason: 'HTTP 400' }], next: null });

  hook.answer = () => 200;
  expect((await lab.api('/api/v1/deliveries?endpont=x', { method: 'DELETE' })).json.message).toMatch(
    /"endpont".*endpoint/,
  );
  expect((await post(lab, `/api/v1/deliveries/${oldest.items[0].id}/retry`)).json).toEqual({ retried: 1 });
  expect((await post(lab, `/api/v1/deliveries/${oldest.items[0].id}/retry`)).status).toBe(404);
  expect((await lab.api('/api/v1/deliveries', { method: 'DELETE' })).json).toEqual({ purged: 1 });
  expect(messagesOf(await hook.received(1))).toEqual(['one']);
  await until('its resolve', () => ops.calls[1]?.body.status === 'resolved');
  expect(JSON.stringify([newest, ops.calls, run.err, (await lab.api('/api/v1/alerts')).text])).not.toContain('T0KEN');
  await run.stop();
  expect(readFileSync(lab.path('data/logbuddy.db'), 'latin1')).not.toContain('T0KEN');
});

test('what waits survives kill -9 and a reload that mends the URL, in order and under the same ids', async ({
  lab,
}) => {
  const [wrong, right] = [await lab.hook(() => 503), await lab.hook()];
  await lab.configure({ rules, alerts: { a: onErrors([wrong.url]) } });
  const run = await lab.up();
  lab.log(error('one'), error('two'));
  await until('an attempt', () => wrong.calls.length);
  await run.kill();
  await lab.up();
  await until('another', () => wrong.calls.length > 1);
  await lab.configure({ rules, alerts: { a: onErrors([right.url]) } });
  await lab.api('/spark/reload-settings');
  lab.log(error('three'));
  await lab.settled(3);
  expect(messagesOf(right.calls.map(({ body }) => body))).toEqual(['one', 'two', 'three']);
  expect(new Set(wrong.calls.map(({ headers }) => headers['webhook-id']))).toEqual(
    new Set([right.notifications[0].id]),
  );
});

test.skipIf(!hasAlertmanager)(
  'routes reach email, PagerDuty and Alertmanager, and old lines page nobody',
  async ({ lab }) => {
    const [mail, pager, manager] = [await smtpService(), await httpService('pagerduty'), await alertmanagerService()];
    const endpoints = {
      mail: mail.config,
      pager: { ...pager.config, resolveAfterMillis: '1s' },
      manager: manager.config,
    };
    const routes = [
      { match: { severity: 'critical' }, endpoints: ['pager', 'manager'], continue: true },
      { endpoints: 'mail' },
    ];
    await lab.configure({
      rules,
      alerts: { a: onErrors([], { severity: 'critical', groupBy: 'message' }) },
      app: { endpoints, routes },
    });
    const timestamp = new Date(Date.now() - 7_200_000).toISOString();
    lab.log(...range(3).map((i) => error(`old ${i}`, { timestamp })));
    await lab.up();
    await lab.committed(3);
    // A live line from a host with the wrong time zone.
    lab.log(error('live', { timestamp }));
    await heard(mail, 'Backfill: 3 notifications');
    await heard(pager, 'resolve');
    expect(await mail.received()).toHaveLength(2);
    expect(await pager.received()).toMatchObject([
      { payload: { severity: 'critical', summary: expect.stringContaining('live') } },
      { event_action: 'resolve' },
    ]);
    expect(await manager.received()).toMatchObject([{ labels: { alertname: 'a', message: 'live' } }]);
  },
);

test('a storm reaches Slack as digests that add up, and another alert does not wait for it', async ({ lab }) => {
  const slack = await httpService('slack');
  const alerts = {
    storm: onErrors(['slack'], { groupBy: 'message' }),
    rare: { requiredRules: ['fatal'], alertEndpoints: ['slack'] },
  };
  await lab.configure({ rules, alerts, app: { endpoints: { slack: slack.config } } });
  await lab.up();
  lab.log(...range(3000).map((i) => error(`m${i}`)), error('needle', { level: 'FATAL' }));
  await heard(slack, 'needle');
  await heard(slack, 'A storm of');
  // What came after the first digest gathers in the outbox for ten seconds.
  const told = async () => {
    const { items } = (await lab.api('/api/v1/deliveries?state=pending')).json;
    const waiting = items.map(({ notification }) => notification.digest?.count ?? 1);
    const sent = slack.calls.map(({ body }) => Number(/A storm of (\d+)/.exec(body.text)?.[1] ?? 1));
    return [...sent, ...waiting].reduce((sum, count) => sum + count);
  };
  await expect.poll(told, { timeout: 60_000 }).toBe(3001);
  expect(slack.calls.length).toBeLessThanOrEqual(20);
});

test('a silence holds back one group through kill -9, and lets go what is still firing', async ({ lab }) => {
  const hook = await lab.hook();
  const metric = { type: 'metric', timeWindowMillis: '1h', metric: { fn: 'count', gt: 0 }, groupBy: 'host' };
  await lab.configure({ rules, alerts: { a: onErrors([hook.url], metric) }, source: { maxOutOfOrderMillis: 0 } });
  const run = await lab.up();
  const endsAt = new Date(Date.now() + 3_600_000).toISOString();
  const weekly = { days: ['sun'], from: '02:00', to: '04:00', timeZone: 'Mars/Olympus' };
  for (const [body, cause] of [
    [{ alertname: 'a', endsAt }, /"alertname".*alertName/],
    [{}, /needs "endsAt"/],
    [{ endsAt: '2020-01-01' }, /future/],
    [{ weekly }, /timeZone/],
  ]) {
    expect(await post(lab, '/api/v1/silences', body)).toMatchObject({
      status: 400,
      json: { message: expect.stringMatching(cause) },
    });
  }
  const { status, json } = await post(lab, '/api/v1/silences', { group: { host: 1 }, endsAt, comment: 'new disk' });
  expect(status).toBe(201);
  await run.kill();
  await lab.up();
  expect((await lab.api('/api/v1/silences')).json.items).toMatchObject([
    { id: json.id, active: true, comment: 'new disk' },
  ]);
  lab.log(error('quiet', { host: 1 }), error('loud', { host: 2 }));
  await hook.received(1);
  await lab.settled(2);
  expect(messagesOf(hook.notifications)).toEqual(['loud']);
  expect(
    messagesOf((await lab.api('/api/v1/alerts?active=true')).json.items.filter(({ silenced }) => silenced)),
  ).toEqual(['quiet']);
  await lab.api(`/api/v1/silences/${json.id}`, { method: 'DELETE' });
  expect(messagesOf(await hook.received(2))).toEqual(['loud', 'quiet']);
});

test('the model sees only redacted lines, and a failing or silent one loses no alert', async ({ lab }) => {
  const hook = await lab.hook();
  const overview = JSON.stringify({ choices: [{ message: { content: 'Logins fail.' } }] });
  const model = await httpServer(({ raw }) =>
    raw.includes('silent') ? null : raw.includes('failing') ? 500 : [200, {}, overview],
  );
  const configure = (timeoutMillis) =>
    lab.configure({
      rules,
      alerts: { a: onErrors([hook.url], { groupBy: 'message', aiOverviewEnabled: true }) },
      app: {
        redact: ['pin=\\d+'],
        publicUrl: 'https://logs.test/',
        ai: { baseUrl: model.url, model: 'm', apiKey: 'k', timeoutMillis },
      },
    });
  await configure('1m');
  await lab.up();
  // Only the notification whose overview is awaited waits.
  lab.log(error('silent for long'), error('login pin=987654', { password: 'hunter2' }), error('failing'));
  await hook.received(2);
  await configure(200);
  await lab.api('/spark/reload-settings');
  lab.log(error('silent'));
  const got = Object.fromEntries((await hook.received(3)).map((one) => [one.group.message, one.aiOverview]));
  expect(got).toEqual({ 'login ***': 'Logins fail.', failing: undefined, silent: undefined });
  expect(hook.notifications[0].url).toBe(`https://logs.test/?notification=${hook.notifications[0].id}`);
  expect(model.calls[0]).toMatchObject({
    url: expect.stringMatching(/\/chat\/completions$/),
    headers: { authorization: 'Bearer k' },
  });
  const history = (await lab.api('/api/v1/alerts')).text;
  expect(history).toContain('Logins fail.');
  expect(JSON.stringify([hook.calls, model.calls, history])).not.toMatch(/987654|hunter2/);
});

test('input that cannot be parsed is reported to the endpoints of its alerts', async ({ lab }) => {
  const hook = await lab.hook();
  await lab.configure({ rules, alerts: { a: onErrors([hook.url]) } });
  await lab.up();
  lab.append('logs/app.log', lines(range(100).map((i) => `plain text ${i}`)));
  await until('a health alert', () => hook.calls.length);
  expect(hook.calls[0].body).toMatchObject({
    dataSource: 'app',
    group: { problem: 'unparseable' },
    summary: expect.stringContaining('logFormat'),
  });
});

test('send-test shows the answer, and closes the page that it opens', async ({ lab }) => {
  const [pager, refusing] = [await httpService('pagerduty'), await httpServer(() => [403, {}, 'invalid_token'])];
  await lab.configure({ app: { endpoints: { pager: pager.config }, publicUrl: 'http://logbuddy:8000' } });
  const [good, refused, unknown] = await Promise.all(
    ['pager', refusing.url, 'pagr'].map((to) => lab.run(['send-test', to])),
  );
  expect(good).toMatchObject({ code: 0, out: expect.stringContaining('HTTP 202') });
  expect(await pager.received()).toMatchObject([{ event_action: 'trigger' }, { event_action: 'resolve' }]);
  expect(refusing.calls[0].body.url).toMatch(/^http:\/\/logbuddy:8000\/\?notification=/);
  expect((await pager.received())[0].links).toHaveLength(2);
  expect(refused).toMatchObject({ code: 1, err: expect.stringContaining('HTTP 403: invalid_token') });
  expect(refused.err).not.toContain('T0KEN');
  expect(unknown).toMatchObject({ code: 2, err: expect.stringMatching(/"pagr".*\(pager\)/) });
});

test('check warns of alerts that reach nobody or lack their model, and refuses two of one name', async ({ lab }) => {
  const app = { routes: [{ match: { group: { host: 'db' } }, endpoints: 'http://127.0.0.1:1/' }] };
  const alerts = { routed: onErrors([], { groupBy: 'host', aiOverviewEnabled: true }), lost: onErrors([]) };
  await lab.configure({ rules, alerts, app });
  const { code, err } = await lab.run(['check']);
  expect(code).toBe(0);
  expect(err.trim().split('\n')).toEqual([
    expect.stringMatching(/routed.aiOverviewEnabled.*"ai"/),
    expect.stringMatching(/lost: reaches nobody/),
  ]);
  await lab.configure({ rules, alerts: { ...alerts, twin: onErrors([], { alertName: 'lost' }) }, app });
  expect(await lab.run(['check'])).toMatchObject({ code: 2, err: expect.stringContaining('same alertName as "lost"') });
});

test('the examples in status are redacted', async ({ lab }) => {
  await lab.configure({ rules, alerts: { a: onErrors([]) }, app: { redact: 'card \\d+' } });
  lab.log('cut off: password=hunter2 card 4111');
  await lab.up();
  await lab.committed(1);
  expect((await lab.status()).examples.parseFailures).toMatch(/cut off: password=\*\*\* \*\*\*$/);
});
