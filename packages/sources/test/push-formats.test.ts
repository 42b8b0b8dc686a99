import { isObject } from '@logbuddy/base';
import { ExtData, encode } from '@msgpack/msgpack';
import fc from 'fast-check';
import protobuf from 'protobufjs/minimal.js';
import { describe, expect, test } from 'vitest';
import { lines, range } from '../../../tests/support/lab.mjs';
import { lokiProtobuf, OtlpRequest, snappy } from '../../../tests/support/push-bodies.mjs';
import { decode } from '../src/network/http/formats.ts';
import { parseLabels } from '../src/network/http/loki/protobuf.ts';
import { Resends } from '../src/network/http/resends.ts';

/** A body's records, each as its text and its own fields. */
async function read(format, body, index) {
  const { batches, answer } = await decode(format, Buffer.from(body), {}, index);
  const records = batches.flatMap(({ bytes, records: { ends, fieldsOf } }) =>
    ends.map((end, i) => ({ text: bytes.toString('utf8', (ends[i - 1] ?? -1) + 1, end), ...fieldsOf?.(i) })),
  );
  return { batches, records, answer: answer && JSON.parse(answer) };
}

const batchesOfOtlp = async (body, encoding) => (await read(`otlp-${encoding}`, body)).batches;
const refusal = (statusCode, cause) => ({ statusCode, message: expect.stringContaining(cause) });
const anyText = fc.string({ unit: fc.constantFrom('"', '\\', '\n', '\t', '\0', 'é', '😀', 'a', ',') });

