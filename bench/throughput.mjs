// CPU per line of `up` and `replay`, on usual and on awkward logs, beside the yardstick on the same file:
//   node bench/throughput.mjs [WORKLOAD…] [--lines 5000000] [--runs 3] [--seed 1]
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { jsonLines, Lab, range, until } from '../tests/support/lab.mjs';
import { measure, median, yardstick } from './support/measure.mjs';
import { asLogfmt, SELECTIVE, writeWebLog } from './support/web-log.mjs';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    lines: { type: 'string', default: '5000000' },
    runs: { type: 'string', default: '3' },
    seed: { type: 'string', default: '1' },
  },
});
const MATCHES_AN_ALERT = 200;

const rotated = (row, i) =>
  Object.fromEntries(Object.entries(row).map((_, at, all) => all[(at * (1 + (i % 2)) + i) % all.length]));

/** `share` is of `--lines`. `log` goes to `writeWebLog`. The yardstick reads the JSON form of the same rows. */
const WORKLOADS = {
  json: {},
  logfmt: { format: { logType: 'LOGFMT' }, lineOf: asLogfmt },
  replay: { replay: true },
  'changing-keys': { log: { change: rotated } },
  nested: {
    log: {
      change: ({ traceId, user, ...row }, i) => ({
        ...row,
        context: { traceId, user: { id: user, roles: range(i % 3) } },
      }),
    },
  },
  escapes: { log: { change: (row) => ({ ...row, message: `"${row.message}"\n\tat C:\\app` }) } },
  'non-ascii': { log: { change: (row) => ({ ...row, message: `запрос ${row.message} 完了` }) } },
  '4-kb-lines': { share: 1 / 10, log: { change: (row) => ({ ...row, body: `${row.traceId} `.repeat(225) }) } },
  'half-match': { log: { change: (row, i) => (i % 2 ? { ...row, level: 'ERROR' } : row) }, matchesAnAlert: 5000 },
  '50-sources': { sources: 50 },
};

async function run(
  lab,
  { format = { logType: 'JSON' }, sources = 1, replay, matchesAnAlert = MATCHES_AN_ALERT },
  lines,
  selected,
) {
  const hook = await lab.hook();
  const alerts = {
    a: {
      requiredRules: [{ check: SELECTIVE, count: matchesAnAlert }],
      timeWindowMillis: '1d',
      alertEndpoints: [hook.url],
    },
  };
  const others = range(sources - 1).map((i) => [
    `app${i}`,
    { path: lab.path('logs/app.log'), logFormat: format, alertData: alerts },
  ]);
  await lab.configure({ format, alerts, sources: Object.fromEntries(others) });
  fs.rmSync(lab.path('data'), { recursive: true, force: true });
  const expected = sources * Math.floor(selected / matchesAnAlert);
  const result = await measure(
    () => lab.start(replay ? ['replay', '--json'] : ['up']),
    async (command) => {
      if (replay) return;
      const isDone = async () => {
        await sleep(80);
        if (hook.calls.length < expected) return false;
        return (await lab.api('/api/v1/status')).json?.sources?.every(({ read }) => read >= lines);
      };
      await until('the last line and alert', isDone, 300_000);
      await command.stop();
    },
  );
  assert.equal(replay ? jsonLines(result.run.out).length : hook.notifications.length, expected);
  return result;
}

console.log('workload        bytes a line  CPU s per million  × yardstick  peak MB');
for (const name of positionals.length > 0 ? positionals : Object.keys(WORKLOADS)) {
  const workload = WORKLOADS[name] ?? assert.fail(`choose from ${Object.keys(WORKLOADS).join(', ')}`);
  const { share = 1, sources = 1, lineOf } = workload;
  const lines = Math.round((flags.lines * share) / sources);
  const lab = new Lab();
  try {
    const log = { ...workload.log, seed: Number(flags.seed) };
    const file = lab.write('logs/app.log', '');
    const selected = writeWebLog(file, lines, { ...log, lineOf });
    const json = lineOf ? lab.path('as.json') : file;
    if (lineOf) writeWebLog(json, lines, log);
    const results = [];
    for (const _ of range(Number(flags.runs))) {
      results.push({ base: yardstick(json, sources), ...(await run(lab, workload, lines, selected)) });
    }
    const { cpu, base, megabytes } = median(results, ({ cpu, base }) => cpu / base);
    const figures = [fs.statSync(file).size / lines, (cpu * 1e6) / (lines * sources), cpu / base, megabytes];
    console.log(name.padEnd(14), ...figures.map((n, i) => n.toFixed([0, 2, 2, 0][i]).padStart([13, 18, 12, 8][i])));
  } finally {
    await lab.close();
  }
}
