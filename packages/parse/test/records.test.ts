import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinRecords } from '../../sources/src/records.ts';
import { CompiledPlan, PartDecoder, withDefaults } from '../src/index.ts';

const ALL = { field: 'plainText', exists: true };
const compiledPlanOf = (format, fields, check = ALL, plain = false) =>
  new CompiledPlan({ format: withDefaults(format), fields, checks: [check], plain });

function read(compiledPlan, { bytes, ...form }) {
  const info = { fields: { _topic: 't' }, now: Date.now(), live: false, flush: true, ...form };
  const { items } = new PartDecoder(compiledPlan).decode(bytes, info);
  return items.filter(({ wanted }) => wanted).map(({ values }) => values);
}
const messages = (texts, keyOf = String, encoding = 'utf8') =>
  joinRecords(
    texts.map((text) => text && Buffer.from(text, encoding)),
    (i) => ({ _key: keyOf(i) }),
  );
const rows = (...objects) => ({
  bytes: Buffer.from(objects.map((row) => `${JSON.stringify(row)}\n`).join('')),
  columns: Object.keys(objects[0]),
});

test('a message is one record, with its own fields', () => {
  const compiledPlan = compiledPlanOf({ logType: 'TEXT', maxRecordBytes: 16 }, [
    'plainText',
    '_key',
    '_topic',
    'parseError',
  ]);
  expect(read(compiledPlan, messages(['a\nb\r\n', null, ' \n', 'x'.repeat(20), '\ufeffé']))).toEqual([
    ['a\nb', '0', 't', undefined],
    ['x'.repeat(16), '3', 't', 'cut at maxRecordBytes (16)'],
    ['é', '4', 't', undefined],
  ]);
});

test('messages are decoded one by one', () => {
  const compiledPlan = compiledPlanOf({ logType: 'TEXT', encoding: 'utf-16le' }, ['plainText']);
  expect(read(compiledPlan, messages(['é\nb', 'c'], String, 'utf16le'))).toEqual([['é\nb'], ['c']]);
});

test('messages that are known to be in UTF-8 are not decoded again', () => {
  const { bytes, records } = messages(['é']);
  const compiledPlan = compiledPlanOf({ logType: 'TEXT', encoding: 'latin1' }, ['plainText']);
  expect(read(compiledPlan, { bytes, records: { ...records, utf8: true } })).toEqual([['é']]);
});

test('only messages with equal fields are joined', () => {
  const compiledPlan = compiledPlanOf({ logType: 'TEXT', logEntryStartRegex: '^\\S' }, ['plainText', '_key']);
  expect(
    read(
      compiledPlan,
      messages(['a', ' b', ' c', 'd'], (i) => (i < 2 ? 'x' : 'y')),
    ),
  ).toEqual([
    ['a\n b', 'x'],
    [' c', 'y'],
    ['d', 'y'],
  ]);
});

test('the filter passes every message that matches', () => {
  const message = fc
    .tuple(fc.constantFrom('INFO', 'ERROR'), fc.nat(30_000), fc.nat(2))
    .map(([level, size, indent]) => (size % 4 ? JSON.stringify({ level, pad: 'x'.repeat(size) }, null, indent) : ''));
  const compiledPlan = compiledPlanOf({ logType: 'JSON' }, ['level', '_key'], { field: 'level', equals: 'ERROR' });
  fc.assert(
    fc.property(fc.array(message, { maxLength: 20 }), (texts) => {
      const expected = texts.flatMap((text, i) => (text.includes('ERROR') ? [['ERROR', String(i)]] : []));
      expect(read(compiledPlan, messages(texts))).toEqual(expected);
    }),
  );
});

test('a message is not skipped for a first line that cannot match', () => {
  const compiledPlan = compiledPlanOf({ logType: 'LOGFMT' }, ['level', '_key'], { field: 'level', equals: 'ERROR' });
  const usual = Array(100).fill('a=1');
  for (let i = 0; i < 5; i++)
    expect(read(compiledPlan, messages([...usual, 'a=1 level=ERROR', ...usual]))).toEqual([['ERROR', '100']]);
  const spread = [...usual, 'a=1\n level=ERROR', ...usual];
  expect([usual, spread].map((texts) => messages(texts).records.oneLineEach)).toEqual([true, false]);
  expect(read(compiledPlan, messages(spread))).toEqual([['ERROR', '100']]);
});

test("TABLE maps a row's columns to fields, in any letter case", () => {
  const row = { Level: 'err', Http: { code: 500 } };
  const compiledPlan = compiledPlanOf({ logType: 'TABLE' }, ['level', 'http.code', 'plainText'], {
    field: 'level',
    equals: 'ERROR',
  });
  const many = Array.from({ length: 50 }, () => [{ ...row, Level: 'info' }, row]).flat();
  expect(read(compiledPlan, rows(...many))).toEqual(Array(50).fill(['ERROR', '500', JSON.stringify(row)]));
});

test('any other logType parses the column value', () => {
  const compiledPlan = compiledPlanOf({ logType: 'LOGFMT' }, ['plainText', 'a', 'parseError']);
  expect(read(compiledPlan, rows({ value: 'a=é' }, { value: null }))).toEqual([['a=é', 'é', undefined]]);
  expect(read(compiledPlan, rows({ line: 'a=1' }))[0][2]).toMatch(/no column is named value/);
});

test('a plan names the columns that it needs', () => {
  const columns = ['TS', 'Http', 'other', 'value'];
  const check = { field: 'http.code', exists: true };
  expect(compiledPlanOf({ logType: 'TABLE' }, ['http.code'], check).planRows(columns).columns).toEqual(['TS', 'Http']);
  expect(compiledPlanOf({ logType: 'TABLE' }, ['plainText']).planRows(columns).columns).toEqual(columns);
  expect(compiledPlanOf({ logType: 'JSON' }, ['plainText']).planRows(columns).columns).toEqual(['value']);
});

test('entries keep their fields under any logType', () => {
  const compiledPlan = compiledPlanOf({ logType: 'ACCESS', defaultFields: { message: 'm' } }, ['plainText', 'message']);
  expect(read(compiledPlan, { bytes: rows({ message: 'hi' }).bytes, entries: true })[0][1]).toBe('hi');
});
