import fc from 'fast-check';
import { loadAll } from 'js-yaml';
import { expect, test } from 'vitest';
import { YAML_OPTIONS } from '../src/documents.ts';
import { parseSimpleYaml } from '../src/simple-yaml.ts';

const RULE = `---
title: It's a rule # a comment
description: |
    Two lines: one

      # and an indented one
references:
- https://example.com/a#b
detection:
    selection:
        - Image|endswith: '\\a''b.exe'
          User:
              # a comment
              - "x y"
              - -1
        -   Empty:
            Other: null
    keywords:
        '|all':
            - 😀 a:b
    condition: 1 of selection*
`;

test.each([RULE, RULE.replaceAll('\n', '\r\n')])('reads a usual rule as the library does', (text) => {
  expect([parseSimpleYaml(text)]).toEqual(loadAll(text, YAML_OPTIONS));
});

test('a line of megabytes is read or left to the library', () => {
  for (const line of ['a '.repeat(4e6), ' '.repeat(8e6), "'".repeat(8e6), '\n'.repeat(8e6)]) {
    expect(() => parseSimpleYaml(`a: ${line}[: :\n`)).not.toThrow();
  }
});

test('whatever it reads of an edited rule, the library reads the same', () => {
  const piece = fc.constantFrom(
    ...' \n\t\r:-#\'"|>[]{},&*!%@?~\\a\xa0\x85é',
    ...['', '', '  ', '\n  ', '\n    ', ': ', '- ', ' #', '|\n', '---', '...', '<<', 'null', '__proto__', '\ntitle: '],
    ...['\ud83d', '\ufeff', '\ufffd', "'<<': ", "'': ", '\n- ', ' \n', "''"],
  );
  const breaks = [...RULE.matchAll(/^ *|$|: ?|- /gm)].flatMap(({ 0: found, index }) => [index, index + found.length]);
  const place = fc.oneof(fc.nat(RULE.length), fc.constantFrom(...breaks));
  const edit = fc.tuple(place, fc.constantFrom(0, 0, 1, 2, 5, 20, 1000), fc.array(piece, { maxLength: 2 }));
  let read = 0;
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
      const text = edits.reduce((all, [at, cut, put]) => all.slice(0, at) + put.join('') + all.slice(at + cut), RULE);
      const simple = parseSimpleYaml(text);
      if (simple && ++read) expect(JSON.stringify([simple])).toBe(JSON.stringify(loadAll(text, YAML_OPTIONS)));
    }),
    { numRuns: 2000 },
  );
  expect(read).toBeGreaterThan(100);
});
