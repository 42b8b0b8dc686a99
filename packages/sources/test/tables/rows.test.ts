// From Parquet to entries: values, the plan's tests, and the clock.
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { cases } from '../../../../tests/support/chance.mjs';
import { DeltaTable } from '../../src/tables/delta/table.ts';
import { eachRow, openParquet } from '../../src/tables/parquet/file.ts';
import { valueType } from '../../src/tables/parquet/types.ts';
import { TableSource } from '../../src/tables/source.ts';
import { localStorage } from '../../src/tables/storage/local.ts';
import { DeltaWriter, folder, following, put, T0, tableJob } from './support.ts';

function tableOf(columns, files, options) {
  const root = folder();
  new DeltaWriter(root, columns).append(files, options);
  return Object.assign(() => following('DELTA', root), { root });
}

test.each([
  ['long', 2n ** 63n - 1n, '9223372036854775807'],
  ['float', 1.1, '1.1'],
  ['double', -Infinity, '"-Infinity"'],
  ['decimal(38,2)', -1250n, '-12.5'],
  ['decimal(38,2)', 10n ** 20n + 1n, '"1000000000000000000.01"'],
  ['date', -1, '"1969-12-31"'],
  ['timestamp', -1n, '"1969-12-31T23:59:59.999999Z"'],
  ['timestamp', 253_402_300_799_999_999n, '"9999-12-31T23:59:59.999999Z"'],
  ['timestamp_ntz', T0 + 5, '"2026-03-01T00:00:00.005"'],
  ['string', 'é"\n', '"é\\"\\n"'],
  ['binary', Buffer.from('é'), '"é"'],
  ['binary', Buffer.from([255, 0]), '"/wA="'],
])('a %s of %o is %s', async (type, value, json) => {
  const [{ values }] = await tableOf({ v: type }, [[{ v: value }]])().entries();
  expect(values).toEqual([`{"v":${json}}`]);
});

test('an INT96 is a time in UTC', () => {
  const bytes = Buffer.alloc(12);
  bytes.writeBigInt64LE(86_399_000_000_001n);
  bytes.writeInt32LE(2_440_587, 8);
  expect(valueType({ type: 'INT96' }).convert(bytes)).toBe('1969-12-31T23:59:59.000000001Z');
});

test.each([
  ['array', { key: 1, value: 2 }],
  ['array', { a: 1 }],
  ['list_tuple', { a: 1 }],
])('a list whose repeated group %s is the element %j is a list', async (name, element) => {
  const members = Object.keys(element).map((key) => ({ name: key, type: 'INT32', repetition_type: 'REQUIRED' }));
  // The writer knows only the newer layout. A map has the levels of a list of pairs, so its footer is made to say so.
  const [converted_type, value] = members.length > 1 ? ['MAP', [element, element]] : ['LIST', [1, 1]];
  const schema = [
    { name: 'root', num_children: 1 },
    { name: 'list', repetition_type: 'OPTIONAL', num_children: 1, converted_type },
    { name, repetition_type: 'REPEATED', num_children: members.length },
    ...members,
  ];
  const bytes = Buffer.from(parquetWriteBuffer({ schema, columnData: [{ name: 'list', data: [value, null] }] }));
  bytes.write('\x06', bytes.lastIndexOf('list\x15\x02\x15') + 7);
  const path = put(`${folder()}/file`, bytes);
  const cells = [];
  await eachRow(await openParquet(localStorage, path), path, ['list'], ([cell]) => cells.push(cell));
  expect(cells).toEqual([[element, element], null]);
});

const maybe = (value) => fc.option(value, { freq: 4 });
const layout = fc.record({
  rowGroupSize: fc.integer({ min: 1, max: 60 }),
  pageSize: fc.constantFrom(30, 200, 1 << 20),
  codec: fc.constantFrom('UNCOMPRESSED', 'SNAPPY', 'GZIP'),
  compressors: fc.constant({ GZIP: gzipSync }),
  statistics: fc.boolean(),
  encodings: fc.record({
    message: fc.constantFrom('PLAIN', 'RLE_DICTIONARY', 'DELTA_BYTE_ARRAY'),
    n: fc.constantFrom('PLAIN', 'RLE_DICTIONARY', 'DELTA_BINARY_PACKED'),
  }),
});

