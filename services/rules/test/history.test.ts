import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { Activity, RECORDS } from '../src/activity.ts';
import { Database } from '../src/store/database.ts';
import { SqlStore } from '../src/store/sql-store.ts';
import { admitted } from './admitted.ts';
import { fired, HOUR, MINUTE, SECOND, START } from './delivery-rig.ts';

const time = fc.integer({ min: 0, max: 480 }).map((halves) => START + halves * 30 * SECOND);
const kind = {
  source: fc.constantFrom('s', 't'),
  alertName: fc.constantFrom('a', 'b', '1'),
  status: fc.constantFrom('firing', 'resolved'),
  severity: fc.constantFrom('error', 'critical'),
};
const item = fc.record({ ...kind, time, host: fc.constantFrom('h1', 'h2', 'h3') });
const query = fc.record(
  { ...kind, from: time, to: time, active: fc.boolean(), limit: fc.integer({ min: 1, max: 7 }) },
  { requiredKeys: ['limit'] },
);

test('pages, totals and timelines equal a plain filter of all that history holds, also after pruning', async () => {
  const batches = fc.array(fc.array(item, { maxLength: 30, size: 'max' }), { minLength: 1, maxLength: 4 });
  const queries = fc.array(query, { minLength: 20, maxLength: 20 });
  const property = fc.asyncProperty(batches, queries, fc.nat(120), async (batches, queries, kept) => {
    const dir = mkdtempSync(join(tmpdir(), 'logbuddy-history-'));
    const store = new SqlStore(new Database(dir));
    try {
      const firing = new Map();
      for (const batch of batches) {
        const messages = batch.map(({ host, source, time, ...more }) => {
          const key = `${source} ${more.alertName} ${host}`;
          const message = fired(host, {
            ...more,
            key,
            type: 'metric',
            dataSource: source,
            timestamp: new Date(time).toISOString(),
          });
          firing.set(key, more.status === 'firing' && message.id);
          return message;
        });
        await store.history.record(await admitted(store, messages, START), START);
      }
      await store.history.prune(0, { notifications: kept, deadLetters: 0 });
      const all = (await store.history.after(0, 1000)).map(({ notification }) => notification).reverse();

      for (const { from, to, active, limit, ...filter } of queries) {
        const ofKind = all.filter((one) =>
          Object.entries(filter).every(([name, value]) => one[name === 'source' ? 'dataSource' : name] === value),
        );
        const within = (start, end) => (one) => Date.parse(one.timestamp) >= start && Date.parse(one.timestamp) < end;
        const wanted = ofKind
          .filter(within(from ?? 0, to ?? Infinity))
          .filter((one) => !active || firing.get(one.key) === one.id);
        const got = [];
        for (let cursor = Number.MAX_SAFE_INTEGER; cursor !== null; ) {
          const { items, next } = await store.history.page({ ...filter, from, to, active, limit, cursor });
          got.push(...items);
          cursor = next && Number(next);
        }
        expect(got).toEqual(wanted);
        expect(await store.history.count({ ...filter, from, to, active })).toBe(wanted.length);

        const stepMillis = limit % 2 ? 2 * HOUR : 30 * MINUTE;
        const timelineCounts = await store.history.timelineCounts({
          ...{ ...filter, active, stepMillis },
          from: from ?? START,
          to: to ?? START + 6 * HOUR,
        });
        expect(timelineCounts.reduce((sum, { count }) => sum + count, 0)).toBe(wanted.length);
        for (const { start, status, severity, count } of timelineCounts) {
          const same = wanted.filter((one) => one.status === status && one.severity === severity);
          expect(same.filter(within(start, start + stepMillis))).toHaveLength(count);
        }
      }
    } finally {
      await store.close();
      rmSync(dir, { recursive: true });
    }
  });
  await fc.assert(property, { numRuns: cases(20) });
});

test('activity counts growth in the step of its commit, outlasts a stop, and forgets what is out of range', async () => {
  const settings = new Map();
  const store = {
    setting: async (name) => JSON.parse(settings.get(name) ?? 'null'),
    setSetting: async (name, value) => settings.set(name, JSON.stringify(value)),
  };
  const totals = (read, matches) => ({ read, rules: { r: { matches } } });
  const first = new Activity(store);
  first.note('s', totals(1000, 100), START);
  first.note('s', totals(1005, 101), START + SECOND);
  expect(
    first
      .series(
        's',
        '15m',
        START + SECOND,
      )(RECORDS)
      .at(-1),
  ).toBe(5);
  first.note('s', totals(1007, 101), START + 2 * SECOND);
  first.note('s', totals(1010, 103), START + 25 * SECOND);
  await first.save(['s'], START + 26 * SECOND);

  const second = new Activity(store);
  await second.load();
  second.note('s', totals(1010, 103), START + 30 * SECOND);
  expect(
    second
      .series(
        's',
        '15m',
        START + 30 * SECOND,
      )(RECORDS)
      .slice(-5),
  ).toEqual([0, 7, 0, 3, 0]);
  expect(
    second
      .series(
        's',
        '1h',
        START + MINUTE,
      )('r')
      .slice(-3),
  ).toEqual([0, 3, 0]);
  expect(Math.max(...second.series('s', '1h', START + HOUR)('r'))).toBe(0);
  expect(
    second
      .series(
        's',
        '24h',
        START + HOUR,
      )('r')
      .at(-5),
  ).toBe(3);
});

test('pages are the same where there are hundreds of kinds', async () => {
  const dir = mkdtempSync(join(tmpdir(), 'logbuddy-history-'));
  const store = new SqlStore(new Database(dir));
  try {
    const messages = Array.from({ length: 330 }, (_, n) =>
      fired('h', {
        alertName: `a${n % 150}`,
        severity: n % 7 ? 'error' : 'info',
        timestamp: new Date(START + n * SECOND).toISOString(),
      }),
    );
    await store.history.record(await admitted(store, messages, START), START);
    const got = [];
    for (let cursor = Number.MAX_SAFE_INTEGER; cursor !== null; ) {
      const { items, next } = await store.history.page({
        severity: 'error',
        from: START + 10 * SECOND,
        limit: 50,
        cursor,
      });
      got.push(...items.map(({ id }) => id));
      cursor = next && Number(next);
    }
    const wanted = messages.slice(10).filter(({ severity }) => severity === 'error');
    expect(got).toEqual(wanted.map(({ id }) => id).reverse());
  } finally {
    await store.close();
    rmSync(dir, { recursive: true });
  }
});
