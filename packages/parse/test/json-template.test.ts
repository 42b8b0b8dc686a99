// Long JSON records are read by comparing their bytes with those of an earlier one.
import { dataViewOf } from '@logbuddy/base';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Projector } from '../src/fields/projector.ts';
import { plainJson } from '../src/formats/json.ts';
import { endOfScalar, RESPELLED, WITHOUT_MARKS } from '../src/formats/json-bytes.ts';
import { JsonTemplate } from '../src/formats/json-template.ts';
import { compiledPlanOf, decode, TEN } from './support.ts';

const NUMBERS = ['0', '7', '70', '-7', '-0', '0.50', '5e2', '5E+2', '1e-2', '12345678901234567890', 'true', 'false'];
const STRINGS =
  String.raw`"" "a" "ab" "a\"" "a\\" "C:\\x\/y\n" "\u00e9\uD83D\ude00" "é" "\u007f" "a\",\"b" "[\"a\"]"`.split(' ');
const FAULTY = String.raw`01 1. .5 - 1e +1 1x tru falsy NaN null [] {} "a "a\ "\q" "\u12" "\u12g4" "\x41" "a""`.split(
  ' ',
);
const LONG = [
  `"${'a'.repeat(126)}"`,
  `"${'a'.repeat(127)}"`,
  `"${'é'.repeat(70)}"`,
  '"a\tb"',
  '"\x7f\x7f\x7f\x7f\x7f\x7fð\x7f"',
];
const sound = fc.constantFrom(...NUMBERS, ...STRINGS, ...LONG);
const scalar = fc.oneof({ weight: 12, arbitrary: sound }, fc.constantFrom(...FAULTY));

const lineOf = ([a, b, c, d, e]) =>
  `{"time":"${TEN}","level":"info","a":${a},"${'k'.repeat(800)}":${b},"n":{"c": ${c} ,"l":[${d},${e}]},"z":1}`;
const five = (one) => fc.array(one, { minLength: 5, maxLength: 5 });
/** Of each value, whether it is another than the usual record's; what follows the record; and a byte to put in the place of one. */
const change = fc.record({
  values: five(fc.option(scalar, { freq: 2 })),
  tail: fc.constantFrom(...Array(20).fill(''), ' ', 'x}'),
  damage: fc.oneof(
    { weight: 5, arbitrary: fc.constant(null) },
    fc.tuple(fc.nat(), fc.constantFrom(...Buffer.from('"\\,} 1\xff\xc3', 'latin1'))),
  ),
});

function logOf(usual, changes, end = '\n') {
  const lines = changes.map(({ values, damage, tail = '' }) => {
    const bytes = Buffer.from(lineOf(values.map((value, i) => value ?? usual[i])) + tail);
    // The long key is left out, or nearly all damage would be in it.
    if (damage) bytes.set([damage[1]], (bytes.length - 60 + (damage[0] % 140)) % bytes.length);
    return bytes;
  });
  const first = Array(20).fill(Buffer.from(lineOf(usual)));
  return [...first, ...lines].map((line) => Buffer.concat([line, Buffer.from(end)]));
}

/** The entries by the fast paths and by the plain one. A block gives up its fast path after a few misses, so blocks are short. */
function bothWays(fields, checks, lines) {
  const cuts = lines.flatMap((_, i) => (i % 5 === 0 ? Buffer.concat(lines.slice(0, i)).length : []));
  const planOf = (plain) => compiledPlanOf({ logType: 'JSON' }, fields, checks, plain);
  return [false, true].map((plain) => decode(planOf(plain), Buffer.concat(lines), cuts).entries);
}

