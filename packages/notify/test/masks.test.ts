import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Masks } from '../src/masks.ts';

test('a text that comes again is masked as at first, and gives the same secrets', () => {
  const word = fc.constantFrom('password=hunter2', 'Bearer abc.def', 'token: "a b"', 'key', 'x'.repeat(7000));
  const used = new Masks();
  fc.assert(
    fc.property(fc.array(word, { maxLength: 4 }), (words) => {
      const [found, fresh] = [new Set<string>(), new Set<string>()];
      expect(used.apply(words.join(' '), found)).toBe(new Masks().apply(words.join(' '), fresh));
      expect([...found]).toEqual([...fresh]);
    }),
    { numRuns: 500 },
  );
});
