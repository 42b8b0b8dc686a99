import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import https from 'node:https';
import { expect, onTestFinished } from 'vitest';
import { grpc } from '../packages/protocol/src/grpc.ts';
import { error, errorsTo, messagesOf } from './support/errors.ts';
import { bearer, connect, stream } from './support/grpc.ts';
import { call, findProgram, test, until } from './support/index.ts';

const openssl = findProgram('openssl');
const commandsOf = ({ gateway, rules, ingest }) => [
  [gateway, '/api/control-panel/sleep'],
  [gateway, '/spark/stop-query/app'],
  [gateway, '/api/v1/alerts'],
  [rules, '/api/control-panel/sleep'],
  [ingest, '/control-plane/reload-config'],
];

test('a token guards HTTP and gRPC, and the ingest token may only push', async ({ lab }) => {
  lab.env = { LOGBUDDY_TOKEN: 'the-full-token', LOGBUDDY_INGEST_TOKEN: 'the-push-token' };
  const hook = await lab.hook();
  await lab.configure(errorsTo(hook));
  const run = await lab.up();
  for (const [port, route] of commandsOf(lab.ports)) {
    for (const headers of [{}, { authorization: 'Bearer wrong' }]) {
      expect((await call(port, route, { headers })).status, route).toBe(401);
    }
    expect((await call(port, route, { headers: { authorization: 'Bearer the-push-token' } })).status).toBe(403);
    expect((await call(port, '/health')).status).toBe(200);
  }
  expect((await call(lab.ports.gateway, '/api/control-panel/health')).status).toBe(200);

  const client = connect(lab);
  onTestFinished(() => client.close());
  const { UNAUTHENTICATED, PERMISSION_DENIED } = grpc.status;
  const push = [{ dsName: 'app', logEntries: [{ level: 'INFO' }] }];
  expect(await stream(client, push)).toMatchObject({ code: UNAUTHENTICATED });
  expect(await stream(client, push, 'the-push-token')).toEqual({ received: 1 });
  for (const method of ['open', 'reload']) {
    const refusal = await new Promise((done) => client[method]({ dsName: 'app' }, bearer('the-push-token'), done));
    expect(refusal.code).toBe(PERMISSION_DENIED);
  }
  expect((await new Promise((done) => client.attach(bearer('wrong')).on('error', done))).code).toBe(UNAUTHENTICATED);

  lab.log(error('still works'));
  expect(messagesOf(await hook.received(1))).toEqual(['still works']);
  expect(run.err).not.toMatch(/the-(full|push)-token/);
});

test('a web page elsewhere can neither command nor read', async ({ lab }) => {
  await lab.configure({ app: { publicUrl: 'https://alerts.example' } });
  await lab.up();
  const foreign = [
    { origin: 'https://elsewhere.example' },
    { origin: 'http://127.0.0.1:3000' },
    { origin: 'null' },
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site' },
    { host: 'elsewhere.example', origin: 'http://elsewhere.example' },
    { host: 'localhost.elsewhere.example' },
  ];
  for (const headers of foreign) {
    for (const [port, route] of commandsOf(lab.ports))
      expect((await call(port, route, { headers })).status, JSON.stringify(headers)).toBe(403);
  }
  const own = [
    { origin: `http://127.0.0.1:${lab.ports.gateway}`, 'sec-fetch-site': 'same-origin' },
    { host: `[::1]:${lab.ports.gateway}`, 'sec-fetch-site': 'none' },
    { host: 'alerts.example', origin: 'https://alerts.example' },
  ];
  for (const headers of own) expect((await lab.api('/api/v1/status', { headers })).json.sleeping).toBe(false);
});

test('no service listens beyond loopback without a token', async ({ lab }) => {
  await lab.configure({ app: { bindHost: '0.0.0.0' } });
  for (const service of ['up', 'ingest', 'rules', 'control-panel']) {
    expect(await lab.run([service])).toMatchObject({ code: 2, err: expect.stringContaining('LOGBUDDY_TOKEN') });
  }
});

test.skipIf(!openssl)('with tls, HTTP and gRPC are encrypted from end to end', async ({ lab }) => {
  const hook = await lab.hook();
  await lab.configure({
    ...errorsTo(hook),
    app: { tls: { certFile: 'cert.pem', keyFile: 'key.pem', caFile: 'cert.pem' } },
  });
  const made =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem';
  execFileSync(openssl, [...made.split(' '), '-addext', 'subjectAltName=DNS:localhost,IP:127.0.0.1'], {
    cwd: lab.path('config'),
    stdio: 'ignore',
  });
  lab.log(error('over TLS'));
  const run = lab.start(['up']);
  expect(messagesOf(await hook.received(1))).toEqual(['over TLS']);
  const secure = { client: https, ca: readFileSync(lab.path('config/cert.pem')) };
  await until('the control panel', async () => (await lab.api('/spark/list-queries', secure)).status === 200);
  expect((await lab.api('/api/v1/alerts', secure)).json.items).toHaveLength(1);
  for (const port of [lab.ports.gateway, lab.ports.rules, lab.ports.ingest])
    expect((await call(port, '/health')).status).toBe(0);
  const plain = connect(lab);
  onTestFinished(() => plain.close());
  expect(await stream(plain, [{ dsName: 'app' }])).toMatchObject({ code: grpc.status.UNAVAILABLE });

  await run.stop();
  lab.write('config/key.pem', 'not a key');
  expect(await lab.run(['up'])).toMatchObject({
    code: 2,
    err: expect.stringContaining('not a PEM certificate and its key'),
  });
});

test('an ingest service that starts first, with the wrong token, says so once the rule service is up', async ({
  lab,
}) => {
  await lab.configure();
  const ingest = lab.start(['ingest'], { env: { LOGBUDDY_TOKEN: 'one' } });
  await until('the first reason', () => ingest.err.includes('waiting for the rule service'));
  lab.start(['rules'], { env: { LOGBUDDY_TOKEN: 'another' } });
  await until('the second reason', () => /token/i.test(ingest.err));
});
