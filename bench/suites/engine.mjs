// The engine alone, fed as the rule service feeds it, for the two costs that a whole process would hide.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import v8 from 'node:v8';
import vm from 'node:vm';
import { ROOT, seeded } from '../../tests/support/lab.mjs';
import { atMost } from '../support/table.mjs';

const DAY = 86_400_000;
const FEW_GROUPS = 100;

async function bundled(lab) {
  const contents = `export * from './packages/engine/src/index.ts';
    export * from './packages/protocol/src/index.ts';
    export { spec, stepOf, T0 } from './packages/engine/test/support.ts';`;
  const outfile = lab.path('engine.cjs');
  const { build } = await import('esbuild');
  await build({ stdin: { contents, resolveDir: ROOT }, outfile, bundle: true, platform: 'node', logLevel: 'error' });
  return (await import(outfile)).default;
}

async function liveMegabytes() {
  v8.setFlagsFromString('--expose-gc');
  const collect = vm.runInNewContext('gc');
  collect();
  // Buffers are freed a turn after they are collected.
  await sleep(100);
  collect();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1e6;
}

/** An engine in which each row of the log has made a group of its own. */
function filled({ Engine, decodeEntries, encodeEntries, planOf, spec, stepOf, T0 }, alert, log) {
  const rules = { all: { check: { field: 'level', exists: true }, logTargetCount: 5 } };
  const engine = new Engine(
    spec({ a: { requiredRules: ['all'], groupBy: ['ip'], timeWindowMillis: DAY, ...alert } }, rules),
  );
  const { fields } = planOf(engine.spec);
  let i = 0;
  for (const rows of log.batches(5000)) {
    const entries = rows.map((row) => {
      row.ip = `10.${i >> 16}.${(i >> 8) & 255}.${i & 255}`;
      row.plainText = JSON.stringify(row);
      return { time: T0 + i++, values: fields.map((name) => row[name]) };
    });
    engine.judge(decodeEntries(encodeEntries(entries)), stepOf(engine, entries), { save() {} });
  }
  let watermark = T0 + i - engine.spec.maxOutOfOrderMillis;
  const tick = () => {
    watermark += 1000;
    engine.judge([], { watermark, tick: true });
  };
  // Lets the clock pass the last entries.
  for (let n = 0; n < 5; n++) tick();
  assert.equal(engine.stats().groups, log.lines);
  return { engine, tick };
}

function microsATick({ tick }) {
  for (let i = 0; i < 20_000; i++) tick();
  const start = performance.now();
  for (let i = 0; i < 50_000; i++) tick();
  return (performance.now() - start) / 50;
}

/** Its size in MB, and the CPU seconds that it takes. */
function snapshotOf(engine) {
  const start = process.cpuUsage();
  let bytes = 0;
  for (const piece of engine.snapshot()) bytes += piece.length;
  const { user, system } = process.cpuUsage(start);
  return [bytes / 1e6, (user + system) / 1e6];
}

const rowOf = (fullGroups, alert, goal) => async (bench) => {
  const code = await bench.once('engine', () => bundled(bench.shared));
  const few = microsATick(filled(code, alert, bench.log(FEW_GROUPS)));
  const log = bench.log(bench.scaled(fullGroups));
  // The first use of a row flattens its strings, which frees memory that is not the engine's.
  log.each((row) => JSON.stringify(row));
  const before = await liveMegabytes();
  const many = filled(code, alert, log);
  const megabytes = (await liveMegabytes()) - before;
  return [log.lines, goal ? atMost(goal, megabytes) : megabytes, ...snapshotOf(many.engine), few, microsATick(many)];
};

/** Three weeks of 5-minute windows, with a line in each for every group. Then one group is five times as slow. */
async function baselineRow(bench) {
  const { Engine, planOf, spec, stepOf, T0 } = await bench.once('engine', () => bundled(bench.shared));
  const [window, groups] = [300_000, bench.quick ? 50 : 1000];
  const metric = { fn: 'avg', field: 'ms', compareTo: [7 * DAY, 14 * DAY, 21 * DAY], gt: 2 };
  const alert = { type: 'metric', groupBy: ['route'], timeWindowMillis: window, everyMillis: window, metric };
  const before = await liveMegabytes();
  const engine = new Engine(spec({ a: alert }));
  const { fields } = planOf(engine.spec);
  const routes = Array.from({ length: groups }, (_, i) => `/route/${i}`);
  const [fired, random] = [[], seeded(1)];
  for (let time = T0; time < T0 + 22 * DAY; time += window) {
    const entries = routes.map((route, i) => {
      const isSlow = i === 7 && time >= T0 + 21.5 * DAY;
      const row = { route, ms: String((100 + Math.floor(6000 * random()) / 100) * (isSlow ? 5 : 1)) };
      return { time, values: fields.map((name) => row[name]) };
    });
    fired.push(...engine.judge(entries, stepOf(engine, entries)));
  }
  assert.deepEqual(
    fired.map(({ group }) => group.route),
    ['/route/7'],
  );
  const megabytes = (await liveMegabytes()) - before;
  return [groups, atMost(100, megabytes), ...snapshotOf(engine), undefined, undefined];
}

export default {
  about: 'memory for live groups, and the cost of a clock tick that changes none. A count group keeps its line',
  columns: {
    ...{ groups: 0, 'live MB (goal)': 0, 'snapshot MB': 0, 'snapshot CPU s': 2 },
    ...{ [`tick with ${FEW_GROUPS}, µs`]: 1, 'tick with all, µs': 1 },
  },
  workloads: {
    'count-groups': rowOf(1_000_000, {}, 160),
    'metric-groups': rowOf(300_000, { type: 'metric', metric: { fn: 'count', lt: 1 }, includeLogs: false }),
    baseline: baselineRow,
    'absence-groups': rowOf(300_000, { type: 'absence', includeLogs: false }),
  },
};
