// `up` under three alerts on a log that is written at a steady rate and rotated. Probe lines time the way to the webhook.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { lines, range, seeded } from '../../tests/support/lab.mjs';
import { SELECTIVE, webRows } from '../logs/web-log.mjs';

const ROTATE_LINES = 500_000;
const PROBE_MILLIS = 100;

export async function startSteadyLoad(lab, rate, seed) {
  const delays = [];
  const hook = await lab.hook(({ body }) => {
    if (body.alertName === 'probe') delays.push(Date.now() - JSON.parse(body.data[0].logs[0]).writtenAt);
    return 200;
  });
  const to = { alertEndpoints: [hook.url] };
  const inAMinute = (check, count) => ({ requiredRules: [{ check, count }], timeWindowMillis: '1m', ...to });
  await lab.configure({
    // History grows until it is this old, so with the default of 30 days a run would never show the folder's bound.
    app: { historyMillis: '2m' },
    alerts: {
      trouble: inAMinute(SELECTIVE, 200),
      user: { ...inAMinute({ level: 'ERROR' }, 5), groupBy: ['user'] },
      probe: { requiredRules: [{ check: { level: 'FATAL' } }], ...to },
    },
  });
  const [rowAt, random] = [webRows(seed), seeded(seed)];
  // Making every line anew would cost more than reading it.
  const middles = range(100_000).map(() =>
    JSON.stringify({ ...rowAt(0), timestamp: undefined, user: undefined }).slice(1, -1),
  );
  const pick = () => Math.floor(random() * middles.length);
  const { pid } = (await lab.up()).child;
  const startedAt = Date.now();
  let [written, rotations, probes, probedAt, taken] = [0, 0, 0, 0, 0];

  return {
    pid,
    written: () => written,

    /** Writes until so many seconds after the start. */
    async writeUntil(seconds) {
      for (let now = Date.now(); now < startedAt + seconds * 1000; now = Date.now()) {
        const due = Math.min(rate, Math.floor(((now - startedAt) * rate) / 1000) - written);
        const head = `{"timestamp":"${new Date(now).toISOString()}",`;
        let text = '';
        for (let i = 0; i < due; i++, written++) text += `${head}${middles[pick()]},"user":"c${pick()}"}\n`;
        if (now - probedAt >= PROBE_MILLIS) {
          probedAt = now;
          text += lines([{ timestamp: now, level: 'FATAL', writtenAt: Date.now() }]);
          written++;
          probes++;
        }
        lab.append('logs/app.log', text);
        if (written >= (rotations + 1) * ROTATE_LINES) {
          fs.renameSync(lab.path('logs/app.log'), lab.path(`logs/app.log.${++rotations}`));
          fs.rmSync(lab.path(`logs/app.log.${rotations - 3}`), { force: true });
        }
        await sleep(5);
      }
      hook.calls.length = 0;
    },

    /** The median, 99th percentile and worst of the delays since the last call, in milliseconds. */
    takeDelays() {
      const sorted = delays.slice(taken).sort((a, b) => a - b);
      taken = delays.length;
      return [0.5, 0.99, 1].map((share) => sorted[Math.ceil(sorted.length * share) - 1]);
    },

    /** Throws unless each line was read once, and each probe delivered once. */
    async finish() {
      await lab.settled(written);
      const status = await lab.status();
      assert.deepEqual({ read: status.read, probes: delays.length }, { read: written, probes });
      return status;
    },
  };
}