describe('OTLP', () => {
  const pair = (key, value) => ({ key, value });
  const entriesOf = async (logRecords, attributes = []) => {
    const body = JSON.stringify({ resourceLogs: [{ resource: { attributes }, scopeLogs: [{ logRecords }] }] });
    return (await batchesOfOtlp(Buffer.from(body), 'json')).flatMap(({ bytes }) => `${bytes}`.trim().split('\n'));
  };

  test('levels go in fours, and else by their text', async () => {
    const records = [0, 1, 4, 5, 12, 13, 20, 21, 24, 25, 'SEVERITY_NUMBER_WARN2'].map((severityNumber) => ({
      severityNumber,
      severityText: 'own',
    }));
    expect((await entriesOf(records)).map((entry) => JSON.parse(entry).level).join(' ')).toBe(
      'own TRACE TRACE DEBUG INFO WARN ERROR FATAL FATAL own WARN',
    );
  });

  test("a record's attributes override the resource's, and its own fields override both", async () => {
    const attributes = [pair('a', { intValue: '9007199254740993' }), pair('message', { stringValue: 'no' })];
    const record = { timeUnixNano: '0', observedTimeUnixNano: 1e18, body: { stringValue: 'yes' }, attributes };
    expect(await entriesOf([record, {}], [pair('a', { boolValue: false }), pair('__proto__', {})])).toEqual([
      '{"timestamp":"2001-09-09T01:46:40.000Z","message":"yes","a":9007199254740993,"__proto__":null}',
      '{"a":false,"__proto__":null}',
    ]);
  });

  test('a small body may not grow without end', async () => {
    const large = [pair('a', { stringValue: 'x'.repeat(1 << 20) })];
    await expect(entriesOf(Array(1000).fill({}), large)).rejects.toMatchObject({ statusCode: 413 });
  });

  test('millions of empty values are refused before they fill the memory', async () => {
    const json = Buffer.from(`{"resourceLogs":[{"scopeLogs":[{"logRecords":[${'{},'.repeat(1e6)}{}]}]}]}`);
    const nested = (bytes, field) =>
      protobuf.Writer.create()
        .uint32(8 * field + 2)
        .bytes(bytes)
        .finish();
    const packed = [2, 2, 1].reduce(nested, Buffer.alloc(1e6, Buffer.of(0x32, 0)));
    await expect(batchesOfOtlp(json, 'json')).rejects.toMatchObject({ statusCode: 413 });
    await expect(batchesOfOtlp(packed, 'protobuf')).rejects.toMatchObject({ statusCode: 413 });
  });

  test('any text, time and integer is kept as it is, in JSON and in protobuf', async () => {
    const sized = (field, bytes) =>
      protobuf.Writer.create()
        .uint32(8 * field + 2)
        .bytes(bytes)
        .finish();
    const texts = fc.string({
      unit: fc.oneof(fc.constantFrom('"', '\\', '\n', 'a'), fc.string({ unit: 'binary', maxLength: 1 })),
    });
    const integers = fc.oneof(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(-(2n ** 54n), 2n ** 54n));
    await fc.assert(
      fc.asyncProperty(texts, integers, fc.bigInt(10n ** 6n, 2n ** 63n - 1n), async (text, integer, nanos) => {
        const key = `a${text}`;
        const own = { timestamp: new Date(Number(nanos / 10n ** 6n)).toISOString(), message: text };
        const expected = `${JSON.stringify(own).slice(0, -1)},${JSON.stringify(key)}:${integer}}`;
        const attributes = [pair(key, { intValue: `${integer}` })];
        expect(await entriesOf([{ timeUnixNano: `${nanos}`, body: { stringValue: text }, attributes }])).toEqual([
          expected,
        ]);
        const record = Buffer.concat([
          protobuf.Writer.create().uint32(9).fixed64(`${nanos}`).finish(),
          sized(5, sized(1, Buffer.from(text))),
          sized(
            6,
            Buffer.concat([
              sized(1, Buffer.from(key)),
              sized(2, protobuf.Writer.create().uint32(24).int64(`${integer}`).finish()),
            ]),
          ),
        ]);
        const [{ bytes }] = await batchesOfOtlp(sized(1, sized(2, sized(2, record))), 'protobuf');
        expect(`${bytes}`).toBe(`${expected}\n`);
      }),
    );
  });

  test('a bare value is kept', async () => {
    expect(await entriesOf([{ body: 'text', attributes: [pair('n', 0)] }])).toEqual(['{"message":"text","n":0}']);
  });

  test.each([
    [{ scope_logs: [] }, 'scope_logs'],
    [{ resource: {}, instrumentationLibraryLogs: [] }, 'instrumentationLibraryLogs'],
    [{ scopeLogs: [{ scope: {}, log_records: [{}] }] }, 'log_records'],
  ])('records under another name are not acknowledged: %j', async (resource, name) => {
    const body = Buffer.from(JSON.stringify({ resourceLogs: [resource] }));
    await expect(batchesOfOtlp(body, 'json')).rejects.toThrow(name);
  });

  test.each(['{"resourceSpans":[]}', '{"resourceLogs":[null]}', 'null', '{'])('%s is refused', async (body) => {
    await expect(batchesOfOtlp(Buffer.from(body), 'json')).rejects.toMatchObject({ statusCode: 400 });
  });

  test('any bytes are taken or refused as protobuf', async () => {
    const nested = (bytes, tag) => Buffer.from([tag, bytes.length, ...bytes]);
    await fc.assert(
      fc.asyncProperty(fc.uint8Array({ maxLength: 30 }), async (bytes) => {
        const body = [0x12, 0x12, 0x0a].reduce(nested, bytes);
        const batches = await batchesOfOtlp(body, 'protobuf').catch(({ statusCode }) => statusCode);
        if (batches !== 400) expect(JSON.parse(batches[0].bytes)).toBeTypeOf('object');
      }),
    );
  });

  test('any record is the same entry in both encodings, whatever the order of keys and the blanks', async () => {
    const key = fc.constantFrom('a', 'b', 'é"', 'level', 'logger', 'message');
    const pairs = (value) => fc.uniqueArray(fc.record({ key, value }), { selector: ({ key }) => key, maxLength: 3 });
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 2 },
        fc.record({ stringValue: fc.string({ unit: fc.constantFrom('"', '\\', '\n', '\0', 'é', 'a', '}') }) }),
        fc.record({ intValue: fc.integer().map(String) }),
        fc.record({ doubleValue: fc.constantFrom(0.5, -1e-7, 3, 1e21) }),
        fc.record({ boolValue: fc.boolean() }),
        fc.constant({}),
        fc.record({ arrayValue: fc.record({ values: fc.array(tie('value'), { maxLength: 2 }) }) }),
        fc.record({ kvlistValue: fc.record({ values: pairs(tie('value')) }) }),
      ),
    }));
    const objectOf = (list = []) => Object.fromEntries(list.map((one) => [one.key, plain(one.value)]));
    const plain = ({ arrayValue, kvlistValue, intValue, ...rest }) =>
      arrayValue?.values.map(plain) ??
      (kvlistValue ? objectOf(kvlistValue.values) : intValue ? Number(intValue) : (Object.values(rest)[0] ?? null));
    const reversed = (_, one) => (isObject(one) ? Object.fromEntries(Object.entries(one).reverse()) : one);
    const records = fc.array(
      fc.record({ body: value, attributes: pairs(value), severityText: fc.constantFrom('', 'é') }),
    );
    await fc.assert(
      fc.asyncProperty(pairs(value), pairs(value), records, async (ofResource, ofScope, logRecords) => {
        const scopeLogs = [{ scope: { name: 'lib', attributes: ofScope }, logRecords }, { logRecords: [{}] }];
        const request = { resourceLogs: [{ resource: { attributes: ofResource }, scopeLogs }] };
        const expected = logRecords.map(({ body, attributes, severityText }) => ({
          ...{ ...objectOf(ofResource), ...objectOf(ofScope), logger: 'lib', ...objectOf(attributes) },
          ...(severityText && { level: severityText }),
          ...(plain(body) !== null && { message: plain(body) }),
        }));
        for (const [format, body] of [
          ['otlp-protobuf', OtlpRequest.encode(request).finish()],
          ['otlp-json', JSON.stringify(request)],
          ['otlp-json', JSON.stringify(request, reversed, 1)],
        ]) {
          const texts = (await read(format, body)).records.map(({ text }) => text);
          expect(texts.map((text) => JSON.parse(text))).toEqual([...expected, objectOf(ofResource)]);
          // No key is written twice.
          expect(texts).toEqual(texts.map((text) => JSON.stringify(JSON.parse(text))));
        }
      }),
    );
  });
});

