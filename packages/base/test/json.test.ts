import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asJson, isSameJson } from '../src/json.ts';

test('asJson gives what a trip through JSON does, and shares what that leaves alone', () => {
  const anything = fc.anything({
    withNullPrototype: true,
    withDate: true,
    key: fc.constantFrom('a', 'b', '1', '__proto__'),
  });
  fc.assert(
    fc.property(anything, (part) => {
      const plain = JSON.parse(JSON.stringify({ part }));
      expect(asJson({ part })).toStrictEqual(plain);
      expect(JSON.stringify(asJson({ part }))).toBe(JSON.stringify(plain));
      expect(asJson(plain)).toBe(plain);
    }),
  );
});

test('isSameJson agrees with isDeepStrictEqual', () => {
  const key = fc.constantFrom('0', 'length', '__proto__');
  const small = fc.anything({ key, values: [fc.constantFrom(0, '0', null)], maxDepth: 2, maxKeys: 2 });
  const text = small.map((value) => JSON.stringify(value));
  fc.assert(
    fc.property(text, text, (one, other) => {
      const [a, b] = [JSON.parse(one), JSON.parse(other)];
      expect(isSameJson(a, b)).toBe(isDeepStrictEqual(a, b));
      expect(isSameJson(a, JSON.parse(one))).toBe(true);
    }),
    { numRuns: 2000 },
  );
  expect(isSameJson({ a: 1, b: 2 }, { b: 2, a: 1 })).toBe(true);
});
