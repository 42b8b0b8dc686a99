import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { kcat, startKafka } from '../support/brokers/kafka.mjs';
import { Cluster } from '../support/cluster.mjs';
import { messagesOf } from '../support/errors.ts';
import { findProgram, lines, range, test, until } from '../support/index.ts';
import { findPostgres, startPostgres } from '../support/postgres.mjs';
import { proxyOf } from '../support/proxy.mjs';

/** Each partition has one host. It logs ten times a second, and every tenth line is an error. */
function startHosts(servers) {
  const children = range(4).map((partition) =>
    spawn('kcat', ['-P', '-b', servers, '-t', 'logs', '-p', `${partition}`], { stdio: ['pipe', 'ignore', 'ignore'] }),
  );
  const hosts = { written: 0, errors: [] };
  const start = Date.now();
  let turn = 0;
  function writeTurn() {
    const level = ++turn % 10 === 0 ? 'ERROR' : 'INFO';
    for (const [host, { stdin }] of children.entries()) {
      const row = { timestamp: start + 100 * turn, level, host, user: 'ann', message: `line ${hosts.written++}` };
      if (level === 'ERROR') hosts.errors.push(row.message);
      // kcat holds back what does not fill its buffer, and a blank message is no record.
      stdin.write(`${lines([row])}${' '.repeat(4096)}\n`);
    }
  }
  // A timer that comes late makes up for the turns that it missed, so that the log has no silence.
  function catchUp() {
    while (start + 100 * (turn + 1) <= Date.now()) writeTurn();
  }
  const timer = setInterval(catchUp, 20);
  hosts.stop = () => {
    clearInterval(timer);
    if (!children[0].stdin.writableEnded) catchUp();
    return Promise.all(children.map((child) => child.exitCode ?? once(child.stdin.end() && child, 'exit')));
  };
  return hosts;
}

test.skipIf(!findPostgres() || !findProgram('kcat'))(
  'the clock waits for readers that are cut off from Kafka, one after the other and through a reload',
  { timeout: 180_000 },
  async ({ lab }) => {
    const [postgres, kafka, hook] = await Promise.all([startPostgres(), startKafka(), lab.hook()]);
    const proxies = [await proxyOf(kafka.servers), await proxyOf(kafka.servers)];
    const hosts = startHosts(kafka.servers);
    onTestFinished(async () => {
      await hosts.stop();
      await Promise.all([kafka, postgres, ...proxies].map((server) => server.close()));
    });
    const cluster = new Cluster(lab, await postgres.database());
    const on = (check, more) => ({ requiredRules: [{ check }], alertEndpoints: [hook.url], ...more });
    const alerts = {
      errors: on({ level: 'ERROR' }),
      silent: on({ level: 'INFO' }, { type: 'absence', groupBy: ['host'], timeWindowMillis: '1s' }),
    };
    const pathInfo = {
      platform: 'KAFKA',
      location: kafka.servers,
      options: { subscribe: 'logs', startingOffsets: 'earliest' },
    };
    const configure = () => cluster.configure({ alerts, source: { path: undefined, pathInfo } });
    await configure();
    await cluster.add('rules');
    const readers = await Promise.all(proxies.map(({ env }) => cluster.add('ingest', { env })));
    await cluster.formed();
    const clock = async () => Date.parse((await cluster.source()).clock);
    const passes = (time) => until('the clock to move on', async () => (await clock()) > time);
    const waitsFor = (pattern) => until('a word on the wait', async () => pattern.test((await cluster.source()).error));
    await passes(Date.now() - 2000);

    const mend = proxies[0].hang();
    const hungAt = Date.now();
    await waitsFor(/^the clock waits until logs-[01], logs-[23] can be read/);
    expect(await clock()).toBeLessThan(hungAt - 1900);
    // The other reader's entries are held now, and were read for a plan with no `user`.
    alerts.anonymous = on({ field: 'user', exists: false });
    await configure();
    expect((await readers[1].api('/control-plane/reload-config')).status).toBe(200);
    await passes(hungAt);

    // The reader that has taken over is cut off too.
    const reopen = proxies[1].outage();
    const cutAt = Date.now();
    await waitsFor(/^the clock waits until logs-0, logs-1, logs-2, logs-3 can be read: .*Kafka at/);
    expect(await clock()).toBeLessThan(cutAt - 1900);
    await Promise.all([mend(), reopen()]);
    await passes(cutAt + 15_000);

    const stoppedAt = Date.now();
    await hosts.stop();
    await cluster.settled(hosts.written);
    await until('every error', () => hook.notifications.length >= hosts.errors.length);
    const { read, late } = await cluster.source();
    expect([read, late]).toEqual([hosts.written, 0]);
    const named = (name) => hook.notifications.filter(({ alertName }) => alertName === name);
    expect(messagesOf(named('errors')).sort()).toEqual(hosts.errors.sort());
    expect(named('anonymous')).toEqual([]);
    // The clock runs on once the hosts have really stopped, and only then.
    await until('four silent hosts', () => named('silent').length >= 4);
    expect(named('silent').filter(({ timestamp }) => Date.parse(timestamp) < stoppedAt)).toEqual([]);

    const stored = ['-o', 'stored', '-X', 'group.id=logbuddy-app', '-X', 'auto.offset.reset=earliest', '-e'];
    expect(await kcat(['-C', '-b', kafka.servers, '-t', 'logs', '-p', 0, ...stored])).toBe('');
  },
);
