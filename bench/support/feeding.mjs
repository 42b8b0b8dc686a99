// What records cost an `up` that is already running, from the first of them to the last commit.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { until } from '../../tests/support/lab.mjs';
import { isSelected, SELECTIVE } from '../logs/web-log.mjs';
import { cpuSecondsOf, megabytesOf } from './measure.mjs';
import { perMillion, untilSeldom } from './runs.mjs';

/** The file appears in a folder that is being followed. */
export function appearing(lab, file, name) {
  const location = fs.mkdtempSync(lab.path('watched'));
  fs.writeFileSync(`${location}/empty.log`, '');
  return { pathInfo: { platform: 'FILE_TEXT', location }, send: () => fs.linkSync(file, `${location}/${name}`) };
}

/** Starts `up` on an empty data folder, with one rule `r` that raises an alert for each `count` matches. */
export async function upOn(lab, { pathInfo, schedule, logType = 'JSON', check = SELECTIVE, count = 200 }) {
  fs.rmSync(lab.path('data'), { recursive: true, force: true });
  const alert = { requiredRules: ['r'], timeWindowMillis: '1m', alertEndpoints: [(await lab.hook()).url] };
  await lab.configure({
    format: { logType },
    rules: { r: { check, logTargetCount: count } },
    alerts: { alert },
    source: { path: undefined, pathInfo, ...(schedule && { schedule }) },
  });
  return lab.up();
}

export const untilRunning = (lab) => until('the source to run', async () => (await lab.status()).state === 'running');

/** `source` is that of `upOn`, and its `send` brings the log. The CPU seconds are per million records. */
export async function timeFeeding(lab, log, source) {
  const { holds = isSelected, matchesIn } = source;
  try {
    const run = await upOn(lab, source);
    await untilRunning(lab);
    const before = { read: (await lab.status()).read, cpu: cpuSecondsOf(run.child.pid) };
    await source.send?.();
    const { read, rules } = await untilSeldom(run, `${log.lines} records`, async () => {
      const status = await lab.status();
      return status.read >= before.read + log.lines && status;
    });
    const cpu = perMillion(cpuSecondsOf(run.child.pid) - before.cpu, read - before.read);
    const megabytes = megabytesOf(run.child.pid);
    await run.stop();
    if (!matchesIn) assert.equal(read, log.lines);
    assert.equal(rules.r.matches, matchesIn?.(read) ?? log.count(holds));
    return { cpu, megabytes };
  } finally {
    await source.close?.();
  }
}
