import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { MIGRATIONS } from '../services/rules/src/store/migrations.ts';
import { configure, ROWS, STORED_ROWS } from './fixtures/released.mjs';
import { jsonLines, ROOT, test } from './support/index.ts';

const STORES = `${ROOT}/tests/fixtures/stores`;

test("there is a data folder of today's format version", () => {
  expect(readdirSync(STORES)).toContain(String(MIGRATIONS.length));
});

test.for(readdirSync(STORES))(
  'a data folder of format version %s opens whole, and goes on',
  async (version, { lab }) => {
    for (const name of readdirSync(`${STORES}/${version}`)) {
      lab.write(`data/${name.replace(/\.gz$/, '')}`, gunzipSync(readFileSync(`${STORES}/${version}/${name}`)));
    }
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
