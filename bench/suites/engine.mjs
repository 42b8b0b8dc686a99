// The engine alone, fed as the rule service feeds it, for the two costs that a whole process would hide.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import v8 from 'node:v8';
import vm from 'node:vm';
import { ROOT } from '../../tests/support/lab.mjs';
import { atMost } from '../support/table.mjs';

const DAY = 86_400_000;
const FEW_GROUPS = 100;

async function bundled(lab) {
  const contents = `export * from './packages/engine/src/index.ts';
    export * from './packages/protocol/src/index.ts';
    export { spec, T0, WALL } from './packages/engine/test/support.ts';`;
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
function filled({ Engine, decodeEntries, encodeEntries, planOf, spec, T0, WALL }, alert, log) {
  const rules = { all: { check: { field: 'level', exists: true }, logTargetCount: 5 } };
  const engine = new Engine(
    spec({ a: { requiredRules: ['all'], groupBy: ['ip'], timeWindowMillis: DAY, ...alert } }, rules),
  );
  const { fields } = planOf(engine.spec);
  const judge = (entries, idleMillis) => engine.judge({ entries, idleMillis, wallTime: WALL }, () => {});
  let i = 0;
  for (const rows of log.batches(5000)) {
    const entries = rows.map((row) => {
      row.ip = `10.${i >> 16}.${(i >> 8) & 255}.${i & 255}`;
      row.plainText = JSON.stringify(row);
      return { time: T0 + i++, values: fields.map((name) => row[name]) };
    });
    judge(decodeEntries(encodeEntries(entries)), 0);
  }
  const tick = () => judge([], 1000);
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

const rowOf = (fullGroups, alert, goal) => async (bench) => {
  const code = await bench.once('engine', () => bundled(bench.shared));
  const few = microsATick(filled(code, alert, bench.log(FEW_GROUPS)));
  const log = bench.log(bench.scaled(fullGroups));
  // The first use of a row flattens its strings, which frees memory that is not the engine's.
  log.each((row) => JSON.stringify(row));
  const before = await liveMegabytes();
  const many = filled(code, alert, log);
  const megabytes = (await liveMegabytes()) - before;
  const start = process.cpuUsage();
  let bytes = 0;
  for (const piece of many.engine.snapshot()) bytes += piece.length;
  const { user, system } = process.cpuUsage(start);
  return [
    log.lines,
    goal ? atMost(goal, megabytes) : megabytes,
    bytes / 1e6,
    (user + system) / 1e6,
    few,
    microsATick(many),
  ];
};

export default {
  about: 'memory for live groups, and the cost of a clock tick that changes none. A count group keeps its line',
  columns: {
    ...{ groups: 0, 'live MB (goal)': 0, 'snapshot MB': 0, 'snapshot CPU s': 2 },
    ...{ [`tick with ${FEW_GROUPS}, µs`]: 1, 'tick with all, µs': 1 },
  },
  workloads: {
    'count-groups': rowOf(1_000_000, {}, 160),
    'metric-groups': rowOf(300_000, { type: 'metric', metric: { fn: 'count', lt: 1 }, includeLogs: false }),
    'absence-groups': rowOf(300_000, { type: 'absence', includeLogs: false }),
  },
};
