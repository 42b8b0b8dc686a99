import { spawn } from 'node:child_process';
import { Client } from '@elastic/elasticsearch';
import { encode } from '@msgpack/msgpack';
import pino from 'pino';
import pinoLoki from 'pino-loki';
import { expect } from 'vitest';
import winston from 'winston';
import LokiTransport from 'winston-loki';
import { call, findProgram, freePort, hasRsyslogModule, logsOf, test, until } from './support/index.ts';
import { OtlpStatus } from './support/push-bodies.mjs';
import { sendStream } from './support/senders.ts';

const rsyslogd = findProgram('rsyslogd', 'rsyslog');
const hasModule = hasRsyslogModule('omelasticsearch', 'rsyslog-elasticsearch');

const base64 = (text) => Buffer.from(text).toString('base64');

/** Starts `up` with the HTTP source `app`, which alerts once a group has so many errors. */
async function upWith(lab, groupBy, count) {
  lab.env = { LOGBUDDY_TOKEN: 'all', LOGBUDDY_INGEST_TOKEN: 'push' };
  const hook = await lab.hook();
  await lab.configure({
    rules: { r: { check: { level: 'ERROR' }, logTargetCount: count } },
    alerts: { a: { requiredRules: ['r'], groupBy, timeWindowMillis: '10m', alertEndpoints: [hook.url] } },
    source: { path: undefined, pathInfo: { platform: 'HTTP' } },
  });
  return { hook, run: await start(lab) };
}

async function start(lab) {
  const run = await lab.up();
  await until('the source', async () => (await ask(lab, '/ready')).status === 200);
  return run;
}

const ask = (lab, route, { headers, ...more } = {}) =>
  call(lab.ports.ingest, `/ingest/app${route}`, { headers: { authorization: 'Bearer push', ...headers }, ...more });

test
  .skipIf(!rsyslogd || !hasModule)
  .concurrent("Loki's and Elasticsearch's clients lose nothing to a kill", async ({ lab, onTestFinished }) => {
    const { hook, run } = await upWith(lab, ['via', '_index'], 2);
    const url = `http://127.0.0.1:${lab.ports.ingest}/ingest/app`;

    const basicAuth = { username: 'any', password: 'push' };
    const overPino = pino(pinoLoki({ host: `${url}/`, batching: false, basicAuth, labels: { via: 'pino' } }));
    const overWinston = [true, false].map((json) => {
      const labels = { via: json ? 'winston-json' : 'winston-protobuf' };
      const options = { host: url, json, labels, basicAuth: 'any:push', batching: false, gracefulShutdown: false };
      const transport = new LokiTransport({ ...options, format: winston.format.json() });
      expect(transport.batcher.contentType).toBe(json ? 'application/json' : 'application/x-protobuf');
      return { transport, logger: winston.createLogger({ transports: [transport] }) };
    });
    const elastic = new Client({ node: url, auth: { apiKey: { id: 'any', api_key: 'push' } }, compression: true });
    onTestFinished(() => elastic.close());
    expect(await elastic.ping()).toBe(true);
    expect((await elastic.info()).version.number).toMatch(/^8\./);

    const syslogPort = await freePort();
    const config = `global(workDirectory="${lab.dir}")
      module(load="imptcp") module(load="omelasticsearch")
      input(type="imptcp" address="127.0.0.1" port="${syslogPort}" ruleset="out")
      template(name="doc" type="list" option.jsonf="on") {
        property(outname="level" name="syslogseverity-text" format="jsonf")
        property(outname="message" name="msg" format="jsonf")
      }
      ruleset(name="out") {
        action(type="omelasticsearch" server="${url}" uid="any" pwd="push" searchIndex="rsyslog" template="doc"
          bulkmode="on" action.resumeRetryCount="-1" action.resumeInterval="1")
      }`;
    const flags = ['-n', '-f', lab.write('rsyslog.conf', config), '-i', lab.path('pid')];
    const rsyslog = spawn(rsyslogd, flags, { stdio: 'ignore' });
    onTestFinished(() => rsyslog.kill('SIGKILL'));
    const overRsyslog = (message) =>
      until('rsyslog', () =>
        sendStream(syslogPort, `<11>host app: ${message}\n`).then(
          () => true,
          () => false,
        ),
      );

    /** Resolves once winston and Elastic's client have their answers. pino-loki does not tell. */
    async function log(message) {
      overPino.error(message);
      for (const { logger } of overWinston) logger.error(message);
      const datasource = [{ '@timestamp': new Date().toISOString(), log: { level: 'error' }, message }];
      const onDocument = () => ({ create: { _index: 'client' } });
      expect(await elastic.helpers.bulk({ datasource, onDocument })).toMatchObject({ successful: 1, failed: 0 });
      await Promise.all(overWinston.map(({ transport }) => transport.flush()));
    }

    await overRsyslog('before');
    await lab.committed(1);
    await log('before');
    await lab.committed(5);
    await run.kill();
    // rsyslog tries until LogBuddy is back.
    await overRsyslog('after');
    await start(lab);
    await log('after');

    const wordsOf = (notification) => logsOf(notification).map((line) => /before|after/.exec(line)[0]);
    const got = (await hook.received(5)).map((one) => [one.group.via || one.group._index, ...wordsOf(one)].join(' '));
    expect(got.sort()).toEqual(
      ['client', 'pino', 'rsyslog', 'winston-json', 'winston-protobuf'].map((name) => `${name} before after`),
    );
  });

