import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PartDecoder } from '../src/index.ts';
import { compiledPlanOf, decode, info, read, TEN } from './support.ts';

const MULTILINE = { logType: 'TEXT', logEntryStartRegex: '^\\S' };
const texts = (format, content) => read(format, content).map(({ plainText }) => plainText);
const at = (seconds) => new Date(Date.parse(TEN) + 1000 * seconds).toISOString();
const docker = (log, more = {}) => JSON.stringify({ log, stream: 'stdout', ...more, time: TEN });

test('usual and odd lines in any order are split as a plain split would, and the filter finds each match', () => {
  const usual = fc.nat(70).map((count) => Array(count).fill('abc'));
  const odd = fc
    .constantFrom('', ' \t', ' hit', 'hit', '\ufeffhit', '\uff21', `hit${'x'.repeat(20)}`)
    .map((line) => [line]);
  const logs = fc.array(fc.oneof(usual, odd, odd)).map((runs) => ['first', ...runs.flat()]);
  const format = { logType: 'TEXT', maxRecordBytes: 16 };
  const compiledPlans = [undefined, [{ field: 'plainText', contains: ['hit'] }]].map((checks) =>
    compiledPlanOf(format, ['plainText'], checks),
  );
  fc.assert(
    fc.property(logs, fc.constantFrom('\n', '\r\n'), (lines, end) => {
      const records = lines.filter((line) => line.trim()).map((line) => line.replace('\ufeff', '').slice(0, 16));
      const [all, hits] = compiledPlans.map((compiledPlan) =>
        decode(compiledPlan, lines.join(end) + end).entries.map(({ values }) => values[0]),
      );
      expect(all).toEqual(records);
      expect(hits).toEqual(records.filter((line) => line.includes('hit')));
    }),
  );
});

test('lines that start no record join the one before, with the blank lines between', () => {
  expect(texts(MULTILINE, ' orphan\r\na\r\n\r\n b\r\n\r\nc\n')).toEqual([' orphan', 'a\n\n b', 'c']);
});

test('a record of many lines is cut once, and the next is whole', () => {
  expect(read({ ...MULTILINE, maxRecordBytes: 16 }, `a\n${' more\n'.repeat(50)}b\n`)).toMatchObject([
    { plainText: 'a\n more\n more\n m', parseError: 'cut at maxRecordBytes (16)' },
    { plainText: 'b', parseError: undefined },
  ]);
});

test('a record waits for flushMillis, and a half-written line for longer', () => {
  const decoder = new PartDecoder(compiledPlanOf({ ...MULTILINE, flushMillis: 300 }, ['plainText']));
  decoder.decode(Buffer.from('a\n'), info(false));
  expect(decoder.flushAfter(5000)).toBe(300);
  decoder.decode(Buffer.from(' b'), info(false));
  expect(decoder.flushAfter(5000)).toBe(5000);
  expect(decoder.decode(Buffer.alloc(0), info(true)).items[0].values).toEqual(['a\n b']);
  expect(decoder.flushAfter(5000)).toBeUndefined();
});

test("CRI pieces join by stream, and take the first one's time", () => {
  const lines = [
    `${at(0)} stdout P pay`,
    `${at(1)} stderr F slow`,
    `${at(1)} stderr F`,
    `${at(2)} stdout F ment`,
    'stray',
  ];
  expect(read({ logType: 'TEXT', envelope: 'cri' }, lines)).toMatchObject([
    { message: 'slow', timestamp: at(1), fields: { _stream: 'stderr' } },
    { message: 'payment', timestamp: at(0), fields: { _stream: 'stdout' } },
    { message: 'stray', parseError: 'not in the cri envelope' },
  ]);
});

test('a busy stream does not hold back the last record of a quiet one', () => {
  const decoder = new PartDecoder(compiledPlanOf({ ...MULTILINE, envelope: 'cri' }, ['plainText']));
  const lines = [`${at(0)} stderr F boom`, `${at(0)} stdout F a`, `${at(0)} stderr F  at f`, `${at(2)} stdout F b`, ''];
  const { items } = decoder.decode(Buffer.from(lines.join('\n')), info(false));
  expect(items.filter(({ wanted }) => wanted).map(({ values }) => values[0])).toEqual(['boom\n at f', 'a']);
});

test("Docker lines are unescaped and joined, and the record's own time wins", () => {
  const lines = [
    docker('{"msg":"é <a> \\"b').replace('<', '\\u003c'),
    docker('\\" é"}\r\n', { attrs: { tag: 'x' } }).replace('é', '\\u00e9'),
    docker(`{"time":"${at(5)}"}\n`),
    docker('\n'),
  ];
  expect(read({ logType: 'JSON', envelope: 'docker' }, lines)).toMatchObject([
    { message: 'é <a> "b" é', timestamp: TEN },
    { timestamp: at(5) },
  ]);
});

