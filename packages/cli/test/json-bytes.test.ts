import { escapeJson } from '@logbuddy/base';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonBytes } from '../src/terminal/json-bytes.ts';

test('texts come out as `escapeJson` gives them, and what was taken stays as it is', () => {
  const short = fc.oneof(fc.string(), fc.string({ unit: 'binary' }), fc.constantFrom('"\\', '\x7f', '\ud800'));
  const text = fc.tuple(short, fc.constantFrom(1, 1, 1, 9000)).map(([piece, times]) => piece.repeat(times));
  fc.assert(
    fc.property(fc.array(text), (texts) => {
      const out = new JsonBytes();
      const pieces = texts.flatMap((each) => {
        out.escaped(each);
        out.raw('é\n');
        return out.take();
      });
      expect(Buffer.concat(pieces).toString() === texts.map((each) => `${escapeJson(each)}é\n`).join('')).toBe(true);
    }),
    { numRuns: 30 },
  );
});
