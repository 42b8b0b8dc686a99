import { execFileSync } from 'node:child_process';
import fs, { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import https from 'node:https';
import { beforeAll, describe, expect, onTestFinished } from 'vitest';
import { grpc } from '../../packages/protocol/src/grpc.ts';
import { Cluster } from '../support/cluster.mjs';
import { error, errorsTo, messagesOf } from '../support/errors.ts';
import { connect, stream } from '../support/grpc.ts';
import { findProgram, freePort, lines, test, until } from '../support/index.ts';
import { findPostgres, PASSWORD, query, startPostgres } from '../support/postgres.mjs';

const openssl = findProgram('openssl');
const post = (body) => ({ method: 'POST', body });

describe.skipIf(!findPostgres())('on PostgreSQL', () => {
  let postgres = null;
  beforeAll(async () => {
    postgres = await startPostgres();
    return () => postgres.close();
  });

  test('move-store carries over positions, windows, history and the outbox', async ({ lab }) => {
    let answer = 503;
    const hook = await lab.hook(() => answer);
    await lab.configure(errorsTo(hook, 2));
    lab.log(error('1'), error('2'), error('3'));
    const run = await lab.up();
    await lab.committed(3);
    await lab.configure({ ...errorsTo(hook, 2), app: { store: await postgres.database() } });
    expect(await lab.run(['move-store'])).toMatchObject({ code: 1, err: expect.stringContaining('another LogBuddy') });
    await run.stop();
    fs.cpSync(lab.path('data'), lab.path('spare'), { recursive: true });
    expect(await lab.run(['rules'])).toMatchObject({ code: 1, err: expect.stringContaining('logbuddy move-store') });
    expect(await lab.run(['move-store'])).toMatchObject({ code: 0, out: expect.stringContaining('1 source, 1 notif') });
    expect(await lab.run(['move-store'])).toMatchObject({ code: 1, err: expect.stringContaining('was moved to') });

    answer = 200;
    const moved = await lab.up();
    lab.log(error('4'));
    await lab.settled(4);
    expect(messagesOf(hook.notifications)).toEqual(['1', '2', '3', '4']);
    expect((await lab.api('/api/v1/alerts')).json.items).toHaveLength(2);
    expect(await moved.stop()).toBe(0);

    expect(await lab.run(['move-store', '--data', 'spare'])).toMatchObject({
      code: 1,
      err: expect.stringContaining('is not empty'),
    });
    await lab.configure(errorsTo(hook, 2));
    expect(await lab.run(['up'])).toMatchObject({ code: 1, err: expect.stringContaining('was moved to') });
  });

  test('health is not ok while a lease cannot be taken', async ({ lab }) => {
    const store = await postgres.database();
    await lab.configure({ app: { store } });
    await lab.up();
    const health = () => lab.api('/api/control-panel/health');
    await query(
      store,
      "DELETE FROM logbuddy.leases; ALTER TABLE logbuddy.leases ADD CONSTRAINT never CHECK (name = '')",
    );
    await until('the failure to show', async () => (await health()).json.message?.includes('never'));
    expect((await health()).status).toBe(503);
    await query(store, 'ALTER TABLE logbuddy.leases DROP CONSTRAINT never');
    await until('health to return', async () => (await health()).status === 200);
  });

  test('no error shows the password', async ({ lab }) => {
    const url = await postgres.database();
    const cases = [
      [url.replace('open', 'shut'), /password authentication failed/],
      [url.replace(/:[^:]*@/, '@'), /asks for a password: put one in the URL, or in PGPASSWORD\n$/],
      [`${url}?sslmode=require`, /^logbuddy: .*does not offer TLS.*\n$/],
      [`${url}x`, /database "store\d+x" does not exist/],
      [`${url}?sslrootcert=missing.pem`, /^logbuddy: cannot use the store: .*missing\.pem/],
      [url.replace('%2F', '/'), /store: must be a URL/],
      [url.replace('open%2F', '123/'), /store: must be a URL/],
      [url.replace('open%2F', '123?'), /store: must be a URL/],
    ];
    for (const [store, message] of cases) {
      await lab.configure({ app: { store } });
      const { code, err } = await lab.run(['rules']);
      expect([code > 0, err]).toEqual([true, expect.stringMatching(message)]);
      expect(err).not.toContain('sesame');
    }
  });

  test.skipIf(!openssl)(
    'members reach each other with a token, and a certificate for their shared name alone',
    async ({ lab }) => {
      const hook = await lab.hook();
      const cluster = new Cluster(lab, await postgres.database());
      const config = errorsTo(hook);
      const more = { pathInfo: { platform: 'GRPC' }, logFormat: { logType: 'JSON' } };
      const tls = { certFile: 'cert.pem', keyFile: 'key.pem', caFile: 'cert.pem' };
      await cluster.configure({
        ...config,
        source: { path: undefined, pathInfo: { platform: 'HTTP' } },
        sources: { more },
        app: { tls },
      });
      const made =
        'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem';
      execFileSync(openssl, [...made.split(' '), '-addext', 'subjectAltName=DNS:localhost'], {
        cwd: lab.path('config'),
        stdio: 'ignore',
      });
      lab.env.LOGBUDDY_TOKEN = 'secret';
      const ca = readFileSync(lab.path('config/cert.pem'));
      cluster.callOptions = { client: https, ca, servername: 'localhost', headers: { authorization: 'Bearer secret' } };
      const judges = await Promise.all([cluster.add('rules'), cluster.add('rules')]);
      const readers = await Promise.all(judges.map(() => cluster.add('ingest')));
      await cluster.formed();
      for (const [i, reader] of readers.entries()) {
        expect((await reader.api('/ingest/app', post(lines([error(`http-${i}`)])))).status).toBe(204);
        const client = connect(judges[i], grpc.credentials.createSsl(ca));
        onTestFinished(() => client.close());
        expect(await stream(client, [{ dsName: 'app', logEntries: [error('plain')] }], 'secret')).toEqual({
          received: 1,
        });
      }
      await hook.received(4);

      const panel = await cluster.add('control-panel');
      expect((await panel.api('/api/v1/status')).status).toBe(200);
      await readers[0].run.stop();
      await until('the other ingest service', async () => (await panel.api('/spark/list-queries')).status === 200);
    },
  );

  test('any member shows, commands and takes pushes for the whole cluster', { timeout: 180_000 }, async ({ lab }) => {
    let answer = 200;
    const hook = await lab.hook(() => answer);
    const overview = JSON.stringify({ choices: [{ message: { content: 'In short' } }] });
    const model = createServer((_, response) => setTimeout(() => response.end(overview), 300)).listen(0, '127.0.0.1');
    onTestFinished(() => model.close().closeAllConnections());
    const cluster = new Cluster(lab, await postgres.database());
    const { rules, alerts } = errorsTo(hook, 1, { groupBy: ['message'] });
    const pushed = (platform) => ({ pathInfo: { platform }, logFormat: { logType: 'JSON' }, alertData: alerts });
    const sources = { http: pushed('HTTP'), grpc: pushed('GRPC'), more: pushed('GRPC') };
    lab.log();
    await cluster.configure({ rules, alerts, sources });
    const ports = [await freePort(), await freePort()];
    // Each rule service asks the other's ingest service for recent lines.
    const judges = await Promise.all(ports.toReversed().map((port) => cluster.add('rules', { ingest: { port } })));
    const readers = await Promise.all(judges.map((rules, i) => cluster.add('ingest', { rules, port: ports[i] })));
    const panels = await Promise.all(
      judges.map((rules, i) => cluster.add('control-panel', { rules, ingest: readers[i] })),
    );
    await cluster.formed();
    const push = (reader, message) => reader.api('/ingest/http', post(lines([error(message)])));
    const pushPlain = async (judge, dsName, message) => {
      const client = connect(judge);
      onTestFinished(() => client.close());
      expect(await stream(client, [{ dsName, logEntries: [error(message)] }])).toEqual({ received: 1 });
    };
    const isHeard = (message) => JSON.stringify(hook.notifications).includes(message);
    const heard = (message) => until(message, () => isHeard(message));

    // One of each pair passes the push on.
    for (const i of [0, 1]) {
      expect((await push(readers[i], `http-${i}`)).status).toBe(204);
      const streams = [{ stream: { level: 'error' }, values: [['0', `{"message":"loki-${i}"}`]] }];
      const asJson = { ...post({ streams }), headers: { 'content-type': 'application/json' } };
      expect((await readers[i].api('/ingest/http/loki/api/v1/push', asJson)).status).toBe(204);
      const bulk = await readers[i].api('/ingest/http/web/_bulk', post(lines([{ index: {} }, error(`bulk-${i}`)])));
      const fromElastic = { status: 200, headers: { 'x-elastic-product': 'Elasticsearch' } };
      expect(bulk).toMatchObject({ ...fromElastic, json: { errors: false, items: [{ index: { status: 201 } }] } });
      for (const method of ['GET', 'HEAD'])
        expect(await readers[i].api('/ingest/http/', { method })).toMatchObject(fromElastic);
      expect((await readers[i].api('/ingest/http/ready')).text).toBe('ready\n');
      await Promise.all([heard(`loki-${i}`), heard(`bulk-${i}`)]);
      await pushPlain(judges[i], 'grpc', `grpc-${i}`);
      await Promise.all([heard(`http-${i}`), heard(`grpc-${i}`)]);
      expect((await panels[i].api('/spark/list-queries')).json).toEqual(['app', 'http', 'grpc', 'more']);
      const line = JSON.stringify(error('why'));
      expect((await panels[i].api('/api/v1/explain', post({ source: 'app', line }))).status).toBe(200);
      const draft = { rules: { draft: { check: { level: 'ERROR' } } } };
      expect((await panels[i].api('/api/v1/backtest', post({ source: 'http', draft }))).json.read).toBeGreaterThan(0);
      expect((await readers[i].api('/recent?source=http')).status).toBe(403);
    }

    // A command holds everywhere once it is answered.
    await panels[0].api('/api/control-panel/sleep');
    for (const name of ['grpc', 'more']) await pushPlain(judges[1], name, 'asleep');
    expect((await cluster.status(panels[1])).sleeping).toBe(true);
    await panels[1].api('/api/control-panel/wake');
    const silence = (i) => post({ endsAt: `299${i}-01-01T00:00:00Z` });
    const made = await Promise.all(panels.map((panel, i) => panel.api('/api/v1/silences', silence(i))));
    for (const panel of panels) expect((await panel.api('/api/v1/silences')).json.items).toHaveLength(2);
    for (const name of ['grpc', 'more']) await pushPlain(judges[0], name, 'silenced');
    for (const { json } of made) await panels[1].api(`/api/v1/silences/${json.id}`, { method: 'DELETE' });

    expect((await panels[0].api('/spark/stop-query/http')).json).toMatchObject({ state: 'stopped' });
    expect((await cluster.source('http', panels[1])).state).toBe('stopped');
    for (const reader of readers)
      await until('a refusal', async () => /is stopped/.test((await push(reader, 'x')).text));
    expect((await panels[0].api('/spark/stop-query/nothing')).status).toBe(404);

    // A reload reaches every member, and starts what was stopped. A notification waits for the model wherever it is sent.
    lab.write('config/rule.conf', 'rules: 5');
    expect((await panels[0].api('/spark/reload-settings')).json.faults.at(-1)).toMatch(/^rule.conf:1: [^(]*$/);
    Object.assign(alerts.errors, { severity: 'critical', aiOverviewEnabled: true });
    await cluster.configure({
      rules,
      alerts,
      sources,
      app: { ai: { baseUrl: `http://127.0.0.1:${model.address().port}`, model: 'm', timeoutMillis: '1m' } },
    });
    expect((await panels[1].api('/spark/reload-settings')).json).toMatchObject({ reloaded: true });
    await cluster.formed();
    for (const name of ['grpc', 'more']) await pushPlain(judges[0], name, `new-${name}`);
    await push(readers[0], 'new-http');
    lab.log(error('new-app'));
    for (const name of ['grpc', 'more', 'http', 'app']) await heard(`new-${name}`);
    expect(hook.notifications.slice(-4)).toMatchObject(Array(4).fill({ severity: 'critical', aiOverview: 'In short' }));
    expect([isHeard('asleep'), isHeard('silenced')]).toEqual([false, false]);

    // Dead letters raise one health alert, and are retried through the member that does not send.
    answer = 400;
    lab.log(error('refused'));
    const deadLetters = async () => (await cluster.status()).deliveries.dead;
    await until('a dead letter, and that of its health alert', async () => (await deadLetters()) === 2);
    answer = 200;
    const sender = await cluster.sender();
    const other = judges.find((judge) => judge !== sender);
    expect((await other.api('/api/v1/deliveries/retry', post())).json).toEqual({ retried: 2 });
    await heard('refused');

    // While the store is down, status and health say so.
    await postgres.crash();
    await until('health to fail', async () => (await other.api('/health')).status === 503);
    const during = await cluster.status(other);
    expect(during.sources[0]).toMatchObject({ state: 'failing', error: expect.stringContaining('PostgreSQL at') });
    await postgres.start();

    // A clean stop hands everything on.
    await cluster.formed();
    sender.signal('SIGTERM');
    expect(await sender.run.exit).toBe(0);
    await cluster.formed();
    for (const i of [0, 1])
      await until('a push to be taken', async () => (await push(readers[i], `last-${i}`)).status === 204);
    await Promise.all([heard('last-0'), heard('last-1')]);

    // Each control panel goes on, though the member that it was given has stopped or is frozen.
    for (const panel of panels) expect((await cluster.source('http', panel)).ruleService).toBe(other.address);
    readers[0].signal('SIGSTOP');
    const listed = () => panels[0].api('/spark/list-queries', { signal: AbortSignal.timeout(500) });
    await until('another ingest service to answer', async () => (await listed()).status === 200);
    const said = JSON.stringify([during, ...lab.runs.map(({ err }) => err)]);
    expect(said).not.toContain(PASSWORD.slice(5));
  });
});
