import { SAME_MEMORY } from '../support/measure.mjs';
import { atMost } from '../support/table.mjs';
import { TABLE_ROWS, tableCostOf } from './tables.mjs';
import { throughputOf } from './throughput.mjs';

const rowOf = (costOf, name, full) => async (bench, lab) => {
  const lines = bench.scaled(full);
  const small = await costOf(bench, lab, name, Math.ceil(lines / 10));
  const large = await costOf(bench, lab, name, lines);
  return [
    ...[lines, small.cpu, large.cpu, atMost(10, large.cpu / small.cpu)],
    ...[small.megabytes, large.megabytes, atMost(SAME_MEMORY, large.megabytes / small.megabytes)],
  ];
};

export default {
  about: 'workloads of `throughput` and `tables` beside a tenth of their input',
  columns: {
    ...{ lines: 0, 'CPU s, a tenth': 2, 'CPU s': 2, '× CPU (goal)': 1 },
    ...{ 'MB, a tenth': 0, 'peak MB': 0, '× memory (goal)': 2 },
  },
  workloads: {
    ...Object.fromEntries(
      ['json', 'json-replay', 'every-line', 'half-match'].map((name) => [name, rowOf(throughputOf, name)]),
    ),
    delta: rowOf(tableCostOf, 'delta', TABLE_ROWS),
  },
};
