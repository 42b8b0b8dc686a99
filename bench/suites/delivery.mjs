// A storm is 100,000 lines that each raise a notification, until the last is delivered. Reading is two million lines that
// raise 20,000, until the last line is committed. Each is compared with the same lines and no endpoint.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { freePort, lines, range } from '../../tests/support/lab.mjs';
import { measure } from '../support/measure.mjs';
import { untilSeldom } from '../support/runs.mjs';

const STORM = { name: 'storm', size: 100_000, errorEvery: 1 };
const READING = { name: 'reading', size: 2_000_000, errorEvery: 100 };

/** Counts the notifications that reach it, a digest as all that it stands for. */
async function receiver(hangs) {
  const totals = { calls: 0, notifications: 0 };
  const server = http.createServer(async (request, response) => {
    const body = (await request.toArray().catch(() => [])).join('');
    if (hangs) return;
    totals.calls++;
    totals.notifications += Number(/A storm of (\d+)/.exec(body)?.[1] ?? 1);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    totals,
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => server.close().closeAllConnections(),
  };
}

function writeLog(lab, file, count, errorEvery) {
  const timestamp = new Date().toISOString();
  for (let from = 0; from < count; from += 10_000) {
    const row = (n) => ({
      timestamp,
      level: n % errorEvery ? 'INFO' : 'ERROR',
      user: `u${n}`,
      host: `h${n % 1000}`,
      message: `request ${n} took ${n % 977} ms`,
    });
    lab.append(file, lines(range(Math.min(10_000, count - from)).map((i) => row(from + i))));
  }
}

/** `endpoint` is a type, "none", "refusing" or "hanging". */
async function time(bench, lab, load, endpoint, groupBy = ['user']) {
  const [count, path] = [bench.scaled(load.size), bench.shared.path(`${load.name}.log`)];
  bench.once(path, () => writeLog(bench.shared, path, count, load.errorEvery));
  const delivers = load === STORM && endpoint !== 'none';
  const hook = await receiver(endpoint === 'hanging');
  const url = endpoint === 'refusing' ? `http://127.0.0.1:${await freePort()}/` : hook.url;
  try {
    fs.rmSync(lab.path('data'), { recursive: true, force: true });
    await lab.configure({
      rules: { error: { check: { level: 'ERROR' } } },
      alerts: { a: { requiredRules: ['error'], groupBy, alertEndpoints: endpoint === 'none' ? [] : ['out'] } },
      app: { endpoints: { out: { type: endpoint === 'slack' ? 'slack' : 'webhook', url } } },
      source: { path },
    });
    const started = performance.now();
    const seconds = {};
    const { cpu, megabytes } = await measure(
      () => lab.start(['up']),
      async (up) => {
        await untilSeldom(up, 'every line', async () => (await lab.status())?.read >= count);
        seconds.read = (performance.now() - started) / 1000;
        assert.equal((await lab.status()).rules.error.matches, Math.ceil(count / load.errorEvery));
        if (delivers) {
          await untilSeldom(up, 'every notification', () => hook.totals.notifications >= count);
          seconds.delivered = (performance.now() - started) / 1000;
        }
        await up.stop();
      },
    );
    if (delivers) assert.equal(hook.totals.notifications, count);
    const store = fs.statSync(lab.path('data/logbuddy.db')).size / 2 ** 20;
    return { cpu, ...seconds, calls: hook.totals.calls, megabytes, store };
  } finally {
    hook.close();
  }
}

const rowOf = (load, endpoint, groupBy) => async (bench, lab) => {
  const timed = (...how) => bench.median(() => time(bench, lab, load, ...how), 'read');
  const base = await bench.once(`delivery ${load.name}`, () => timed('none'));
  const { cpu, read, delivered, calls, megabytes, store } = endpoint === 'none' ? base : await timed(endpoint, groupBy);
  return [cpu, cpu / base.cpu, read, read / base.read, delivered, calls, megabytes, store];
};

export default {
  about: 'what endpoints cost `up` in a storm of notifications, and how far they slow its reading',
  columns: {
    ...{ 'CPU s': 2, '× CPU': 2, 'read, s': 2, '× read': 2 },
    ...{ 'delivered, s': 2, calls: 0, 'peak MB': 0, 'store MB': 0 },
  },
  workloads: {
    storm: rowOf(STORM, 'none'),
    'storm-slack': rowOf(STORM, 'slack'),
    'storm-webhook': rowOf(STORM, 'webhook'),
    'storm-1000-incidents': rowOf(STORM, 'slack', ['host']),
    'storm-one-group': rowOf(STORM, 'webhook', []),
    reading: rowOf(READING, 'none'),
    'reading-webhook': rowOf(READING, 'webhook'),
    'reading-refused': rowOf(READING, 'refusing'),
    'reading-hanging': rowOf(READING, 'hanging'),
  },
};
