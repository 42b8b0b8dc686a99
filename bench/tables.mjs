// What a table's row costs `logbuddy replay`, beside the same logs as a JSON file and beside the Parquet library alone.
// Usage: node bench/tables.mjs [ROWS] [WORKLOAD…]
// TABLES_DIR keeps the generated data for another run.
import fs from 'node:fs';
import { asyncBufferFromFile, parquetRead } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { jsonLines, Lab, range } from '../tests/support/lab.mjs';
import { DeltaWriter } from '../tests/support/tables/index.mjs';
import { measure, median } from './support/measure.mjs';
import { SELECTIVE, webRows } from './support/web-log.mjs';

const ROWS = Number(process.argv[2] ?? 5_000_000);
const FILE_ROWS = 250_000;
const RUNS = 3;

const counted = (check, logTargetCount) => ({
  rules: { r: { check, logTargetCount } },
  alerts: { a: { requiredRules: ['r'], timeWindowMillis: '1m' } },
});
const WORKLOADS = {
  'three-checks': counted(SELECTIVE, 500),
  level: counted({ level: 'ERROR' }, 500),
  rare: counted({ field: 'durationMs', gt: 1e6 }, 1),
  'every-row': {
    alerts: { a: { type: 'report', groupBy: ['source'], timeWindowMillis: '1h', includeLogs: false } },
  },
};
const chosen = process.argv.length > 3 ? process.argv.slice(3) : Object.keys(WORKLOADS);

const lab = new Lab();
const dir = process.env.TABLES_DIR ?? lab.path('data');

/** The same rows as a JSON file and as a Delta table, with a second table of the first fifth. */
function generate() {
  const next = webRows(1);
  const typeOf = ([name, value]) => [
    name,
    name === 'timestamp' ? name : typeof value === 'number' ? 'integer' : 'string',
  ];
  const columns = Object.fromEntries(Object.entries(webRows(1)(0)).map(typeOf));
  const [whole, fifth] = ['whole', 'fifth'].map((name) => new DeltaWriter(`${dir}/${name}`, columns));
  for (let done = 0; done < ROWS; done += FILE_ROWS) {
    const rows = range(Math.min(FILE_ROWS, ROWS - done)).map((i) => next(Date.UTC(2026, 0, 1) + done + i));
    fs.appendFileSync(`${dir}/log.json`, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
    for (const row of rows) row.timestamp = Date.parse(row.timestamp);
    whole.append([rows], { rowGroupSize: FILE_ROWS });
    if (done >= ROWS / 5) continue;
    fs.linkSync(whole.lastData, whole.lastData.replace(whole.root, fifth.root));
    fifth.commit([{ add: whole.adds.at(-1) }]);
  }
}

async function replay(workload, source, logType, count = workload === 'every-row' ? 1 : RUNS) {
  await lab.configure({ ...WORKLOADS[workload], format: { logType }, source });
  const runs = [];
  for (const _ of range(count)) runs.push(await measure(() => lab.start(['replay', '--json'])));
  const { cpu, megabytes, run } = median(runs, (one) => one.cpu);
  const alerts = jsonLines(run.out).map(({ timestamp, total }) => `${timestamp} ${total}`);
  return { cpu, megabytes, alerts: alerts.join() };
}

async function libraryAlone() {
  const before = process.cpuUsage();
  for (const name of fs.readdirSync(`${dir}/fifth`).filter((one) => one.endsWith('.parquet'))) {
    await parquetRead({ file: await asyncBufferFromFile(`${dir}/fifth/${name}`), compressors, onChunk() {} });
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / (ROWS / 5);
}

try {
  if (!fs.existsSync(`${dir}/log.json`)) generate();
  const table = (name) => ({ path: undefined, pathInfo: { platform: 'DELTA', location: `${dir}/${name}` } });
  for (const workload of chosen) {
    const json = await replay(workload, { path: `${dir}/log.json` }, 'JSON');
    const whole = await replay(workload, table('whole'), 'TABLE');
    const fifth = await replay(workload, table('fifth'), 'TABLE', 1);
    if (json.alerts !== whole.alerts) throw new Error(`${workload}: the table and the file give different alerts`);
    const result = {
      'file, µs a row': +((json.cpu / ROWS) * 1e6).toFixed(2),
      'table, µs a row': +((whole.cpu / ROWS) * 1e6).toFixed(2),
      ratio: +(whole.cpu / json.cpu).toFixed(2),
      'MB, a fifth': Math.round(fifth.megabytes),
      'MB, whole': Math.round(whole.megabytes),
    };
    console.table({ [workload]: result });
  }
  console.log(`The Parquet library alone, decoding every column: ${(await libraryAlone()).toFixed(2)} µs a row`);
} finally {
  await lab.close();
}
