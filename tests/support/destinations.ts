// Servers on loopback that stand where the real services do. Each refuses what its service documents that it refuses.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { onTestFinished, vi } from 'vitest';
import { findProgram } from './programs.mjs';

export const ROUTING_KEY = 'R0uTiNgKeY'.padEnd(32, '7');
/** What an endpoint of each type needs besides its `url`. */
export const KEYS = {
  pagerduty: { routingKey: ROUTING_KEY },
  opsgenie: { apiKey: 'T0KEN-genie' },
  telegram: { botToken: '1:T0KEN-bot', chatId: -42 },
};
export const nodes = (value) =>
  value && typeof value === 'object' ? [value, ...Object.values(value).flatMap(nodes)] : [];
export const strings = (value) => (typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(strings));

/** `respond` gives a status, [status, headers, body], or null to leave the request hanging. */
export async function httpServer(respond = (_call) => 200) {
  const server = { url: '', calls: [], respond, close: () => void http.close().closeAllConnections() };
  const http = createServer(async (request, response) => {
    const raw = Buffer.concat(await request.toArray().catch(() => [])).toString();
    const call = {
      method: request.method,
      url: request.url,
      headers: request.headers,
      raw,
      body: /json/.test(request.headers['content-type'] ?? '') ? JSON.parse(raw) : raw,
    };
    const [status, headers, body = 'ok'] = [await server.respond(call)].flat();
    server.calls.push({ ...call, status });
    if (status) response.writeHead(status, headers).end(body);
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(server.close);
  server.url = `http://127.0.0.1:${http.address().port}/T0KEN-in-path`;
  return server;
}

const within = (text, most, what) => assert.ok(text.length > 0 && text.length <= most, `${what} of ${text.length}`);

const LIMITS = {
  webhook: ({ headers }) => assert.ok(headers['webhook-id']),
  slack({ body }) {
    within(body.text, 40_000, 'text');
    if (!body.blocks) return;
    within(body.blocks, 50, 'blocks');
    within(strings(body.blocks).join(''), 13_000, 'all blocks');
    for (const node of nodes(body.blocks)) {
      if (node.type === 'header') within(node.text.text, 150, 'header');
      if (node.type === 'context') within(node.elements, 10, 'context');
      if (typeof node.text === 'string') within(node.text, 3000, node.type);
    }
  },
  discord({ body, headers }) {
    assert.match(headers['user-agent'], /^DiscordBot \(.+, .+\)/);
    within(body.content, 2000, 'content');
    if (!body.embeds) return;
    within(body.embeds, 10, 'embeds');
    for (const { description, fields, url } of body.embeds) {
      if (url) assert.match(new URL(url).hostname, /\./, 'Not a well formed URL');
      within(description, 4096, 'description');
      for (const { value } of fields) within(value, 1024, 'field');
    }
    within(strings(body.embeds).join(''), 6000, 'all embeds');
  },
  teams({ raw, body }) {
    within(Buffer.from(raw), 20_000, 'body');
    assert.equal(body.type, 'message');
    assert.equal(body.attachments[0].contentType, 'application/vnd.microsoft.card.adaptive');
    assert.equal(body.attachments[0].content.type, 'AdaptiveCard');
  },
  googlechat({ raw, body }) {
    within(Buffer.from(raw), 32_000, 'body');
    within(body.text, 4096, 'text');
  },
  mattermost: ({ body }) => within(body.text, 16_383, 'text'),
  telegram({ url, body }) {
    assert.ok(url.endsWith(`/bot${KEYS.telegram.botToken}/sendMessage`) && body.chat_id);
    within(body.text.trim(), 4096, 'text');
    for (const { offset, length } of body.entities ?? []) assert.ok(length > 0 && offset + length <= body.text.length);
  },
  ntfy({ raw, headers }) {
    within(Buffer.from(raw), 4095, 'body');
    assert.match(headers.priority, /^[1-5]$/);
    if (headers.actions) within(JSON.parse(headers.actions), 3, 'actions');
  },
  opsgenie({ url, headers, body }) {
    assert.equal(headers.authorization, `GenieKey ${KEYS.opsgenie.apiKey}`);
    if (/\/v2\/alerts\/\w+\/(close|acknowledge)\?identifierType=alias$/.test(url)) return;
    assert.match(url, /\/v2\/alerts$/);
    for (const [key, most] of Object.entries({ message: 130, alias: 512, description: 15_000, entity: 512 }))
      within(body[key], most, key);
    assert.ok(Object.entries(body.details).flat().join('').length <= 8000, 'details');
    assert.match(body.priority, /^P[1-5]$/);
  },
  pagerduty({ raw, body }) {
    within(Buffer.from(raw), 512_000, 'body');
    assert.equal(body.routing_key.length, 32);
    within(body.dedup_key, 255, 'dedup_key');
    assert.match(body.event_action, /^(trigger|acknowledge|resolve)$/);
    if (body.event_action !== 'trigger') return;
    within(body.payload.summary, 1024, 'summary');
    assert.ok(body.payload.source);
    assert.match(body.payload.severity, /^(critical|error|warning|info)$/);
  },
};

/** What every stand-in offers: the endpoint's `config`, and `received()`, a JSON value for each accepted message. */
export async function httpService(type) {
  const server = await httpServer((call) => {
    try {
      assert.equal(call.method, 'POST');
      assert.equal(call.headers['content-type'], type === 'ntfy' ? 'text/plain; charset=utf-8' : 'application/json');
      if (type !== 'webhook')
        assert.ok(
          strings(call.body).every((text) => text.isWellFormed()),
          'half a character',
        );
      LIMITS[type](call);
      return type === 'teams' || type === 'pagerduty' ? 202 : 200;
    } catch (error) {
      return [400, {}, error.message];
    }
  });
  const config = { type, url: server.url, ...KEYS[type] };
  const contentOf = ({ body, headers }) => (type === 'ntfy' ? { title: headers.title, body } : body);
  const received = async () => server.calls.filter(({ status }) => status && status < 300).map(contentOf);
  return Object.assign(server, { config, received });
}

export async function smtpService() {
  const mails = [];
  const service = {
    refuse: (_address) => undefined,
    beforeAccepting: async () => {},
    received: async () => mails,
    close: () => smtp.close(),
  };
  const smtp = new SMTPServer({
    allowInsecureAuth: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth: ({ username, password }, _, done) =>
      password === 'T0KEN/p@ss' ? done(null, { user: username }) : done(new Error(`${password} is wrong`)),
    onRcptTo({ address }, _, done) {
      const responseCode = service.refuse(address);
      if (responseCode !== null) done(responseCode && Object.assign(new Error('Not this one'), { responseCode }));
    },
    async onData(stream, session, done) {
      const { subject, text, html, messageId, references } = await simpleParser(stream, { skipTextToHtml: true });
      mails.push({ subject, text, html, messageId, references, to: session.envelope.rcptTo.map((to) => to.address) });
      await service.beforeAccepting();
      done();
    },
  }).on('error', () => {});
  await once(smtp.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(service.close);
  const url = `smtp://me:T0KEN%2Fp%40ss@127.0.0.1:${smtp.server.address().port}`;
  return Object.assign(service, {
    config: { type: 'email', smtp: url, from: 'LogBuddy <lb@example.test>', to: ['ops@example.test'] },
  });
}

export const hasAlertmanager = findProgram('prometheus-alertmanager') !== undefined;

export async function alertmanagerService() {
  const folder = mkdtempSync(join(tmpdir(), 'logbuddy-alertmanager-'));
  writeFileSync(join(folder, 'config.yml'), 'route: {receiver: none}\nreceivers: [{name: none}]\n');
  const child = spawn('prometheus-alertmanager', [
    `--config.file=${folder}/config.yml`,
    `--storage.path=${folder}`,
    '--web.listen-address=127.0.0.1:0',
    '--cluster.listen-address=',
  ]);
  const closed = once(child, 'close');
  const close = () => child.kill('SIGKILL') && closed;
  onTestFinished(async () => {
    await close();
    rmSync(folder, { recursive: true });
  });
  let log = '';
  child.stderr.on('data', (text) => {
    log += text;
  });
  const address = await vi.waitUntil(() => /Listening on.*address=(\S+)\s/.exec(log)?.[1], {
    interval: 10,
  });
  const url = `http://${address}`;
  return {
    config: { type: 'alertmanager', url },
    close,
    received: async () => (await fetch(`${url}/api/v2/alerts`)).json(),
  };
}