describe("Loki's push", () => {
  const SECOND = '1700000000';

  test('gives each line its labels, metadata and time, in JSON and in protobuf', async () => {
    const set = fc.dictionary(fc.constantFrom('b', 'a', 'level', '__proto__'), anyText, { maxKeys: 3 });
    const value = fc.tuple(
      fc.integer({ min: 1e8, max: 1e9 - 1 }).map((nanos) => `${SECOND}${nanos}`),
      anyText,
      set,
    );
    const jsonOf = (labels) =>
      JSON.stringify(
        Object.fromEntries(
          Object.entries(labels)
            .filter(([, text]) => text)
            .sort(),
        ),
      );
    await fc.assert(
      fc.asyncProperty(fc.array(fc.record({ values: fc.array(value), stream: set })), async (streams) => {
        const expected = streams.flatMap(({ stream, values }) =>
          values.map(([nanos, text, metadata]) => ({
            text,
            _labels: jsonOf(stream),
            _time: new Date(Number(nanos.slice(0, -6))).toISOString(),
            _metadata: Object.keys(metadata).length > 0 ? jsonOf(metadata) : undefined,
          })),
        );
        expect((await read('loki-json', JSON.stringify({ streams }))).records).toEqual(expected);
        expect((await read('loki-protobuf', lokiProtobuf(streams))).records).toEqual(expected);
      }),
    );
  });

  test('keeps lines and labels together past one batch, and names all labels for the filter', async () => {
    const streams = ['a', 'b', 'c'].map((app) => ({
      stream: { app },
      values: range(300).map((i) => ['0', app.repeat(1100), i === 7 ? { trace: 7 } : {}]),
    }));
    const { batches, records } = await read('loki-json', JSON.stringify({ streams }));
    expect(batches.map(({ fields }) => fields._labelNames)).toEqual(Array(3).fill('["app","trace"]'));
    expect(records.filter(({ text, _labels }) => _labels === `{"app":"${text[0]}"}`)).toHaveLength(900);
    expect(records[607]).toEqual({ text: 'c'.repeat(1100), _labels: '{"app":"c"}', _metadata: '{"trace":"7"}' });
  });

  test.each([
    ['{}', {}],
    [' { a = "1" ,b="}, c=\\"2\\"", } ', { a: '1', b: '}, c="2"' }],
    [String.raw`{"a.b"="\xc3\xa9\u00e9\U0001f600\101\t\\n"}`, { 'a.b': 'éé😀A\t\\n' }],
    [String.raw`{path="C:\Logs"}`, { path: 'C:\\Logs' }],
  ])('reads the labels %s', (text, labels) => expect(Object.fromEntries(parseLabels(text))).toEqual(labels));

  test.each(['', 'a="1"', '{a=1}', '{a="1" b="2"}', '{a="1}'])('refuses the labels %j', (text) => {
    expect(() => parseLabels(text)).toThrow('name="value"');
  });

  test.each([
    ['loki-json', '{"streams":[{"labels":"{}","entries":[{}]}]}', 400, 'no values'],
    ['loki-json', '{"logs":[]}', 400, 'no streams'],
    ['loki-json', '{"streams":[{"values":[["soon","x"]]}]}', 400, 'nanoseconds'],
    ['loki-json', '{"streams":[{"values":[["1",{}]]}]}', 400, '[time, "line"]'],
    ['loki-json', '{"streams":[{"values":[["1","x"]]}', 400, 'expected'],
    ['loki-json', `{"streams":[{"stream":{"a":"${'x'.repeat(200_000)}"}}]}`, 413, 'labels'],
    ['loki-protobuf', '{"streams":[]}', 400, 'Snappy'],
    ['loki-protobuf', Buffer.of(0xff, 0xff, 0xff, 0x7f, 0), 413, '16 MiB'],
    ['loki-protobuf', Buffer.of(9, 0, 65), 400, 'Snappy'],
    ['loki-protobuf', snappy(Buffer.of(0x0a, 5, 0)), 400, 'runs past'],
  ])('refuses a bad body of %s: %#', (format, body, status, cause) =>
    expect(read(format, body)).rejects.toMatchObject(refusal(status, cause)),
  );

  test('is no resend where only its labels or times differ', async () => {
    const batchesOf = async (app, time) =>
      (await read('loki-json', JSON.stringify({ streams: [{ stream: { app }, values: [[`${time}000000000`, 'x']] }] })))
        .batches;
    const resends = new Resends();
    const receipt = { batches: await batchesOf('a', 1) };
    resends.expect('peer', receipt);
    expect(resends.receiptFor('peer', await batchesOf('b', 1))).toBeUndefined();
    expect(resends.receiptFor('peer', await batchesOf('a', 2))).toBeUndefined();
    expect(resends.receiptFor('peer', await batchesOf('a', 1))).toBe(receipt);
  });
});

