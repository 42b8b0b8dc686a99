import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { Distinct } from '../src/functions/distinct.ts';
import { hashOf } from '../src/functions/hash.ts';
import { FIELD_FUNCTIONS } from '../src/functions/index.ts';
import { Engine } from '../src/index.ts';
import { Groups } from '../src/state/groups.ts';
import { KeyIndex } from '../src/state/key-index.ts';
import { SlidingList } from '../src/state/sliding-list.ts';
import { brief, feed, is, journalOf, replay, spec, T0 } from './support.ts';

const range = (length) => Array.from({ length }, (_, i) => i);
const rules = { fail: is('fail', { logTargetCount: 2 }) };
const pairs = { requiredRules: ['fail'], groupBy: ['ip'], timeWindowMillis: 60_000 };
const fail = (at, ip) => [at, { message: 'fail', ip }];

test('the key index agrees with a Map', () => {
  const key = fc.string({ unit: fc.constantFrom('a', 'b', '\0', 'é', 'aaaa'), maxLength: 5 });
  fc.assert(
    fc.property(fc.array(key, { maxLength: 200, size: 'max' }), (toggles) => {
      const [keys, map] = [[], new Map()];
      const index = new KeyIndex(keys);
      for (const one of toggles) {
        if (map.delete(one)) index.delete(one);
        else index.add(one, map.set(one, keys.push(one) - 1).get(one));
      }
      expect(toggles.map((one) => index.get(one))).toEqual(toggles.map((one) => map.get(one) ?? -1));
      expect(index.getAll(toggles.map((key) => ({ key })))).toEqual(toggles.map((one) => index.get(one)));
    }),
  );
});

test('past maxGroups the group idle longest is dropped and counted', () => {
  const engine = new Engine(
    spec({ a: { ...pairs, requiredRules: [{ rule: 'fail', count: 3 }], maxGroups: 2 } }, rules),
  );
  const rows = [fail(0, 'a'), fail(1, 'b'), fail(2, 'a'), fail(3, 'c'), fail(4, 'a'), fail(5, 'b'), fail(6, 'b')];
  expect(brief(feed(engine, rows))).toEqual(['firing 4 a']);
  expect(engine.stats()).toMatchObject({ groups: 2, droppedGroups: 1 });
});

test('a dropped metric group is resolved, and leaves no count to the next', () => {
  const alert = {
    type: 'metric',
    groupBy: ['ip'],
    timeWindowMillis: 60_000,
    metric: { fn: 'count', gte: 2 },
    maxGroups: 1,
  };
  let engine = new Engine(spec({ a: alert }));
  const sent = feed(engine, [fail(0, 'a'), fail(0, 'a'), fail(10, 'b'), fail(20, 'c'), fail(20.5, 'd')]);
  engine = Engine.restore(engine.snapshot(), []);
  sent.push(...feed(engine, [fail(30, 'e'), fail(70, 'e')]), ...engine.finish(T0 + 500_000));
  expect(brief(sent)).toEqual(['firing 1 a', 'resolved 8 a', 'firing 71 e', 'resolved 91 e']);
  expect(engine.stats().groups).toBe(0);
});

test('compressed groups keep their lines through a restore, and expire', () => {
  const first = new Engine(spec({ a: pairs }, rules));
  const lone = (from, count) => range(count).map((i) => fail((from + i) / 1000, `ip${from + i}`));
  feed(first, lone(0, 22_000));
  const snapshot = [...first.snapshot()];
  expect(Math.max(...snapshot.map(({ length }) => length))).toBeLessThanOrEqual(1 << 20);
  const engine = Engine.restore(snapshot, journalOf(first, lone(22_000, 12_000)));
  const again = feed(engine, [fail(40, 'ip12345'), fail(41, 'ip12346'), fail(42, 'ip23000'), fail(72.4, 'ip12347')]);
  expect(again.map(({ data }) => data[0].logs)).toEqual([
    ['fail@12.345', 'fail@40'],
    ['fail@12.346', 'fail@41'],
    ['fail@23', 'fail@42'],
  ]);
  engine.finish(T0 + 200_000);
  expect(engine.stats().groups).toBe(0);
});

