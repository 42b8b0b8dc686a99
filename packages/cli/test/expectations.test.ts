import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compare } from '../src/commands/rule-tests/expectations.ts';

const firing = (more = {}) => ({ alertName: 'a', status: 'firing', ...more });
const ALL_MET = { missing: [], unexpected: [] };

test('a loose expectation makes way for a strict one', () => {
  const got = ['x', 'y', 'z'].map((host) => firing({ group: { host } }));
  expect(compare([firing(), firing(), firing({ group: { host: 'x' } })], got)).toEqual(ALL_MET);
  expect(compare([firing(), firing()], got).unexpected).toEqual([got[2]]);
  expect(compare([firing(), firing(), firing(), firing()], got).missing).toHaveLength(1);
});

test('times, numbers and rows are met in any spelling', () => {
  const got = firing({ timestamp: '2026-03-01T10:00:00.000Z', value: 1 / 3, rows: [{ count: 7 }] });
  const wanted = firing({ timestamp: '2026-03-01 11:00+01:00', value: 0.3333, rows: [{ count: '7' }] });
  expect(compare([wanted], [got])).toEqual(ALL_MET);
});

test('as many expectations are met as any pairing can meet', () => {
  const value = fc.constantFrom('1', '2');
  const groups = (requiredKeys) =>
    fc.array(fc.record({ a: value, b: value, c: value }, { requiredKeys }), { maxLength: 6, size: 'max' });
  const fits = (wanted, group) => Object.entries(wanted).every(([key, text]) => group[key] === text);
  const best = ([first, ...rest], got) =>
    first
      ? Math.max(best(rest, got), ...got.map((one, i) => (fits(first, one) ? 1 + best(rest, got.toSpliced(i, 1)) : 0)))
      : 0;
  fc.assert(
    fc.property(groups([]), groups(['a', 'b', 'c']), (expected, got) => {
      const { missing, unexpected } = compare(...[expected, got].map((list) => list.map((group) => firing({ group }))));
      const met = best(expected, got);
      expect(missing).toHaveLength(expected.length - met);
      expect(unexpected.length + missing.filter(({ nearest }) => nearest).length).toBe(got.length - met);
    }),
    { numRuns: 2000 },
  );
});

test('an expectation that is there twice needs two notifications', () => {
  const twice = Array(2).fill(firing());
  expect(compare(twice, [firing()]).missing).toHaveLength(1);
});

const SIZE = 5000;

test.for([
  ['distinct', SIZE, (i) => firing({ group: { host: `h${i}` } }), 0],
  ['equal', SIZE, () => firing(), 0],
  ['numbers alone', SIZE, (i) => firing({ value: i }), 0],
  ['too many equal', 2 * SIZE, () => firing(), SIZE],
  ['all wrong', SIZE, (i) => firing({ group: { host: `other${i}` } }), SIZE],
])('the work grows with the number of expectations: %s', ([, length, expectationOf, missing]) => {
  let looks = 0;
  const got = Array.from({ length: SIZE }, (_, i) => ({
    ...firing({ group: { host: `h${i}` }, value: i }),
    get summary() {
      if (++looks > 20 * SIZE) throw new Error('too many looks');
      return '';
    },
  }));
  expect(compare(Array.from({ length }, (_, i) => expectationOf(i)).reverse(), got).missing).toHaveLength(missing);
});
