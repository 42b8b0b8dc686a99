// Each workload runs one alert twice: on the log's own fields, and on a column of a lookup with a million rows.
import assert from 'node:assert/strict';
import { perMillion, timeReplay } from '../support/runs.mjs';
import { atMost } from '../support/table.mjs';

const ROWS = 1_000_000;
const TEAMS = 40;

/** The log has 100,000 users, and as many hosts as the table has teams. */
const owners = (rows) =>
  `user,team,name\n${Array.from({ length: rows }, (_, i) => `c${i},team-${i % TEAMS},customer ${i}\n`).join('')}`;

const counting = (check) => (field) => ({
  ...{ type: 'metric', requiredRules: check ? [{ check }] : [], groupBy: [field] },
  ...{ timeWindowMillis: '1d', metric: { fn: 'count', gt: 0 } },
});

function rowOf(alertBy) {
  return async (bench, lab) => {
    const log = bench.jsonLog(bench.scaled());
    const run = async (field, lookups) => {
      await lab.configure({ alerts: { a: alertBy(field) }, source: { path: log.file } });
      lab.write('config/conf.d/lookups.yaml', JSON.stringify({ lookups }));
      return bench.median(() => timeReplay(lab, TEAMS));
    };
    const plain = await run('source', {});
    lab.write('config/owners.csv', owners(bench.quick ? 100_000 : ROWS));
    const { cpu, megabytes, notifications } = await run('owners.team', { owners: { file: 'owners.csv', key: 'user' } });
    assert.ok(notifications.every(({ group }) => group['owners.team'].startsWith('team-')));
    return [perMillion(cpu, log.lines), atMost(1.2, cpu / plain.cpu), atMost(200, megabytes - plain.megabytes)];
  };
}

export default {
  about: '`replay` with a lookup of a million rows, loading included, against the same alert on a field of the log',
  columns: { 'CPU s per million': 2, '× without': 2, 'more MB': 0 },
  workloads: { errors: rowOf(counting({ level: 'ERROR' })), 'every-line': rowOf(counting()) },
};
