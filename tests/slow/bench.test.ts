// Keeps the benchmark working. Each workload checks its own result, and no figure is judged here.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { Log } from '../../bench/logs/log.mjs';
import { lines, ROOT, test } from '../support/index.ts';
import { Run } from '../support/lab.mjs';

async function bench(lab, words, env = {}) {
  const command = [process.execPath, `${ROOT}/bench/run.mjs`, ...words.split(' ')];
  const run = new Run(command, { env: { ...process.env, ...env } });
  lab.runs.push(run);
  await run.exit;
  return run;
}

test('a workload of each suite gives its row', async ({ lab }) => {
  const chosen = {
    throughput: ['logfmt', '1000-rules'],
    trickle: ['forty-calm'],
    scaling: ['json-replay'],
    formats: ['utf-16'],
    alerts: ['absence'],
    sources: ['grpc', 'otlp-protobuf'],
    network: ['http-gzip', 'tcp-counted'],
    posts: ['paused'],
    tables: ['iceberg'],
    commands: ['pipeline', 'traffic'],
    idle: ['one-file'],
    latency: ['steady'],
    delivery: ['storm-slack'],
    engine: ['count-groups'],
  };
  const { code, out } = await bench(lab, `--quick --lines 20000 ${Object.entries(chosen).flat(2).join(' ')}`);
  expect(out).toContain('Skipped: none\nFailed: none\nGoals missed:');
  for (const name of Object.values(chosen).flat()) expect(out).toMatch(new RegExp(`^${name} +(MISS )?\\d`, 'm'));
  expect(code).toBe(0);
});

test('it says what is missing, and refuses a name that it does not have', async ({ lab }) => {
  const skipped = await bench(lab, '--quick syslog-ng', { SYSLOG_NG: lab.dir });
  expect(skipped.out).toContain('Skipped:\n  peers syslog-ng: SYSLOG_NG has no usr/sbin/syslog-ng');
  expect(await bench(lab, 'formats yaml')).toMatchObject({ code: 2, err: expect.stringContaining('It has json') });
});

test.for(['utf8', 'utf16le'])(
  'a log in %s that repeats its rows has the true time in each line',
  (encoding, { lab }) => {
    const lineOf = ({ timestamp, user }) => `é ${timestamp} ${user} 2026:${timestamp.slice(11, 19)}`;
    const log = new Log(75_000, { seed: 1, minutes: 1 }).write(lab.path('log'), { lineOf, encoding });
    const [rows] = log.batches(log.lines);
    expect(readFileSync(log.file, encoding) === lines(rows.map(lineOf))).toBe(true);
  },
);