test.each([false, true])('matches that wait for another rule stay bounded (ordered: %s)', (ordered) => {
  const alert = {
    requiredRules: [{ rule: 'fail', count: 500 }, { check: { level: 'INFO' } }],
    timeWindowMillis: 1e9,
    ordered,
  };
  const engine = new Engine(spec({ a: alert }, rules));
  feed(
    engine,
    range(20_000).map((i) => [i, 'fail']),
  );
  expect(Buffer.concat([...engine.snapshot()]).length).toBeLessThan(150_000);
  const [{ data }] = [...feed(engine, [[20_000, { level: 'INFO' }]]), ...engine.finish()];
  expect(data[0]).toMatchObject({ count: 500, logs: range(20).map((i) => `fail@${19_980 + i}`) });
});

test('distinct is within 2% of a large count, and exact again once that has passed', () => {
  let distinct = new Distinct();
  for (let i = 0; i < 450_000; i++) distinct.add(hashOf(`user${i}`), Math.floor(i / 50_000));
  const saved = JSON.parse(JSON.stringify(distinct.save()));
  distinct = new Distinct();
  distinct.load(saved);
  for (const step of [0, 3, 6]) {
    distinct.expire(step);
    expect(Math.abs(distinct.value() / (450_000 - step * 50_000) - 1)).toBeLessThan(0.02);
  }
  for (let i = 0; i < 20_000; i++) distinct.add(hashOf(`user${i % 10_000}`), 9);
  distinct.expire(9);
  expect(distinct.value()).toBe(10_000);
});

test('each function of a sliding window takes its values in any order', () => {
  const values = fc.array(
    fc.tuple(
      fc.double({ min: -1e9, max: 1e9, noNaN: true }).map((x) => Math.round(x * 1e4) / 1e4),
      fc.nat(9),
    ),
    { minLength: 1, size: 'medium' },
  );
  fc.assert(
    fc.property(values, fc.nat(9), (given, from) => {
      const kept = given
        .filter(([, step]) => step >= from)
        .map(([value]) => value + 0)
        .sort((a, b) => a - b);
      fc.pre(kept.length > 0);
      const exact = {
        min: kept[0],
        max: kept.at(-1),
        p95: kept[Math.ceil((kept.length * 95) / 100) - 1],
        distinct: new Set(kept).size,
      };
      for (const [fn, expected] of Object.entries(exact)) {
        const { create, read } = FIELD_FUNCTIONS[fn];
        const [first, aggregate] = [create(), create()];
        for (const [value, step] of given) first.add(read(String(value)), step);
        aggregate.load(JSON.parse(JSON.stringify(first.save())));
        aggregate.expire(from);
        expect(Math.abs(aggregate.value() - expected)).toBeLessThanOrEqual(fn === 'p95' ? Math.abs(expected) / 100 : 0);
      }
    }),
  );
});

test('a huge value leaves no trace in a sum', () => {
  const rows = [
    [0, { v: '1e20' }],
    [5, { v: 0.1 }],
    [6, { v: 0.2 }],
    [7, { v: '1e999' }],
  ];
  const got = replay(
    { type: 'metric', timeWindowMillis: 10_000, metric: { fn: 'sum', field: 'v', gt: 0.3 } },
    {},
    rows,
    12,
  );
  expect(got).toMatchObject([{ value: 1e20 }, { status: 'resolved', value: 0.3 }]);
});

test('a block whose groups match again thaws whole, and leaves alone those that have moved on', () => {
  const engine = new Engine(spec({ a: pairs }, rules));
  const lone = range(22_000).map((i) => fail(i / 1000, `ip${i}`));
  feed(engine, lone);
  const again = range(100).map((i) => 12_000 + i);
  // Each firing frees an id of the block, which the new group after it takes.
  const sent = feed(
    engine,
    again.flatMap((i) => [fail(30, `ip${i}`), fail(30, `new${i}`)]),
  );
  expect(sent.map(({ data }) => data[0].logs)).toEqual(again.map((i) => [`fail@${i / 1000}`, 'fail@30']));
  expect(feed(engine, [fail(31, 'new12000')])[0].data[0].logs).toEqual(['fail@30', 'fail@31']);
});

test('a cooldown that maxGroups cuts short is counted', () => {
  const once = { requiredRules: [{ rule: 'fail', count: 1 }], groupBy: ['ip'], cooldownMillis: 60_000, maxGroups: 2 };
  const engine = new Engine(spec({ a: once }, rules));
  feed(engine, [fail(0, 'a'), fail(1, 'b'), fail(2, 'c')]);
  expect(engine.stats().droppedGroups).toBe(1);
  // These two have run out, and only keep their counts of what they held back.
  feed(engine, [fail(3, 'b'), fail(3, 'c'), fail(100, 'd'), fail(100, 'e')]);
  expect(engine.stats().droppedGroups).toBe(1);
});

