import { RegExpParser, visitRegExpAST } from '@eslint-community/regexpp';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { alphabetOf } from '../src/regex/alphabet.ts';
import { automatonOf } from '../src/regex/automaton.ts';
import { safeLengths } from '../src/regex/cost.ts';
import { compileCaptures, compileRegex } from '../src/regex/index.ts';
import { compileLinear } from '../src/regex/linear.ts';

const MIB = 1 << 20;

function studied(source, flags = '') {
  const tree = new RegExpParser().parsePattern(source);
  const groups = [];
  visitRegExpAST(tree, { onCapturingGroupEnter: (group) => groups.push(group) });
  const alphabet = alphabetOf(tree, flags);
  return {
    linear: () => compileLinear(tree, groups, alphabet),
    safeLength: () => safeLengths(automatonOf(tree, alphabet), alphabet)(Infinity),
  };
}

const UNITS = [
  'a',
  'a',
  'b',
  'b',
  'K',
  ' ',
  '.',
  '\\s',
  '\\S',
  '\\w',
  '\\W',
  '[^a]',
  '[a-k]',
  'é',
  'ſ',
  '😀',
  '[]',
  '[^]',
];
const REPEATS = ['', '', '', '*', '+', '?', '*?', '+?', '??', '{2}', '{0,2}', '{1,2}?', '{2,}'];
const { pattern } = fc.letrec((tie) => ({
  pattern: fc.array(tie('sequence'), { minLength: 1, maxLength: 2 }).map((list) => list.join('|')),
  sequence: fc.array(tie('element'), { maxLength: 3 }).map((list) => list.join('')),
  element: fc.oneof(
    { maxDepth: 3 },
    { weight: 5, arbitrary: fc.tuple(fc.constantFrom(...UNITS), fc.constantFrom(...REPEATS)).map((t) => t.join('')) },
    { weight: 1, arbitrary: fc.constantFrom('^', '$', '\\b', '\\B', '(?<=a+)', '(?<!b)') },
    {
      weight: 4,
      arbitrary: fc
        .tuple(fc.constantFrom('(', '(?:'), tie('pattern'), fc.constant(')'), fc.constantFrom(...REPEATS))
        .map((t) => t.join('')),
    },
  ),
}));
const text = fc.string({ unit: fc.constantFrom(...'aaabbkKs \n\r\u00a0\u212aÉ😀', '\ud83d'), maxLength: 6 });
const filled = (matches) => [...matches].map((match) => [...match].map((capture) => capture ?? ''));

test('the linear engine finds what JavaScript finds', () => {
  const ending = fc.constantFrom('', '', '(?=(b)|$)');
  const flagsOf = fc.constantFrom('', 'i', 's');
  fc.assert(
    fc.property(pattern, ending, flagsOf, fc.array(text, { minLength: 5 }), (start, end, flags, texts) => {
      const source = start + end;
      fc.pre(source.length < 60);
      const linear = studied(source, flags).linear();
      const plain = source.replace(/\(\?(=|<[=!])/g, '(?:');
      const chosen = compileRegex(plain, { ignoreCase: flags === 'i', dotAll: flags === 's' });
      for (const each of texts) {
        const expected = filled(each.matchAll(new RegExp(source, `${flags}g`)));
        expect(filled(linear.matches(each))).toEqual(expected);
        expect(linear.test(each)).toBe(expected.length > 0);
        expect(chosen.test(each)).toBe(new RegExp(plain, flags).test(each));
      }
    }),
  );
});

test.each([
  'connection (refused|reset)',
  'from (\\S+)',
  '\\b\\d+ms',
  '^\\d{4}-',
  '^(\\S+) (\\S+) \\[([^\\]]+)\\] (.*)$',
  '^(?!.*health).*error',
  '(?<=user=)\\w+',
  '\\b(\\w+) \\1\\b',
  '(\\d{1,3}\\.){3}\\d{1,3}',
  'a.{20}b',
  '(\\w+\\s?)+',
])('%s is native on any line', (source) => expect(studied(source).safeLength()).toBe(Infinity));

test.each([
  ['\\s+$', 1000, 10_000],
  ['(\\S+) foo', 1000, 10_000],
  ['a.*b', 1000, 10_000],
  ['(\\w+)=("[^"]*"|\\S*)', 1000, 10_000],
  ['^(.*?) \\[(.*?)\\] (\\w+) (.*?) - (.*)', 300, 2000],
  ['^(\\w+\\s?)+$', 5, 30],
  ['(a|a)*b', 5, 30],
  ['^(a?){40}a{40}$', -1, 30],
])('%s is native up to between %d and %d characters', (source, least, most) => {
  expect(studied(source).safeLength()).toBeGreaterThanOrEqual(least);
  expect(studied(source).safeLength()).toBeLessThan(most);
});

// On the native engine each of these takes minutes at the least, which the test's time limit would show.
test.each([
  ['\\s+$', `${' '.repeat(MIB)}x`],
  ['(\\S+) foo', ` foo${'x'.repeat(MIB)}`],
  ['.*a.*a.*b', `b${'a'.repeat(MIB)}`],
  ['(?i)^(\\w+\\s?)+$', `${'a'.repeat(MIB)}!`],
  ['\\d+(?=ms)', `ms${'1'.repeat(MIB)}`],
])('%s does not stall', (source, line) => {
  expect(compileRegex(source).test(line)).toBe(false);
  expect(compileCaptures(source).exec(line)).toBeNull();
});

test.each([
  ['(a+)+\\1b', /backreference/],
  ['(?=.*a)(?=.*b)', /lookahead.*Start it with \^/],
  ['^(\\w+\\s?)+(?!x)$', /lookaround/],
  ['(', /Unterminated group/],
])('%s is refused', (source, reason) => expect(() => compileRegex(source)).toThrow(reason));

test('names and repeated matches are the same on short and long lines', () => {
  const pairs = compileCaptures('(?P<key>\\w+)=(.*?)(?= \\w+=|$)');
  expect(pairs.names).toEqual([undefined, 'key', undefined]);
  for (const value of ['two words', 'é😀 '.repeat(5000)]) {
    expect(pairs.all(`a=${value} b=1`).map((match) => match.slice(1))).toEqual([
      ['a', value],
      ['b', '1'],
    ]);
  }
  expect(pairs.all('a=1 '.repeat(MIB / 4))).toBeUndefined();
});

test('large counts and deep loops work', () => {
  expect(compileRegex('x{2500,}').test('x'.repeat(2499))).toBe(false);
  expect(compileRegex('x{2500,}').test('x'.repeat(5000))).toBe(true);
  expect(compileRegex('^(?:(a)|(b)|(c)|(d))*$').test('d'.repeat(4 * MIB))).toBe(true);
});

test('a lookahead in a loop matches as well on the hundredth line as on the first', () => {
  const pattern = '^(?:(?=(?<next>c))c)*ab';
  const [regex, capturing] = [compileRegex(pattern), compileCaptures(pattern)];
  for (let i = 0; i < 100; i++) expect([regex.test('cab'), capturing.exec('cab')?.[1]]).toEqual([true, 'c']);
});
