// Each workload runs one alert twice: as it is, and with `context`.
import assert from 'node:assert/strict';
import { isSelected, SELECTIVE } from '../logs/web-log.mjs';
import { perMillion, timeReplay } from '../support/runs.mjs';
import { atMost } from '../support/table.mjs';

function rowOf(context, firings, goal) {
  return async (bench, lab) => {
    const log = bench.jsonLog(bench.scaled());
    const matches = log.count(isSelected);
    const count = firings > 0 ? Math.max(1, Math.floor(matches / firings)) : matches + 1;
    const alert = { requiredRules: [{ check: SELECTIVE, count }], timeWindowMillis: '1d' };
    const run = async (more) => {
      await lab.configure({ alerts: { a: { ...alert, ...more } }, source: { path: log.file } });
      return bench.median(() => timeReplay(lab, Math.floor(matches / count)));
    };
    const plain = await run({});
    const { cpu, notifications } = await run({ context });
    for (const { context: got, data } of notifications) assert.ok(got[0].logs.includes(data[0].logs.at(-1)));
    const ratio = cpu / plain.cpu;
    const millis = firings > 0 ? (1000 * (cpu - plain.cpu)) / notifications.length : undefined;
    return [notifications.length, perMillion(cpu, log.lines), goal ? atMost(goal, ratio) : ratio, millis];
  };
}

export default {
  about: '`replay` with `context`, against the same alert without',
  columns: { firings: 0, 'CPU s per million': 2, '× without': 2, 'ms a firing': 1 },
  workloads: {
    'no-firing': rowOf({ before: 5, after: 2, sameField: 'user' }, 0, 1.05),
    neighbours: rowOf({ before: 5, after: 2 }, 20),
    'same-field': rowOf({ sameField: 'user' }, 20),
  },
};
