import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { Engine } from '../src/index.ts';
import { brief, feed, is, journalOf, replay, spec, T0 } from './support.ts';

const minute = (requiredRules, more = {}) => ({ requiredRules, timeWindowMillis: 60_000, ...more });
const fails = (...seconds) => seconds.map((at) => [at, 'fail']);
const three = { fail: is('fail', { logTargetCount: 3 }) };

test.each([
  ['the far edge of the window is open', fails(0, 30, 60, 89.999), ['firing 89.999']],
  ['firing uses up the matches', fails(0, 1, 2, 3, 4, 5, 6, 7), ['firing 2', 'firing 5']],
  ['late entries fire among themselves', fails(900, 20, 0, 10), ['firing 10']],
  ['a late entry joins an open window', fails(100, 130, 90), ['firing 90']],
  ['a late entry completes a window that has closed', [...fails(0, 50), [70, 'x'], ...fails(10)], ['firing 10']],
  ['late matches may come far apart', [[900, 'x'], ...fails(0, 1), [2000, 'x'], ...fails(2)], ['firing 2']],
  [
    'a late entry does not use matches that have fired',
    [...fails(0, 1, 2), [900, 'x'], ...fails(3, 1.5)],
    ['firing 2'],
  ],
])('%s', (_, rows, expected) => {
  expect(brief(replay(minute(['fail']), three, rows))).toEqual(expected);
});

test('shows the newest completions of each rule', () => {
  const rules = { fail: is('fail', { logTargetCount: 2, maxCompletionsPerAlert: 2 }), ok: is('ok') };
  const [{ data, summary }] = replay(minute(['fail', 'ok']), rules, [...fails(0, 1, 2, 3, 4, 5, 6), [9, 'ok']]);
  expect(data.map(({ logs }) => logs)).toEqual([['fail@3', 'fail@4'], ['fail@5', 'fail@6'], ['ok@9']]);
  expect(summary).toBe('2 × fail and 1 × ok within 1m');
});

test('ordered: each rule comes after the one before it, by event time', () => {
  const rules = { fail: is('fail', { logTargetCount: 2 }), ok: is('ok') };
  const rows = [
    [0, 'ok'],
    [1, 'fail'],
    [2, 'ok'],
    [3, 'fail'],
    [5, 'ok'],
    [200, 'fail'],
    [201.5, 'ok'],
    [201, 'fail'],
  ];
  expect(brief(replay(minute(['fail', 'ok'], { ordered: true }), rules, rows))).toEqual(['firing 5', 'firing 201.5']);
});

test('a cooldown holds firings back and counts them', () => {
  const got = replay(
    { requiredRules: ['fail'], cooldownMillis: 600_000 },
    { fail: is('fail') },
    fails(0, 30, 599, 600),
  );
  expect(brief(got)).toEqual(['firing 0', 'firing 600']);
  expect(got.map((n) => n.suppressed)).toEqual([0, 2]);
});

test('a half-filled window survives a restore and a reload', () => {
  const first = new Engine(spec({ a: minute(['fail']) }, three));
  feed(first, fails(0));
  const snapshot = [...first.snapshot()];
  const engine = Engine.restore(snapshot, journalOf(first, fails(1)));
  engine.reconfigure(
    spec({ b: minute(['fail'], { groupBy: ['host'] }), a: minute(['fail'], { severity: 'info' }) }, three),
  );
  expect(feed(engine, fails(2))).toMatchObject([
    { severity: 'info', data: [{ logs: ['fail@0', 'fail@1', 'fail@2'] }] },
  ]);
});

test('with no window, one entry must match every rule', () => {
  const rules = { fail: is('fail'), root: { check: { field: 'user', equals: 'root' } } };
  const rows = [
    [0, 'fail'],
    [0, { user: 'root' }],
    [1, { message: 'fail', user: 'root' }],
  ];
  expect(brief(replay({ requiredRules: ['fail', 'root'] }, rules, rows))).toEqual(['firing 1']);
});

