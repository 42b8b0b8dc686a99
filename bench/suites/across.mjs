// One alert whose two rules are on two sources, beside the same alert on each of those sources alone.
import { perMillion, timeReplay, timeUp } from '../support/runs.mjs';
import { atMost } from '../support/table.mjs';

const LINES = 2_000_000;
const rules = { error: { check: { level: 'ERROR' } }, warning: { check: { level: 'WARN' } } };
/** No host has so many errors, so each alert takes every match, and none fires. */
const NEVER = 100_000;

const rowOf = (time) => async (bench, lab) => {
  const log = bench.jsonLog(bench.scaled(LINES));
  const common = { groupBy: ['source'], timeWindowMillis: '1m' };
  const [errors, warnings] = ['error', 'warning'].map((rule) => ({ rule, count: NEVER }));
  async function cpuOf(own, other) {
    const alerts = (requiredRules) => (requiredRules ? { a: { ...common, requiredRules } } : {});
    const sources = { other: { path: log.file, logFormat: { logType: 'JSON' }, alertData: alerts(other) } };
    await lab.configure({ rules, alerts: alerts(own), source: { path: log.file }, sources });
    return (await bench.median(() => time(lab, log))).cpu;
  }
  const alone = await cpuOf([errors], [warnings]);
  const across = await cpuOf([errors, { ...warnings, source: 'other' }]);
  return [perMillion(across, 2 * log.lines), atMost(1.3, across / alone)];
};

export default {
  about: 'a count alert with one rule on each of two sources, against one alert for each rule',
  columns: { 'CPU s per million': 2, '× the two alone (goal)': 2 },
  workloads: {
    replay: rowOf((lab) => timeReplay(lab, 0)),
    up: rowOf(async (lab, log) => timeUp(lab, await lab.hook(), log.lines, 0)),
  },
};