test.each([1, 3])('an expected group is not dropped past a maxGroups of %d', (maxGroups) => {
  const alert = { ...pairs, type: 'absence', expect: ['a'], maxGroups };
  const got = replay(alert, rules, [fail(0, 'b'), fail(1, 'c'), fail(2, 'd'), fail(3, 'e')], 60.5);
  expect(brief(got)).toEqual(['firing 60 a']);
});

test('a sliding list agrees with an array', () => {
  fc.assert(
    fc.property(fc.array(fc.option(fc.nat(50), { freq: 3 }), { maxLength: 200, size: 'max' }), (moves) => {
      const [list, array] = [new SlidingList<number>(), []];
      for (const value of moves) {
        if (value !== null) {
          list.insert(
            list.countWhile((other) => other < value),
            value,
          );
          array.push(value);
          array.sort((a, b) => a - b);
        } else if (array.length > 0) expect(list.shift()).toBe(array.shift());
        expect([list.at(-1), list.at(0), list.toArray()]).toEqual([undefined, array[0], array]);
      }
    }),
  );
});

test('a sliding list agrees with an array through many changes far from its end', () => {
  const random = fc.sample(fc.noBias(fc.nat(2 ** 20)), 20_000);
  const array = range(5000).map((i) => 200 * i);
  const list = new SlidingList([...array]);
  for (const [i, value] of random.entries()) {
    const place = array.findLastIndex((other) => other <= value) + 1;
    if (list.countWhile((other) => other <= value) !== place) expect.fail(`no place for ${value}`);
    if (i % 4 === 0) expect(list.shift()).toBe(array.shift());
    else if (i % 9 === 0 && place < array.length) for (const one of [list, array]) one.splice(place, 1, value, value);
    else if (i % 11 === 0) for (const one of [list, array]) one.push(2 ** 20);
    else array.splice(place, 0, list.insert(place, value));
  }
  expect([list.length, list.slice(700), list.toArray()]).toEqual([array.length, array.slice(0, 700), array]);
  expect(array.map(() => list.shift())).toEqual(array);
  expect([list.length, list.at(0)]).toEqual([0, undefined]);
});

test('groups that take the ids of ones that fired are compressed once, and match again', () => {
  const engine = new Engine(spec({ a: pairs }, rules));
  const fired = (i) => (i % 10 === 0 ? [fail(i / 1000, 'busy'), fail(i / 1000, 'busy')] : []);
  feed(
    engine,
    range(22_000).flatMap((i) => [...fired(i), fail(i / 1000, `ip${i}`)]),
  );
  const again = range(4000).map((i) => 10_000 + i);
  const sent = feed(
    engine,
    again.map((i) => fail(30, `ip${i}`)),
  );
  expect(sent.map(({ data }) => data[0].logs)).toEqual(again.map((i) => [`fail@${i / 1000}`, 'fail@30']));
});

test('a burst of groups that has gone leaves nothing to walk over', () => {
  const groups = new Groups(1e6);
  for (const i of range(5000)) groups.open(`ip${i}`, 0);
  for (const id of groups.ids()) groups.close(id);
  expect(groups.open('ip7', 1)).toBe(0);
  expect(groups.keys).toEqual(['ip7']);
});

test('a metric group that keeps matching holds no lines from before its window', () => {
  const metric = { fn: 'distinct', field: 'message', gt: 9 };
  const engine = new Engine(spec({ a: { ...pairs, type: 'metric', metric } }, rules));
  feed(engine, [...range(7).map((i) => fail(40 * i, 'a')), [243, 'other']]);
  expect(`${Buffer.concat([...engine.snapshot()])}`.match(/fail@\d+/g)).toEqual(['fail@200', 'fail@240']);
});

test('a metric group whose next match is waiting stays, as it does after a restore', () => {
  const metric = { fn: 'distinct', field: 'message', gt: 9 };
  const engine = new Engine(spec({ a: { ...pairs, type: 'metric', metric } }, rules));
  feed(engine, [fail(0, 'a'), fail(62, 'a'), [63.5, 'other']]);
  expect([engine, Engine.restore(engine.snapshot(), [])].map((one) => one.stats().groups)).toEqual([1, 1]);
});