test('a late match completes a window with one that newer matches had stood in for', () => {
  const rows = [
    [100, 'fail'],
    ...Array.from({ length: 99 }, (_, i) => [150 + i / 100, 'fail']),
    [155, 'x'],
    [45, 'ok'],
  ];
  expect(brief(replay(minute(['fail', 'ok']), { fail: is('fail'), ok: is('ok') }, rows))).toEqual(['firing 45']);
});

test.each([false, true])('a firing does not use up a match from before its window, with a restart: %s', (restarts) => {
  const rules = { fail: is('fail', { logTargetCount: 2 }), ok: is('ok') };
  let engine = new Engine(spec({ a: minute(['fail', 'ok']) }, rules));
  const sent = feed(engine, [...fails(0, 40, 50), [70, 'other']]);
  if (restarts) engine = Engine.restore([...engine.snapshot()], []);
  sent.push(...feed(engine, [[80, 'ok'], [200, 'other'], [1, 'ok'], ...fails(2)]));
  expect(brief(sent)).toEqual(['firing 80', 'firing 2']);
});

test('a late match does not fire again with the matches of a firing that had much newer ones beside it', () => {
  // The watermark is five minutes behind, as it is for a slow host.
  const engine = new Engine(spec({ a: minute(['fail']) }, three, 300_000));
  const sent = feed(engine, [...fails(290, 1, 2, 3), [900, 'other'], ...fails(4)]);
  expect(brief(sent)).toEqual(['firing 3']);
});

test.each([{}, { ordered: true }, { distinct: 'n' }])(
  'a match that gets an offset lasts a window from its new time: %j',
  (more) => {
    const engine = new Engine(spec({ a: minute(['fail'], more) }, { fail: is('fail', { logTargetCount: 2 }) }));
    const fail = (at) => [at, { message: 'fail', n: at }];
    for (const rows of [[[0]], [fail(-3570)], [], [], [], []]) feed(engine, rows);
    feed(engine, [], { redated: [{ from: T0 - 3_600_000, to: T0 - 3_500_000, by: 3_600_000 }] });
    expect(brief([[80], fail(85), [900]].flatMap((row) => feed(engine, [row])))).toEqual(['firing 85']);
  },
);

test('late matches in any order first fire as soon as some window holds enough of them', () => {
  const rules = { fail: is('fail', { logTargetCount: 3 }), ok: is('ok', { logTargetCount: 2 }) };
  const row = fc.tuple(fc.nat(300), fc.constantFrom('fail', 'ok'));
  const isFull = (held) =>
    held.some(([from]) =>
      Object.entries(rules).every(
        ([name, rule]) =>
          held.filter(([at, said]) => said === name && at >= from && at < from + 60).length >= rule.logTargetCount,
      ),
    );
  fc.assert(
    fc.property(fc.array(row, { maxLength: 80, size: 'max' }), (rows) => {
      const first = rows.find((_, i) => isFull(rows.slice(0, i + 1)));
      const sent = brief(replay(minute(['fail', 'ok']), rules, [[9000, 'other'], ...rows]));
      expect(sent[0]).toBe(first && `firing ${first[0]}`);
      expect(sent.length).toBeLessThanOrEqual(rows.filter(([, said]) => said === 'fail').length / 3);
    }),
  );
});

test('a late match does not look at every later one', () => {
  const file = Array.from({ length: 20_000 }, (_, i) => [i / 1000, 'fail']);
  const rows = [[9000, 'ok'], ...file, ...file];
  expect(replay(minute(['fail', 'ok']), { fail: is('fail'), ok: is('ok') }, rows)).toEqual([]);
});

test('late files that overlap in time do not move all that is held for each match', () => {
  const file = (offset) => Array.from({ length: 10_000 }, (_, i) => [i + offset, 'fail']);
  const engine = new Engine(spec({ a: minute(['fail', 'ok']) }, { fail: is('fail'), ok: is('ok') }));
  feed(engine, [[90_000, 'other'], ...file(0)]);
  const { splice } = Array.prototype;
  let moved = 0;
  Array.prototype.splice = function (...given) {
    moved += this.length - given[0];
    return splice.apply(this, given);
  };
  try {
    feed(engine, file(0.5));
  } finally {
    Array.prototype.splice = splice;
  }
  expect(moved / 10_000).toBeLessThan(1000);
  const [{ data }] = feed(Engine.restore([...engine.snapshot()], []), [[5000, 'ok']]);
  expect(data.map(({ logs }) => logs)).toEqual([['fail@5059.5'], ['ok@5000']]);
});

