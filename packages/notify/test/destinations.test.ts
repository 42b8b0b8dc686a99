// What is particular to each destination.
import fc from 'fast-check';
import { Webhook } from 'standardwebhooks';
import { describe, expect, test, vi } from 'vitest';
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
import { endpointFaults } from '../src/destinations/index.ts';
import { pauseOf } from '../src/http.ts';
import { resend, writeOverview } from '../src/index.ts';
import { endpoint, message, sendTo } from './support.ts';

const MARKUP =
  '<!channel> <users/all> @everyone <b>x</b> ``` [click](https://bad.test) www.bad.test {{DATE(2020-01-01T00:00:00Z)}}';
const templated = {
  labels: { who: MARKUP, author: MARKUP },
  annotations: { note: MARKUP },
  filled: ['labels.who', 'labels.author', 'annotations.note'],
};
const marked = () =>
  message({ summary: MARKUP, group: { user: MARKUP }, value: MARKUP, aiOverview: MARKUP, ...templated }, [MARKUP]);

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

  test('fills in its address, headers and text, and has its own request for a resolve', async () => {
    const { url, calls } = await httpServer();
    const config = {
      type: 'webhook',
      url: `${url}/{{group.host}}/{{group.up}}?q={{summary | truncate: 4}}`,
      method: 'PUT',
      headers: { title: '{{summary}}', 'x-key': 'k' },
      body: '[{{severity}}] {{group.host}}',
      resolved: { url: `${url}/close`, method: 'DELETE', headers: { title: 'over' } },
    };
    expect(endpointFaults(config)).toEqual([]);
    const firing = message({ group: { host: 'a/b?c', up: '..' }, summary: 'é&\r\nx: y' });
    const resolve = { ...firing, status: 'resolved' };
    for (const sent of [firing, resolve]) await sendTo(config, sent);
    expect(await sendTo({ ...config, resolved: false }, resolve)).toMatchObject({ result: 'sent' });
    await sendTo(
      { ...config, headers: { 'Content-Type': 'application/x-www-form-urlencoded' }, body: 'a={{summary}}' },
      firing,
    );
    expect(calls).toMatchObject([
      {
        method: 'PUT',
        url: '/T0KEN-in-path/a%2Fb%3Fc/__?q=%C3%A9%26%0D%E2%80%A6',
        headers: { title: Buffer.from('é&  x: y').toString('latin1'), 'content-type': 'text/plain; charset=utf-8' },
        raw: '[error] a/b?c',
      },
      { method: 'DELETE', url: '/T0KEN-in-path/close', headers: { title: 'over', 'x-key': 'k' }, raw: '' },
      { raw: 'a=%C3%A9%26%0D%0Ax%3A%20y' },
    ]);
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

  test.each(['googlechat', 'mattermost'])('in %s', async (type) => {
    const { text } = await receivedBy(type, marked());
    expect(text).not.toMatch(/<!channel|<users/);
    expect(text.replace(/```\n[^`]*\n```/g, '')).not.toMatch(/everyone|bad|`/);
  });

  test('in Telegram', async () => {
    const { text, entities, parse_mode } = await receivedBy('telegram', marked());
    const isInPre = (at) =>
      entities.some(({ type, offset, length }) => type === 'pre' && at >= offset && at < offset + length);
    expect([...text.matchAll(/@everyone|bad/g)].every(({ index }) => isInPre(index))).toBe(true);
    expect(parse_mode).toBeUndefined();
  });

  test.each([
    ['slack', /<!channel|https:\/\/bad|`/],
    ['discord', /@everyone|\[click\]|``/],
    ['mattermost', /<!channel|@everyone|\[click\]|``/],
    ['googlechat', /<users|https:\/\/bad|`/],
    ['telegram', /@everyone|https:\/\/bad/],
  ])("in %s's own text", async (type, markup) => {
    const { config, calls } = await httpService(type);
    await sendTo({ ...config, text: '<!here> {{summary}} {{labels.who}}' }, marked());
    const text = calls[0].body.text ?? calls[0].body.content;
    expect(text).toMatch(/^<!here> /);
    expect(text).not.toMatch(markup);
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

test.each([
  [{ type: 'slack', url: 'https://a.test/{{group.host}}' }, 'url', 'takes no'],
  [{ type: 'slack', headers: { a: '{{summary}}' } }, 'headers.a', 'takes no'],
  [{ type: 'slack', text: '{{sumary}}' }, 'text', 'summary'],
  [{ type: 'telegram', botToken: '1:a', chatId: '{{labels.chat}}' }, 'chatId', 'takes no'],
  [{ type: 'exec', command: ['docker', '{{.ID}}', '{{summary}}'] }, 'command.2', 'standard input'],
  [{ type: 'ntfy', url: 'https://ntfy.test' }, 'url', 'topic'],
  [{ url: 'https://{{group.host}}/hook' }, 'url', 'only after its host'],
  [{ body: { '{{summary}}': 1 } }, 'body', 'takes no'],
  [{ body: '{"n": {{value}}}' }, 'body', 'is not JSON'],
  [{ body: '{{logs | upcase}}' }, 'body', 'the only filter'],
  [{ body: 'x', method: 'GET' }, 'body', 'GET'],
  [{ resolved: { headers: { a: '{{nothing}}' } } }, 'resolved.headers.a', 'has no {{nothing}}'],
])('%j is a fault', (config, path, words) => {
  const faults = endpointFaults({ type: 'webhook', url: 'https://a.test/hook', ...config });
  expect(faults.map((fault) => [fault.path.join('.'), fault.message])).toEqual([
    [path, expect.stringContaining(words)],
  ]);
});

test('Discord takes links whose host has no dot', async () => {
  const body = await receivedBy('discord', message({ url: 'http://logbuddy:8000/?notification=n1' }));
  expect(strings(body).join()).toContain('http://logbuddy:8000/?notification=n1');
});

test("Telegram's flood control pauses the endpoint", async () => {
  const service = await httpService('telegram');
  service.respond = () => [429, {}, '{"ok":false,"error_code":429,"parameters":{"retry_after":7}}'];
  expect(await sendTo(service.config)).toMatchObject({ result: 'retry', retryAfterMillis: 7000 });
});

test('Opsgenie creates, acknowledges and closes under one alias', async () => {
  const { config, calls } = await httpService('opsgenie');
  for (const more of [{}, { acknowledged: { by: 'ann', comment: 'on it' } }, { status: 'resolved' }])
    expect(await sendTo(config, message(more))).toMatchObject({ result: 'sent' });
  const { alias } = calls[0].body;
  expect(calls.slice(1)).toMatchObject([
    { url: expect.stringContaining(`/${alias}/acknowledge`), body: { user: 'ann', note: 'on it' } },
    { url: expect.stringContaining(`/${alias}/close`) },
  ]);
});

test('email waits ten minutes for the answer to its final dot', async () => {
  const service = await smtpService();
  const [set, clear] = [vi.spyOn(globalThis, 'setTimeout'), vi.spyOn(globalThis, 'clearTimeout')];
  let running: unknown;
  service.beforeAccepting = async () => {
    const own = set.mock.calls.flatMap(([, millis, error], i) =>
      error instanceof Error ? [[millis, set.mock.results[i].value]] : [],
    );
    running = own.filter(([, timer]) => !clear.mock.calls.flat().includes(timer)).map(([millis]) => millis);
  };
  expect(await sendTo(service.config)).toMatchObject({ result: 'sent' });
  vi.restoreAllMocks();
  expect(running).toEqual([600_000]);
});

test.each([
  ['<think>Hmm.</think>\n\nThe disk is full.'],
  ['Hmm.\n</think>The disk is full.'],
  [
    [
      { type: 'thinking', thinking: [] },
      { type: 'text', text: 'The disk is full.' },
    ],
  ],
])("an overview leaves out a model's reasoning: %j", async (content) => {
  const answer = { choices: [{ message: { content, reasoning_content: 'x'.repeat(200_000) } }] };
  const { url, calls } = await httpServer(() => [200, {}, JSON.stringify(answer)]);
  const ai = { baseUrl: `${url}/chat/completions`, model: 'm', timeoutMillis: 10_000 };
  expect(await writeOverview(ai, message(), new AbortController().signal)).toBe('The disk is full.');
  expect(calls[0]).toMatchObject({ url: '/T0KEN-in-path/chat/completions', body: { stream: false } });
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
