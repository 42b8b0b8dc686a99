// What following quiet files costs `logbuddy up` under `ulimit -n 256`, and how soon a line in one reaches a webhook.
// Usage: node bench/idle-files.mjs [SECONDS]
import { setTimeout as sleep } from 'node:timers/promises';
import { Lab, lines, range } from '../tests/support/lab.mjs';
import { cpuSecondsOf, median, megabytesOf } from './support/measure.mjs';

const SECONDS = Number(process.argv[2] ?? 20);

async function follow(files, folders) {
  const lab = new Lab();
  try {
    let arrived;
    const hook = await lab.hook(() => {
      arrived?.();
      return 200;
    });
    const pathOf = (i) => `logs/${i % folders}/${i}.log`;
    for (const i of range(files)) lab.write(pathOf(i), lines([{ level: 'INFO', message: `started ${i}` }]));
    await lab.configure({
      rules: { error: { check: { level: 'ERROR' } } },
      alerts: { errors: { requiredRules: ['error'], alertEndpoints: [hook.url] } },
      source: { path: lab.path('logs/*/*.log') },
    });
    const { child } = await lab.up({ through: ['bash', '-c', 'ulimit -n 256; exec "$@"', '--'] });
    await lab.committed(files);
    const start = cpuSecondsOf(child.pid);
    await sleep(3000);
    const before = cpuSecondsOf(child.pid);
    await sleep(SECONDS * 1000);
    const idle = (cpuSecondsOf(child.pid) - before) / SECONDS;
    const megabytes = megabytesOf(child.pid, 'VmRSS');

    const delays = [];
    for (const i of range(40)) {
      const sent = performance.now();
      await new Promise((resolve) => {
        arrived = resolve;
        lab.append(pathOf((i * 7919) % files), lines([{ level: 'ERROR', message: `failed ${i}` }]));
      });
      delays.push(performance.now() - sent);
      await sleep(100);
    }
    return {
      files,
      folders,
      'start, CPU s': start,
      'idle, % of a core': Number((100 * idle).toFixed(1)),
      MB: Math.round(megabytes),
      'median delay, ms': Math.round(median(delays)),
      'worst of 40, ms': Math.round(Math.max(...delays)),
    };
  } finally {
    await lab.close();
  }
}

console.table([await follow(1, 1), await follow(10_000, 1), await follow(10_000, 1000)]);