describe('a bulk request', () => {
  test('takes what is indexed or created, and answers each action in order', async () => {
    const body = lines([
      ...[{ index: { _index: 'web', _id: '1' } }, { n: 1 }, { delete: { _id: '1' } }, ''],
      ...[{ update: {} }, { doc: {} }, { create: {} }, { index: {} }, { create: {} }, { n: 3 }],
    ]);
    const { records, answer } = await read('bulk', body.trim(), 'usual');
    expect(records).toEqual([
      { text: '{"n":1}', _index: 'web' },
      { text: '{"index":{}}', _index: 'usual' },
      { text: '{"n":3}', _index: 'usual' },
    ]);
    expect(answer.errors).toBe(true);
    expect(answer.items.flatMap(Object.entries).map(([name, { status }]) => `${name} ${status}`)).toEqual([
      ...['index 201', 'delete 400', 'update 400', 'create 201', 'create 201'],
    ]);
  });

  test('tells apart actions that differ only after their ids, and checks an id that is not plain', async () => {
    const actions = [
      ['1', 'web'],
      ['22-x', 'web'],
      ['', 'web'],
      ['3', 'wet'],
      ['a"b', 'wet'],
      ['4', 'web'],
    ];
    const body = lines(actions.flatMap(([_id, _index]) => [{ index: { _id, _index } }, {}]));
    expect((await read('bulk', body)).records.map(({ _index }) => _index)).toEqual(actions.map(([, index]) => index));
    const broken = `${body}{"index":{"_id":"5"6","_index":"web"}}\n{}\n`;
    await expect(read('bulk', broken)).rejects.toMatchObject(refusal(400, 'action 7 is not JSON'));
  });

  test.each([
    ['{"message":"no action"}\n', 'action 1 is none of'],
    ['{"index":{}}\n{}\nplain\n{}\n', 'action 2 is not JSON'],
    ['{"index":{}}\n', 'action 1 has no document'],
    ['{"index":{"_index":7}}\n{}\n', 'the index of action 1'],
  ])('%j is refused whole', (body, cause) => expect(read('bulk', body)).rejects.toMatchObject(refusal(400, cause)));
});

