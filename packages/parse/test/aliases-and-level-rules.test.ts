import fc from 'fast-check';
import { expect, test } from 'vitest';
import { logFormatFaults, withDefaults } from '../src/index.ts';
import { compiledPlanOf, decode, read, TEN } from './support.ts';

const NESTED = {
  logType: 'JSON',
  aliases: { timestamp: ['at.utc', 'when'], id: ['head.id.text', 'head.id'] },
  fieldsUnder: ['body', 'user.*'],
};

test('an alias takes the first key that is present, and keys under a named parent go by their own names', () => {
  const lines = [
    { at: { utc: TEN }, head: { id: { text: 7 } }, body: { image: 'a' } },
    { when: TEN, head: { id: 8 }, user: { any: { image: 'b' } } },
  ].map((line) => JSON.stringify(line));
  expect(read(NESTED, lines)).toMatchObject([
    { timestamp: TEN, fields: { id: '7', image: 'a' } },
    { timestamp: TEN, fields: { id: '8', image: 'b' } },
  ]);
  const plan = compiledPlanOf(NESTED, ['id', 'image'], [{ field: 'image', equals: 'b' }]);
  expect(decode(plan, lines.join('\n')).entries.map(({ values }) => values)).toEqual([['8', 'b']]);
});

const BY_STATUS = {
  logType: 'JSON',
  levelRules: [
    { level: 'error', when: { field: 'status', gte: 500 } },
    { level: 'WARN', when: { any: [{ field: 'status', gte: 400 }, { level: 'DEBUG' }] } },
  ],
};

test("the first level rule that holds decides, and otherwise the record's own level stays", () => {
  const lines = ['{"status":503,"level":"info"}', '{"status":404}', '{"level":"debug"}', '{"level":"fatal"}', '{}'];
  expect(read(BY_STATUS, lines).map(({ level }) => level)).toEqual(['ERROR', 'WARN', 'WARN', 'FATAL', undefined]);
});

test('the filter finds what a full parse finds under level rules, and still skips lines', () => {
  const maybe = (...values) => fc.constantFrom(undefined, ...values);
  const line = fc.record({ status: maybe(200, '404', 500, '503'), level: maybe('info', 'debug', 'error', 'fatal') });
  const check = fc.constantFrom(
    { minLevel: 'ERROR' },
    { level: 'WARN' },
    { level: 'INFO' },
    { not: { level: 'ERROR' } },
    { field: 'level', exists: false },
    { field: 'level', contains: ['AR'] },
  );
  const property = fc.property(fc.array(line, { minLength: 20, maxLength: 40 }), check, (lines, one) => {
    const log = lines.map((each) => JSON.stringify(each)).join('\n');
    const found = (plain) => decode(compiledPlanOf(BY_STATUS, ['level'], [one], plain), log).entries;
    expect(found(false)).toEqual(found(true));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
  const plan = compiledPlanOf(BY_STATUS, ['level'], [{ minLevel: 'ERROR' }]);
  expect(decode(plan, '{"status":200}\n'.repeat(1000)).parsed).toBeLessThan(20);
});

test('a level rule with an unknown level or a bad check is a fault', () => {
  const format = withDefaults({ logType: 'JSON', levelRules: [{ level: 'BAD', when: { field: 'a' } }] });
  expect(logFormatFaults(format).map(({ path }) => path.join('.'))).toEqual([
    'levelRules.0.level',
    'levelRules.0.when',
  ]);
});

test('pairs may follow a syslog priority, and a time of day takes the date and offset beside it', () => {
  const line = '<187>date=2026-03-01 time=12:00:00 tz="+0200"';
  expect(read({ logType: 'LOGFMT' }, [line, line])).toMatchObject([{ timestamp: TEN }, { timestamp: TEN }]);
});