test('a scalar ends where JSON says, and is marked unless its text is as it is spelled', () => {
  const piece = fc.constantFrom(...NUMBERS, ...'"\\u/n-+.e01aé\x7f\x1f !#[]', 'u00e9', 'abcd');
  const written = fc.oneof(
    scalar,
    fc.string({ unit: piece, maxLength: 3 }),
    fc.string({ unit: piece }).map((text) => `"${text}"`),
  );
  fc.assert(
    fc.property(written, (token) => {
      const found = endOfScalar(dataViewOf(Buffer.from(token + '\n'.repeat(9))), 0);
      const isWhole = found >= 0 && (found & WITHOUT_MARKS) === Buffer.byteLength(token);
      const parsed = plainJson.parse(`{"a":${token}}`);
      const isScalar = typeof parsed !== 'string' && !/^(?:[[{ ]|null|NaN)|\\x| $/.test(token.replaceAll('\\\\', ''));
      expect(isWhole).toBe(isScalar);
      if (isWhole && (found & RESPELLED) === 0) expect(parsed.get('a')).toBe(token.replace(/^"|"$/g, ''));
    }),
    { numRuns: 5000 },
  );
});

test.each([
  ['read from their block', ['a', 'n.c', 'n.l.1', 'parseError', 'plainText']],
  ['read from their text', ['a', 'n.c', 'n.l.1', 'parseError', 'plainText', 'timestamp']],
])('long records, sound or damaged and %s, give what the general parser gives', (_, fields) => {
  const exec = vi.spyOn(JsonTemplate.prototype, 'exec');
  fc.assert(
    fc.property(
      five(sound),
      fc.array(change, { minLength: 30, maxLength: 60 }),
      fc.constantFrom('\n', '\r\n'),
      (usual, changes, end) => {
        const [fast, plain] = bothWays(fields, undefined, logOf(usual, changes, end));
        expect(fast).toEqual(plain);
      },
    ),
  );
  expect(exec.mock.results.filter(({ value }) => value).length).toBeGreaterThan(1000);
  exec.mockRestore();
});

test('a keyword is found in any value of a long record, however JSON spells it and whether or not it changes', () => {
  const KEYWORDS = ['sekurlsa::', '\\mimilib.dll', '123456789', 'a/long/path/with/slashes', 'kkkkkkkkkk'];
  const word = fc.constantFrom(
    ...String.raw`"a" "SEKURLSA::" "xxsekurlsa::x" "sekurlsa:" "sek\u0075rlsa::" "C:\\mimilib.dll" "mimilib.dll"`.split(
      ' ',
    ),
    ...String.raw`123456789 91234567890 12345678 "a\/long\/path\/with\/slashes" "\u0041"`.split(' '),
  );
  const value = fc.oneof({ weight: 5, arbitrary: fc.constant('"plain"') }, word);
  const changed = fc.record({ values: five(fc.option(value, { freq: 2 })) });
  // Only a set of over a dozen checks has an index.
  const others = Array.from({ length: 12 }, (_, i) => ({ field: 'a', equals: `other ${i}` }));
  fc.assert(
    fc.property(
      five(value),
      fc.array(changed, { minLength: 30 }),
      fc.subarray(KEYWORDS, { minLength: 1 }),
      (usual, changes, contains) => {
        const log = logOf(usual, changes);
        const check = { field: '*', contains, ignoreCase: true };
        // A check with no text keeps the raw-text filter from leaving out records.
        const checks = [check, ...others, { not: { field: 'a', exists: true } }];
        const [fast] = bothWays(['a', 'plainText'], checks, log);
        expect(fast).toEqual(bothWays(['a', 'plainText'], [check], log)[1]);
      },
    ),
  );
});

test('a record with a thousand values spares the general parser', () => {
  const parse = vi.fn(plainJson.parse);
  const projector = new Projector({ ...plainJson, parse }, [['l.999']]);
  const read = (last) => projector.read(JSON.stringify({ l: [...Array(999).fill(last % 7), last] }));
  for (let i = 0; i < 100; i++) expect(read(i)).toEqual([String(i)]);
  expect(parse.mock.calls.length).toBeLessThan(20);
});

test('a record far longer than its template, with a key beyond ASCII, is read whole', () => {
  const projector = new Projector(plainJson, [['a']]);
  const read = (a) => projector.read(JSON.stringify({ ['é'.repeat(800)]: 1, a }));
  for (let i = 0; i < 20; i++) read(1);
  expect(read('é'.repeat(100_000))).toEqual(['é'.repeat(100_000)]);
});
