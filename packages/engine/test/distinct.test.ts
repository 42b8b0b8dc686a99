import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { Engine } from '../src/index.ts';
import { fromPieces } from '../src/saved/snapshot.ts';
import { alertFaults } from '../src/schema.ts';
import { History } from '../src/state/history.ts';
import { brief, feed, is, loaded, replay, spec } from './support.ts';

const users = (count, more = {}) => ({
  requiredRules: [is('fail', { count })],
  distinct: 'user',
  timeWindowMillis: 60_000,
  ...more,
});
const fail = (at, user?, more = {}) => [at, { message: 'fail', user, ...more }];
/** "1a 2b" is a failure of user a at 1 s and one of b at 2 s. "3" has no user. */
const fails = (text) => text.split(' ').map((one) => fail(Number.parseFloat(one), /[a-z]/i.exec(one)?.[0]));
const heldBy = (engine) =>
  [...fromPieces(engine.snapshot())].flatMap(([kind, all]) => (kind === 'groups' ? all[0][3] : []));

test.each([
  ['a value counts once', '0a 1a 2b 3b 4A', [4]],
  ['an absent field is no value', '0a 1 2b 3', []],
  ['the far edge of the window is open', '0a 30b 60c 89.999d', [89.999]],
  ['a value lasts from its newest match', '0a 20a 40a 70b 99c', [99]],
  ['firing uses up the values', '0a 1b 2c 3a 4b 5b 6c', [2, 6]],
  ["a value's older match serves an entry that is out of order", '0a 1b 60.5a 61.2b 59.5c', [59.5]],
  ['a late entry completes a window that has closed', '0a 50b 900a 10c', [10]],
  ['a late entry does not repeat a value of its time', '0a 50b 900c 10a', []],
  ['a late entry does not use values that have fired', '0a 1b 2c 900a 3d 1.5e', [2]],
])('%s', (_, rows, expected) => {
  expect(brief(replay(users(3), {}, fails(rows)))).toEqual(expected.map((at) => `firing ${at}`));
});

test('it fires on arrival, with a line for each value, and says how far it is until then', () => {
  const engine = new Engine(spec({ a: users(3, { repeats: true }) }));
  feed(engine, [fail(0, 'a'), fail(1, ''), fail(2, 'a', { _repeats: 9 })]);
  expect(engine.standings(new Map())).toMatchObject([
    { text: expect.stringMatching(/^2 of 3 × .* with different user within 1m$/), progress: 2 / 3 },
  ]);
  expect(feed(engine, fails('3c'))).toMatchObject([{ data: [{ count: 3, logs: ['fail@1', 'fail@2', 'fail@3'] }] }]);
});

test('a reload keeps the values for another count, and not for another field', () => {
  const after = (alert) => {
    const engine = new Engine(spec({ a: users(9) }));
    feed(engine, fails('0a 1b 2c'));
    engine.reconfigure(spec({ a: alert }));
    return brief(feed(engine, [fail(3, 'd', { host: 'h' })]));
  };
  expect([users(2), users(2, { distinct: 'host' }), users(2, { distinct: undefined })].map(after)).toEqual([
    ['firing 3'],
    [],
    [],
  ]);
});

test.each([
  ['_alert', '2 × a or b with different rules within 1m'],
  ['_group', '2 × a or b with different values within 1m'],
])('a summary puts %s into words', (distinct, summary) => {
  const feeder = (message) => ({ requiredRules: [is(message)], groupBy: ['message'], silent: true });
  const both = users(2, { requiredRules: [{ alert: ['a', 'b'], count: 2 }], distinct });
  const engine = new Engine(spec({ a: feeder('a'), b: feeder('b'), both }));
  expect(
    feed(engine, [
      [0, 'a'],
      [1, 'b'],
    ]),
  ).toMatchObject([{ summary }]);
});

test('it takes one rule', () => {
  const alert = loaded(users(2, { requiredRules: [is('a'), is('b')] }));
  expect(alertFaults(alert, {}, new Set())).toMatchObject([{ path: ['distinct'] }]);
});

test('its field cannot be one that it is grouped by', () => {
  const faultsOf = (alert) => alertFaults(loaded(alert), {}, new Set());
  expect(faultsOf(users(2, { groupBy: ['ip', 'user'] }))).toMatchObject([{ path: ['distinct'] }]);
  expect(faultsOf(users(2, { groupBy: ['user'], requiredRules: [is('a', { count: 2, groupBy: ['to'] })] }))).toEqual(
    [],
  );
});

