// What delivery costs: `node bench/delivery.mjs [storm] [reading]`, after `npm run build`.
//   storm    100,000 notifications at once, until the last is delivered
//   reading  2,000,000 lines that raise 20,000 notifications, until the last line is committed
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort, Lab, lines, range, until } from '../tests/support/lab.mjs';
import { measure, median } from './support/measure.mjs';

const STORM = Number(process.env.STORM ?? 100_000);
const LINES = 2_000_000;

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

function writeLog(lab, count, isError) {
  const timestamp = new Date().toISOString();
  for (let from = 0; from < count; from += 10_000) {
    const row = (n) => ({
      timestamp,
      level: isError(n) ? 'ERROR' : 'INFO',
      user: `u${n}`,
      message: `request ${n} took ${n % 977} ms`,
    });
    lab.append('logs/app.log', lines(range(Math.min(10_000, count - from)).map((i) => row(from + i))));
  }
}

/** `endpoint` is a type, "none", "refusing" or "hanging". */
async function run({ endpoint, count, isError, groupBy = ['user'], delivers }) {
  const lab = new Lab();
  const hook = await receiver(endpoint === 'hanging');
  const url = endpoint === 'refusing' ? `http://127.0.0.1:${await freePort()}/` : hook.url;
  try {
    writeLog(lab, count, isError);
    await lab.configure({
      rules: { error: { check: { level: 'ERROR' } } },
      alerts: { a: { requiredRules: ['error'], groupBy, alertEndpoints: endpoint === 'none' ? [] : ['out'] } },
      app: { endpoints: { out: { type: endpoint === 'slack' ? 'slack' : 'webhook', url } } },
    });
    const started = performance.now();
    const seconds = {};
    const { cpu, megabytes } = await measure(
      () => lab.start(['up']),
      async (up) => {
        // Asking more often would show in the figures.
        await until('every line', async () => (await sleep(80).then(() => lab.status()))?.read >= count, 170_000);
        seconds.read = (performance.now() - started) / 1000;
        if (delivers) await until('every notification', () => hook.totals.notifications >= count, 170_000);
        seconds.delivered = (performance.now() - started) / 1000;
        await up.stop();
      },
    );
    if (delivers && hook.totals.notifications !== count)
      throw new Error(`${hook.totals.notifications} of ${count} arrived`);
    const store = fs.statSync(lab.path('data/logbuddy.db')).size / 2 ** 20;
    return { cpu, ...seconds, calls: hook.totals.calls, megabytes, store };
  } finally {
    hook.close();
    await lab.close();
  }
}

const rounded = (value) => Number(value.toFixed(2));

async function compare(title, cases, rounds = 1) {
  const runs = Object.fromEntries(Object.keys(cases).map((name) => [name, []]));
  for (const _ of range(rounds)) for (const name of Object.keys(cases)) runs[name].push(await run(cases[name]));
  const table = {};
  let base;
  for (const [name, options] of Object.entries(cases)) {
    const { cpu, read, delivered, calls, megabytes, store } = median(runs[name], (one) => one.read);
    base ??= { cpu, read };
    table[name] = {
      'CPU s': rounded(cpu),
      'CPU ×': rounded(cpu / base.cpu),
      'read s': rounded(read),
      'read ×': rounded(read / base.read),
      ...(options.delivers && { 'delivered s': rounded(delivered) }),
      calls,
      'peak MB': Math.round(megabytes),
      'store MB': Math.round(store),
    };
  }
  console.log(title);
  console.table(table);
}

const wanted = (name) => process.argv.length === 2 || process.argv.includes(name);

if (wanted('storm')) {
  const storm = { count: STORM, isError: () => true };
  await compare(`A storm of ${STORM} notifications`, {
    'no endpoint': { ...storm, endpoint: 'none' },
    Slack: { ...storm, endpoint: 'slack', delivers: true },
    webhook: { ...storm, endpoint: 'webhook', delivers: true },
    'webhook, one group': { ...storm, endpoint: 'webhook', groupBy: [], delivers: true },
  });
}
if (wanted('reading')) {
  const reading = { count: LINES, isError: (n) => n % 100 === 0 };
  const endpoints = ['none', 'webhook', 'refusing', 'hanging'];
  await compare(
    `Reading ${LINES} lines`,
    Object.fromEntries(endpoints.map((endpoint) => [endpoint, { ...reading, endpoint }])),
    5,
  );
}
