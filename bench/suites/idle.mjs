import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { lines, range } from '../../tests/support/lab.mjs';
import { cpuSecondsOf, median, megabytesOf, percentOfCore } from '../support/measure.mjs';
import { atMost } from '../support/table.mjs';

const rowOf =
  (fullFiles, fullFolders, goals = {}) =>
  async (bench, lab) => {
    const [files, folders] = [fullFiles, fullFolders].map((count) => bench.scaled(count));
    const [settleMillis, quietMillis, errors] = bench.quick ? [100, 1000, 3] : [3000, 15_000, 40];
    const delays = [];
    const hook = await lab.hook(({ body }) => {
      delays.push(performance.now() - JSON.parse(body.data[0].logs[0]).writtenAt);
      return 200;
    });
    const pathOf = (i) => `logs/${i % folders}/${i}.log`;
    for (const i of range(files)) lab.write(pathOf(i), lines([{ level: 'INFO', message: `started ${i}` }]));
    await lab.configure({
      rules: { error: { check: { level: 'ERROR' } } },
      alerts: { errors: { requiredRules: ['error'], alertEndpoints: [hook.url] } },
      source: { path: lab.path('logs/*/*.log') },
    });

    const startedAt = performance.now();
    const { pid } = (await lab.up({ through: ['bash', '-c', 'ulimit -n 256; exec "$@"', '--'] })).child;
    const ready = performance.now() - startedAt;
    await lab.committed(files);
    const start = cpuSecondsOf(pid);
    await sleep(settleMillis);
    const percent = await percentOfCore(pid, () => sleep(quietMillis));
    const megabytes = megabytesOf(pid, 'VmRSS');

    for (const i of range(errors)) {
      lab.append(pathOf((i * 7919) % files), lines([{ level: 'ERROR', writtenAt: performance.now() }]));
      await hook.received(i + 1);
      await sleep(100);
    }
    assert.equal((await lab.status()).read, files + errors);
    return [
      ...[atMost(goals.ready, ready), start, atMost(goals.percent, percent), atMost(goals.megabytes, megabytes)],
      ...[median(delays), Math.max(...delays)],
    ];
  };

export default {
  about: '`up` on quiet files under `ulimit -n 256`, and the delay from a write to its webhook',
  columns: {
    ...{ 'ready, ms (goal)': 0, 'start, CPU s': 1, '% of a core (goal)': 1, 'MB (goal)': 0 },
    ...{ 'median, ms': 0, 'worst, ms': 0 },
  },
  workloads: {
    'one-file': rowOf(1, 1, { ready: 1000, percent: 1, megabytes: 120 }),
    '10000-files': rowOf(10_000, 1),
    '1000-folders': rowOf(10_000, 1000),
  },
};
