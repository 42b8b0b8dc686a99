// JSON that is not one plain object a line, and records in the envelopes of shippers.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { logFormatFaults, PartDecoder, withDefaults } from '../src/index.ts';
import { compiledPlanOf, decode, info, read, TEN } from './support.ts';

const JSON_ = { logType: 'JSON' };
const messages = (content, more = {}) =>
  read({ ...JSON_, ...more }, content).map(({ message, parseError }) => (parseError ? `failed: ${message}` : message));

describe('files', () => {
  const records = fc.array(
    fc.record({
      msg: fc.string({ unit: fc.constantFrom(...'a é"\\{}[],:\n') }),
      more: fc.constantFrom(1, [{ msg: 1 }], { Records: [] }),
    }),
    { maxLength: 8 },
  );
  const LAYOUTS = {
    array: (list, indent) => JSON.stringify(list, null, indent),
    adjacent: (list, indent) => list.map((one) => JSON.stringify(one, null, indent)).join(''),
    lines: (list, indent) => list.map((one) => JSON.stringify(one, null, indent)).join('\r\n'),
    split: (Records, indent) => JSON.stringify({ version: [1], Records, next: { a: [{}] } }, null, indent).repeat(2),
  };

  test.each(Object.entries(LAYOUTS))(
    '%s: each object is an entry, however long the line and wherever chunks end',
    (name, layout) => {
      const split = name === 'split' ? 'Records' : undefined;
      const compiledPlan = compiledPlanOf({ ...JSON_, split, maxRecordBytes: 150 }, [
        'message',
        'parseError',
        'plainText',
      ]);
      fc.assert(
        fc.property(records, fc.constantFrom(0, 2), fc.array(fc.nat()), (list, indent, cuts) => {
          const { entries } = decode(compiledPlan, layout(list, indent), cuts);
          const expected = (split ? [...list, ...list] : list).map(({ msg }) => [msg, undefined]);
          expect(entries.map(({ values }) => values.slice(0, 2))).toEqual(expected);
        }),
        { numRuns: 60 },
      );
    },
  );

  test('split follows a dotted path through arrays, and leaves a record without it whole', () => {
    const content = ['{"a":[{"b":[{"msg":"1"},"{\\"msg\\":\\"2\\"}"]},{"b":[{"msg":"3"}]}]}', '{"msg":"4","b":[{}]}'];
    expect(messages(content, { split: 'a.b' })).toEqual(['1', '2', '3', '4']);
  });

  test("a broker's message is split only where split says so", () => {
    const bytes = Buffer.from('{"r":[{"msg":"a"},{"msg":"b"}]}\n{"msg":\n');
    const records = { ends: [bytes.indexOf('\n'), bytes.length - 1] };
    const count = (split) =>
      new PartDecoder(compiledPlanOf({ ...JSON_, split }, ['plainText'])).decode(bytes, { ...info(true), records })
        .records;
    expect([count(undefined), count('r')]).toEqual([2, 3]);
  });

  test('text after an object is no record of its own', () => {
    expect(messages('{"msg":"a"} took 5 ms')).toEqual(['failed: {"msg":"a"} took 5 ms']);
  });
});

describe('an unfinished object', () => {
  test.each([
    ['{"msg":\n{"msg":"b"}', '{"msg":'],
    ['{"msg":"a\n{"msg":"b"}', '{"msg":"a'],
    ['{\n  "a": 1,\n{\n  "msg": "b"\n}', '{\n  "a": 1,'],
    ['{"at":"hal{"msg":"b"}', '{"at":"hal'],
    ['{"msg":{"msg":"b"}', '{"msg":'],
  ])('%j fails, and the next is read', (content, broken) =>
    expect(messages(content)).toEqual([`failed: ${broken}`, 'b']),
  );

  test.each([
    ['{"msg":"a', 60_000],
    ['{\n  "msg": "a",\n', 60_000],
    ['{"msg":"a"}', 5000],
    ['no JSON', 5000],
    ['{"msg":"a"}\n', undefined],
  ])('%j waits %s ms', (content, millis) => {
    const decoder = new PartDecoder(compiledPlanOf(JSON_, ['plainText']));
    decoder.decode(Buffer.from(content), info(false));
    expect(decoder.flushAfter(5000)).toBe(millis);
  });
});

