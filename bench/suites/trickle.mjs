// Logs as a running service writes them: a few lines every 20 ms. The checks are those of `throughput json`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { range, until } from '../../tests/support/lab.mjs';
import { isSelected, SELECTIVE, webRows } from '../logs/web-log.mjs';
import { percentOfCore } from '../support/measure.mjs';
import { filterWithFluentBit, needFluentBit } from '../support/peers.mjs';
import { countLines } from '../support/runs.mjs';
import { atMost } from '../support/table.mjs';

const STEP_MILLIS = 20;
const MATCHES_AN_ALERT = 200;
const YARDSTICK_LINES = 1_000_000;

/** `rate` is each source's lines a second. The goals are half of tuned Fluent Bit, or near a bare Node loop if that is more. */
const LOADS = {
  'one-busy': { sources: 1, rate: 50_000, goal: 0.75 },
  'one-calm': { sources: 1, rate: 2000, goal: 7 },
  'forty-calm': { sources: 40, rate: 250, goal: 3.4 },
};

/** Writes through a warm-up, and then measures the process. Returns its share of a core, and what each file got. */
async function feed(bench, pid, files, rate) {
  const rowAt = webRows(bench.seed);
  // Making every line anew would cost more than reading it.
  const rows = range(20_000).map(() => {
    const { timestamp, ...row } = rowAt(0);
    return { rest: `${JSON.stringify(row).slice(1)}\n`, isMatch: isSelected(row) };
  });
  const matches = files.map(() => 0);
  const startedAt = performance.now();
  let [steps, next] = [0, 0];

  async function writeFor(millis) {
    for (const end = steps + millis / STEP_MILLIS; steps < end; ) {
      const head = `{"timestamp":"${new Date().toISOString()}",`;
      for (const [i, file] of files.entries()) {
        const batch = range((rate * STEP_MILLIS) / 1000).map(() => rows[next++ % rows.length]);
        matches[i] += batch.filter((row) => row.isMatch).length;
        fs.appendFileSync(file, batch.map(({ rest }) => head + rest).join(''));
      }
      await sleep(Math.max(startedAt + ++steps * STEP_MILLIS - performance.now(), 0));
    }
  }

  await writeFor(bench.quick ? 200 : 15_000);
  const percent = await percentOfCore(pid, () => writeFor(bench.quick ? 1000 : 20_000));
  return { percent, matches, linesEach: (steps * rate * STEP_MILLIS) / 1000 };
}

async function logbuddy(bench, lab, files, rate) {
  const hook = await lab.hook();
  const requiredRules = [{ check: SELECTIVE, count: MATCHES_AN_ALERT }];
  const alertData = { trouble: { requiredRules, timeWindowMillis: '1d', alertEndpoints: [hook.url] } };
  const [source, ...others] = files.map((path) => ({ path, logFormat: { logType: 'JSON' }, alertData }));
  await lab.configure({ source, sources: Object.fromEntries(others.map((other, i) => [`app${i}`, other])) });
  const { percent, matches, linesEach } = await feed(bench, (await lab.up()).child.pid, files, rate);
  for (const name of ['app', ...others.map((_, i) => `app${i}`)]) await lab.settled(linesEach, name);
  const expected = matches.reduce((sum, count) => sum + Math.floor(count / MATCHES_AN_ALERT), 0);
  assert.equal(hook.notifications.length, expected);
  return percent;
}

async function tunedFluentBit(bench, lab, files, rate) {
  needFluentBit();
  const out = lab.write('matches', '');
  const { pid } = filterWithFluentBit(lab, lab.path('logs/*.log'), 'matches', true).child;
  const { percent, matches } = await feed(bench, pid, files, rate);
  const expected = matches.reduce((sum, count) => sum + count);
  await until(`${expected} matches`, () => countLines(out) >= expected);
  assert.equal(countLines(out), expected);
  return percent;
}

const rowOf =
  (program, { sources, rate, goal }) =>
  async (bench, lab) => {
    const files = range(sources).map((i) => lab.write(`logs/${i}.log`, ''));
    const percent = await program(bench, lab, files, rate);
    const log = bench.jsonLog(bench.scaled(YARDSTICK_LINES));
    const yardstickPercent = (100 * (await bench.yardstick(log)) * sources * rate) / log.lines;
    return [percent, atMost(program === logbuddy ? goal : undefined, percent / yardstickPercent)];
  };

export default {
  about: '`up` once it is warm, on files that get a few lines every 20 ms, and tuned Fluent Bit on the same',
  columns: { '% of a core': 1, '× yardstick (goal)': 2 },
  workloads: Object.fromEntries(
    Object.entries(LOADS).flatMap(([name, load]) => [
      [name, rowOf(logbuddy, load)],
      [`${name}-fluent-bit`, rowOf(tunedFluentBit, load)],
    ]),
  ),
};
