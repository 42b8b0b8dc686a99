import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compiledPlanOf, decode } from './support.ts';

const FORMATS = [
  { fullLogEntryRegex: String.raw`^(?<level>I|W|E)\d{2} (?<message>.*)` },
  { fullLogEntryRegex: String.raw`(?i)^\S+ (?:x|y )?(?<level>info|error|e)\b` },
  { fullLogEntryRegex: String.raw`^\S+\n(?<level>I|E): `, logEntryStartRegex: '^x' },
  { fullLogEntryRegex: String.raw`^(?:(?<level>I|E)\d+ )?`, keyValuePairRegex: String.raw`(\w+)=(\w+)` },
  { fullLogEntryRegex: '^x+ (?<level>I|E) ', keyValuePairRegex: String.raw`(\w+)=(\w+)` },
].map((format) => ({ logType: 'CUSTOM', ...format }));

test('the filter for a group that is a choice of words finds what a full parse finds', () => {
  const piece = fc.constantFrom(
    'I',
    'E',
    'e',
    'ERROR',
    'x',
    'y ',
    '01 ',
    ' ',
    ': ',
    'level=error',
    '\n',
    '\r\n',
    'E01 ',
    'x E ',
    'x\nE: ',
  );
  const log = fc.array(piece, { minLength: 30, maxLength: 120 }).map((pieces) => pieces.join(''));
  const check = fc.constantFrom({ level: 'ERROR' }, { level: 'INFO' }, { field: 'level', exists: true });
  const property = fc.property(fc.constantFrom(...FORMATS), log, check, (format, text, one) => {
    const found = (plain) => decode(compiledPlanOf(format, ['level', 'plainText'], [one], plain), text).entries;
    expect(found(false)).toEqual(found(true));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('lines of another level are skipped, also where the level starts the line', () => {
  const plan = compiledPlanOf(FORMATS[0], ['level'], [{ level: 'ERROR' }]);
  expect(decode(plan, 'I01 see E01 above\n'.repeat(1000)).parsed).toBeLessThan(20);
});