test('rows come back as they were written, in any layout', async () => {
  const columns = {
    message: 'string',
    n: 'long',
    on: 'boolean',
    s: { list: [['integer']], map: new Map([['string', 'string']]) },
  };
  const row = fc.record({
    message: maybe(fc.string({ unit: 'grapheme' })),
    n: maybe(fc.integer()),
    on: maybe(fc.boolean()),
    s: maybe(
      fc.record({
        list: maybe(fc.array(maybe(fc.array(maybe(fc.nat()), { maxLength: 3 })), { maxLength: 3 })),
        map: maybe(fc.dictionary(fc.constantFrom('a', 'b', 'c'), maybe(fc.string()), { noNullPrototype: true })),
      }),
    ),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 90, size: 'max' }), layout, async (rows, options) => {
      expect(await tableOf(columns, [rows], options)().rows()).toEqual(rows);
    }),
    { numRuns: cases(30) },
  );
});

test('sifting by column gives the entries, times and counts of reading every row whole', async () => {
  const text = fc.constantFrom('timeout', 'a\null', '\x1b[31m', 'Time"out', 'é', '', '500', '5e2', 'user=ann', 'true');
  const row = fc.record({
    ts: maybe(fc.nat(5000).map((millis) => T0 + millis)),
    Level: maybe(fc.constantFrom('ERROR', 'err', ' Warn ', 'INFO', '50')),
    message: maybe(fc.array(text, { maxLength: 2 }).map((parts) => parts.join(' '))),
    n: maybe(fc.constantFrom(5, 500, 5000, -1)),
    http: maybe(fc.record({ code: maybe(fc.constantFrom(200, 500)), path: maybe(text) })),
  });
  const field = fc.constantFrom(
    'message',
    'N',
    'level',
    'http',
    'http.code',
    'http.path',
    'plainText',
    'user',
    'timestamp',
    'nothing',
  );
  const word = fc.oneof(
    text,
    fc.constantFrom('null', '1b[31m', ':500,', 'TIMEOUT', 'ann', 'evel', '2026-03', '00', 'ERROR'),
  );
  const single = fc.oneof(
    fc.record({ minLevel: fc.constantFrom('WARN', 'ERROR') }),
    fc.record({ pattern: fc.constantFrom('time(out|r)', 'null', '(?i)USER=', '500,') }),
    fc.record({ field, equals: word, ignoreCase: fc.boolean() }),
    fc.record({ field, contains: fc.tuple(word.filter(Boolean)), ignoreCase: fc.boolean() }),
    fc.record({ field, gte: fc.constantFrom(0, 500) }),
    fc.record({ field, exists: fc.boolean() }),
  );
  const check = fc.oneof(
    single,
    single,
    fc.record({ all: fc.tuple(single, fc.oneof(single, fc.record({ not: single }))) }),
  );
  const columns = {
    ts: 'timestamp',
    Level: 'string',
    message: 'string',
    n: 'long',
    http: { code: 'integer', path: 'string' },
  };
  const fields = [
    'message',
    'N',
    'level',
    'http',
    'http.code',
    'http.path',
    'plainText',
    'user',
    'timestamp',
    'nothing',
    'data',
  ];
  const plans = fc.array(fc.array(check, { minLength: 1, maxLength: 2 }), { minLength: 8, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(fc.array(row, { maxLength: 40, size: 'max' }), layout, plans, async (rows, options, all) => {
      const open = tableOf(columns, [[{ ts: T0 }, ...rows]], { ...options, rowGroupSize: 10 + options.rowGroupSize });
      // Reading mostly waits for the file system, so the plans go side by side.
      const compared = all.map(async (checks) => {
        const job = tableJob({ checks, fields, format: { extract: { message: ['user=(?<user>\\w+)'] } } });
        const read = async (plain) => {
          const reader = open();
          const entries = (await reader.entries(job, { plain })).map(({ time, values }) => ({ time, values }));
          return {
            entries,
            read: reader.total('read'),
            newest: Math.max(...reader.epochs.map((one) => one.newestTime ?? 0)),
          };
        };
        const [sifted, whole] = await Promise.all([read(false), read(true)]);
        expect(sifted).toEqual(whole);
      });
      await Promise.all(compared);
    }),
    { numRuns: cases(20) },
  );
});

test('a column that the plan does not need is never fetched', async () => {
  const rows = Array.from({ length: 2000 }, (_, n) => ({ n, bulk: `${n}`.repeat(300) }));
  const open = tableOf({ bulk: 'string', n: 'long' }, [rows], { codec: 'UNCOMPRESSED' });
  let fetched = 0;
  const storage = {
    ...localStorage,
    async read(...asked) {
      const bytes = await localStorage.read(...asked);
      fetched += bytes.length;
      return bytes;
    },
  };
  const source = new TableSource(new DeltaTable(storage, open.root), storage, { finite: true });
  const reader = open();
  const entries = await reader.entries(tableJob({ checks: [{ field: 'n', gte: 1999 }], fields: ['n'] }), { source });
  expect(entries.map(({ values }) => values)).toEqual([['1999']]);
  expect([reader.total('read'), reader.total('parsed') < 10, fetched < 600_000]).toEqual([2000, true, true]);
});

test.each(['string', 'binary'])('any other logType parses a %s column named value', async (type) => {
  const values = [`ts=${T0} a=é`, null, `ts=${T0} a="x\ny"\n`].map((text) =>
    text && type === 'binary' ? Buffer.from(text) : text,
  );
  const open = tableOf({ key: 'long', Value: type }, [values.map((Value) => ({ Value }))]);
  const entries = await open().entries(tableJob({ format: { logType: 'LOGFMT' }, fields: ['a', 'plainText'] }));
  expect(entries).toMatchObject([
    { time: T0, values: ['é', `ts=${T0} a=é`] },
    { values: ['x\ny', expect.any(String)] },
  ]);
});

test.each([
  ['timestamp', (time) => time, true],
  ['timestamp', (time) => time, false],
  ['string', (time) => new Date(time).toISOString(), true],
])(
  'the clock follows a commit of %s times, and stays behind every row still to come',
  async (type, spell, statistics) => {
    const hour = (hours) =>
      Array.from({ length: 400 }, (_, i) => ({ ts: spell(T0 + hours * 3_600_000 + ((i * 7919) % 3600) * 1000) }));
    const reader = tableOf({ ts: type }, [5, 0, 3, 0.5, 9].map(hour), { rowGroupSize: 150, statistics })();
    while (!reader.ended) await reader.entries(tableJob(), { epochs: 2, step: 50 });
    let completeUntil = -Infinity;
    for (const epoch of reader.epochs.slice(reader.epochs.findIndex(({ counts }) => counts.read > 0))) {
      expect(epoch.entries.filter(({ time }) => time <= completeUntil)).toEqual([]);
      completeUntil = Math.max(completeUntil, epoch.completeUntil ?? -Infinity);
    }
    expect(
      reader.epochs.some(
        (epoch) => epoch.completeUntil > T0 + 4 * 3_600_000 && epoch.completeUntil < T0 + 9 * 3_600_000,
      ),
    ).toBe(true);
    expect([reader.total('read'), completeUntil]).toEqual([2000, Number.MAX_SAFE_INTEGER]);
  },
);

test('the clock follows the rows of a large row group that gives many', async () => {
  const rows = Array.from({ length: 30_000 }, (_, i) => ({
    ts: T0 + 1000 * (i === 20_000 ? 12_000 : i),
    pad: 'x'.repeat(300),
  }));
  const reader = tableOf({ ts: 'timestamp', pad: 'string' }, [rows])();
  await reader.entries(tableJob(), { step: 50 });
  const seconds = reader.epochs
    .filter(({ entries }) => entries.length > 0)
    .map(({ completeUntil }) => (completeUntil - T0) / 1000);
  const withStraggler = reader.epochs
    .filter(({ entries }) => entries.length > 0)
    .findLastIndex(({ entries }) => entries.some(({ time }) => time === T0 + 12_000_000));
  expect(Math.max(...seconds.slice(0, withStraggler))).toBe(11_999);
  expect(seconds.some((second) => second > 20_000 && second < 30_000)).toBe(true);
});
