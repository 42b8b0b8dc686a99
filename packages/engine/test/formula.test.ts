// The values of formulas are held to a plain evaluator in packages/loki/test. These are about time and state.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { alertFaults, Engine } from '../src/index.ts';
import { brief, feed, is, journalOf, loaded, loadedRules, replay, spec, T0 } from './support.ts';

const rules = { bad: is('bad'), any: { check: { field: 'message', exists: true } } };
const alert = (formula, more = {}) => ({
  ...{ type: 'formula', requiredRules: ['bad', 'any'], timeWindowMillis: 30_000, formula },
  ...{ everyMillis: 10_000, forMillis: 0, keepFiringMillis: 0 },
  series: { bad: { rule: 'bad', fn: 'count' }, all: { rule: 2, fn: 'count' } },
  ...more,
});
const rows = [
  [1, { message: 'ok', host: 'a' }],
  [2, { message: 'bad', host: 'a' }],
  [3, { message: 'ok', host: 'b' }],
];

test("it fires for each of the alert's groups, with the lines of its left side", () => {
  const sent = replay(alert('bad / all > 0.4', { groupBy: ['host'] }), rules, rows, 100);
  expect(brief(sent)).toEqual(['firing 10 a', 'resolved 40 a']);
  expect(sent[0]).toMatchObject({ value: 0.5, data: [{ ruleName: 'bad', count: 1, logs: ['bad@2'] }] });
});

test('a formula that holds on too few matches waits for a whole window, at the start and after a gap', () => {
  const steady = (from, to) => Array.from({ length: to - from }, (_, i) => [from + i, 'ok']);
  const engine = new Engine(spec({ a: alert('(all or vector(0)) < 20') }, rules));
  const gap = { from: T0 + 60_000, to: T0 + 100_000 };
  const sent = [
    ...feed(engine, steady(0, 60)),
    ...feed(engine, steady(100, 200), { gap }),
    ...engine.finish(T0 + 300_000),
  ];
  expect(brief(sent)).toEqual(['firing 220']);
});

test('a firing that a cooldown holds back goes out when that ends', () => {
  const bad = [1, 50, 70, 90, 110].map((seconds) => [seconds, 'bad']);
  const sent = replay(alert('bad', { cooldownMillis: 75_000 }), rules, bad, 300);
  expect(brief(sent)).toEqual(['firing 10', 'resolved 40', 'firing 90', 'resolved 150']);
});

test('late matches are judged with the others of their time', () => {
  const engine = new Engine(spec({ a: alert('bad / all > 0.4') }, rules));
  const prompt = [0, 1, 2, 50, 105].map((seconds) => [seconds, 'ok']);
  const late = [5, 55, 95].map((seconds) => [seconds, 'bad']);
  const sent = [...feed(engine, prompt), ...feed(engine, late), ...engine.finish(T0 + 200_000)];
  expect(brief(sent)).toEqual(['firing 60', 'resolved 90', 'firing 100', 'resolved 130']);
  expect(sent[0]).toMatchObject({ value: 0.5, data: [{ logs: ['bad@55'] }] });
  expect(engine.stats().unjudged).toBe(0);
});

test('a late match from before its history is counted as unjudged', () => {
  const engine = new Engine(spec({ a: alert('bad / all > 0.4') }, rules), { historyCells: 80, leastHistoryCells: 0 });
  const steady = Array.from({ length: 1000 }, (_, seconds) => [seconds, 'ok']);
  const sent = [...feed(engine, steady), ...feed(engine, [[5, 'bad']]), ...engine.finish()];
  expect([sent, engine.stats().unjudged]).toEqual([[], 1]);
});

test('a host whose lines all come late gets the notifications of a replay, also through a crash', () => {
  const int = (max) => fc.integer({ min: 0, max });
  const rowsOf = (host) =>
    fc.array(fc.tuple(int(400), fc.record({ message: fc.constantFrom('ok', 'bad'), host: fc.constant(host) })), {
      maxLength: 40,
      size: 'max',
    });
  const byTime = (list) => list.toSorted((a, b) => a[0] - b[0]);
  const settings = fc.record({
    formula: fc.constantFrom('bad / all > 0.5', 'bad > 1', 'bad unless all > 3', 'sum by (host) (bad) >= 2'),
    forMillis: fc.constantFrom(0, 15_000),
    keepFiringMillis: fc.constantFrom(0, 25_000),
  });
  let total = 0;
  fc.assert(
    fc.property(settings, rowsOf('a'), rowsOf('b'), int(600), int(3), (own, prompt, late, lead, crashAt) => {
      const given = alert(own.formula, { ...own, groupBy: ['host'] });
      const [first, last] = [-100, 403 + lead].map((seconds) => [seconds, { message: 'ok', host: 'a' }]);
      let engine = new Engine(spec({ a: given }, rules));
      const sent = [];
      for (const [i, batch] of [byTime([first, ...prompt, last]), late, [], [], [], []].entries()) {
        sent.push(...feed(engine, batch));
        if (i === crashAt) engine = Engine.restore(engine.snapshot(), []);
      }
      sent.push(...engine.finish(T0 + 2e6));
      const essence = (all) => all.map((one) => `${brief([one])} ${one.status === 'firing' && one.value}`).sort();
      expect(essence(sent)).toEqual(essence(replay(given, rules, byTime([first, ...prompt, ...late, last]), 2000)));
      total += sent.length;
    }),
  );
  expect(total).toBeGreaterThan(100);
});

test('its state outlasts a crash, and a reload that changes the threshold', () => {
  const first = new Engine(spec({ a: alert('bad / all > 0.9') }, rules));
  const snapshot = [...first.snapshot()];
  const engine = Engine.restore(snapshot, journalOf(first, [...rows, [15, 'ok']]));
  engine.reconfigure(spec({ a: alert('bad / all > 0.2') }, rules));
  expect(engine.finish(T0 + 25_000)).toMatchObject([{ value: 0.25, data: [{ logs: ['bad@2'] }] }]);
});

test('years with nothing to change cost no evaluations', () => {
  const year = 365 * 86_400;
  const long = alert('bad', { timeWindowMillis: 5000 * year, everyMillis: 1000 });
  expect(brief(replay(long, rules, [[0, 'bad']], 9 * year))).toEqual(['firing 1', `resolved ${5 * year + 1}`]);
});

test.each([
  [alert('bda > 1'), 'no series is named "bda"; the nearest is "bad"'],
  [alert('1 + 1'), 'a number stands where a series is needed'],
  [alert('bad and 1'), '"and" needs a series on each side'],
  [alert('log(bad)'), 'the function log is not supported'],
  [alert('bad all'), 'expected an operator, and found "all"'],
  [alert('x', { series: { x: { fn: 'avg' } } }), 'avg needs "field"'],
  [alert('x', { series: { x: { fn: 'count', rule: 'other' } } }), 'is not among requiredRules'],
])('fault %#', (given, message) => {
  expect(alertFaults(loaded(given), loadedRules(rules))).toMatchObject([{ message }]);
});