test('a restore does not bring back a dropped group whose match is waiting', () => {
  const metric = { fn: 'count', gte: 1 };
  const engine = new Engine(spec({ a: { ...pairs, type: 'metric', metric, maxGroups: 1 } }, rules));
  feed(engine, [fail(0, 'a'), fail(0.5, 'b')]);
  const both = [engine, Engine.restore(engine.snapshot(), [])];
  const [steady, restored] = both.map((one) => [one.stats(), one.finish(T0 + 9000), one.stats()]);
  expect(restored).toEqual(steady);
});

test('a restore does not bring back a forgotten group whose match is waiting', () => {
  const alert = { ...pairs, type: 'metric', metric: { fn: 'count', gte: 1 }, forgetAfterMillis: 5000 };
  const engine = new Engine(spec({ a: alert }, rules));
  feed(engine, [fail(0, 'a'), fail(6, 'a'), [7.5, 'other']]);
  const both = [engine, Engine.restore(engine.snapshot(), [])];
  expect(both.map((one) => one.stats().groups)).toEqual([0, 0]);
  expect(both.map((one) => brief(one.finish(T0 + 9000)))).toEqual([['firing 7 a'], ['firing 7 a']]);
});

test('distinct agrees with a set as its window slides, through saves', () => {
  const move = fc.tuple(fc.nat(60), fc.constantFrom(0, 0, 0, 1, 9), fc.nat(4), fc.nat(20));
  fc.assert(
    fc.property(fc.array(move, { maxLength: 200, size: 'max' }), (moves) => {
      let [distinct, now] = [new Distinct(), 0];
      const newest = new Map();
      for (const [value, ahead, behind, saves] of moves) {
        now += ahead;
        distinct.expire(now - 5);
        distinct.add(hashOf(`${value}`), now - behind);
        newest.set(value, Math.max(now - behind, newest.get(value) ?? -Infinity));
        if (saves === 0) {
          const saved = JSON.parse(JSON.stringify(distinct.save()));
          distinct = new Distinct();
          distinct.load(saved);
        }
        expect(distinct.value()).toBe([...newest.values()].filter((step) => step >= now - 5).length);
      }
    }),
    { numRuns: cases(50) },
  );
});

test('a percentile of many values in one step holds each value once, or nearly', () => {
  const p90 = FIELD_FUNCTIONS.p90.create();
  for (const i of range(50_000)) p90.add(1 + (i % 100), 0);
  p90.add(7, 1);
  expect([p90.value(), p90.save().length < 3000]).toEqual([90, true]);
  p90.expire(1);
  expect(p90.value()).toBe(7);
});

test('compressed groups keep matches of several rules, and lines of any text', () => {
  const requiredRules = [
    { rule: 'fail', count: 3 },
    { check: { field: 'root', exists: true }, count: 2 },
  ];
  const engine = new Engine(spec({ a: { ...pairs, requiredRules } }, rules));
  const row = (at, i, root) => [at, { message: 'fail', ip: `ip${i}`, root, plainText: `é\n😀${i}@${at}` }];
  feed(
    engine,
    range(22_000).flatMap((i) => [row(1, i, i % 2 ? 'y' : undefined), row(1, i)]),
  );
  const sent = feed(Engine.restore([...engine.snapshot()], []), [row(2, 12_344, 'y'), row(2, 12_345, 'y')]);
  const lines = (...times) => times.map((at) => `é\n😀12345@${at}`);
  expect(sent.map(({ data }) => data.map(({ logs }) => logs))).toEqual([[lines(1, 1, 2), lines(1, 2)]]);
});

test('a restore does not change which group is dropped next', () => {
  const engine = new Engine(spec({ a: { ...pairs, maxGroups: 2 } }, rules));
  feed(engine, [fail(1, 'b'), fail(1, 'c'), fail(1, 'a')]);
  const both = [engine, Engine.restore(engine.snapshot(), [])];
  const [steady, restored] = both.map((one) => feed(one, [fail(2, 'd'), fail(3, 'a')]));
  expect(restored).toEqual(steady);
});

test('the keys of a burst past maxGroups are not saved once its groups have gone', () => {
  const engine = new Engine(spec({ a: { ...pairs, maxGroups: 100 } }, rules));
  feed(engine, [...range(101).map((i) => fail(0, `burst${i}`)), fail(1000, 'a')]);
  expect(`${Buffer.concat([...engine.snapshot()])}`).not.toContain('burst');
});
