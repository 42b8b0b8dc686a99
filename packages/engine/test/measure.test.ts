// `model.test.ts` holds a `measure` to a plain model, through restarts. These are its words, late matches and listeners.
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { Engine } from '../src/index.ts';
import { fromPieces } from '../src/saved/snapshot.ts';
import { alertFaults } from '../src/schema.ts';
import { BLOCK_LENGTH } from '../src/state/long-list.ts';
import { SlidingList } from '../src/state/sliding-list.ts';
import { brief, feed, is, loaded, replay, spec, T0 } from './support.ts';

const measuring = (measure, more = {}) => ({
  requiredRules: [is('up')],
  measure: { ...(measure.fn !== 'count' && { field: 'n' }), ...measure },
  timeWindowMillis: 60_000,
  ...more,
});
const up = (at, n?, more = {}) => [at, { message: 'up', n, ...more }];
/** "1:5 2" is a match at 1 s whose n is 5, and one at 2 s with no n. */
const ups = (text) => text.split(' ').map((one) => up(...(one.split(':').map(Number) as [number, number])));
const settle = (engine) => [1, 2, 3, 4].flatMap(() => feed(engine, []));

test.each([
  [{ fn: 'sum', gt: 10 }, '0:5 1 2:6 3:6 4:6', ['firing 2', 'firing 4']],
  [{ fn: 'sum', gt: 0.3 }, '0:0.1 1:0.2', []],
  [{ fn: 'sum', lt: -10 }, '0:-6 1:-6 2:-6', ['firing 1']],
  [{ fn: 'sum', gte: -12, lte: -12 }, '0:-6 1:-6 2:-6 100:-6 101:-6', ['firing 161']],
  [{ fn: 'sum', lte: 5 }, '0:8 0:-3 100:-3 100:8 200:8 201:-3', ['firing 60', 'firing 160', 'firing 261']],
  [{ fn: 'avg', gt: 5 }, '0:1 1:20 2:20 30:20 61:20 62:20', ['firing 1', 'firing 61']],
  [{ fn: 'avg', gt: 5, wholeWindows: true }, '0:9 1:1 100:1 101:20', ['firing 160']],
  [{ fn: 'percentile', percent: 50, gt: 1000 }, '0:1000.5', ['firing 0']],
  [{ fn: 'count', lte: 2 }, '0 1 2 100 101', ['firing 160']],
])('%j over %s', (measure, rows, expected) => {
  expect(brief(replay(measuring(measure), {}, ups(rows), 900))).toEqual(expected);
});

test.each([
  ['between two matches of one time', '0:8 0:-3', ['firing 60']],
  ['after the last match of its time', '0:8', []],
  ['once a match has left the window', '0:-3 1:8 60.5', ['firing 60']],
  ['before a late match of that time', '0:8 1 0:-3', ['firing 60']],
])('a capped sum is the same with a restart %s', (_, rows, expected) => {
  for (const restarts of [false, true]) {
    let engine = new Engine(spec({ a: measuring({ fn: 'sum', gte: -3, lte: 5 }) }, {}, 0));
    const sent = [...ups(rows), [900]].flatMap((row) => {
      if (restarts) engine = Engine.restore([...engine.snapshot()], []);
      return feed(engine, [row]);
    });
    expect(brief([...sent, ...settle(engine)])).toEqual(expected);
  }
});

test('it says how far a group is, and shows the figure and the lines of its window', () => {
  const engine = new Engine(
    spec({ a: measuring({ fn: 'sum', gt: 10 }), b: measuring({ fn: 'count', gte: 3, lte: 3 }) }, {}, 0),
  );
  feed(engine, ups('0:1 1:4'));
  expect(engine.standings(new Map())).toMatchObject([
    { text: expect.stringMatching(/^sum of n in .* within 1m is 5; it fires when above 10$/), progress: 0.5 },
    { text: expect.stringMatching(/^count of .* within 1m is 2; it fires when a whole window is exactly 3$/) },
  ]);
  const data = [{ count: 3, logs: ['up@0', 'up@1', 'up@2'] }];
  expect(feed(engine, [up(2, 7), [900]])).toMatchObject([
    { summary: expect.stringMatching(/ is 12, above 10$/), value: 12, data },
    { summary: expect.stringMatching(/ is 3, exactly 3$/), value: 3, data },
  ]);
});