describe('MessagePack', () => {
  const textsOf = async (...values) => {
    const body = Buffer.concat(values.map((value) => encode(value, { useBigInt64: true })));
    return (await read('msgpack', body)).records.map(({ text }) => text);
  };
  const eventTime = (seconds) => new ExtData(0, Buffer.from(`${seconds.toString(16)}1dcd6500`, 'hex'));

  test("gives Fluent Bit's events of each version, with their time as `date`, and no group marks", async () => {
    const record = { log: 'é' };
    const events = [
      [eventTime(1e9), record],
      [[eventTime(1e9), { otlp: [1] }], record],
      [1e9 + 0.5, record],
    ];
    const marks = [2 ** 32 - 1, 2 ** 32 - 2].map((seconds) => [
      [new ExtData(0, Buffer.from(`${seconds.toString(16)}00000000`, 'hex')), {}],
      {},
    ]);
    expect(await textsOf(marks[0], ...events, marks[1])).toEqual(
      Array(3).fill('{"date":"2001-09-09T01:46:40.500Z","log":"é"}'),
    );
  });

  test('keeps any value', async () => {
    const long = fc.constantFrom(
      'x'.repeat(40),
      'x'.repeat(300),
      range(20),
      Object.fromEntries(range(20).map((i) => [`k${i}`, i])),
    );
    const values = fc.oneof(fc.jsonValue(), anyText, fc.integer(), fc.integer({ min: -200, max: 70_000 }), long);
    await fc.assert(
      fc.asyncProperty(values, async (value) => {
        expect(await textsOf({ value })).toEqual([JSON.stringify({ value })]);
      }),
    );
    expect(
      await textsOf({ a: 2n ** 63n, b: -(2n ** 62n), c: Buffer.from('raw'), d: new Date(1500), e: Number.NaN }),
    ).toEqual([`{"a":${2n ** 63n},"b":${-(2n ** 62n)},"c":"raw","d":"1970-01-01T00:00:01.500Z","e":"NaN"}`]);
  });

  test.each([
    [Buffer.from('plain text'), 'neither a map'],
    [Buffer.of(0x81, 0xa1, 0x61, 0xdd, 0xff, 0xff, 0xff, 0xff), 'ends inside'],
    [Buffer.concat([Buffer.of(0x81, 0), Buffer.alloc(30_000, Buffer.of(0xdc, 0xff, 0xff))]), 'nested'],
  ])('refuses a bad body: %#', (body, cause) =>
    expect(read('msgpack', body)).rejects.toMatchObject(refusal(400, cause)),
  );
});
