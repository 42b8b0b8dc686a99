// A job's baseline is a plain program that does the same: mawk, or a Node script on readline. It needs 3 GB of disk.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { COMMAND, jsonLines, ROOT } from '../../tests/support/lab.mjs';
import { connections, hostNames, requests, spans, take } from '../logs/job-logs.mjs';
import { need } from '../support/bench.mjs';
import { measure, median, SAME_MEMORY } from '../support/measure.mjs';
import { atMost } from '../support/table.mjs';

const LINES = 1_000_000;
const GOAL = 0.5;
const RANGE_SECONDS = 0.5;

const logbuddy = (...args) => [process.execPath, COMMAND, ...args];

/** The median of some runs of each command, taken in turn. Output goes to a file. */
async function race(lab, commands, rounds) {
  const runs = commands.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, [program, ...args]] of commands.entries()) {
      const out = fs.openSync(lab.path(`out${i}`), 'w');
      const result = await measure(() => {
        const child = spawn(program, args, { stdio: ['ignore', out, 'ignore'] });
        return { child, exit: once(child, 'close').then(([code]) => code) };
      });
      fs.closeSync(out);
      runs[i].push(result);
    }
  }
  return runs.map((list, i) => ({
    ...median(list, ({ cpu }) => cpu),
    wall: median(list.map(({ wall }) => wall)),
    output: () => fs.readFileSync(lab.path(`out${i}`), 'utf8'),
  }));
}

/** `goals` has the most for the job's `wall` seconds, and for `cpuRatio` and `wallRatio`. */
function rowOf(job, baseline, goals = { cpuRatio: GOAL, wallRatio: GOAL }) {
  return [
    ...[job.cpu, atMost(goals.wall, job.wall), baseline.cpu, baseline.wall],
    ...[
      atMost(goals.cpuRatio, job.cpu / baseline.cpu),
      atMost(goals.wallRatio, job.wall / baseline.wall),
      job.megabytes,
    ],
  ];
}

function assertSame(got, expected) {
  assert.ok(expected.length > 1, 'the baseline found nothing');
  assert.deepEqual(got, expected);
}

/** A job beside its script at a million lines, where start-up and warm-up weigh much, and once at ten million. */
function streaming(name, flags, linesOf, resultsOf) {
  function raceOn(bench, lab, count, rounds) {
    const [file, lines] = [lab.write('log', ''), linesOf(bench.seed)];
    for (let left = bench.scaled(count); left > 0; left -= 10_000)
      lab.append('log', take(lines, Math.min(left, 10_000)));
    const script = [process.execPath, `${ROOT}/bench/baselines/plain-${name}.mjs`, file];
    return race(lab, [logbuddy(name, ...flags, file), script], rounds);
  }
  const short = (bench, lab) =>
    bench.once(`jobs ${name}`, async () => {
      const [job, script] = await raceOn(bench, lab, LINES, bench.runs(3));
      assertSame(resultsOf(job.output()), resultsOf(script.output()));
      return [job, script];
    });
  return {
    [name]: async (bench, lab) => rowOf(...(await short(bench, lab))),
    async [`${name}-10x`](bench, lab) {
      const [{ megabytes }] = await short(bench, lab);
      const [job, script] = await raceOn(bench, lab, 10 * LINES, bench.runs(1));
      return [...rowOf(job, script), atMost(SAME_MEMORY, job.megabytes / megabytes)];
    },
  };
}

const trafficResults = (text) =>
  jsonLines(text)
    .map(({ from, rows, status, timestamp }) =>
      rows
        ? from + rows.map((row) => [row.section ?? row.group.section, row.count, row.errors, row.bytes]).sort()
        : timestamp + status,
    )
    .sort();

const HOSTS = hostNames(1000);

/** Writes one stretch of lines over and over, with the first five digits of its times counting up. Gives the time at the end. */
function writeConnections(bench, lab, fullBytes) {
  const text = take(connections(bench.seed, HOSTS, 1, 1e9), 99_000);
  const bytes = Buffer.from(text);
  const starts = [...text.matchAll(/^\d/gm)].map(({ index }) => index);
  let stretch = 10_000;
  for (let size = 0; size < bench.scaled(fullBytes); size += bytes.length, stretch++) {
    const digits = Buffer.from(String(stretch));
    for (const start of starts) for (let i = 0; i < 5; i++) bytes[start + i] = digits[i];
    lab.append('log', bytes);
  }
  return stretch * 100_000;
}

function parsing(file, init, end) {
  const flags = [`--targetHost=${HOSTS[0]}`, `--initTimestamp=${init}`, `--endTimestamp=${end}`];
  return {
    job: logbuddy('connections', 'parse', file, ...flags),
    mawk: ['mawk', `$3 == "${HOSTS[0]}" && $1 >= ${init} && $1 <= ${end} { print $1, $2 }`, file],
  };
}

const scan = (bench, lab) =>
  bench.once('jobs scan', async () => {
    need('mawk');
    const { job, mawk } = parsing(lab.path('log'), 0, writeConnections(bench, lab, 1e9));
    const full = [...job, '--presearchTimestamp=false'];
    const [awk, one, two] = await race(lab, [mawk, full, [...full, '--splits=2']], bench.runs(3));
    for (const run of [one, two]) assertSame(run.output(), awk.output());
    return { awk, one, two };
  });

async function range(bench, lab) {
  need('mawk');
  const init = writeConnections(bench, lab, 3e9) - bench.scaled(30e6);
  const { job, mawk } = parsing(lab.path('log'), init, init + 36_000);
  const [awk] = await race(lab, [mawk], 1);
  const expected = awk.output();
  const [narrow] = await race(lab, [job], bench.runs(5));
  assertSame(narrow.output(), expected);
  return rowOf(narrow, awk, { wall: RANGE_SECONDS });
}

export default {
  about:
    '`traffic` and `traces` on 1 and 10 million lines; `connections parse` on all of 1 GB, and on 36,000 lines of 3 GB',
  columns: {
    ...{ 'CPU s': 2, 'wall s (goal)': 2, 'baseline CPU s': 2, 'baseline wall s': 2 },
    ...{ '× its CPU (goal)': 2, '× its wall (goal)': 2, 'peak MB': 0, '× memory (goal)': 2 },
  },
  workloads: {
    ...streaming(
      'traffic',
      ['--json'],
      (seed) => requests(seed, (second) => (second % 600 < 300 ? 200 : 5)),
      trafficResults,
    ),
    ...streaming(
      'traces',
      [],
      (seed) => spans(seed, 100),
      (text) => text.split('\n').sort(),
    ),
    scan: (bench, lab) => scan(bench, lab).then(({ one, awk }) => rowOf(one, awk)),
    // A second thread saves wall time, and no CPU.
    'scan-splits': (bench, lab) => scan(bench, lab).then(({ two, awk }) => rowOf(two, awk, { wallRatio: GOAL })),
    range,
  },
};
