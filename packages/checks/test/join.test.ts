import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Alternatives, anyOf, compileCheck, fieldsOf } from '../src/index.ts';

const FIELDS = ['a', 'b', 'c', 'd'];
const text = fc.constantFrom('x', 'X', 'xy', 'yx');
const tests = fc.array(
  fc.tuple(fc.constantFrom(...FIELDS), fc.constantFrom('in', 'contains', 'startsWith', 'endsWith'), text, fc.boolean()),
  { minLength: 1, maxLength: 40, size: 'max' },
);

test('alternatives have one list for each way to test a field, and hold where any of them does', () => {
  fc.assert(
    fc.property(tests, fc.tuple(...FIELDS.map(() => fc.option(text, { nil: undefined }))), (given, values) => {
      const any = given.map(([field, operator, one, ignoreCase]) => ({ field, [operator]: [one], ignoreCase }));
      const alternatives = new Alternatives();
      for (const one of given) alternatives.addText(...one);
      const joined = alternatives.joined();
      expect(JSON.stringify(joined)).toBe(JSON.stringify(anyOf(any)));
      expect(joined.any ?? [joined]).toHaveLength(new Set(given.map((one) => String(one.toSpliced(2, 1)))).size);
      expect(fieldsOf(joined)).toEqual(fieldsOf({ any }));
      expect(compileCheck(joined, FIELDS)({ time: 0, values })).toBe(
        compileCheck({ any }, FIELDS)({ time: 0, values }),
      );
    }),
  );
});
