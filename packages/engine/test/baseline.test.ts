import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { alertFaults, Engine } from '../src/index.ts';
import { PastValues } from '../src/state/past-values.ts';
import { brief, feed, loaded, replay, spec, T0 } from './support.ts';

const alertOf = (metric, more = {}) => ({ type: 'metric', timeWindowMillis: 10_000, metric, ...more });
const seconds = (from, to, rowsAt) => Array.from({ length: to - from }, (_, i) => rowsAt(from + i)).flat();
const restored = (engine) => Engine.restore([...engine.snapshot()], []);

describe('compareTo', () => {
  const slow = (s) => [[s, { ms: (s >= 20 && s < 40) || (s >= 120 && s < 140) || (s >= 160 && s < 180) ? 500 : 100 }]];
  const twiceAsSlow = alertOf({ fn: 'min', field: 'ms', compareTo: [100_000], gt: 2 });

  test('fires where the value differs from the same window a period earlier, and gives both figures', () => {
    const got = replay(twiceAsSlow, {}, seconds(0, 200, slow));
    expect(brief(got)).toEqual(['firing 170', 'resolved 181']);
    expect(got[0].value).toBe(5);
    expect(got[0].summary).toBe(
      'min of ms in entries over 10s is 500 against 100 (1m40s before), which is 5×, above 2×',
    );
    expect(got[0].data[0].logs).toHaveLength(5);
  });

  test('a value that equals its baseline is exactly 1', () => {
    const rows = seconds(0, 60, (s) => [[s, { ms: 0.1 }]]);
    expect(replay(alertOf({ fn: 'avg', field: 'ms', compareTo: [20_000], gt: 1 }), {}, rows)).toEqual([]);
    expect(replay(alertOf({ fn: 'avg', field: 'ms', compareTo: [20_000], lt: 1 }), {}, rows)).toEqual([]);
  });

  test('a window that a gap hid is no baseline for a count', () => {
    const engine = new Engine(spec({ a: alertOf({ fn: 'count', compareTo: [100_000], gt: 2 }) }));
    const steady = (s) => [[s]];
    feed(engine, seconds(0, 22, steady));
    const gap = { from: T0 + 22_000, to: T0 + 30_000 };
    expect(feed(engine, seconds(30, 200, steady), { gap })).toEqual([]);
  });

  test('a reload that changes the limit or the periods keeps the past', () => {
    const engine = new Engine(spec({ a: alertOf({ ...twiceAsSlow.metric, compareTo: [120_000], gt: 9 }) }));
    feed(engine, seconds(0, 150, slow));
    engine.reconfigure(spec({ a: twiceAsSlow }));
    expect(brief(feed(engine, seconds(150, 200, slow)))).toEqual(['firing 170', 'resolved 181']);
  });

  test('its standing says what is lacking', () => {
    const engine = new Engine(spec({ a: twiceAsSlow }));
    feed(engine, seconds(0, 50, slow));
    expect(engine.standings(new Map())[0].text).toContain('has no baseline; it fires when above 2×');
    feed(engine, seconds(50, 118, slow));
    expect(engine.standings(new Map())[0].text).toContain('is 100 against 100 (1m40s before), which is 1×');
  });

  test.each([
    [{ fn: 'spike', compareTo: [100_000], gt: 2 }, /use count/],
    [{ fn: 'count', compareTo: [5000], gt: 2 }, /at least as long as the window/],
    [{ fn: 'count', compareTo: [2e9], gt: 2 }, /lengthen the window/],
  ])('refuses %j', (metric, message) => {
    expect(alertFaults(loaded(alertOf(metric)), {})).toMatchObject([{ message: expect.stringMatching(message) }]);
  });

  const FUNCTIONS = {
    count: (values) => values.length,
    sum: (values) => values.reduce((a, b) => a + b, 0),
    max: (values) => (values.length > 0 ? Math.max(...values) : undefined),
    p50: (values) => values.toSorted((a, b) => a - b)[Math.ceil(values.length / 2) - 1],
  };
  const metrics = fc.record({
    fn: fc.constantFrom(...Object.keys(FUNCTIONS)),
    compareTo: fc.uniqueArray(fc.constantFrom(10_000, 20_000, 33_000, 40_000), { minLength: 1 }),
    gt: fc.constantFrom(0.9, 1, 2),
  });
  const logs = fc
    .array(fc.tuple(fc.nat(119), fc.constantFrom('a', 'b', 'c'), fc.integer({ min: 1, max: 9 })), {
      maxLength: 150,
      size: 'max',
    })
    .map((rows) => [[0, 'a', 1], ...rows].sort((a, b) => a[0] - b[0]).map(([s, host, ms]) => [s + 0.5, { host, ms }]));
  const grouped = (metric) =>
    alertOf({ ...metric, ...(metric.fn !== 'count' && { field: 'ms' }) }, { groupBy: ['host'] });
  const figures = (got) =>
    brief(got)
      .map((text, i) => `${text} ${got[i].value}`)
      .sort();

  /** Evaluates every second, from the lines themselves. */
  function model({ fn, compareTo, gt }, rows) {
    const got = [];
    for (const host of 'abc') {
      const valueAt = (end) =>
        FUNCTIONS[fn](rows.filter(([s, row]) => row.host === host && s >= end - 10 && s < end).map(([, { ms }]) => ms));
      for (let end = 1, isFiring = false; end <= 200; end++) {
        const ends = compareTo.map((period) => 10 * Math.round((end - period / 1000) / 10)).filter((one) => one >= 10);
        const past = ends.flatMap((one) => valueAt(one) ?? []).sort((a, b) => a - b);
        const ratio = valueAt(end) / ((past[(past.length - 1) >> 1] + past[past.length >> 1]) / 2);
        const value = Number.isFinite(ratio) ? Number(ratio.toPrecision(6)) : undefined;
        if (value > gt === isFiring) continue;
        isFiring = !isFiring;
        got.push(`${isFiring ? 'firing' : 'resolved'} ${end} ${host} ${value}`);
      }
    }
    return got.sort();
  }

  test('equals a plain model, through a restart anywhere', () => {
    fc.assert(
      fc.property(metrics, logs, fc.nat(150), (metric, rows, cut) => {
        const first = new Engine(spec({ a: grouped(metric) }));
        const got = feed(first, rows.slice(0, cut + 1));
        const second = restored(first);
        got.push(...feed(second, rows.slice(cut + 1)), ...second.finish(T0 + 200_000));
        expect(figures(got)).toEqual(model(metric, rows));
      }),
      { numRuns: 30 },
    );
  });

  test('a group whose lines all come late gets the same firings and values', () => {
    fc.assert(
      fc.property(metrics, logs, (metric, rows) => {
        const engine = new Engine(spec({ a: grouped(metric) }));
        const isLate = ([, { host }]) => host === 'b';
        const got = feed(engine, [...rows.filter((row) => !isLate(row)), [1000, { host: 'z', ms: 1 }]]);
        got.push(...feed(engine, rows.filter(isLate), { tick: false }), ...restored(engine).finish());
        expect(figures(got)).toEqual(model(metric, rows));
      }),
      { numRuns: 30 },
    );
  });
});

test('past values equal a plain map, as groups come and go', () => {
  const slots = fc.array(fc.array(fc.tuple(fc.nat(12).map(String), fc.option(fc.nat(99), { nil: undefined }))), {
    size: 'medium',
  });
  fc.assert(
    fc.property(slots, (changes) => {
      let values = new PastValues();
      const plain = changes.map((pairs) => new Map(pairs));
      for (const [slot, pairs] of changes.entries()) {
        for (const half of [pairs.slice(0, 3), pairs.slice(3)]) values.set(slot, half);
        values.forgetBefore(slot - 2);
        const saved = [...values.save()];
        if (slot % 3 === 0) values = new PastValues();
        if (slot % 3 === 0) for (const record of saved) values.load(record);
        const keys = Array.from({ length: 13 }, (_, key) => String(key));
        for (const at of [slot - 2, slot - 1, slot]) {
          expect(keys.map((key) => values.get(key, at))).toEqual(keys.map((key) => plain[at]?.get(key)));
        }
        expect(keys.filter((key) => values.get(key, slot - 3) !== undefined)).toEqual([]);
      }
    }),
    { numRuns: 30 },
  );
});
