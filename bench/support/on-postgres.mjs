// What the suites on PostgreSQL share: their loads, and the server with its CPU time.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../tests/support/lab.mjs';
import { findPostgres, startPostgres } from '../../tests/support/postgres.mjs';
import { SELECTIVE } from '../logs/web-log.mjs';
import { Skip } from './bench.mjs';
import { statOf } from './measure.mjs';

export const LINES = 900_000;

/** 1.7% of the lines match the first. All match the second, in 100,000 groups. */
export const LOADS = {
  selective: {
    a: { requiredRules: [{ check: SELECTIVE, count: 30 }], groupBy: ['source'], timeWindowMillis: '1m' },
  },
  'every-line': {
    a: {
      ...{ type: 'metric', requiredRules: [{ check: { field: 'user', exists: true } }], groupBy: ['user'] },
      ...{ timeWindowMillis: '1m', metric: { fn: 'count', gt: 50 } },
    },
  },
};

/** Of the server and its children, running or ended. */
export function serverSeconds({ child: { pid } }) {
  let seconds = 0;
  for (const other of fs.readdirSync('/proc').map(Number).filter(Boolean)) {
    try {
      const { parent, own, ended } = statOf(other);
      if (other === pid || parent === pid) seconds += own + ended;
    } catch {
      // It has just ended.
    }
  }
  return seconds;
}

/** Asks seldom, since status costs the service something too. */
export const committed = (source, count) =>
  until('the commit', async () => (await sleep(250).then(source))?.read >= count, 180_000);

/** The lab's services end before their server does. */
export async function withPostgres(lab, work) {
  if (!findPostgres()) throw new Skip('initdb is missing. It comes from the Debian package postgresql');
  const postgres = await startPostgres();
  try {
    return await work(postgres);
  } finally {
    await lab.close();
    await postgres.close();
  }
}
