import assert from 'node:assert/strict';
import fs from 'node:fs';
import { range } from '../../tests/support/lab.mjs';
import { cpuSecondsOf, median } from '../support/measure.mjs';
import { committed, LINES, LOADS, serverSeconds, withPostgres } from '../support/on-postgres.mjs';
import { perMillion } from '../support/runs.mjs';
import { atMost } from '../support/table.mjs';

const GOAL = 1.3;

/** No row repeats, so that every user has a group. */
const logOf = (bench) =>
  bench.once('postgres log', () =>
    bench.log(bench.scaled(LINES), { minutes: Infinity }).write(bench.shared.path('postgres')),
  );

async function cost(lab, log, postgres, alerts, store) {
  for (const name of ['data', 'logs']) fs.rmSync(lab.path(name), { recursive: true, force: true });
  await lab.configure({ alerts, app: { store } });
  fs.mkdirSync(lab.path('logs'));
  const run = await lab.up();
  const seconds = () => [cpuSecondsOf(run.child.pid), serverSeconds(postgres)];
  const before = seconds();
  fs.linkSync(log.file, lab.path('logs/app.log'));
  await committed(() => lab.status(), log.lines);
  const [own, server] = seconds().map((now, i) => perMillion(now - before[i], log.lines));
  const { read, rules } = await lab.status();
  await run.stop();
  return { own, server, result: { read, matches: Object.values(rules).map(({ matches }) => matches) } };
}

const rowOf = (alerts) => (bench, lab) =>
  withPostgres(lab, async (postgres) => {
    const rows = [];
    for (const _ of range(bench.runs(1))) {
      const embedded = await cost(lab, logOf(bench), postgres, alerts);
      const { own, server, result } = await cost(lab, logOf(bench), postgres, alerts, await postgres.database());
      assert.deepEqual(result, embedded.result);
      rows.push([embedded.own, own, server, atMost(GOAL, (own + server) / embedded.own)]);
    }
    return median(rows, (row) => row.at(-1).value);
  });

export default {
  about: 'CPU s per million lines of a file, for `up` on each store. The ratio includes the server. Without start-up',
  columns: { embedded: 2, 'on PostgreSQL': 2, 'the server': 2, '× embedded (goal)': 2 },
  workloads: Object.fromEntries(Object.entries(LOADS).map(([name, alerts]) => [name, rowOf(alerts)])),
};
