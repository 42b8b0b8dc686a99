import { expect, test } from 'vitest';
import { compare } from '../src/expectations.ts';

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

test.for([
  ['distinct', (i) => firing({ group: { host: `h${i}` } })],
  ['equal', () => firing()],
])('%s expectations look at each notification a few times', ([, expectationOf]) => {
  let looks = 0;
  const got = Array.from({ length: 1000 }, (_, i) => ({
    ...firing({ group: { host: `h${i}` } }),
    get summary() {
      return `look ${looks++}`;
    },
  }));
  expect(compare(got.map((_, i) => expectationOf(i)).reverse(), got)).toEqual(ALL_MET);
  expect(looks).toBeLessThan(5 * got.length);
});