test('the limit is on what an envelope holds', () => {
  const lines = [docker('short\n'), ...Array(9).fill(docker('0123456789')), docker('\n'), docker('next\n')];
  expect(texts({ logType: 'TEXT', envelope: 'docker', maxRecordBytes: 16 }, lines)).toEqual([
    'short',
    '0123456789012345',
    'next',
  ]);
});

test.each([
  ['utf-16le', Buffer.from('\ufeff\u0a05\u0100😀\r\ny', 'utf16le'), '\u0a05\u0100😀'],
  ['utf-16be', Buffer.from('\ufeff\u0100\u0a05\ny', 'utf16le').swap16(), '\u0100\u0a05'],
  ['windows-1252', Buffer.from([0x80, 0xe9, 10, 121]), '€é'],
  ['shift_jis', Buffer.from([0x93, 0xfa, 0x96, 0x7b, 10, 121]), '日本'],
])('%s', (encoding, bytes, first) => expect(texts({ logType: 'TEXT', encoding }, bytes)).toEqual([first, 'y']));

test('a UTF-16 mark under another encoding names the key', () => {
  expect(() => read({ logType: 'TEXT' }, Buffer.from('\ufeffa\n', 'utf16le'))).toThrow(
    /a\.log .*logFormat\.encoding to "utf-16le"/,
  );
});

test.each(['\ufeffa\n', '2026-03-01 10:00:00 ERROR a\n'])('UTF-8 under a UTF-16 encoding names the key: %j', (text) => {
  expect(() => read({ logType: 'TEXT', encoding: 'utf-16le' }, text)).toThrow(/a\.log is not .*logFormat\.encoding/);
});

test('a log whose lines end with CR alone reads as one with LF, wherever chunks end', () => {
  const lines = fc.array(fc.constantFrom('a', 'ERROR b c', ' at f', 'x'.repeat(30)), { minLength: 1, maxLength: 30 });
  const format = fc.constantFrom({ logType: 'TEXT' }, { logType: 'TEXT', maxRecordBytes: 40 }, MULTILINE);
  fc.assert(
    fc.property(lines, format, fc.constantFrom('', '\r'), fc.array(fc.nat()), (list, each, end, cuts) => {
      const compiledPlan = compiledPlanOf(each, ['plainText']);
      expect(decode(compiledPlan, list.join('\r') + end, cuts).entries).toEqual(
        decode(compiledPlan, list.join('\n')).entries,
      );
    }),
  );
});

test('a CR in a log whose lines end with LF stays in its line', () => {
  const bar = '.\r'.repeat(20);
  expect(texts({ logType: 'TEXT' }, `10%\r100%\n${bar}done`)).toEqual(['10%\r100%', `${bar}done`]);
});

test('Docker lines read the same in a whole block as one by one, where a key is in an unusual place', () => {
  const line = fc.record({
    log: fc.constantFrom('a\n', 'é\n', '\n', 'a\\n\n', 'a\\n', '","stream":"\n', 'a\r\n', '<\n'),
    stream: fc.constantFrom('stdout', 'stderr'),
    attrs: fc.constantFrom(undefined, undefined, { tag: 'x' }, { a: '', stream: 'stdout' }),
    time: fc.constantFrom(TEN, '2026-03-01T10:00:01Z', '2026-03-01T10:00:02.123456789Z'),
  });
  const format = { logType: 'TEXT', envelope: 'docker' };
  fc.assert(
    fc.property(fc.array(line, { maxLength: 5 }), fc.constantFrom('é', '\\u00e9'), (lines, accent) => {
      const usual = lines.map(({ log, stream, attrs, time }) => `${JSON.stringify({ log, stream, attrs, time })}\n`);
      const unusual = lines.map(({ log, stream, time }) => JSON.stringify({ time, stream, log }));
      expect(read(format, usual.join('').replaceAll('é', accent))).toEqual(read(format, unusual));
    }),
  );
});

test('a half-read UTF-8 file is refused once the encoding is UTF-16, and kana with no mark are not', () => {
  const wide = { logType: 'TEXT', encoding: 'utf-16le' };
  const line = Buffer.from('2026-03-01 10:00:00 ERROR a\n');
  const before = new PartDecoder(compiledPlanOf({ logType: 'TEXT' }, ['plainText']));
  before.decode(line, info(false));
  const after = new PartDecoder(compiledPlanOf(wide, ['plainText']), before.save());
  expect(() => after.decode(line, info(false))).toThrow(/a\.log is not in utf-16le/);
  expect(texts(wide, Buffer.from('あいうえおかきくけこさし\n', 'utf16le'))).toEqual(['あいうえおかきくけこさし']);
});
