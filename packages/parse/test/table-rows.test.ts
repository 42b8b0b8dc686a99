import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { dialectOf } from '../src/formats/delimited.ts';
import { RowStage } from '../src/formats/table-rows.ts';
import { blockOf } from '../src/framing/block.ts';
import { withDefaults } from '../src/index.ts';

const delimiter = fc.constantFrom(',', '\t', ' ');

test('the quick look misses no open quote', () => {
  const line = fc.string({ unit: fc.constantFrom('"', '"', ',', '\t', ' ', 'a'), maxLength: 8 });
  fc.assert(
    fc.property(delimiter, line, (character, text) => {
      const { isOpen, mayBeOpen } = dialectOf(character);
      if (isOpen(text)) expect(mayBeOpen(Buffer.from(`"${text}"`), 1, text.length + 1)).toBe(true);
    }),
    { numRuns: cases(3000) },
  );
});

test('a block that is passed on whole has the rows that a look at each line finds', () => {
  const usual = fc.constantFrom('1,a', '"b c",2', '3,"d ""e"""', '4,""');
  const odd = fc.constantFrom(
    '',
    ',',
    'x,y',
    '5,"open',
    'shut",6',
    'time,ip4',
    'MSG,time',
    '# 7',
    `8,${'a'.repeat(50)}`,
  );
  const blocks = fc.array(fc.array(fc.oneof(usual, usual, usual, odd), { minLength: 1, maxLength: 4 }));
  const header = fc.constantFrom('time,msg', 'time,ip4');
  fc.assert(
    fc.property(header, fc.boolean(), blocks, (names, isNamed, lines) => {
      const settings = withDefaults({
        logType: 'TABLE',
        maxRecordBytes: 40,
        ...(isNamed && { columns: names.split(',') }),
      });
      // Lines that come in an envelope are looked at one by one.
      const [quick, plain] = [undefined, { stream: 'stdout', time: '' }].map((wrapper) => {
        const stage = new RowStage(settings, undefined);
        const push = (rows) => stage.push({ ...blockOf(rows), wrappers: wrapper && rows.map(() => wrapper) });
        return [...[[names], ...lines].flatMap(push), ...stage.flush()].flatMap(
          ({ text, starts, ends, header, error }) =>
            starts.map((start, i) => [text.slice(start, ends[i]), header, error]),
        );
      });
      expect(quick).toEqual(plain);
    }),
    { numRuns: cases(1000) },
  );
});
