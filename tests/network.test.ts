import { execFile, execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import tls from 'node:tls';
import { promisify } from 'node:util';
import { OTLPLogExporter as JsonExporter } from '@opentelemetry/exporter-logs-otlp-http';
import { OTLPLogExporter as ProtobufExporter } from '@opentelemetry/exporter-logs-otlp-proto';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { BatchLogRecordProcessor, LoggerProvider } from '@opentelemetry/sdk-logs';
import { expect } from 'vitest';
import { connect, stream } from './support/grpc.ts';
import {
  call,
  findProgram,
  freePort,
  hasRsyslogModule,
  jsonLines,
  logsOf,
  range,
  test,
  until,
} from './support/index.ts';
import { connectTo, sendStream, written } from './support/senders.ts';

const [logger, rsyslogd, openssl] = [
  findProgram('logger', 'bsdutils'),
  hasRsyslogModule('lmnsd_gtls', 'rsyslog-gnutls') && findProgram('rsyslogd', 'rsyslog'),
  findProgram('openssl'),
];

/** Configures these sources, each with the same alert. Unless told otherwise, it fires for each error. */
async function alertOn(
  lab,
  pathInfos,
  { logFormat = { logType: 'JSON' }, check = { level: 'ERROR' }, alert, more } = {},
) {
  lab.alerts ??= await lab.hook();
  const alertData = { a: { requiredRules: ['r'], alertEndpoints: [lab.alerts.url], ...alert } };
  const sources = Object.entries(pathInfos).map(([name, pathInfo]) => [
    name,
    { pathInfo, logFormat, alertData, ...more },
  ]);
  await lab.configure({ rules: { r: { check } }, sources: Object.fromEntries(sources) });
  return lab.alerts;
}

async function running(lab, ...names) {
  for (const name of names) await until(`${name} to run`, async () => (await lab.status(name))?.state === 'running');
}

const syslogAt = (scheme, port, options) => ({
  platform: 'SYSLOG',
  location: `${scheme}://127.0.0.1:${port}`,
  options,
});
const groupsOf = (notifications) =>
  notifications.map(({ dataSource, group }) => [dataSource, ...Object.values(group)].join(' ')).sort();

test
  .skipIf(!logger || !rsyslogd || !openssl)
  .concurrent('logger and rsyslog reach SYSLOG in every way that they can send', async ({ lab, onTestFinished }) => {
    const [port, tlsPort, relayPort] = [await freePort(), await freePort(), await freePort()];
    const [cert, key] = [lab.path('cert.pem'), lab.path('key.pem')];
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost'.split(' ');
    execFileSync(openssl, [...request, '-keyout', key, '-out', cert], { stdio: 'ignore' });
    const hook = await alertOn(
      lab,
      {
        app: syslogAt('tcp', port),
        udp: syslogAt('udp', port),
        tls: syslogAt('tls', tlsPort, { certFile: cert, keyFile: key, caFile: cert }),
      },
      { logFormat: { logType: 'SYSLOG' }, alert: { groupBy: ['logger', 'message', '_peer'] } },
    );
    const run = await lab.up();
    await running(lab, 'app', 'udp', 'tls');

    const stranger = tls.connect({
      host: '127.0.0.1',
      port: tlsPort,
      servername: 'localhost',
      ca: fs.readFileSync(cert),
    });
    stranger.on('error', () => {}).end('<11>stranger: no certificate\n');
    await until('the refusal', () => /failed the TLS handshake/.test(run.err));

    const log = (to, tag, message, ...flags) =>
      promisify(execFile)(logger, ['-n', '127.0.0.1', '-P', to, '-p', 'user.err', '-t', tag, ...flags, message]);
    await log(port, 'modern', 'é', '--udp');
    await log(port, 'classic', 'é', '--udp', '--rfc3164');
    await log(port, 'line', 'é', '--tcp');
    await log(port, 'counted', 'a\nb', '--tcp', '--octet-count');

    const forward = (to, more) => `action(type="omfwd" target="127.0.0.1" port="${to}" ${more})`;
    const config = [
      `global(workDirectory="${lab.dir}" defaultNetstreamDriverCAFile="${cert}"`,
      `  defaultNetstreamDriverCertFile="${cert}" defaultNetstreamDriverKeyFile="${key}")`,
      'module(load="imptcp")',
      `input(type="imptcp" address="127.0.0.1" port="${relayPort}" ruleset="relay")`,
      'ruleset(name="relay") {',
      forward(port, 'protocol="udp"'),
      forward(port, 'protocol="tcp"'),
      forward(
        tlsPort,
        'protocol="tcp" TCP_Framing="octet-counted" template="RSYSLOG_SyslogProtocol23Format" StreamDriver="gtls" StreamDriverMode="1" StreamDriverAuthMode="x509/certvalid"',
      ),
      '}',
    ];
    const relay = spawn(rsyslogd, ['-n', '-f', lab.write('rsyslog.conf', config.join('\n')), '-i', lab.path('pid')], {
      stdio: 'ignore',
    });
    onTestFinished(() => relay.kill('SIGKILL'));
    await until('rsyslog', () => log(relayPort, 'relayed', 'é', '--tcp').catch(() => false));

    const expected = [
      'app counted a\nb',
      'app line é',
      'app relayed é',
      'tls relayed é',
      'udp classic é',
      'udp modern é',
      'udp relayed é',
    ];
    expect(groupsOf(await hook.received(7))).toEqual(expected.map((start) => `${start} 127.0.0.1`));
  });

test.concurrent("OpenTelemetry's exporters give the same entries in JSON and protobuf", async ({ lab }) => {
  lab.env = { LOGBUDDY_TOKEN: 'all', LOGBUDDY_INGEST_TOKEN: 'push' };
  const hook = await alertOn(
    lab,
    { app: { platform: 'HTTP' } },
    { logFormat: { logType: 'TEXT' }, alert: { groupBy: ['via'] } },
  );
  await lab.up();
  await running(lab, 'app');
  const attributes = { region: 'own', big: 2 ** 52, less: -3, share: 0.5, ok: true, list: ['a', 'b'] };
  for (const [via, Exporter, compression] of [
    ['json', JsonExporter, 'none'],
    ['protobuf', ProtobufExporter, 'gzip'],
  ]) {
    const url = `http://127.0.0.1:${lab.ports.ingest}/ingest/app/v1/logs`;
    const exporter = new Exporter({ url, compression, headers: { authorization: 'Bearer push' } });
    const provider = new LoggerProvider({
      resource: resourceFromAttributes({ 'service.name': 'cart', region: 'shared', via }),
      processors: [new BatchLogRecordProcessor({ exporter })],
    });
    const timestamp = new Date('2026-03-01T10:00:00.123Z');
    provider.getLogger('checkout').emit({ timestamp, severityNumber: 9, body: 'fine' });
    provider.getLogger('checkout').emit({ timestamp, severityNumber: 18, body: { text: 'é\n' }, attributes });
    await provider.shutdown();
    await until('its notification', () => hook.notifications.some(({ group }) => group.via === via));
  }
  expect((await lab.status()).read).toBe(4);
  const own = { timestamp: '2026-03-01T10:00:00.123Z', level: 'ERROR', message: { text: 'é\n' }, logger: 'checkout' };
  expect((await hook.received(2)).flatMap(logsOf).map((log) => JSON.parse(log))).toEqual(
    ['json', 'protobuf'].map((via) => ({ ...own, ...attributes, 'service.name': 'cart', via })),
  );
});

test.concurrent('the push routes say why they refuse', async ({ lab }) => {
  lab.env = { LOGBUDDY_TOKEN: 'all', LOGBUDDY_INGEST_TOKEN: 'push' };
  const hook = await alertOn(
    lab,
    { app: { platform: 'HTTP' }, other: { platform: 'GRPC' } },
    { logFormat: { logType: 'TEXT', maxRecordBytes: 16 } },
  );
  const [rules, ...others] = ['rules', 'ingest', 'control-panel'].map((service) => lab.start([service]));
  await lab.ready(rules, ...others);
  await running(lab, 'app', 'other');
  const post = (route, headers, body = 'INFO a') =>
    call(lab.ports.ingest, route, { method: 'POST', body, headers: { authorization: 'Bearer push', ...headers } });
  const later = { status: 503, headers: { 'retry-after': '1' } };

  expect(await post('/ingest/app', { authorization: 'Bearer wrong' })).toMatchObject({ status: 401 });
  expect(await post('/ingest/app', { origin: 'https://example.com' })).toMatchObject({ status: 403 });
  expect(await post('/ingest/none')).toMatchObject({ status: 404 });
  expect(await post('/ingest/other')).toMatchObject({ status: 404, json: { message: /GRPC/ } });
  expect(await post('/ingest/app/v1/logs')).toMatchObject({ status: 415 });
  // One request's unfinished, over-long line takes nothing from the next request.
  expect(await post('/ingest/app', {}, 'x'.repeat(100))).toMatchObject({ status: 204 });
  expect(await post('/ingest/app', {}, 'ERROR b')).toMatchObject({ status: 204 });
  expect((await hook.received(1)).flatMap(logsOf)).toEqual(['ERROR b']);

  await lab.api('/spark/stop-query/app');
  expect(await post('/ingest/app')).toMatchObject(later);
  await lab.api('/control-plane/start-query', { headers: { 'query-id': 'app' } });
  await until('a success', async () => (await post('/ingest/app')).status === 204);
  await rules.kill();
  await until('the failure', async () => !(await lab.api('/control-plane/status')).json.connected);
  expect(await post('/ingest/app')).toMatchObject({ ...later, json: { message: /rule service/ } });
});

test.concurrent('a listener loses nothing to a reload or a stop, even between scheduled reads', async ({ lab }) => {
  const port = await freePort();
  const more = { schedule: { intervalsMillis: ['1h'] } };
  const configure = (options, level) =>
    alertOn(lab, { app: syslogAt('tcp', port, options) }, { more, check: { any: [{ level: 'ERROR' }, { level }] } });
  const send = (message) => sendStream(port, JSON.stringify({ level: 'ERROR', message }));
  const hook = await configure({}, 'FATAL');
  const run = await lab.up();
  await running(lab, 'app');

  await send('before a new rule');
  await configure({}, 'WARN');
  await lab.api('/spark/reload-settings');
  await lab.committed(1);
  await send('before a new listener');
  await configure({ allow: '127.0.0.0/8' }, 'WARN');
  await lab.api('/spark/reload-settings');
  await lab.committed(2);
  const socket = await until('the new listener', () => connectTo(port).catch(() => false));
  await written(socket, '{"level":"ERROR","message":"before a stop"}\n');
  expect(await run.stop()).toBe(0);

  await lab.up();
  await lab.settled(3);
  expect(hook.notifications.flatMap(logsOf).map((log) => JSON.parse(log).message)).toEqual([
    'before a new rule',
    'before a new listener',
    'before a stop',
  ]);
});

test.concurrent('a short downtime drops no open wait', async ({ lab }) => {
  const hook = await lab.hook();
  const alert = {
    type: 'follow_up',
    requiredRules: ['start', 'end'],
    timeWindowMillis: '5s',
    alertEndpoints: [hook.url],
  };
  const sourceOn = (platform) => ({
    pathInfo: { platform },
    logFormat: { logType: 'TEXT' },
    alertData: { alert },
    maxOutOfOrderMillis: 0,
  });
  await lab.configure({
    rules: {
      start: { check: { field: 'message', equals: 'start' } },
      end: { check: { field: 'message', equals: 'end' } },
    },
    sources: { app: sourceOn('HTTP'), pushed: sourceOn('GRPC') },
  });
  const run = await lab.up();
  await running(lab, 'app', 'pushed');
  await call(lab.ports.ingest, '/ingest/app', { method: 'POST', body: 'start' });
  const client = connect(lab);
  await stream(client, [{ dsName: 'pushed', logEntries: [{ message: 'start' }] }]);
  client.close();
  expect(await lab.status()).toMatchObject({ read: 1, droppedWaits: 0 });
  await run.kill();
  await lab.up();
  const fired = await hook.received(2);
  expect(fired.map(({ dataSource }) => dataSource).sort()).toEqual(['app', 'pushed']);
  for (const name of ['app', 'pushed']) expect(await lab.status(name)).toMatchObject({ droppedWaits: 0 });
});

test.concurrent("a GRPC source's clock does not run on while clients send", async ({ lab }) => {
  const alert = { type: 'absence', timeWindowMillis: 100 };
  const hook = await alertOn(
    lab,
    { app: { platform: 'GRPC' } },
    { alert, more: { idleMillis: '5s', maxOutOfOrderMillis: 0 } },
  );
  await lab.up();
  const client = connect(lab);
  const start = Date.now() - 60_000;
  // Old entries, a millisecond apart, come for longer than idleMillis.
  let count = 0;
  for (const end = Date.now() + 6500; Date.now() < end; await new Promise((resolve) => setTimeout(resolve, 100))) {
    await stream(client, [{ dsName: 'app', logEntries: [{ level: 'ERROR', timestamp: String(start + count++) }] }]);
  }
  client.close();
  expect(await lab.status()).toMatchObject({ late: 0 });
  expect(await hook.received(1)).toMatchObject([{ timestamp: new Date(start + count - 1 + 100).toISOString() }]);
});

test.concurrent('RATE gives each row once through a crash', async ({ lab }) => {
  const check = { field: 'value', matches: '00$' };
  const pathInfo = { platform: 'RATE', options: { rowspersecond: '200' } };
  const hook = await alertOn(lab, { app: pathInfo }, { logFormat: { logType: 'TABLE' }, check });
  const run = await lab.up();
  const { length } = await hook.received(1);
  await run.kill();
  await lab.up();
  const values = (await hook.received(length + 3)).flatMap(logsOf).map((log) => JSON.parse(log).value);
  expect(values).toEqual(range(values.length).map((i) => 100 * (i + 1)));
});

test.concurrent('a command says that a stream has no end, and can follow one', async ({ lab }) => {
  const port = await freePort();
  await alertOn(lab, { app: syslogAt('tcp', port), posted: { platform: 'HTTP' } });
  expect(await lab.run(['replay', '--source', 'app'])).toMatchObject({
    code: 2,
    err: expect.stringMatching(/no end to read to/),
  });
  expect(await lab.run(['parse', '--source', 'posted'])).toMatchObject({
    code: 2,
    err: expect.stringMatching(/name a FILE/),
  });

  const run = lab.start(['replay', '--follow', '--json', '--source', 'app']);
  const socket = await until('the listener', () => connectTo(port).catch(() => false));
  // More than a listener holds, so it must let go of what has been judged.
  socket.end(`${`{"message":"${'x'.repeat(10_000)}"}\n`.repeat(2500)}{"level":"ERROR"}\n`);
  await until('the alert', () => run.out.endsWith('\n'));
  expect(jsonLines(run.out).flatMap(logsOf)).toEqual(['{"level":"ERROR"}']);
});

test.concurrent("a body is read in the charset that it names, and else in the source's encoding", async ({ lab }) => {
  const text = { logType: 'TEXT' };
  const hook = await lab.hook();
  const source = (logFormat) => ({
    pathInfo: { platform: 'HTTP' },
    logFormat,
    alertData: { a: { requiredRules: ['r'], groupBy: ['message'], alertEndpoints: [hook.url] } },
  });
  const sources = {
    app: source(text),
    latin: source({ ...text, encoding: 'latin1' }),
    wide: source({ ...text, encoding: 'utf-16le' }),
  };
  await lab.configure({ rules: { r: { check: { field: 'message', contains: 'é' } } }, sources });
  await lab.up();
  await running(lab, ...Object.keys(sources));
  const post = async (name, charset, body, route = '') => {
    const headers = { 'content-type': `application/json${charset && `; charset=${charset}`}` };
    return (await call(lab.ports.ingest, `/ingest/${name}${route}`, { method: 'POST', body, headers })).status;
  };
  const otlp = JSON.stringify({ resourceLogs: [{ scopeLogs: [{ logRecords: [{ body: { stringValue: 'é5' } }] }] }] });
  for (const name of Object.keys(sources)) {
    expect(await post(name, '"Windows-1252"', Buffer.from('é1 \x80', 'latin1'))).toBe(204);
    expect(await post(name, 'UTF-8', `${'x'.repeat((448 << 10) - 2)}\né2\n`)).toBe(204);
    expect(await post(name, 'UTF-16', Buffer.from('\ufeff["é3"]', 'utf16le').swap16())).toBe(204);
    const own = sources[name].logFormat.encoding?.replace('-', '');
    expect(await post(name, '', Buffer.from('é4', own))).toBe(204);
    expect(await post(name, '', Buffer.from('["é\\u0036","\\u00e97"]', own))).toBe(204);
    expect(await post(name, 'iso-8859-1', Buffer.from(otlp, 'latin1'), '/v1/logs')).toBe(200);
  }
  const expected = Object.keys(sources).flatMap((name) => ['1 €', 2, 3, 4, 5, 6, 7].map((end) => `${name} é${end}`));
  expect(groupsOf(await hook.received(expected.length))).toEqual(expected);
});