describe('a cut record', () => {
  test('keeps the fields read so far, wherever it is cut', () => {
    const line = '{"level":"error","o":{"list":[1,{"a":null}],"n":12345},"msg":"caf\\u00e9 \\"x\\"","last":true}';
    for (let maxRecordBytes = 17; maxRecordBytes < line.length; maxRecordBytes++) {
      const [{ level, message, parseError, fields }] = read({ ...JSON_, maxRecordBytes }, line);
      expect([level, parseError]).toEqual(['ERROR', `cut at maxRecordBytes (${maxRecordBytes})`]);
      expect(fields['o.n']).toBe(maxRecordBytes > line.indexOf('},"msg') ? '12345' : undefined);
      if (maxRecordBytes > line.indexOf('caf')) expect('café "x"'.startsWith(message)).toBe(true);
    }
  });

  test('that is too deep keeps them too', () => {
    const line = `{"level":"error","msg":"a","deep":${'['.repeat(600)}${']'.repeat(600)}}`;
    expect(read(JSON_, line)).toMatchObject([
      { level: 'ERROR', message: 'a', parseError: expect.stringMatching(/deep/) },
    ]);
  });

  test.each([
    ['TEXT', `${TEN} ERROR`],
    ['LOGFMT', `ts=${TEN} level=error`],
    ['SYSLOG', `<11>${TEN} h app:`],
    ['ACCESS', '::1 - - [01/Mar/2026:10:00:00 +0000] "GET /" 500 1 "-"'],
  ])('of %s keeps its time and level', (logType, start) => {
    expect(read({ logType, maxRecordBytes: 80 }, `${start} "${'x'.repeat(99)}"`)).toMatchObject([
      { timestamp: TEN, level: 'ERROR' },
    ]);
  });
});

describe('shippers', () => {
  const inner = JSON.stringify({ time: TEN, level: 'error', msg: 'boom', host: 'inner' });

  test.each(['log', 'message'])('a record with no level is unwrapped at %s', (key) => {
    expect(read(JSON_, JSON.stringify({ timestamp: 1772359999, [key]: inner, host: 'outer', pod: 'p' }))).toMatchObject(
      [{ timestamp: TEN, level: 'ERROR', message: 'boom', fields: { host: 'inner', pod: 'p' } }],
    );
  });

  test('a record with a level, or with no whole object, stays as it is', () => {
    const records = [{ level: 'info', message: inner }, { message: inner.slice(0, -1) }];
    expect(messages(records.map((one) => JSON.stringify(one)))).toEqual(records.map(({ message }) => message));
  });

  test("an entry's body is unwrapped with the source's own keys", () => {
    const compiledPlan = compiledPlanOf({ ...JSON_, defaultFields: { level: 'sev' } }, ['level'], [{ level: 'ERROR' }]);
    const entries = ['info', 'error', 'info'].map((sev) => `${JSON.stringify({ message: JSON.stringify({ sev }) })}\n`);
    const { items } = new PartDecoder(compiledPlan).decode(Buffer.from(entries.join('')), {
      ...info(true),
      entries: true,
    });
    expect(items.filter(({ wanted }) => wanted)).toMatchObject([{ values: ['ERROR'] }]);
  });

  test('envelope.key reads the value under logType, and keeps the other keys', () => {
    const records = [{ date: 1772359200, log: 'level=warn host=inner\n', host: 'outer', k8s: { pod: 'p' } }];
    expect(
      read({ logType: 'LOGFMT', envelope: { key: 'log' } }, [...records.map((one) => JSON.stringify(one)), 'stray']),
    ).toMatchObject([
      { timestamp: TEN, level: 'WARN', plainText: 'level=warn host=inner', fields: { host: 'inner', 'k8s.pod': 'p' } },
      { message: 'stray', parseError: expect.stringMatching(/shipper/) },
    ]);
  });

  test("compose names the container, and one container's line never continues another's entry", () => {
    const format = { logType: 'TEXT', envelope: 'compose', logEntryStartRegex: '^\\S' };
    const lines = ['\x1b[36mweb-1  | \x1b[0m2026-03-01T10:00:00.000000000Z a', 'web-1  |  b', 'db-1   |  c'];
    expect(read(format, lines)).toMatchObject([
      { timestamp: TEN, message: 'a\n b', fields: { _container: 'web-1' } },
      { message: ' c', fields: { _container: 'db-1' } },
    ]);
  });
});

test("nginx's escapes and journald's bytes are text", () => {
  expect(messages(String.raw`{"msg":"caf\xC3\xA9 \x22a\x22 \\x41"}`)).toEqual(['café "a" \\x41']);
  expect(messages('{"MESSAGE":[104,105]}', { defaultFields: { message: 'MESSAGE' } })).toEqual(['hi']);
});

test("a level's name wins over a number of another scale", () => {
  const lines = ['{"level":400,"level_name":"ERROR"}', '{"level":40,"levelname":"ERROR"}'];
  expect(read(JSON_, lines).map(({ level }) => level)).toEqual(['ERROR', 'ERROR']);
});

describe('a list of formats', () => {
  test('reads each line with the first that parses it', () => {
    expect(
      read({ logType: ['JSON', 'ACCESS'] }, ['{"level":"warn"}', '::1 - - [x] "GET /" 500 1', 'text']),
    ).toMatchObject([
      { level: 'WARN' },
      { level: 'ERROR', parseError: undefined },
      { parseError: 'not a JSON object' },
    ]);
  });

  test.each([
    [{ logType: ['TEXT', 'JSON'] }, /must come last/],
    [{ logType: ['JSON', 'TABLE'] }, /cannot be in a list/],
    [{ logType: ['LOGFMT', 'TEXT'], split: 'a' }, /does not apply to LOGFMT or TEXT/],
  ])('%j is a fault', (format, message) => {
    expect(logFormatFaults(withDefaults(format))).toMatchObject([{ message: expect.stringMatching(message) }]);
  });
});
