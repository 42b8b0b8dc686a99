// No Docker engine is needed: the file is validated, and its commands and variables are run as plain processes.
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { dockerCompose, resolvedServices } from './support/compose.ts';
import { call, freePort, ROOT, test, until } from './support/index.ts';

const { services } = parse(readFileSync(`${ROOT}/docker-compose.yml`, 'utf8'), { merge: true });

test.skipIf(!dockerCompose)('the variables in .env reach the services, and not the sample programs', ({ lab }) => {
  const secrets = { SLACK_URL: 'https://hooks.example/1', LOGBUDDY_TOKEN: 'full', LOGBUDDY_INGEST_TOKEN: 'push' };
  const lines = Object.entries({ ...secrets, LOGBUDDY_ALLOWED_HOSTS: 'logs.internal' }).map((pair) => pair.join('='));
  const resolved = resolvedServices(lab, lines.join('\n'));
  for (const name of ['rules', 'ingest', 'control-panel', 'cluster', 'cluster-rules', 'cluster-ingest']) {
    expect(resolved[name].environment, name).toMatchObject(secrets);
    expect(resolved[name].environment.LOGBUDDY_ALLOWED_HOSTS).toMatch(/^control-panel,.*,logs.internal$/);
  }
  for (const name of ['log-writer', 'receiver']) expect(resolved[name].environment).not.toHaveProperty('SLACK_URL');
});

test('the services share one image, which each of the two stacks builds once', () => {
  const having = (holds) => Object.keys(services).filter((name) => holds(services[name]));
  expect(having(({ image }) => image !== 'logbuddy')).toEqual(['postgres', 'kafka', 'pulsar']);
  expect(having(({ build }) => build)).toEqual(['rules', 'cluster-rules']);
});

test("every port is published on the host's loopback only", () => {
  const ports = Object.values(services).flatMap(({ ports = [] }) => ports);
  expect(ports).toContain('127.0.0.1:8000:8000');
  for (const port of ports) expect(port).toMatch(/^127\.0\.0\.1:/);
});

test("the services' commands raise an alert, pass their health checks and answer the README's curl lines", async ({
  lab,
}) => {
  cpSync(`${ROOT}/config`, lab.path('config'), { recursive: true });
  const ports = {};
  for (const usual of ['8000', '8080', '8081', '9090', '9000']) ports[usual] = String(await freePort());
  const local = (text) =>
    text
      .replace(/\$\{\w+:-(.*)\}/, '$1')
      .replace('/var/log/app', lab.path('logs'))
      .replace('0.0.0.0', '127.0.0.1')
      .replace('receiver:9000', `127.0.0.1:${ports[9000]}`);
  const runs = {};
  for (const [name, { command, environment, profiles }] of Object.entries(services)) {
    if (profiles) continue;
    const env = Object.fromEntries(Object.entries(environment).map(([key, value]) => [key, local(value)]));
    for (const key of ['LOGBUDDY_RULES_HOST', 'LOGBUDDY_INGEST_HOST']) {
      expect(services).toHaveProperty(env[key]);
      env[key] = 'localhost';
    }
    Object.assign(env, { LOGBUDDY_PORT: ports[8000], LOGBUDDY_RULES_PORT: ports[8080] });
    Object.assign(env, { LOGBUDDY_INGEST_PORT: ports[8081], LOGBUDDY_GRPC_PORT: ports[9090] });
    runs[name] = lab.start([...command.map(local), ...(name === 'receiver' ? ['--port', ports[9000]] : [])], { env });
  }
  await until('the first alert', () => runs.receiver.out.includes('FIRING app-logs/error-burst'));

  const isHealthy = (name) => {
    const [, , script, port] = services[name].healthcheck.test;
    return spawnSync(process.execPath, [script, ports[port]], { cwd: ROOT }).status === 0;
  };
  for (const name of ['rules', 'ingest', 'control-panel', 'receiver'])
    await until(`${name} to be healthy`, () => isHealthy(name));

  for (const name of ['control-panel', 'rules', 'ingest', 'host.docker.internal', 'elsewhere.example']) {
    const { status } = await call(ports[8000], '/spark/list-queries', { headers: { host: `${name}:8000` } });
    expect(status, name).toBe(name === 'elsewhere.example' ? 403 : 200);
  }

  const curls = [...readFileSync(`${ROOT}/README.md`, 'utf8').matchAll(/^curl .*localhost:(\d+)([^\s'"]*)/gm)];
  expect(curls.length).toBeGreaterThan(2);
  for (const [line, port, route] of curls) expect((await call(ports[port], route)).status, line).toBe(200);

  for (const run of Object.values(runs).reverse()) expect(await run.stop()).toBe(0);
  expect(isHealthy('rules')).toBe(false);
});
