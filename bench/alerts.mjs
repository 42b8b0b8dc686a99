// node bench/alerts.mjs [memory] [tick] [matches]
// The engine alone, fed as the rule service feeds it: memory for each live group, the cost of a clock tick as idle
// groups grow, and the cost of a match for each type of alert.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { ROOT, range, seeded } from '../tests/support/lab.mjs';

if (!globalThis.gc) {
  process.exit(spawnSync(process.execPath, ['--expose-gc', ...process.argv.slice(1)], { stdio: 'inherit' }).status);
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'logbuddy-bench-'));
const contents = `export * from './packages/engine/src/index.ts';
  export * from './packages/protocol/src/index.ts';
  export { spec, T0, WALL } from './packages/engine/test/support.ts';`;
const outfile = path.join(scratch, 'engine.cjs');
buildSync({ stdin: { contents, resolveDir: ROOT }, outfile, bundle: true, platform: 'node', logLevel: 'error' });
const { Engine, decodeEntries, encodeEntries, planOf, spec, T0, WALL } = (await import(outfile)).default;
fs.rmSync(scratch, { recursive: true });

const [HOUR, DAY] = [3_600_000, 86_400_000];
const random = seeded(1);
const int = (n) => Math.floor(random() * n);
const hex = () =>
  int(2 ** 32)
    .toString(16)
    .padStart(8, '0');
const cpuMicros = () => Object.values(process.cpuUsage()).reduce((a, b) => a + b);

/** A failed login, about 200 bytes as JSON. */
function record(i, group) {
  const row = {
    timestamp: new Date(T0 + i).toISOString(),
    level: 'ERROR',
    source: `web-${int(32)}`,
    message: `login failed for user${int(1e5)}: wrong password`,
    ip: `10.${group >> 16}.${(group >> 8) & 255}.${group & 255}`,
    requestId: hex() + hex(),
    status: '401',
    ms: String(1 + int(200)),
  };
  return { ...row, plainText: JSON.stringify(row) };
}

/** Entries a millisecond apart, as the columns of one epoch after another. */
function* columns(engine, count, groupOf) {
  const { fields } = planOf(engine.spec);
  for (let from = 0; from < count; from += 5000) {
    const entries = range(Math.min(5000, count - from)).map((i) => {
      const row = record(from + i, groupOf(from + i));
      return { time: T0 + from + i, values: fields.map((name) => row[name]) };
    });
    yield encodeEntries(entries);
  }
}

function feed(engine, epochs) {
  let bytes = 0;
  for (const epoch of epochs) {
    bytes += engine.judge({ entries: decodeEntries(epoch), idleMillis: 0, wallTime: WALL }).journal().length;
  }
  return bytes;
}

const rules = { failed: { check: { level: 'ERROR' }, logTargetCount: 5 }, ok: { check: { level: 'INFO' } } };
const engineOf = (alert) => new Engine(spec({ a: { requiredRules: ['failed'], groupBy: ['ip'], ...alert } }, rules));
const metric = (settings) => ({ type: 'metric', timeWindowMillis: DAY, metric: settings });

async function megabytes() {
  globalThis.gc();
  // Buffers are freed a turn after they are collected.
  await new Promise((done) => setTimeout(done, 100));
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1e6;
}

const parts = {
  async memory() {
    const before = await megabytes();
    const engine = engineOf({ timeWindowMillis: DAY });
    feed(
      engine,
      columns(engine, 1e6, (i) => i),
    );
    const added = (await megabytes()) - before;
    const start = cpuMicros();
    let size = 0;
    for (const piece of engine.snapshot()) size += piece.length;
    const snapshot = `snapshot ${(size / 1e6).toFixed(0)} MB in ${((cpuMicros() - start) / 1e6).toFixed(1)} s`;
    console.log(
      `memory   ${engine.stats().groups} count groups, each with its line: ${added.toFixed(0)} MB; ${snapshot}`,
    );
  },

  tick() {
    const alerts = {
      count: { timeWindowMillis: DAY },
      metric: metric({ fn: 'count', lt: 1 }),
      absence: { type: 'absence', timeWindowMillis: DAY },
    };
    for (const [name, alert] of Object.entries(alerts)) {
      const costs = [100, 300_000].map((groups) => {
        const engine = engineOf({ ...alert, includeLogs: false });
        feed(
          engine,
          columns(engine, groups, (i) => i),
        );
        const tick = () => engine.judge({ entries: [], idleMillis: 1000, wallTime: WALL }).journal();
        for (let i = 0; i < 20_000; i++) tick();
        globalThis.gc();
        const start = performance.now();
        for (let i = 0; i < 50_000; i++) tick();
        return (performance.now() - start) / 50;
      });
      const [few, many] = costs.map((cost) => cost.toFixed(1));
      console.log(`tick     ${name}: ${few} µs with 100 idle groups, ${many} µs with 300,000`);
    }
  },

  matches() {
    const count = 500_000;
    const alerts = {
      count: { requiredRules: [{ rule: 'failed', count: 200 }], timeWindowMillis: DAY },
      'count, ordered': { requiredRules: ['failed', 'ok'], ordered: true, timeWindowMillis: HOUR },
      'metric count': metric({ fn: 'count', gt: 1000 }),
      'metric p95': { ...metric({ fn: 'p95', field: 'ms', gt: 500 }), timeWindowMillis: 300_000 },
      'metric distinct': { ...metric({ fn: 'distinct', field: 'source', gt: 50 }), timeWindowMillis: 300_000 },
      absence: { type: 'absence', timeWindowMillis: HOUR },
      follow_up: { type: 'follow_up', requiredRules: ['failed', 'ok'], timeWindowMillis: HOUR },
      new_value: { type: 'new_value', field: 'source' },
      change: { type: 'change', field: 'status' },
      report: { type: 'report', timeWindowMillis: 60_000, top: 10, columns: { ms: { fn: 'avg', field: 'ms' } } },
    };
    const lines = range(50_000).map((i) => record(i, i).plainText);
    const start = cpuMicros();
    for (let i = 0; i < count; i++) JSON.parse(lines[i % lines.length]);
    const base = cpuMicros() - start;
    for (const [name, alert] of Object.entries(alerts)) {
      const engine = engineOf(alert);
      const epochs = [...columns(engine, count, () => int(1000))];
      const before = cpuMicros();
      const bytes = feed(engine, epochs);
      const cost = cpuMicros() - before;
      const figures = `${(cost / count).toFixed(2)} µs, ${(cost / base).toFixed(2)} × JSON.parse`;
      console.log(`matches  ${name}: ${figures}, ${(bytes / count).toFixed(0)} journal bytes`);
    }
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) await parts[name]();