test('a standing leaves out the matches that have left the window', () => {
  const engine = new Engine(spec({ a: measuring({ fn: 'percentile', percent: 50, gt: 1000 }) }, {}, 0));
  feed(engine, [...ups('0:1 1:2 30:100 31:9 32:20'), [70]]);
  expect(engine.standings(new Map())[0].text).toContain(' is 20;');
});

test('a record of repeats counts as that many matches', () => {
  const alert = measuring({ fn: 'count', lte: 3 }, { repeats: true });
  expect(brief(replay(alert, {}, [up(0, 0, { _repeats: 4 }), up(100, 0, { _repeats: 3 })], 900))).toEqual([
    'firing 160',
  ]);
});

test('a busy group keeps few lines, and its firing has some', () => {
  const engine = new Engine(spec({ a: measuring({ fn: 'distinct', lte: 3 }) }));
  const rows = Array.from({ length: 3000 }, (_, i) => up(i / 20, 1));
  const sent = feed(engine, rows);
  expect(sent.map(({ data }) => data[0].logs.length)).toEqual([20, 20]);
  const groups = [...fromPieces(engine.snapshot())].filter(([kind]) => kind === 'groups');
  expect(JSON.stringify(groups).split('up@').length).toBeLessThan(50);
});

test.each([
  [10, ['firing 60']],
  [50, []],
])('too few does not fire where a gap could explain it: a gap of %i s', (seconds, expected) => {
  const engine = new Engine(spec({ a: measuring({ fn: 'count', lte: 3 }) }));
  feed(engine, ups('0'));
  expect(brief(feed(engine, [[900]], { gap: { from: T0 + 1000, to: T0 + 1000 * (1 + seconds) } }))).toEqual(expected);
});

test.each([
  [{ fn: 'count', lte: 1 }, 1, ['firing 60']],
  [{ fn: 'distinct', lte: 1 }, 1, ['firing 60']],
  [{ fn: 'sum', gte: 500, lte: 500 }, 1, ['firing 60']],
  [{ fn: 'count', lte: 1 }, 30, []],
  [{ fn: 'sum', gte: 500, lte: 500 }, 30, []],
])('a figure at its cap is held back only by a gap with room for a match: %j, %i s', (measure, seconds, expected) => {
  const engine = new Engine(spec({ a: measuring(measure) }));
  feed(engine, ups('0:500'));
  expect(brief(feed(engine, [[900]], { gap: { from: T0 + 1000, to: T0 + 1000 * (1 + seconds) } }))).toEqual(expected);
});

