import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { MIGRATIONS } from '../services/rules/src/store/migrations.ts';
import * as many from './fixtures/many-groups.mjs';
import { configure, ROWS, STORED_ROWS } from './fixtures/released.mjs';
import * as sigma from './fixtures/sigma.mjs';
import { jsonLines, lines, logsOf, ROOT, range, test } from './support/index.ts';

const STORES = `${ROOT}/tests/fixtures/stores`;

function unpack(lab, store, names = readdirSync(`${STORES}/${store}`)) {
  for (const name of names) {
    lab.write(`data/${name.replace(/\.gz$/, '')}`, gunzipSync(readFileSync(`${STORES}/${store}/${name}`)));
  }
}

test("there is a data folder of today's format version", () => {
  expect(readdirSync(STORES)).toContain(String(MIGRATIONS.length));
});

test.for(readdirSync(STORES).filter((name) => /^\d+$/.test(name)))(
  'a data folder of format version %s opens whole, and goes on',
  async (version, { lab }) => {
    unpack(lab, version);
    const hook = await lab.hook();
    await configure(lab, hook.url);
    lab.log(...ROWS.slice(0, STORED_ROWS));
    await lab.up();
    await lab.settled(STORED_ROWS);
    expect((await lab.api('/api/v1/silences')).json.items).toMatchObject([{ alertName: 'another' }]);
    const ids = (list) => list.map(({ id }) => id).sort();
    expect(hook.notifications.length).toBeGreaterThan(10);
    expect(ids((await lab.api('/api/v1/alerts?limit=1000&source=app')).json.items)).toEqual(ids(hook.notifications));

    lab.log(...ROWS.slice(STORED_ROWS));
    await lab.settled(ROWS.length);
    expect((await lab.status()).read).toBe(ROWS.length);
    const { clock } = await lab.status();
    const replayed = jsonLines((await lab.run(['replay', '--json', '--until', clock])).out).filter(
      ({ partial }) => !partial,
    );
    const comparable = (list) => list.map(({ id, incident, backfill, ...rest }) => JSON.stringify(rest)).sort();
    expect(comparable(hook.notifications)).toEqual(comparable(replayed));
    expect(new Set(replayed.map(({ alertName }) => alertName)).size).toBe(9);
  },
);

// Without its write-ahead log, the database is as the clean stop left it.
test.for([
  ['crash', undefined],
  ['clean stop', ['logbuddy.db.gz']],
])('after a %s of version 1, windows among 22,000 groups fire with their lines', async ([, names], { lab }) => {
  unpack(lab, '1-many-groups', names);
  const hook = await lab.hook();
  await many.configure(lab, hook.url);
  // The lines that the store has read are no longer there to be read again.
  lab.append(
    'logs/app.log',
    lines(many.ROWS.map((row, i) => (i > 100 && i < many.ROWS.length - 100 ? { ...row, level: 'OTHER' } : row))),
  );
  await (await lab.up()).kill();
  await lab.up();

  const users = range(many.GROUPS).flatMap((i) => (i % 211 === 0 || i >= many.GROUPS - 3 ? `u${i}` : []));
  let millis = 10 * many.GROUPS;
  const windows = users.map((user) => {
    const stored = many.ROWS.filter((row) => row.user === user);
    return { stored, added: range(many.COUNT - stored.length).map(() => many.rowOf(millis++, user)) };
  });
  lab.log(...windows.flatMap(({ added }) => added));
  await lab.settled(many.ROWS.length + millis - 10 * many.GROUPS);
  expect(Object.fromEntries(hook.notifications.map((one) => [one.group.user, logsOf(one)]))).toEqual(
    Object.fromEntries(
      windows.map(({ stored, added }, i) => [users[i], [...stored, ...added].map((row) => JSON.stringify(row))]),
    ),
  );
  expect(hook.notifications).toHaveLength(users.length);
});

test.for([
  // A `metric` that was firing resolves, and its correlation begins afresh. The other correlations keep their state.
  ['2', ['median ann resolved', 'sum ann resolved']],
  ['3', ['average cat', 'few cat', 'sum bob']],
])('Sigma correlations go on from a data folder of format version %s', async ([version, own], { lab }) => {
  unpack(lab, `${version}-sigma`);
  const hook = await lab.hook();
  await sigma.configure(lab, hook.url);
  lab.log(...sigma.ROWS);
  await (await lab.up()).kill();
  await lab.up();
  const added = [
    [100, 'upload', 'bob', 40],
    [101, 'login', 'ann'],
    [102, 'upload', 'dan', 1],
    [103, 'upload', 'dan', 100],
    [2000, 'idle'],
  ];
  lab.log(...added.map((row) => sigma.rowOf(...row)));
  await lab.settled(sigma.ROWS.length + added.length);
  const sent = hook.notifications.map(
    ({ alertName, group, status }) => `${alertName} ${group.user}${status === 'firing' ? '' : ` ${status}`}`,
  );
  const both = ['median ann', 'sum ann', 'many bob', 'sum then login ann', 'sum dan', 'few dan'];
  expect(sent.sort()).toEqual([...both, ...own].sort());
});
