import { fieldsOf as fieldsOfCheck } from '@logbuddy/checks';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ALL_FIELDS, PartDecoder } from '../src/index.ts';
import { compiledPlanOf, NOW } from './support.ts';

const timeAt = (second) => new Date(NOW - 60_000 + 1000 * second).toISOString();

/** Each row is a line, its labels and its metadata. Row i is pushed with the time `timeAt(i)`. */
function decode(format, fields, checks, rows, plain = false) {
  const ends = [];
  for (const [line] of rows) ends.push((ends.at(-1) ?? -1) + 1 + line.length);
  const fieldsOf = (i) => ({
    _labels: JSON.stringify(rows[i][1]),
    _time: timeAt(i),
    ...(rows[i][2] && { _metadata: JSON.stringify(rows[i][2]) }),
  });
  const names = rows.flatMap(([, labels, metadata]) => Object.keys({ ...labels, ...metadata }));
  const info = { fields: { _labelNames: JSON.stringify(names) }, records: { ends, fieldsOf }, now: NOW, flush: true };
  const bytes = Buffer.from(rows.map(([line]) => `${line}\n`).join(''));
  const { items, counts } = new PartDecoder(compiledPlanOf(format, fields, checks, plain)).decode(bytes, info);
  return { parsed: counts.parsed, values: items.filter(({ wanted }) => wanted).map(({ values }) => values) };
}

test('a label is a field, and is also kept apart from the built-in field of its name', () => {
  const line = '{"time":"2020-01-01T00:00:00Z","level":"info","msg":"hi","app":"own"}';
  const fields = ['timestamp', 'level', '_labels.level', 'app', '_labels.app', '_metadata.app', 'message', '_labels'];
  const rows = [
    [line, { app: 'shop', level: 'eror', message: 'no' }, { app: 'meta' }],
    [line, {}],
  ];
  const every = [{ field: 'message', exists: true }];
  expect(decode({ logType: 'JSON' }, fields, every, rows).values).toEqual([
    [timeAt(0), 'ERROR', 'eror', 'meta', 'shop', 'meta', 'hi', JSON.stringify(rows[0][1])],
    [timeAt(1), 'INFO', undefined, 'own', undefined, undefined, 'hi', '{}'],
  ]);
  const [all] = decode({ logType: 'TEXT' }, [ALL_FIELDS, 'message'], every, [['hi', { a: '1' }, { b: '2' }]]).values[0];
  expect(JSON.parse(all)).toEqual({ message: 'hi', a: '1', b: '2', _labels: '{"a":"1"}' });
});

test.each(['JSON', 'TEXT', 'LOGFMT'])('the filter of %s passes a line that matches by a label alone', (logType) => {
  const line = { JSON: '{"msg":"x"}', TEXT: 'x', LOGFMT: 'msg=x' }[logType];
  const rows = Array.from({ length: 200 }, (_, i) => [line, i === 150 ? { app: 'pay', severity: 'error' } : {}]);
  for (const [field, check] of [
    ['level', { level: 'ERROR' }],
    ['app', { field: 'app', equals: 'pay' }],
    ['_labels.app', { field: '_labels.app', equals: 'pay' }],
    ['timestamp', { field: 'timestamp', equals: timeAt(50) }],
  ]) {
    expect(decode({ logType }, [field], [check], rows).values).toHaveLength(1);
  }
  // A check on the line alone keeps its filter.
  expect(decode({ logType }, ['message'], [{ field: 'message', contains: ['refused'] }], rows).parsed).toBeLessThan(10);
});

test('a stream whose level label rules it out is filtered by its text', () => {
  const rows = Array.from({ length: 200 }, (_, i) => [
    `{"msg":"${i === 50 ? 'refused' : 'x'}"}`,
    { level: i === 150 ? 'error' : 'info' },
  ]);
  const check = { any: [{ level: 'ERROR' }, { field: 'message', contains: ['refused'] }] };
  const { parsed, values } = decode({ logType: 'JSON' }, ['level', 'message'], [check], rows);
  expect(values).toEqual([
    ['INFO', 'refused'],
    ['ERROR', 'x'],
  ]);
  expect(parsed).toBeLessThan(10);
});

test('the filter passes every line that matches, whether by its text, its labels or its metadata', () => {
  const level = fc.constantFrom('info', 'INFO', 'error', 'Err', ' error', '\x1b[31mERROR\x1b[0m', '50', 'bad');
  const set = fc.record(
    { level, app: fc.constantFrom('pay', 'PAY', 'pay-1', '["pay"]', 'shop'), ms: fc.constantFrom('5', '900') },
    { requiredKeys: [] },
  );
  const rows = fc.array(fc.tuple(set.map(JSON.stringify), set, fc.option(set)), { minLength: 5, maxLength: 30 });
  const { check } = fc.letrec((tie) => ({
    check: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(
        { level: 'ERROR' },
        { field: 'level', equals: 'ERROR' },
        { field: 'app', equals: 'pay' },
        { field: 'app', equals: 'pay', ignoreCase: true },
        { field: '_labels.app', contains: ['pay'] },
        { field: '_metadata.level', equals: 'error' },
        { field: 'kind', equals: 'pay' },
        { field: 'ms', gt: 100 },
      ),
      fc.record({ any: fc.tuple(tie('check'), tie('check')) }),
      fc.record({ all: fc.tuple(tie('check'), tie('check')) }),
    ),
  }));
  const format = { logType: 'JSON', levels: { bad: 'ERROR' }, extract: { app: ['^(?<kind>\\w+)-'] } };
  fc.assert(
    fc.property(check, rows, (check, rows) => {
      const matches = (plain) => decode(format, ['timestamp', ...fieldsOfCheck(check)], [check], rows, plain).values;
      expect(matches(false)).toEqual(matches(true));
    }),
    { numRuns: Number(process.env.PROPERTY_RUNS ?? 60) },
  );
});

test('`extract` and `levelRules` read labels that no check names', () => {
  const format = {
    logType: 'TEXT',
    extract: { pod: ['^(?<app>\\w+)-'] },
    levelRules: [{ level: 'ERROR', when: { field: 'stream', equals: 'stderr' } }],
  };
  const rows = Array.from({ length: 50 }, (_, i) => [
    'x',
    { pod: `app${i}-0`, stream: i === 20 ? 'stderr' : 'stdout' },
  ]);
  expect(decode(format, ['level', 'app'], [{ level: 'ERROR' }], rows).values).toEqual([['ERROR', 'app20']]);
});

test('lines of one stream are joined, under the time of the first', () => {
  const [a, b] = [{ app: 'a' }, { app: 'b' }];
  const rows = [
    ['one', a],
    [' more', a],
    ['two', a],
    [' more', a],
    [' other', b],
  ];
  const format = { logType: 'TEXT', logEntryStartRegex: '^\\w' };
  expect(decode(format, ['plainText', 'timestamp', 'app'], undefined, rows).values).toEqual([
    ['one\n more', timeAt(0), 'a'],
    ['two\n more', timeAt(2), 'a'],
    [' other', timeAt(4), 'b'],
  ]);
});
