import assert from 'node:assert/strict';
import { WRITERS } from '../../tests/support/tables/index.mjs';
import { ERRORS, selective } from '../logs/loads.mjs';
import { perMillion, timeReplay } from '../support/runs.mjs';

export const TABLE_ROWS = 2_000_000;
const FILE_ROWS = 250_000;

const COLUMNS = {
  ...{ timestamp: 'timestamp', level: 'string', logger: 'string', source: 'string', message: 'string' },
  ...{ traceId: 'string', user: 'string', status: 'long', durationMs: 'long' },
};

const level = (log) => selective(log, ERRORS);
const noMatch = (log) => selective(log, { check: { field: 'durationMs', gt: 1e6 }, holds: () => false });
const everyRow = (log) => ({
  alerts: { a: { type: 'report', groupBy: ['source'], timeWindowMillis: '1h', includeLogs: false } },
  expected: Math.ceil(log.lines / 3_600_000),
});

const WORKLOADS = {
  delta: ['DELTA', selective],
  iceberg: ['ICEBERG', selective],
  hudi: ['HUDI', selective],
  'delta-level': ['DELTA', level],
  'delta-no-match': ['DELTA', noMatch],
  'delta-every-row': ['DELTA', everyRow],
};

function writeTable(location, platform, log) {
  const writer = new WRITERS[platform](location, COLUMNS);
  for (const rows of log.batches(FILE_ROWS)) {
    for (const row of rows) row.timestamp = Date.parse(row.timestamp);
    writer.append([rows], { rowGroupSize: FILE_ROWS });
  }
}

async function replay(bench, lab, { alerts, expected }, source) {
  await lab.configure({ alerts, source });
  const { notifications, cpu, megabytes } = await bench.median(() => timeReplay(lab, expected));
  return { cpu, megabytes, raised: notifications.map(({ timestamp, total, rows }) => ({ timestamp, total, rows })) };
}

export function tableCostOf(bench, lab, name, rows) {
  const [platform, load] = WORKLOADS[name];
  const [log, location] = [bench.log(rows), bench.shared.path(`${platform}-${rows}`)];
  bench.once(location, () => writeTable(location, platform, log));
  const source = { path: undefined, pathInfo: { platform, location }, logFormat: { logType: 'TABLE' } };
  return bench.once(`tables ${name} ${rows}`, () => replay(bench, lab, load(log), source));
}

const rowOf = (name) => async (bench, lab) => {
  const log = bench.jsonLog(bench.scaled(TABLE_ROWS));
  const [, load] = WORKLOADS[name];
  const table = await tableCostOf(bench, lab, name, log.lines);
  const file = await bench.once(`tables file ${load.name}`, () => replay(bench, lab, load(log), { path: log.file }));
  assert.deepEqual(table.raised, file.raised, 'the table and the file give different notifications');
  const ratios = [table.cpu / (await bench.yardstick(log)), table.cpu / file.cpu];
  return [perMillion(table.cpu, log.lines), ...ratios, table.megabytes];
};

export default {
  about: '`replay` of tables in Snappy Parquet, beside the same rows as a JSON file',
  columns: { 'CPU s per million': 2, '× yardstick': 2, '× file': 2, 'peak MB': 0 },
  workloads: Object.fromEntries(Object.keys(WORKLOADS).map((name) => [name, rowOf(name)])),
};
