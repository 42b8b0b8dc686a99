// Whole runs of `up` and `replay` on a config that is already written, start-up included.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { jsonLines, until } from '../../tests/support/lab.mjs';
import { measure } from './measure.mjs';

export const perMillion = (seconds, lines) => (seconds * 1e6) / lines;

/** Like `until`, for a probe that costs the measured process something. It gives up at once if `run` ends. */
export function untilSeldom(run, what, probe) {
  const look = async () => {
    await sleep(80);
    if (run.code !== undefined) throw new Error(`exited with ${run.code}: ${run.err}`);
    return probe();
  };
  return until(what, look, 300_000);
}

/** From an empty data folder until each source has committed `lines`, and the hook has `expected` notifications. */
export async function timeUp(lab, hook, lines, expected) {
  fs.rmSync(lab.path('data'), { recursive: true, force: true });
  hook.calls.length = 0;
  const isDone = async () =>
    hook.calls.length >= expected &&
    (await lab.api('/api/v1/status')).json?.sources?.every(({ read }) => read >= lines);
  const result = await measure(
    () => lab.start(['up']),
    (run) => untilSeldom(run, `${lines} lines and ${expected} notifications`, isDone).then(() => run.stop()),
  );
  assert.equal(hook.notifications.length, expected, `${hook.notifications.length} of ${expected} notifications came`);
  return result;
}

/** Where `expected` is given, there must be so many notifications. */
export async function timeReplay(lab, expected, flags = []) {
  const result = await measure(() => lab.start(['replay', '--json', ...flags]));
  assert.doesNotMatch(result.run.err, /did not parse|no usable time/);
  const notifications = jsonLines(result.run.out);
  const { length } = notifications;
  assert.equal(length, expected ?? length, `${length} notifications, and not ${expected}`);
  return { ...result, notifications };
}

export function countLines(file) {
  const [fd, buffer] = [fs.openSync(file), Buffer.allocUnsafe(1 << 20)];
  let count = 0;
  for (let size = fs.readSync(fd, buffer); size > 0; size = fs.readSync(fd, buffer)) {
    const bytes = buffer.subarray(0, size);
    for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) count++;
  }
  fs.closeSync(fd);
  return count;
}
