import { megabytesOf, percentOfCore } from '../support/measure.mjs';
import { startSteadyLoad } from '../support/steady-load.mjs';
import { atMost } from '../support/table.mjs';

const GOAL_MILLIS = 100;

async function steady(bench, lab) {
  const seconds = bench.quick ? 2 : 45;
  const load = await startSteadyLoad(lab, 50_000, bench.seed);
  const percent = await percentOfCore(load.pid, () => load.writeUntil(seconds));
  await load.finish();
  const [median, p99, worst] = load.takeDelays();
  return [load.written() / seconds, median, atMost(GOAL_MILLIS, p99), worst, percent, megabytesOf(load.pid)];
}

export default {
  about: 'from a write to its webhook under a steady load with rotation, ten times a second',
  columns: {
    'lines a second': 0,
    'median, ms': 0,
    'p99, ms (goal)': 0,
    'worst, ms': 0,
    '% of a core': 0,
    'peak MB': 0,
  },
  workloads: { steady },
};
