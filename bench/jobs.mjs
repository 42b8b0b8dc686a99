// The ready-made jobs beside plain programs that do the same: mawk, and Node scripts on readline. Their results must agree.
// Usage: node bench/jobs.mjs [traffic] [traces] [scan] [range]. It needs mawk, and 3 GB of disk.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { COMMAND, jsonLines, Lab, ROOT } from '../tests/support/lab.mjs';
import { connections, hostNames, requests, spans, take } from './support/job-logs.mjs';
import { measure, median } from './support/measure.mjs';

const lab = new Lab();
const logbuddy = (...args) => [process.execPath, COMMAND, ...args];
const plain = (name, file) => [process.execPath, path.join(ROOT, `bench/support/plain-${name}.mjs`), file];

function append(name, lines, count) {
  for (let done = 0; done < count; done += 10_000) lab.append(name, take(lines, 10_000));
  return lab.path(name);
}

/** The median of some runs of each command, taken in turn. Output goes to a file. */
async function race(commands, rounds = 3) {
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

function show(label, { cpu, wall, megabytes }, baseline) {
  const ratios = baseline
    ? `  ${(baseline.cpu / cpu).toFixed(2)}× by CPU, ${(baseline.wall / wall).toFixed(2)}× by wall`
    : '';
  console.log(
    `${label.padEnd(44)} ${cpu.toFixed(2)} s CPU  ${wall.toFixed(2)} s wall  ${megabytes.toFixed(0).padStart(4)} MB${ratios}`,
  );
}

/** A job beside its script at a million lines, where start-up and warm-up weigh much, and once at ten million. */
async function streaming(name, flags, lines, resultsOf) {
  const file = append('log', lines, 1e6);
  const commands = [plain(name, file), logbuddy(name, ...flags, file)];
  const [script, job] = await race(commands);
  assert.deepEqual(resultsOf(job.output()), resultsOf(script.output()));
  show('readline script, 1M lines', script);
  show(`${name}, 1M lines`, job, script);
  append('log', lines, 9e6);
  const [longScript, longJob] = await race(commands, 1);
  show('readline script, 10M lines', longScript);
  show(`${name}, 10M lines`, longJob, longScript);
}

const HOSTS = hostNames(1000);

/** Writes one stretch of lines over and over, with the first five digits of its times counting up. Gives the time at the end. */
function writeConnections(total) {
  const text = take(connections(1, HOSTS, 1, 1e9), 99_000);
  const bytes = Buffer.from(text);
  const starts = [...text.matchAll(/^\d/gm)].map(({ index }) => index);
  let stretch = 10_000;
  for (let size = 0; size < total; size += bytes.length, stretch++) {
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

const cases = {
  traffic: () =>
    streaming(
      'traffic',
      ['--json'],
      requests(1, (second) => (second % 600 < 300 ? 200 : 5)),
      (text) =>
        jsonLines(text)
          .map(({ from, rows, status, timestamp }) =>
            rows
              ? from + rows.map((row) => [row.section ?? row.group.section, row.count, row.errors, row.bytes]).sort()
              : timestamp + status,
          )
          .sort(),
    ),

  traces: () => streaming('traces', [], spans(1, 100), (text) => text.split('\n').sort()),

  async scan() {
    const { job, mawk } = parsing(lab.path('log'), 0, writeConnections(1e9));
    const full = [...job, '--presearchTimestamp=false'];
    const [awk, one, two] = await race([mawk, full, [...full, '--splits=2']]);
    for (const run of [one, two]) assert.equal(run.output(), awk.output());
    show('mawk, 1 GB', awk);
    show('connections parse, 1 GB', one, awk);
    show('connections parse --splits=2, 1 GB', two, awk);
  },

  async range() {
    const init = writeConnections(3e9) - 30e6;
    const { job, mawk } = parsing(lab.path('log'), init, init + 36_000);
    const [awk] = await race([mawk], 1);
    const expected = awk.output();
    const [narrow] = await race([job], 5);
    assert.equal(narrow.output(), expected);
    show('mawk, 36,000 lines of 3 GB', awk);
    show('connections parse, 36,000 lines of 3 GB', narrow, awk);
  },
};

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(cases)) {
    await cases[name]();
    fs.rmSync(lab.path('log'));
  }
} finally {
  await lab.close();
}
