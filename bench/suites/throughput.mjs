import { range } from '../../tests/support/lab.mjs';
import { everyLine, selective, thousandRules, unlikeRules, withCodes, withWords } from '../logs/loads.mjs';
import { asLogfmt, SELECTIVE_QUERY } from '../logs/web-log.mjs';
import { perMillion, timeReplay, timeUp } from '../support/runs.mjs';
import { atMost } from '../support/table.mjs';

const AWKWARD_GOAL = 1.1;

const rotated = (row, i) =>
  Object.fromEntries(Object.entries(row).map((_, at, all) => all[(at * (1 + (i % 2)) + i) % all.length]));
const nested = ({ traceId, user, ...row }, i) => ({
  ...row,
  context: { traceId, user: { id: user, roles: range(i % 3) } },
});

/**
 * The first goals come from Fluent Bit beside the same yardstick: half of its cost when tuned, half of its cost to parse
 * every line, and for 1,000 rules its tuned cost for three. `share` is of the run's lines, and `log` shapes the rows.
 */
const WORKLOADS = {
  json: { goal: 0.35 },
  logfmt: { goal: 0.33, logType: 'LOGFMT', lineOf: asLogfmt },
  'json-replay': { goal: 0.3, replay: true },
  'every-line': { goal: 1.1, load: everyLine },
  '1000-rules': { goal: 0.7, load: thousandRules, replay: true, log: { change: withCodes } },
  'unlike-rules': { goal: 1.5, load: unlikeRules, replay: true, log: { change: withWords } },
  query: { goal: 0.3, replay: true, load: (log) => selective(log, { check: SELECTIVE_QUERY }) },
  'changing-keys': { log: { change: rotated } },
  nested: { log: { change: nested } },
  escapes: { log: { change: (row) => ({ ...row, message: `"${row.message}"\n\tat C:\\app` }) } },
  'non-ascii': { log: { change: (row) => ({ ...row, message: `запрос ${row.message} 完了` }) } },
  '4-kb-lines': {
    share: 1 / 10,
    log: { change: (row) => ({ ...row, body: `${row.traceId} `.repeat(225) }), minutes: 1 },
  },
  'half-match': {
    log: { change: (row, i) => (i % 2 ? { ...row, level: 'ERROR' } : row) },
    load: (log) => selective(log, { count: 5000 }),
  },
  '50-sources': { share: 1 / 50, sources: 50 },
};

async function time(bench, lab, workload, lines) {
  const { logType = 'JSON', lineOf, load = selective, sources = 1, replay } = workload;
  const json = workload.log ? bench.log(lines, workload.log).write(lab.path('json.log')) : bench.jsonLog(lines);
  const log = lineOf ? bench.log(lines).write(lab.path('other.log'), { lineOf }) : json;
  const { rules, alerts, expected, flags } = load(log);
  const hook = await lab.hook();
  for (const alert of Object.values(alerts)) alert.alertEndpoints = replay ? [] : [hook.url];
  const source = { path: log.file, logFormat: { logType }, alertData: alerts };
  await lab.configure({
    rules,
    source,
    sources: Object.fromEntries(range(sources - 1).map((i) => [`app${i}`, source])),
  });
  const { cpu, megabytes } = await bench.median(() =>
    replay ? timeReplay(lab, expected, flags) : timeUp(lab, hook, lines, sources * expected),
  );
  return { cpu, megabytes, base: await bench.yardstick(json, sources), bytesALine: log.bytesALine };
}

/** Measures a workload once in a run, however many suites ask. */
export const throughputOf = (bench, lab, name, lines) =>
  bench.once(`throughput ${name} ${lines}`, () => time(bench, lab, WORKLOADS[name], lines));

const rowOf = (name) => async (bench, lab) => {
  const { goal = AWKWARD_GOAL, share = 1, sources = 1 } = WORKLOADS[name];
  const lines = Math.ceil(bench.scaled() * share);
  const { cpu, megabytes, base, bytesALine } = await throughputOf(bench, lab, name, lines);
  return [bytesALine, perMillion(cpu, lines * sources), atMost(goal, cpu / base), megabytes];
};

export default {
  about: '`up` from its start to its last webhook, and `replay`, on usual and on awkward files',
  columns: { 'bytes a line': 0, 'CPU s per million': 2, '× yardstick (goal)': 2, 'peak MB': 0 },
  workloads: Object.fromEntries(Object.keys(WORKLOADS).map((name) => [name, rowOf(name)])),
};
