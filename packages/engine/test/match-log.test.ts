import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Engine } from '../src/index.ts';
import { decompress } from '../src/saved/compress.ts';
import { fromPieces, toPieces } from '../src/saved/snapshot.ts';
import { arrayOf, countIn, itemAt, withItem, withoutItem } from '../src/state/long-list.ts';
import { MatchLog } from '../src/state/match-log.ts';
import { feed, journalOf, spec } from './support.ts';

const range = (length) => Array.from({ length }, (_, i) => i);
const has = (tag, count) => ({ check: { field: 'tags', contains: [tag] }, count });
const tidy = vi.spyOn(MatchLog.prototype, 'tidy');
/** The size of the pages of the log that was used last. */
const loggedBytes = () => tidy.mock.contexts.at(-1).bytes;
const byUser = (requiredRules, more = {}) => ({ requiredRules, groupBy: ['user'], timeWindowMillis: 6000, ...more });

/** About 2,500 users, a few of them busy. Some rows are out of order, and some are late. */
const ROWS = fc
  .sample(fc.noBias(fc.tuple(fc.nat(2499), fc.nat(99), fc.nat(99), fc.nat(499))), 24_000)
  .map(([user, kind, delay, size], i) => [
    (i - (delay < 2 ? 9000 * delay + 3000 : delay < 30 ? 60 * delay : 0)) / 1000,
    {
      user: i % 10 === 0 ? user % 8 : user,
      tags: kind < 70 ? 'a' : kind < 97 ? 'b' : 'ab',
      plainText: `${i} ${size === 0 ? 'é€'.repeat(2000) : 'x'.repeat(size)}`,
    },
  ]);

/** Crashes after each third epoch, and takes a snapshot after each fifth. */
function judged(alert, rows, crashes) {
  let engine = new Engine(spec({ a: alert }));
  let [snapshot, journal] = [[...engine.snapshot()], []];
  const sent = range(rows.length / 2000).flatMap((i) => {
    const sent = feed(engine, rows.slice(2000 * i, 2000 * (i + 1)), {}, { save: (bytes) => journal.push(bytes) });
    if (crashes && i % 3 === 2) engine = Engine.restore(snapshot, journal);
    if (crashes && i % 5 === 4) [snapshot, journal] = [[...engine.snapshot()], []];
    return sent;
  });
  return [...sent, ...engine.finish()].map(({ id: _, ...rest }) => JSON.stringify(rest));
}

test.each([
  ['one rule', byUser([has('a', 5)])],
  ['a high count', byUser([has('a', 66)], { timeWindowMillis: 20_000 })],
  ['two rules', byUser([has('a', 3), has('b', 2)])],
  ['rules in order', byUser([has('a', 2), has('b', 1)], { ordered: true, summary: '{{fields.tags}}' })],
])('a count of %s sends the same among many groups, through crashes, as among few', (_, alert) => {
  const share = (part) => ROWS.map(([at, row]) => [at, row.user % 3 === part ? row : {}]);
  const expected = range(3).flatMap((part) => judged(alert, share(part), false));
  expect(expected.length).toBeGreaterThan(3);
  expect(judged(alert, ROWS, true).sort()).toEqual(expected.sort());
});

const line = (i) => `line ${i} `.padEnd(500, '.');
const round = (users, at, from = 0) =>
  range(users).map((i) => [at, { user: from + i, tags: 'a', plainText: line(at) }]);

test('the lines of many groups take no more room than a window of them', () => {
  const engine = new Engine(spec({ a: byUser([has('a', 50)]) }, {}, 0));
  for (const at of range(30)) feed(engine, round(2000, at));
  expect(loggedBytes()).toBeLessThan(1.5 * 6 * 2000 * 500);
});

test('the room of groups that have gone is given back, and the others keep their lines', () => {
  const alert = (count) => spec({ a: byUser([has('a', count)], { timeWindowMillis: 1e6, maxGroups: 3000 }) });
  let engine = new Engine(alert(50));
  for (const at of range(30)) feed(engine, round(1500, at, 1500 * (at + 1)));
  for (const at of range(20)) feed(engine, [...round(1, 31 + at, 1e6), ...round(1000, 31 + at, 1000 * at + 1)]);
  expect(loggedBytes()).toBeLessThan(6e6);
  engine = Engine.restore([...engine.snapshot()], journalOf(engine, round(1, 51, 1e6)));
  engine.reconfigure(alert(10));
  expect(feed(engine, round(1, 52, 1e6))[0].data[0].logs).toEqual(range(10).map((i) => line(43 + i)));
});

