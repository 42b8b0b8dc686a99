// What is particular to each destination.
import fc from 'fast-check';
import { Webhook } from 'standardwebhooks';
import { describe, expect, test } from 'vitest';
import {
  alertmanagerService,
  hasAlertmanager,
  httpServer,
  httpService,
  nodes,
  smtpService,
  strings,
} from '../../../tests/support/destinations.ts';
import { fit } from '../src/card.ts';
import { pauseOf } from '../src/http.ts';
import { resend } from '../src/index.ts';
import { endpoint, message, sendTo } from './support.ts';

const MARKUP =
  '<!channel> @everyone <b>x</b> ``` [click](https://bad.test) www.bad.test {{DATE(2020-01-01T00:00:00Z)}}';
const marked = () => message({ summary: MARKUP, group: { user: MARKUP }, value: MARKUP, aiOverview: MARKUP }, [MARKUP]);

async function receivedBy(type, sent) {
  const service = await (type === 'email' ? smtpService() : httpService(type));
  expect(await sendTo(service.config, sent)).toMatchObject({ result: 'sent' });
  return (await service.received())[0];
}

describe('webhook', () => {
  test("its signature passes the standard's own verifier", async () => {
    const { config, calls } = await httpService('webhook');
    const secret = `whsec_${Buffer.alloc(32, 7).toString('base64')}`;
    const sent = message({}, ['é😀']);
    await sendTo({ ...config, secret }, sent);
    expect(new Webhook(secret).verify(calls[0].raw, calls[0].headers)).toEqual(sent);
  });

  test('a template keeps its shape whatever the log says', async () => {
    const { config, calls } = await httpService('webhook');
    const body = {
      text: '{{alertName}}: {{ logs }}',
      n: 1,
      more: ['{{group.http.status}}', '{{data.0.count}}', '{{value}}', '{{group}}'],
    };
    const sent = message({ group: { 'http.status': '500' } }, ['", "admin": true, "x": "{{id}} $&']);
    await sendTo({ ...config, body }, sent);
    await sendTo({ ...config, body: JSON.stringify(body) }, sent);
    const expected = {
      text: 'disk: ", "admin": true, "x": "{{id}} $&',
      n: 1,
      more: ['500', '1', '?', '{"http.status":"500"}'],
    };
    expect(calls.map((call) => call.body)).toEqual([expected, expected]);
  });

  test('an answer that repeats the request gives away no key in its template', async () => {
    const { url } = await httpServer(({ raw }) => [400, {}, `unknown room: ${raw}`]);
    const body = { token: 'azGDORePK8gMaC0QOYAM', auth: { password: 'hunter22' }, text: '{{alertName}} is wrong' };
    for (const template of [body, JSON.stringify(body)]) {
      expect((await sendTo({ type: 'webhook', url, body: template })).reason).toBe(
        'HTTP 400: unknown room: {"token":"***","auth":{"password":"***"},"text":"disk is wrong"}',
      );
    }
  });

  test("sends its headers, and a URL's password as Basic", async () => {
    const { config, calls } = await httpService('webhook');
    await sendTo({ ...config, url: config.url.replace('//', '//me:p%40ss@'), headers: { 'X-Team': 'db' } });
    expect(calls[0].headers).toMatchObject({ 'x-team': 'db', authorization: `Basic ${btoa('me:p@ss')}` });
  });

  test.each([
    [204, {}, { result: 'sent' }],
    [302, { location: '/elsewhere' }, { result: 'failed' }],
    [401, {}, { result: 'failed' }],
    [408, {}, { result: 'retry' }],
    [429, { 'retry-after': '1.5' }, { result: 'retry', retryAfterMillis: 1500 }],
  ])('HTTP %i', async (status, headers, outcome) => {
    const { url, calls } = await httpServer(() => [status, headers]);
    expect(await sendTo({ type: 'webhook', url })).toMatchObject(outcome);
    expect(calls).toHaveLength(1);
  });

  test('a huge answer still counts', async () => {
    const { url } = await httpServer(() => [200, {}, 'x'.repeat(5_000_000)]);
    expect(await sendTo({ type: 'webhook', url })).toMatchObject({ result: 'sent' });
  });

  test('Retry-After may be a date, and pauses for an hour at most', () => {
    const now = Date.UTC(2030, 0, 1);
    const headers = [new Date(now + 9000).toUTCString(), '999999', 'soon', '0'];
    expect(headers.map((header) => pauseOf(header, now))).toEqual([9000, 3_600_000, undefined, undefined]);
  });
});