test.each([
  [{ fn: 'sum' }, {}, /needs one of gt/],
  [{ fn: 'percentile', gt: 1 }, {}, /needs "percent"/],
  [{ fn: 'percentile', percent: 5, field: undefined, gt: 1 }, {}, /percentile needs "field"/],
  [{ fn: 'count', lt: 1 }, {}, /absence/],
  [{ fn: 'count', gt: 2, lt: 3 }, {}, /no whole number/],
  [{ fn: 'distinct', gt: 1 }, { groupBy: ['n'] }, /also in "groupBy"/],
  [{ fn: 'sum', gt: 1, wholeWindows: true }, {}, /only to avg/],
  [{ fn: 'sum', gt: 1 }, { timeWindowMillis: undefined }, /timeWindowMillis/],
  [{ fn: 'sum', gt: 1 }, { requiredRules: [is('a'), is('b')] }, /takes one rule/],
  [{ fn: 'sum', gt: 1 }, { requiredRules: [is('a', { count: 2 })] }, /rule's "count"/],
  [{ fn: 'sum', gt: 1 }, { distinct: 'n' }, /does not go with/],
])('bad measure %#', (measure, more, message) => {
  expect(alertFaults(loaded(measuring(measure, more)), {}, new Set())).toMatchObject([
    { message: expect.stringMatching(message) },
  ]);
});

test.each([
  ['completes a past total', { fn: 'sum', gt: 10 }, '0:5 30:5 900', '10:1', ['firing 30']],
  ['does not repeat a firing that it moves', { fn: 'sum', gt: 10 }, '0:5 30:6 900', '10:6', []],
  ['is averaged with the others of its time', { fn: 'avg', gt: 10 }, '0:1 1:1 2:1 900', '3:20', []],
  ['is no lone match beside a past burst', { fn: 'count', lte: 3 }, '0 1 2 3 900', '30', []],
  ['completes a past range', { fn: 'count', gte: 2, lte: 3 }, '0 900', '30', ['firing 90']],
])('a late match %s', (_, measure, rows, late, expected) => {
  const engine = new Engine(spec({ a: measuring(measure) }));
  feed(engine, ups(rows));
  expect(brief([...feed(engine, ups(late)), ...settle(engine)])).toEqual(expected);
});

test('late matches are not judged while more of their windows may come', () => {
  const engine = new Engine(spec({ a: measuring({ fn: 'count', lte: 3 }) }));
  feed(engine, [[900]]);
  const slowly = (rows, until) =>
    [rows, [], [], [], []].flatMap((some) => feed(engine, some, { lateUntil: T0 + 1000 * until }));
  expect(slowly(ups('0 1'), 1)).toEqual([]);
  expect(slowly(ups('2 3 200'), 200)).toEqual([]);
  expect(settle(engine)).toMatchObject([{ value: 1, data: [{ logs: ['up@200'] }] }]);
});

test.each([
  [{ fn: 'sum', gt: 10 }, ['firing 2']],
  [{ fn: 'avg', gt: 5 }, []],
])('beyond the history, only a total judges late matches, and both name them: %j', (measure, expected) => {
  const engine = new Engine(spec({ a: measuring(measure) }));
  for (const rows of [ups('0:1 100:1'), [[89_000]], ups('90000:1 90010')]) feed(engine, rows);
  expect(brief([...feed(engine, ups('1:6 2:6')), ...settle(engine)])).toEqual(expected);
  expect(engine.stats().unjudged).toBe(2);
});

const MEASURES = [{ fn: 'count' }, { fn: 'distinct' }, { fn: 'sum' }, { fn: 'avg' }, { fn: 'percentile', percent: 75 }];
const anyMeasure = fc
  .tuple(fc.constantFrom(...MEASURES), fc.constantFrom({ gt: 3 }, { lte: 2 }, { gte: 3, lte: 4 }))
  .map(([fn, bounds]) => ({ ...fn, ...bounds }));
const anySteps = fc.array(fc.tuple(fc.oneof(fc.nat(10), fc.nat(130)), fc.nat(5), fc.nat(3)), {
  minLength: 15,
  maxLength: 40,
  size: 'max',
});
/** Rows a second or more apart, so that their order does not depend on which arrives first. */
function timed(steps, rowOf) {
  let clock = 0;
  return steps.map(([forward, n, chance]) => {
    clock += 1 + forward;
    return rowOf(clock, n, chance);
  });
}
const secondsOf = (sent) => sent.map(({ timestamp }) => (Date.parse(timestamp) - T0) / 1000);

test('with late matches it sends each firing of a replay, once, or has sent one within a window of it', () => {
  let added = 0;
  fc.assert(
    fc.property(anyMeasure, anySteps, (measure, steps) => {
      const rows = timed(steps, (at, n, chance) => up(at, n, { isLate: chance === 0 }));
      const [late, prompt] = [true, false].map((isLate) => rows.filter(([, row]) => row.isLate === isLate));
      const replayed = secondsOf(replay(measuring(measure), {}, rows, 6000));
      let engine = new Engine(spec({ a: measuring(measure) }));
      const early = secondsOf(feed(engine, [...prompt, [6000]]));
      const fromLate = feed(engine, late);
      engine = Engine.restore([...engine.snapshot()], []);
      const later = secondsOf([...fromLate, ...settle(engine)]);
      const wanted = replayed.filter((at) => {
        const place = early.findIndex((other) => Math.abs(other - at) < 60);
        return place < 0 || early.splice(place, 1).length === 0;
      });
      expect(later).toEqual(wanted);
      added += later.length;
    }),
    { numRuns: cases(300) },
  );
  expect(added).toBeGreaterThan(30);
});

test('an alert that a measure feeds sends the same in any batches, and through restarts', () => {
  let total = 0;
  fc.assert(
    fc.property(anyMeasure, anyMeasure, anySteps, fc.boolean(), (measure, second, steps, ordered) => {
      const rows = timed(steps, (at, n, chance) => (chance === 0 ? [at, 'b'] : up(at, n)));
      const alerts = spec({
        inner: measuring(measure, { silent: true }),
        outer: { requiredRules: [{ alert: ['inner'] }, is('b')], ordered, timeWindowMillis: 90_000 },
        top: measuring(second, { requiredRules: [{ alert: ['inner', 'outer'] }] }),
      });
      const whole = feed(new Engine(alerts), [...rows, [6000]]);
      let engine = new Engine(alerts);
      const sent = [...rows, [6000]].flatMap((row) => {
        const [snapshot, journal] = [[...engine.snapshot()], []];
        const options = { save: (record) => journal.push(record), slice: 1 };
        const own = feed(engine, [row], {}, options);
        while (engine.isBehind) own.push(...engine.judge([], {}, options));
        engine = Engine.restore(snapshot, journal);
        return own;
      });
      const comparable = (list) => list.map(({ id, ...rest }) => JSON.stringify(rest)).sort();
      expect(comparable(sent)).toEqual(comparable(whole));
      total += sent.length;
    }),
    { numRuns: cases(40) },
  );
  expect(total).toBeGreaterThan(10);
});

test('an alert that is fed in its very first step remembers those matches for late ones', () => {
  const inner = { requiredRules: [is('up')], silent: true };
  const outer = { requiredRules: [{ alert: ['inner'], count: 2 }], timeWindowMillis: 60_000 };
  const engine = new Engine(spec({ inner, outer }));
  feed(engine, ups('0'));
  feed(engine, [[900]]);
  expect(brief([...feed(engine, ups('30')), ...feed(engine, [[2000]])])).toEqual(['firing 30']);
  expect(engine.stats().unjudged).toBe(0);
});

test.each(MEASURES)('late matches move few items of a large window, and leave it as if they were on time: %j', (fn) => {
  const rows = fc.sample(fc.noBias(fc.nat(3000)), 8000).map((n, i) => up(i / 200, n, { isLate: n % 10 === 0 }));
  const [late, prompt] = [true, false].map((isLate) => rows.filter(([, row]) => row.isLate === isLate));
  const [plain, engine] = [0, 1].map(() => new Engine(spec({ a: measuring({ ...fn, gt: 1e9 }) }, {}, 0)));
  feed(plain, [...rows, [45]]);
  feed(engine, [...prompt, [45]]);
  const { splice } = Array.prototype;
  let mostMoved = 0;
  Array.prototype.splice = function (...given) {
    mostMoved = Math.max(mostMoved, this.length - given[0]);
    return splice.apply(this, given);
  };
  try {
    // With no end to the run of late matches, no scan of the history takes the window's place.
    feed(engine, late.reverse(), { tick: false });
  } finally {
    Array.prototype.splice = splice;
  }
  expect(mostMoved).toBeLessThanOrEqual(2 * BLOCK_LENGTH);
  const windowOf = (one) => JSON.stringify([...fromPieces(one.snapshot())]).match(/"open":.*?"firedThrough"/)[0];
  const numbersOf = (one) => windowOf(one).match(/\[\d+,\d+/g);
  expect(numbersOf(engine)).toHaveLength(rows.length);
  expect(numbersOf(engine)).toEqual(numbersOf(plain));
  expect(engine.standings(new Map())).toEqual(plain.standings(new Map()));
});

test('an average that hovers at its bound does not copy its window at each firing', () => {
  const engine = new Engine(spec({ a: measuring({ fn: 'avg', gte: 5 }, { cooldownMillis: 50_000 }) }));
  const rows = Array.from({ length: 5100 }, (_, i) => up(i / 100, i % 2 ? 9 : 1));
  const copies = vi.spyOn(SlidingList.prototype, 'slice');
  const sent = feed(engine, [...rows, [900]]);
  const longest = Math.max(0, ...copies.mock.results.map(({ value }) => value.length));
  copies.mockRestore();
  expect(longest).toBeLessThan(100);
  expect(sent.map(({ data }) => [data[0].count, data[0].logs.length])).toEqual([
    [2, 2],
    [5002, 20],
  ]);
});

test.each([
  [{ fn: 'avg', lt: 5 }, '900', '840:1', ['up@840']],
  [{ fn: 'sum', gt: 10 }, '880:5 900', '840:6', ['up@840', 'up@880']],
])('a late firing that must wait for a slow sender keeps its lines: %j', (measure, rows, late, logs) => {
  let engine = new Engine(spec({ a: measuring(measure) }));
  feed(engine, [...ups(rows), [903]]);
  const lateUntil = T0 + 1000 * Number.parseInt(late, 10);
  expect([ups(late), [], [], [], []].flatMap((some) => feed(engine, some, { lateUntil }))).toEqual([]);
  engine = Engine.restore([...engine.snapshot()], []);
  expect(settle(engine)).toMatchObject([{ data: [{ logs }] }]);
});

test('at the end of a replay, an alert still waits for the firings that its feeder may yet have', () => {
  const inner = measuring({ fn: 'count', lte: 1 }, { silent: true });
  const other = { requiredRules: [is('b')], silent: true };
  const outer = measuring(
    { fn: 'count', lte: 1 },
    { requiredRules: [{ alert: ['inner', 'other'] }], timeWindowMillis: 5000 },
  );
  const until = (seconds) => {
    const engine = new Engine(spec({ inner, other, outer }));
    return brief([...feed(engine, [[0, 'b'], up(1), [10, 'b']]), ...engine.finish(T0 + 1000 * seconds)]);
  };
  expect(until(900)).toEqual(['firing 15']);
  expect(until(10)).toEqual([]);
});

test("two measures' firings of one time reach an alert in the order of its rules, in any batches", () => {
  const lone = (timeWindowMillis) => measuring({ fn: 'count', lte: 1 }, { timeWindowMillis, silent: true });
  const alerts = spec({
    long: lone(30_000),
    short: lone(5000),
    b: { requiredRules: [is('b')], silent: true },
    top: {
      requiredRules: [{ alert: ['long', 'short', 'b'], count: 2 }],
      distinct: '_alert',
      timeWindowMillis: 100_000,
    },
  });
  const rows = [[0, 'b'], up(1), [10], [20], [40], up(50), up(60), [900]];
  let engine = new Engine(alerts);
  const stepwise = rows.flatMap((row) => {
    engine = Engine.restore([...engine.snapshot()], []);
    return feed(engine, [row]);
  });
  expect(brief(stepwise)).toEqual(['firing 1']);
  expect(brief(feed(new Engine(alerts), rows))).toEqual(['firing 1']);
});