test.concurrent('each push route answers in its own protocol', async ({ lab }) => {
  const { hook } = await upWith(lab, ['message'], 1);
  const post = (route, type, body, headers) =>
    ask(lab, route, { method: 'POST', body, headers: { 'content-type': type, ...headers } });

  const event = Buffer.from(encode([[Date.now() / 1000, {}], { level: 'error', message: 'packed' }]));
  expect((await post('', 'application/msgpack', event)).status).toBe(204);
  expect(await hook.received(1)).toMatchObject([{ group: { message: 'packed' } }]);
  expect(await post('', 'application/x-protobuf', event)).toMatchObject({ status: 415 });

  const statusOf = async (body, authorization) => {
    const headers = { 'content-type': 'application/x-protobuf', authorization };
    const answer = await fetch(`http://127.0.0.1:${lab.ports.ingest}/ingest/app/v1/logs`, {
      method: 'POST',
      headers,
      body,
    });
    expect(answer.headers.get('content-type')).toBe('application/x-protobuf');
    return { status: answer.status, ...OtlpStatus.decode(Buffer.from(await answer.arrayBuffer())) };
  };
  expect(await statusOf('\n\x7f', 'Bearer push')).toEqual({
    status: 400,
    code: 3,
    message: expect.stringMatching(/not OTLP/),
  });
  expect(await statusOf('', 'Bearer wrong')).toMatchObject({ status: 401, code: 16 });
  expect((await post('/v1/logs', 'application/json', '{')).json).toEqual({
    code: 3,
    message: expect.stringMatching(/not OTLP/),
  });

  // What Beats, Logstash and Vector ask before they send.
  expect((await ask(lab, '/_license')).json.license.status).toBe('active');
  expect((await ask(lab, '/_cluster/health')).json.status).toBe('green');
  for (const [method, route] of [
    ['GET', '/'],
    ['GET', '/_xpack'],
    ['GET', '/_ilm/policy/filebeat'],
    ['HEAD', '/_index_template/filebeat-8.19.0'],
    ['PUT', '/_data_stream/filebeat-8.19.0'],
    ['HEAD', '/logstash'],
  ]) {
    const answer = await ask(lab, route, { method, body: method === 'PUT' ? {} : undefined });
    expect(answer, route).toMatchObject({ status: 200, headers: { 'x-elastic-product': 'Elasticsearch' } });
  }
  expect(
    (await call(lab.ports.ingest, '/ingest/other/ready', { headers: { authorization: 'Bearer push' } })).status,
  ).toBe(404);

  for (const [authorization, status] of [
    [`Basic ${base64('user:push')}`, 200],
    [`Basic ${base64('push:wrong')}`, 401],
    ['ApiKey push', 200],
    [`ApiKey ${base64('id:push')}`, 200],
    ['ApiKey wrong', 401],
  ]) {
    expect((await ask(lab, '/ready', { headers: { authorization } })).status, authorization).toBe(status);
  }
  // A browser would remember Basic credentials, so they open nothing but the push routes.
  expect((await lab.api('/api/v1/status', { headers: { authorization: `Basic ${base64('user:all')}` } })).status).toBe(
    401,
  );
});