test('a long completion shows its newest 20 lines, whatever order they came in', () => {
  const steps = fc.array(fc.tuple(fc.nat(3), fc.nat(30)), { minLength: 200, maxLength: 200 });
  let fired = 0;
  fc.assert(
    fc.property(steps, fc.integer({ min: 21, max: 30 }), fc.integer({ min: 25, max: 90 }), (steps, count, window) => {
      let clock = 0;
      const times = [];
      for (const [step, delay] of steps) {
        clock += step;
        times.push([clock, delay]);
      }
      times.sort(([a, x], [b, y]) => a + x - b - y);
      const alert = { requiredRules: ['x'], timeWindowMillis: window * 1000 };
      const engine = new Engine(spec({ a: alert }, { x: is('x', { logTargetCount: count }) }, 30_000));
      let held = [];
      for (const [time] of times) {
        held = [...held, time].sort((a, b) => a - b);
        const last = held.findLastIndex((end, i) => end < time + window && end - held[i + 1 - count] < window);
        const expected = last < 0 ? [] : [held.slice(last - 19, last + 1).map((one) => `x@${one}`)];
        expect(feed(engine, [[time, 'x']]).map(({ data }) => data[0].logs)).toEqual(expected);
        if (last >= 0) [held, fired] = [[], fired + 1];
      }
    }),
    { numRuns: cases(60) },
  );
  expect(fired).toBeGreaterThan(30);
});

test('a group that keeps matching holds no more than its window has', () => {
  const engine = new Engine(spec({ a: minute(['fail']) }, three));
  expect(feed(engine, fails(0, 40, 80, 120, 160, 200, 240))).toEqual([]);
  expect(`${Buffer.concat([...engine.snapshot()])}`.match(/fail@\d+/g)).toEqual(['fail@200', 'fail@240']);
});

test('ordered: a late match completes those before it, though newer ones have come', () => {
  const rules = { fail: is('fail', { logTargetCount: 2 }), ok: is('ok') };
  const rows = [...fails(1, 8, 26), [30, 'other'], [3, 'ok'], [24, 'ok']];
  expect(brief(replay(minute(['fail', 'ok'], { ordered: true }), rules, rows))).toEqual(['firing 24']);
});

test('a summary of repeats counts for each of them, in a count and in a metric', () => {
  const rows = [
    [0, 'fail'],
    [1, { message: 'fail', _repeats: 2 }],
  ];
  expect(brief(replay(minute(['fail'], { repeats: true }), three, rows))).toEqual(['firing 1']);
  const metric = { type: 'metric', metric: { fn: 'count', gte: 3 }, repeats: true };
  expect(brief(replay(minute(['fail'], metric), three, rows, 5))).toEqual(['firing 2']);
});

test('no entry within the headroom fires', () => {
  const rules = { fail: is('fail', { logTargetCount: 5 }), ok: is('ok', { logTargetCount: 2 }) };
  const row = fc.tuple(fc.nat(9), fc.record({ message: fc.constantFrom('fail', 'ok'), host: fc.nat(1) }));
  let most = 0;
  fc.assert(
    fc.property(fc.array(row, { maxLength: 60, size: 'max' }), (rows) => {
      const engine = new Engine(spec({ a: minute(['fail', 'ok'], { groupBy: ['host'] }) }, rules));
      let [time, left] = [0, 0];
      for (const [step, fields] of rows) {
        left = Math.max(left, engine.headroom());
        most = Math.max(most, left);
        time += step;
        const sent = feed(engine, [[time, fields]]);
        if (left-- > 0) expect(sent).toEqual([]);
      }
    }),
  );
  expect(most).toBe(4);
});
