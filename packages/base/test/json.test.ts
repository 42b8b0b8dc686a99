import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asJson } from '../src/json.ts';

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
