import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { peekGzip, Unpacker } from '../src/files/gzip.ts';

/** A member whose header has the optional parts that `flags` asks for. */
function member(text, flags) {
  const plain = gzipSync(text);
  plain[3] = flags;
  const parts = [
    flags & 4 ? '\x03\0a\0c' : '',
    flags & 8 ? 'app.log\0' : '',
    flags & 16 ? 'note\0' : '',
    flags & 2 ? 'ck' : '',
  ];
  return Buffer.concat([plain.subarray(0, 10), Buffer.from(parts.join('')), plain.subarray(10)]);
}

const members = fc.array(fc.tuple(fc.string(), fc.constantFrom(1, 30, 9000), fc.nat(31)), {
  minLength: 1,
  maxLength: 4,
});

test('all members come out, however the input is cut and whatever follows them', async () => {
  const ends = fc.constantFrom('', '\0\0\0', 'junk', '\0junk', '\x1f\x8b');
  await fc.assert(
    fc.asyncProperty(members, ends, fc.constantFrom(3, 20, 5000), async (members, end, step) => {
      const texts = members.map(([text, times]) => text.repeat(times));
      const packed = Buffer.concat([
        ...members.map(([, , flags], i) => member(texts[i], flags)),
        Buffer.from(end, 'latin1'),
      ]);
      const unpacker = new Unpacker((target, at) => packed.copy(target, 0, at, at + step), 1);
      const target = Buffer.alloc(texts.join('').length + 1);
      expect(target.toString('utf8', 0, await unpacker.read(target, 0))).toBe(texts.join(''));
      expect(peekGzip(packed, 100).toString()).toBe(texts.join('').slice(0, 100));
      expect(unpacker.unfinished).toBe(end === '\x1f\x8b');
      if (/^\0*$/.test(end)) unpacker.finish();
      else expect(() => unpacker.finish()).toThrow(/broken gzip/);
    }),
  );
});