test.each([
  ['a few values', (i) => fail(i / 20, i % 4)],
  ['values that come and go', (i) => fail(i, Math.floor(i / 20))],
])('a group holds a few matches for each of its count, with %s', (_, row) => {
  const engine = new Engine(spec({ a: users(5) }));
  expect(
    feed(
      engine,
      Array.from({ length: 10_000 }, (_, i) => row(i)),
    ),
  ).toEqual([]);
  expect(heldBy(engine).length).toBeLessThanOrEqual(15);
});

test('a large count is exact while values repeat and expire', () => {
  const steady = Array.from({ length: 20_000 }, (_, i) => fail(i / 100, i % 2 ? `old ${i % 3000}` : i));
  const rows = [...steady, fail(199.99, 'one more')];
  const sent = replay(users(1500 + 3000 + 1), {}, rows);
  expect(sent).toMatchObject([{ data: [{ count: 4501 }] }]);
  expect(sent[0].data[0].logs.slice(-2)).toEqual(['fail@199.99', 'fail@199.99']);
});

test.each([
  ['run backwards', (i) => 600 - i / 5],
  ['scatter', (i) => 600 - ((i * 7919) % 200)],
])('late entries that %s do not each read the history', (_, timeOf) => {
  const read = vi.spyOn(History.prototype, 'read');
  onTestFinished(() => read.mockRestore());
  const engine = new Engine(spec({ a: users(3) }));
  feed(engine, [fail(900, 'a')]);
  const late = Array.from({ length: 1000 }, (_, i) => fail(timeOf(i), i % 2));
  expect(feed(engine, late)).toEqual([]);
  expect(brief(feed(engine, fails('500c')))).toEqual(['firing 500']);
  expect(read.mock.calls.length).toBeLessThan(20);
});

const isFull = (held, count, at) =>
  held.some(([from]) => {
    const inside = held.filter(([time]) => time >= from && time < from + 60);
    return from <= at && at < from + 60 && new Set(inside.map(([, { user }]) => user)).size >= count;
  });

test('it agrees with a plain count of each window, and no entry within the headroom fires', () => {
  const step = fc.tuple(fc.nat(15), fc.nat(100), fc.oneof(fc.nat(1), fc.nat(7)), fc.nat(9));
  let [fired, most] = [0, 0];
  fc.assert(
    fc.property(fc.array(step, { maxLength: 80, size: 'max' }), fc.integer({ min: 2, max: 6 }), (steps, count) => {
      let engine = new Engine(spec({ a: users(count) }, {}, 100_000));
      let [clock, left, held] = [0, 0, []];
      for (const [forward, delay, user, chance] of steps) {
        clock += forward;
        const row = fail(clock - delay, user);
        held.push(row);
        const fires = isFull(held, count, row[0]);
        left = Math.max(left, engine.headroom());
        most = Math.max(most, left);
        expect(brief(feed(engine, [row]))).toEqual(fires ? [`firing ${row[0]}`] : []);
        if (left-- > 0) expect(fires).toBe(false);
        if (fires) [held, fired] = [[], fired + 1];
        if (chance === 0) engine = Engine.restore([...engine.snapshot()], []);
      }
    }),
    { numRuns: cases(100) },
  );
  expect(fired).toBeGreaterThan(50);
  expect(most).toBe(5);
});

test('however late entries are, the first firing is exact, none is false, and a restart changes nothing', () => {
  const step = fc.tuple(fc.nat(15), fc.oneof(fc.constant(0), fc.nat(300)), fc.oneof(fc.nat(1), fc.nat(7)));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 60, size: 'max' }), fc.integer({ min: 2, max: 6 }), (steps, count) => {
      const steady = new Engine(spec({ a: users(count) }));
      let restarted = new Engine(steady.spec);
      let [clock, hasFired] = [0, false];
      const held = [];
      for (const [forward, delay, user] of steps) {
        clock += forward;
        const row = fail(clock - delay, user);
        held.push(row);
        const sent = feed(steady, [row]);
        if (!hasFired || sent.length > 0) expect(sent.length > 0).toBe(isFull(held, count, row[0]));
        hasFired ||= sent.length > 0;
        expect(feed(restarted, [row])).toEqual(sent);
        restarted = Engine.restore([...restarted.snapshot()], []);
      }
    }),
    { numRuns: cases(60) },
  );
});
