import { cachedDataVersionTag } from 'node:v8';
import { expect, test } from 'vitest';
import { runOnce } from '../src/v8.ts';

test('cached code is still valid after runOnce, even if the work fails', () => {
  const tag = cachedDataVersionTag();
  expect(runOnce(() => 7)).toBe(7);
  expect(() => runOnce(() => JSON.parse('{'))).toThrow(SyntaxError);
  expect(cachedDataVersionTag()).toBe(tag);
});