describe('log text stays text', () => {
  test('in Slack', async () => {
    const body = await receivedBy('slack', marked());
    const parsed = [body.text, ...nodes(body).flatMap((node) => (node.type === 'mrkdwn' ? node.text : []))];
    expect(parsed.join()).not.toMatch(/[<>]/);
    expect(body.mrkdwn).toBe(false);
    expect(strings(body).join()).not.toMatch(/https:\/\/bad|www\.bad/);
  });

  test('in Discord', async () => {
    const body = await receivedBy('discord', marked());
    expect(body.allowed_mentions).toEqual({ parse: [] });
    for (const text of strings(body)) expect(text.replace(/```\n[^`]*\n```/g, '')).not.toMatch(/everyone|bad|`/);
  });

  test('in Teams', async () => {
    const body = await receivedBy('teams', marked());
    expect(new Set(nodes(body).flatMap((node) => (node.text ? node.type : [])))).toEqual(new Set(['TextRun']));
    expect(strings(body).join()).not.toMatch(/https:\/\/bad|\{\{DATE/);
  });

  test('in email', async () => {
    const mail = await receivedBy('email', { ...marked(), summary: 'x\r\nBcc: other@example.test' });
    expect(mail.html).not.toMatch(/<b>x<\/b>|https:\/\/bad|<a /);
    expect(mail).toMatchObject({
      to: ['ops@example.test'],
      subject: '[ERROR] disk: x\\u000d\\nBcc: other@example.test',
    });
  });
});

test('Discord is asked to confirm, and paces the next call', async () => {
  const { url, calls } = await httpServer(() => [
    200,
    { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset-after': '1.25' },
  ]);
  expect(await sendTo({ type: 'discord', url: `${url}?thread_id=5` })).toMatchObject({
    result: 'sent',
    pauseMillis: 1250,
  });
  expect(calls[0].url).toMatch(/\?thread_id=5&wait=true$/);
});

test('a Teams connector that hides a 429 behind a 200 is retried', async () => {
  const { url } = await httpServer(() => [
    200,
    {},
    'Microsoft Teams endpoint returned HTTP error 429 with ContextId 1',
  ]);
  expect(await sendTo({ type: 'teams', url })).toMatchObject({ result: 'retry' });
});

test('PagerDuty triggers and resolves under one key per group', async () => {
  const { config, received } = await httpService('pagerduty');
  for (const more of [{}, { id: 'n2', status: 'resolved' }, { key: 'k2' }]) await sendTo(config, message(more));
  const [trigger, resolve, other] = await received();
  expect(resolve).toEqual({ routing_key: config.routingKey, dedup_key: trigger.dedup_key, event_action: 'resolve' });
  expect(other.dedup_key).not.toBe(trigger.dedup_key);
});

test.skipIf(!hasAlertmanager)('Alertmanager holds a late alert open, takes reminders, and resolves it', async () => {
  const { config, received } = await alertmanagerService();
  const late = message({
    timestamp: '2020-01-01T00:00:00.000Z',
    group: { 'k8s.pod': 'p', severity: 'own', '1st': 'a' },
  });
  await sendTo(config, late);
  expect(await received()).toMatchObject([
    { labels: { alertname: 'disk', severity: 'error', k8s_pod: 'p', group_severity: 'own', group_1st: 'a' } },
  ]);
  const early = message({ key: 'k2', timestamp: '2999-01-01T00:00:00.000Z' });
  const full = { ...config, url: `${config.url}/api/v2/alerts` };
  expect(await resend(endpoint(full), [late, early], new AbortController().signal)).toMatchObject({ result: 'sent' });
  expect(await received()).toHaveLength(2);
  for (const open of [late, early])
    await sendTo(config, { ...open, status: 'resolved', timestamp: new Date().toISOString() });
  await expect.poll(received).toEqual([]);
});

test('email keeps its Message-ID, reports a refused recipient, and hides a wrong password', async () => {
  const service = await smtpService();
  service.refuse = (address) => (address.startsWith('gone') ? 550 : undefined);
  await sendTo(service.config);
  const partly = await sendTo({ ...service.config, to: ['ops@example.test', 'gone@example.test'] });
  expect(partly).toMatchObject({ result: 'failed', reason: expect.stringContaining('550') });
  const [first, second] = await service.received();
  expect(second.messageId).toBe(first.messageId);
  const wrong = await sendTo({ ...service.config, smtp: service.config.smtp.replace('T0KEN', 'WR0NG') });
  expect(wrong).toEqual({ result: 'failed', reason: expect.stringMatching(/535 \*\*\* is wrong/) });
});

test('fit keeps to its limit, and changes nothing that has room', () => {
  const lines = fc.array(fc.string({ unit: 'grapheme', size: 'large' }), { maxLength: 30 });
  fc.assert(
    fc.property(lines, fc.integer({ min: 50, max: 4000 }), fc.constantFrom('first', 'last'), (all, max, keep) => {
      const text = fit(all, max, keep);
      expect(text.length).toBeLessThanOrEqual(max);
      expect(text.isWellFormed()).toBe(true);
      if (all.join('\n').length < max - 25) expect(text).toBe(all.join('\n'));
    }),
  );
});
