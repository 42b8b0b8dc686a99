// A table's epochs, whose entries come in no order.
import { NO_TIME } from '@logbuddy/time';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Engine } from '../src/index.ts';
import { brief, feed, is, spec, T0 } from './support.ts';

const END = Number.MAX_SAFE_INTEGER;
const unordered = (completeUntil, newest) => ({
  completeUntil,
  watermark: completeUntil === NO_TIME ? undefined : Math.min(completeUntil, newest - 2000),
  disorderMillis: undefined,
});
const RULES = { a: is('a'), three: is('a', { logTargetCount: 3 }) };
const BURST = { requiredRules: ['three'], timeWindowMillis: 10_000 };

test.each([
  BURST,
  { requiredRules: ['a'], cooldownMillis: 20_000 },
  { type: 'absence', requiredRules: ['a'], timeWindowMillis: 15_000 },
  { type: 'metric', requiredRules: ['a'], timeWindowMillis: 10_000, metric: { fn: 'count', gt: 2 } },
])('a commit in any order gives what a sorted log does, through crashes: %j', (alert) => {
  const batches = fc.array(fc.array(fc.nat(120), { minLength: 1, maxLength: 8 }), { minLength: 1, maxLength: 6 });
  const said = (notifications) => notifications.map(({ status, timestamp, data }) => ({ status, timestamp, data }));
  fc.assert(
    fc.property(batches, fc.boolean(), (all, knowsOldest) => {
      const rowsOf = (seconds) => seconds.map((second) => [second, 'a']);
      const sorted = new Engine(spec({ alert }, RULES));
      const expected = feed(sorted, rowsOf(all.flat().sort((a, b) => a - b)));

      const snapshot = [...new Engine(sorted.spec).snapshot()];
      const journal = [];
      const got = all.flatMap((batch, i) => {
        const engine = Engine.restore(snapshot, journal);
        const restored = i % 2 ? Engine.restore([...engine.snapshot()], []) : engine;
        const left = all.slice(i + 1).flat();
        const completeUntil = left.length === 0 ? END : knowsOldest ? T0 + 1000 * Math.min(...left) - 1 : NO_TIME;
        const newest = T0 + 1000 * Math.max(...all.slice(0, i + 1).flat());
        const step = unordered(completeUntil, newest);
        const notifications = feed(restored, rowsOf(batch), step, { save: (record) => journal.push(record) });
        expect(restored.stats().late).toBe(0);
        return notifications;
      });
      expect(said(got)).toEqual(said(expected));
    }),
  );
});

test("a count fires at its commit's end, and one of a single match at once", () => {
  const engine = new Engine(spec({ burst: BURST, each: { requiredRules: ['a'] } }, RULES));
  expect(
    brief(
      feed(
        engine,
        [
          [3, 'a'],
          [1, 'a'],
          [2, 'a'],
        ],
        unordered(NO_TIME, T0),
      ),
    ),
  ).toEqual(['firing 3', 'firing 1', 'firing 2']);
  expect(engine.stats().clock).toBeUndefined();
  expect(feed(engine, [], unordered(END, T0))).toMatchObject([{ alertName: 'burst' }]);
});
