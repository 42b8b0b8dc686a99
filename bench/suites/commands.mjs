import assert from 'node:assert/strict';
import fs from 'node:fs';
import { ROOT, Run } from '../../tests/support/lab.mjs';
import { START } from '../logs/log.mjs';
import { isSelected, SELECTIVE } from '../logs/web-log.mjs';
import { measure } from '../support/measure.mjs';
import { countLines, perMillion } from '../support/runs.mjs';
import { atMost } from '../support/table.mjs';

const SMALL = 1000;
const LARGE = 1_000_000;

const isError = (row) => row.level === 'ERROR';
const matchesAnAlert = (log) => (log.lines > SMALL ? 200 : 5);
const alertsIn = (log) => Math.floor(log.count(isSelected) / matchesAnAlert(log));
const timeAt = (line) => new Date(START + line).toISOString();

/** Each gives the arguments, and what must be printed: so many `lines`, or a `text`. */
const READERS = {
  replay: (_, log) => ({ args: ['replay', '--json'], lines: alertsIn(log), goal: 250 }),
  'replay-against'(lab, log) {
    fs.cpSync(lab.path('config'), lab.path('old'), { recursive: true });
    lab.write('old/rule.conf', JSON.stringify({ rules: { r: { check: { level: 'FATAL' } } } }));
    return { args: ['replay', '--json', '--against', 'old'], lines: alertsIn(log) };
  },
  parse: (_, log) => ({ args: ['parse'], lines: log.lines }),
  search: (_, log) => ({ args: ['search', '--where', 'level=error'], lines: log.count(isError) }),
  'search-period'(_, log) {
    const from = log.lines >> 1;
    return { args: ['search', '--from', timeAt(from), '--to', timeAt(from + 100)], lines: 100 };
  },
  pipeline(lab, log) {
    const filter = {
      type: 'RegexpFilter',
      map: { level: '^ERROR$' },
      children: [{ type: 'PrintKeySink', args: 'user' }],
    };
    const tree = [{ type: 'FileSource', args: log.file, logFormat: { logType: 'JSON' }, children: [filter] }];
    return { args: ['pipeline', lab.write('tree.yaml', JSON.stringify(tree))], lines: log.count(isError) };
  },
  test(lab, log) {
    const expect = Array(alertsIn(log)).fill({ alertName: 'a' });
    lab.write('config/tests/a.yaml', JSON.stringify({ tests: [{ name: 'the log', files: [log.file], expect }] }));
    return { args: ['test'], text: /^ok .* the log$/m };
  },
  init: (lab, log) => ({
    args: ['init', log.file, '--config', fs.mkdtempSync(lab.path('new'))],
    text: /reads as JSON.* 100% parse/,
  }),
};

/** These read no log, or are timed on large ones by `jobs`. */
const OTHERS = {
  check: () => ({ args: ['check'], text: /valid: 1 source, 1 rule, 1 alert/ }),
  explain: () => ({ args: ['explain', '{"level":"INFO","durationMs":2500}'], text: /^r: matches/m }),
  'send-test': async (lab) => ({ args: ['send-test', (await lab.hook()).url], text: /accepted the test/ }),
  traffic: documented('traffic'),
  traces: documented('traces'),
  connections: documented('connections'),
};

/** The first example of a job's page, which must print what the page shows. */
function documented(job) {
  return () => {
    const page = fs.readFileSync(`${ROOT}/docs/jobs/${job}.md`, 'utf8');
    const [, command, output] = /^\$ logbuddy (.*)\n((?:[^$`].*\n)+)/m.exec(page);
    const inSamples = (word) => [`${ROOT}/docs/jobs/samples/${word}`].find(fs.existsSync) ?? word;
    return { args: command.split(' ').map(inSamples), text: output };
  };
}

async function time(bench, lab, make, log, figure) {
  const rules = { r: { check: SELECTIVE, logTargetCount: matchesAnAlert(log) } };
  const alerts = { a: { requiredRules: ['r'], timeWindowMillis: '1d' } };
  await lab.configure({ rules, alerts, source: { path: log.file } });
  return bench.median(async () => {
    const { args, lines, text, goal } = await make(lab, log);
    const result = await measure(() => lab.start(args, { through: ['sh', '-c', 'exec "$@" > out', '--'] }));
    const printed = () => fs.readFileSync(lab.path('out'), 'utf8');
    if (text instanceof RegExp) assert.match(printed(), text);
    else if (text) assert.equal(printed(), text);
    else assert.equal(countLines(lab.path('out')), lines);
    return { ...result, goal };
  }, figure);
}

const rowOf = (name, make) => async (bench, lab) => {
  const node = await bench.median(() => measure(() => new Run([process.execPath, '--eval', ''])), 'wall');
  const { wall, cpu, goal } = await time(bench, lab, make, bench.jsonLog(SMALL), 'wall');
  const small = [atMost(goal, 1000 * wall), wall / node.wall, 1000 * cpu];
  if (!READERS[name]) return small;
  const log = bench.jsonLog(Math.max(20 * SMALL, bench.scaled(LARGE)));
  const large = await time(bench, lab, make, log, 'cpu');
  return [...small, perMillion(large.cpu, log.lines), large.cpu / (await bench.yardstick(log)), large.megabytes];
};

export default {
  about: 'each command on 1,000 lines, beside a Node that does nothing, and then on a large log',
  columns: {
    ...{ 'ms (goal)': 0, '× node': 1, 'CPU ms': 0 },
    ...{ 'large: CPU s per million': 2, '× yardstick': 2, 'peak MB': 0 },
  },
  workloads: Object.fromEntries(
    Object.entries({ ...READERS, ...OTHERS }).map(([name, make]) => [name, rowOf(name, make)]),
  ),
};
