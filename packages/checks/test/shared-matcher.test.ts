import { expect, test } from 'vitest';
import { sharedMatcher } from '../src/index.ts';

test('large plans share a matcher only if their checks and fields are alike', () => {
  const checks = () => Array.from({ length: 200 }, (_, i) => ({ field: 'a', equals: i }));
  const matcher = sharedMatcher(checks(), ['a', 'b']);
  const entry = { time: 0, values: ['7', '9'] };
  expect(sharedMatcher(checks(), ['a', 'b'])).toBe(matcher);
  expect(matcher(entry)).toEqual([7]);
  expect(sharedMatcher(checks(), ['b', 'a'])(entry)).toEqual([9]);
  expect(sharedMatcher(checks().reverse(), ['a', 'b'])(entry)).toEqual([192]);
});

test('an entry that a large plan has matched is not read again', () => {
  const matcher = sharedMatcher(
    Array.from({ length: 200 }, (_, i) => ({ field: 'a', equals: i })),
    ['a'],
  );
  const entry = { time: 0, values: ['7'] };
  expect(matcher(entry)).toEqual([7]);
  Object.defineProperty(entry, 'values', { get: () => expect.fail('it was read') });
  expect(matcher(entry)).toEqual([7]);
});