test('the room of a burst is given back while its groups live on', () => {
  const engine = new Engine(spec({ a: byUser([has('a', 50)]) }, {}, 0));
  const short = (at) => range(1500).map((user) => [at, { user, tags: 'a', plainText: '' }]);
  for (const _ of range(20)) feed(engine, round(1500, 0));
  for (const at of [5, 10, 15]) feed(engine, short(at));
  expect(loggedBytes()).toBeLessThanOrEqual(1 << 20);
});

test('after a burst, a few groups that come and go do not have the log compacted each time', () => {
  const engine = new Engine(spec({ a: byUser([has('a', 50)]) }, {}, 0));
  const steady = (at) => round(1, at, 1e6);
  feed(engine, round(1500, 0));
  const alloc = vi.spyOn(Buffer, 'alloc');
  for (const at of range(100).map((i) => 1 + 10 * i)) feed(engine, [...steady(at), ...round(5, at), ...steady(at + 5)]);
  const pages = alloc.mock.calls.length;
  alloc.mockRestore();
  expect(pages).toBeLessThan(3);
});

test.each([1, 1500])('a lone surrogate in a line is shown the same after a crash, among %d groups', (users) => {
  const engine = new Engine(spec({ a: byUser([has('a', 2)]) }));
  const row = [1, { user: 'x', tags: 'a', plainText: 'cut \ud83d' }];
  const restored = Engine.restore([...engine.snapshot()], journalOf(engine, [...round(users, 0), row]));
  for (const one of [engine, restored]) expect(feed(one, [row])[0].data[0].logs).toEqual(['cut \ufffd', 'cut \ufffd']);
});

test('a line that several alerts hold is journalled once', () => {
  const engine = new Engine(spec({ a: byUser([has('a', 5)]), b: byUser([has('a', 6)]) }));
  expect(`${journalOf(engine, round(10, 0))[0]}`.match(/line 0/g)).toHaveLength(10);
});

test('a snapshot gives back its records and their bytes, however it is cut', () => {
  const value = fc.oneof(
    fc.string(),
    fc.uint8Array({ max: 12, maxLength: 30 }).map((bytes) => [7, Buffer.from(bytes)]),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constant('own'), value), { minLength: 1 }), fc.nat(20), (records, size) => {
      const all = Buffer.concat([...toPieces(records)].map(decompress));
      const pieces = range(all.length).map((i) => all.subarray(i * (size + 1), (i + 1) * (size + 1)));
      expect([...fromPieces(pieces, (piece) => piece)]).toEqual(records);
      expect(() => [...fromPieces([all.subarray(0, -1)], (piece) => piece)]).toThrow('cut short');
    }),
  );
});

test('a list that gets items far from its end agrees with an array', () => {
  const values = fc.sample(fc.noBias(fc.nat(5000)), 6000);
  let list = [];
  for (const value of values) {
    const place = countIn(list, (other) => other <= value);
    list = withItem(list, place, value);
  }
  const sorted = values.toSorted((a, b) => a - b);
  expect(Array.isArray(list)).toBe(false);
  expect([arrayOf(list), JSON.parse(JSON.stringify(list))]).toEqual([sorted, sorted]);
  expect(range(6002).map((i) => itemAt(list, i - 1))).toEqual([undefined, ...sorted, undefined]);
});

test('so does one whose blocks become lists, as it grows and is emptied', () => {
  // 7,919 is a prime that does not divide the length, so each number comes once.
  const values = range(140_000).map((i) => (7919 * i) % 140_000);
  const placeOf = (value) => countIn(list, (other) => other < value);
  let list = [];
  // Each at the front, so that blocks split.
  for (const value of range(140_000).reverse()) list = withItem(list, 0, 2 * value);
  for (const value of values) list = withItem(list, placeOf(2 * value + 1), 2 * value + 1);
  expect([list.length, arrayOf(list).findIndex((value, i) => value !== i)]).toEqual([280_000, -1]);
  for (const value of values) list = withoutItem(list, placeOf(value));
  expect(range(140_000).find((i) => itemAt(list, i) !== 140_000 + i)).toBeUndefined();
  for (const value of values) list = withoutItem(list, placeOf(140_000 + value));
  expect(list).toEqual([]);
});
