// Memory, the data folder and the delay from a line's write to its webhook, under a steady load with rotation:
//   node bench/soak.mjs [MINUTES] [LINES_PER_SECOND]
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Lab, lines, range } from '../tests/support/lab.mjs';
import { megabytesOf } from './support/measure.mjs';
import { SELECTIVE, webRows } from './support/web-log.mjs';

const [minutes = 15, rate = 50_000] = process.argv.slice(2).map(Number);
const ROTATE_LINES = 500_000;
const lab = new Lab();
try {
  let delays = [];
  const hook = await lab.hook(({ body }) => {
    if (body.alertName === 'probe') delays.push(Date.now() - JSON.parse(body.data[0].logs[0]).writtenAt);
    return 200;
  });
  const to = { alertEndpoints: [hook.url] };
  await lab.configure({
    // History grows until it is this old, so with the default of 30 days the run would never show the folder's bound.
    app: { historyMillis: '2m' },
    alerts: {
      trouble: { requiredRules: [{ check: SELECTIVE, count: 200 }], timeWindowMillis: '1m', ...to },
      user: {
        requiredRules: [{ check: { level: 'ERROR' }, count: 5 }],
        groupBy: ['user'],
        timeWindowMillis: '1m',
        ...to,
      },
      probe: { requiredRules: [{ check: { level: 'FATAL' } }], ...to },
    },
  });
  const run = await lab.up();
  const rowAt = webRows(1);
  // Making every line anew would cost more than reading it.
  const middles = range(100_000).map(() =>
    JSON.stringify({ ...rowAt(0), timestamp: undefined, user: undefined }).slice(1, -1),
  );
  const pick = () => Math.floor(Math.random() * middles.length);
  const startedAt = Date.now();
  let [written, rotations, probedAt] = [0, 0, 0];
  console.log('minute  lines written  lines behind  memory MB  data MB  delay p50 ms  p99 ms');
  for (let minute = 1; minute <= minutes; minute++) {
    for (let now = Date.now(); now < startedAt + minute * 60_000; now = Date.now()) {
      const due = Math.min(rate, Math.floor(((now - startedAt) * rate) / 1000) - written);
      const head = `{"timestamp":"${new Date(now).toISOString()}",`;
      let text = '';
      for (let i = 0; i < due; i++) text += `${head}${middles[pick()]},"user":"c${pick()}"}\n`;
      written += due;
      if (now - probedAt >= 100) {
        probedAt = now;
        text += lines([{ timestamp: now, level: 'FATAL', writtenAt: Date.now() }]);
        written++;
      }
      lab.append('logs/app.log', text);
      if (written >= (rotations + 1) * ROTATE_LINES) {
        fs.renameSync(lab.path('logs/app.log'), lab.path(`logs/app.log.${++rotations}`));
        fs.rmSync(lab.path(`logs/app.log.${rotations - 3}`), { force: true });
      }
      await sleep(5);
    }
    const data = fs
      .readdirSync(lab.path('data'))
      .reduce((sum, name) => sum + fs.statSync(lab.path(`data/${name}`)).size, 0);
    const percentile = (share) => delays.sort((a, b) => a - b)[Math.ceil(delays.length * share) - 1];
    const figures = [
      minute,
      written,
      written - (await lab.status()).read,
      megabytesOf(run.child.pid, 'VmRSS'),
      data / 2 ** 20,
    ];
    const widths = [6, 13, 12, 9, 7, 12, 6];
    console.log(
      [...figures, percentile(0.5), percentile(0.99)].map((n, i) => `${Math.round(n)}`.padStart(widths[i])).join('  '),
    );
    delays = [];
    hook.calls.length = 0;
  }
  await lab.settled(written);
  const { read, late } = await lab.status();
  console.log(`${written} lines written, ${read} read, ${late} late`);
  process.exitCode = read === written ? 0 : 1;
} finally {
  await lab.close();
}
