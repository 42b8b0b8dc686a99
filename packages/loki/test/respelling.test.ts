// RE2's regexes and Go's templates keep their meaning in LogBuddy's spelling.
import { fillPlaceholders } from '@logbuddy/base';
import { compileCaptures, compileRegex } from '@logbuddy/checks';
import fc from 'fast-check';
import { RE2JS } from 're2js';
import { expect, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { regexOf } from '../src/regex.ts';
import { inAnnotation, templateOf } from '../src/templates.ts';

const atom = fc.constantFrom(
  ...[
    'a',
    'B',
    'é',
    '.',
    '-',
    ']',
    '{',
    'x{,2}',
    '\\.',
    '\\s',
    '\\S',
    '\\d',
    '\\W',
    '\\x41',
    '\\x{e9}',
    '\\141',
    '\\n',
    '\\Qa.\\E',
    '😀',
  ],
  ...[
    '[a-c]',
    '[^a]',
    '[]a]',
    '[^]a]',
    '[a-]',
    '[[:upper:]]',
    '[[:^alpha:]1]',
    '[\\s\\d]',
    '[^\\S\\n]',
    '[\\]\\-]',
    '[[]',
    '[é]',
  ],
);
const mark = fc.constantFrom('^', '$', '\\A', '\\z', '\\b', '(?i)', '(?s)', '(?m)', '(?-i)', '(?U)');
const { regex } = fc.letrec((tie) => ({
  regex: fc
    .array(fc.oneof(mark, tie('item'), tie('item'), tie('item')), { minLength: 1, maxLength: 4 })
    .map((all) => all.join('')),
  group: fc
    .tuple(fc.constantFrom('(', '(?:', '(?i:', '(?s-i:'), tie('regex'), atom)
    .map(([open, a, b]) => `${open}${a}|${b})`),
  item: fc.oneof(
    { maxDepth: 2 },
    fc.tuple(atom, fc.constantFrom('', '', '', '*', '+', '?', '+?', '{1,2}')).map((all) => all.join('')),
    tie('group'),
  ),
}));
const text = fc.string({ unit: fc.constantFrom(...'aaAbBéÉ1.-][{ \n\r\v\u00a0'), maxLength: 5 });

test('a regex finds what RE2 finds', () => {
  fc.assert(
    fc.property(regex, fc.array(text, { minLength: 20, maxLength: 20 }), (re2, texts) => {
      const plain = RE2JS.compile(re2);
      let [anywhere, whole] = [];
      try {
        [anywhere, whole] = [compileCaptures(regexOf(re2)), compileRegex(regexOf(re2, true))];
      } catch (error) {
        // The start or end of a line is a look-around, which the linear-time engine cannot run. The rule is left out.
        fc.pre(!(re2.includes('(?m)') && /could take too long|has lookaround/.test(error.message)));
        throw error;
      }
      for (const one of texts) {
        const matcher = plain.matcher(one);
        expect(anywhere.exec(one)?.[0], JSON.stringify(one)).toBe(matcher.find() ? matcher.group() : undefined);
        expect(whole.test(one), JSON.stringify(one)).toBe(plain.matches(one));
      }
    }),
    { numRuns: cases(200) },
  );
});

test.each([
  ['{{ $labels.a }}{{$labels.none}}/{{ .Labels.a | toUpper }}/{{ index $labels "a" }}', 0, 'x/X/x'],
  ['{{ $value }}', 1 / 3, '0.3333333333333333'],
  ['{{ $value }} {{ .Value }}', 0.00001, '1e-05 1e-05'],
  ['{{ $value | printf "%.2f" }} {{ printf "%06.1f%% of %q" $value $labels.a }}', 0.125, '0.12 0000.1% of "x"'],
  [
    '{{ $value | printf "%.0f" }} {{ $value | printf "%.1e" }} {{ $value | printf "{%.3g}" }}',
    1234.5,
    '1234 1.2e+03 {1.23e+03}',
  ],
  [
    '{{ humanize $value }} {{ $value | humanize1024 }} {{ $value | humanizeDuration }}',
    1_234_567,
    '1.235M 1.177Mi 14d 6h 56m 7s',
  ],
  [
    '{{ $value | humanizePercentage }} {{ $value | humanizeDuration }} {{ (humanize $value) }}',
    0.12346,
    '12.35% 123.5ms 123.5m',
  ],
  ['{{ $value | humanizeTimestamp }}', 1_435_065_580.12, '2015-06-23 13:19:40.12 +0000 UTC'],
  ['{{ humanizeTimestamp $value }}', 1_435_065_580, '2015-06-23 13:19:40 +0000 UTC'],
  [
    'a \n{{- $labels.a -}}\n b{{/* why */}} {{ "{{value}}" }} {"a":{"b":{{ $value }}}}',
    1,
    'axb {{value}} {"a":{"b":1}}',
  ],
])('%s', (go, value, printed) => {
  expect(fillPlaceholders(templateOf(go, inAnnotation), { value, group: { a: 'x' } }, String)).toBe(printed);
});
