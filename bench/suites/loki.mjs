// Each workload runs a rule of Loki's, and then the alert that a config would have in its place.
import { perMillion, timeReplay } from '../support/runs.mjs';

const LINES = 1_000_000;
const HOSTS = 40;
const failed = { field: 'status', gte: 500 };
const byHost = (stages) => `sum by (source) (count_over_time({job="web"} | json ${stages} [1d]))`;
const metric = (check, more) => ({
  ...{ type: 'metric', requiredRules: check ? [{ check }] : [], groupBy: ['source'] },
  ...{ timeWindowMillis: '1d', metric: { fn: 'count', gt: 0 }, ...more },
});

function rowOf(expr, alert, expected) {
  return async (bench, lab) => {
    const lines = bench.scaled(LINES);
    const { file: path } = bench.jsonLog(lines);
    const run = async (config) => {
      await lab.configure({ rules: { failed: { check: failed } }, ...config });
      return bench.median(() => timeReplay(lab, expected));
    };
    const own = await run({ alerts: { a: alert }, source: { path } });
    const file = lab.write('loki.yml', JSON.stringify({ groups: [{ interval: '1s', rules: [{ alert: 'a', expr }] }] }));
    const { cpu, megabytes } = await run({ source: { path, lokiRules: { rules: [file], labels: { job: 'web' } } } });
    return [perMillion(cpu, lines), cpu / own.cpu, megabytes];
  };
}

export default {
  about: "`replay` with a rule of Loki's, against an alert that says the same",
  columns: { 'CPU s per million': 2, '× own alert': 2, 'peak MB': 0 },
  workloads: {
    'line-filter': rowOf(
      'sum(count_over_time({job="web"} |= "refused" [1d])) > 0',
      metric({ field: 'plainText', contains: 'refused' }, { groupBy: [] }),
      1,
    ),
    'label-filter': rowOf(`${byHost('| level="ERROR"')} > 0`, metric({ level: 'ERROR' }), HOSTS),
    ratio: rowOf(
      `${byHost('| status >= 500')} / ${byHost('')} > 0`,
      metric(undefined, { metric: { fn: 'ratio', of: 'failed', gt: 0 } }),
      HOSTS,
    ),
  },
};
