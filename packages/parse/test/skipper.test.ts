import { fieldsOf } from '@logbuddy/checks';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CompiledPlan, PartDecoder } from '../src/index.ts';

const FORMAT = {
  defaultFields: {},
  customFields: {},
  timeZone: 'UTC',
  levels: { loud: 'ERROR' },
  maxRecordBytes: 1 << 20,
};

function decode(logType, check, chunks, plain) {
  const fields = ['plainText', ...fieldsOf(check)];
  const decoder = new PartDecoder(new CompiledPlan({ format: { logType, ...FORMAT }, fields, checks: [check], plain }));
  const decoded = chunks.map((lines) =>
    decoder.decode(Buffer.from(lines.join('')), { fields: {}, now: 2e12, live: false, flush: false }),
  );
  return {
    wanted: decoded.flatMap(({ items }) => items.filter(({ wanted }) => wanted).map(({ values }) => values)),
    last: decoded.at(-1),
  };
}

// Values as they are written, and how each format puts three of them in a line.
const TEXTS = [
  'ERROR',
  'e',
  'Loud',
  'ınfo',
  ' warn',
  '50',
  '500',
  '499.9',
  '0500',
  'x boom',
  'BOOM',
  'bo\\u006fm',
  'a\\/b',
  'a/b',
  'é',
  'É',
  '',
  'true',
  'a\\"b',
];
const BARE = [
  '50',
  '5e1',
  '500',
  '500.0',
  '499.99999999999999999',
  '-0',
  '7',
  '1.50',
  'true',
  'null',
  '01',
  '[500]',
  '"',
  'x"',
  '1\r',
];
const written = fc.oneof(fc.constantFrom(...TEXTS.map((text) => `"${text}"`)), fc.constantFrom(...BARE));
const LAYOUTS = {
  JSON: ([level, message, n]) => `{"ts":1772359200,"level":${level},"msg":${message},"o":{"n":${n}}}`,
  LOGFMT: ([level, message, n]) => `ts=1772359200 level=${level} msg=${message} o.n=${n}`,
};
const USUAL = ['"DEBUG"', '"fine"', '7'];

const field = fc.constantFrom('message', 'o.n', 'level', 'absent');
const operand = fc.constantFrom(
  'boom',
  '500',
  '50',
  '0',
  '1.5',
  'a/b',
  'é',
  'a"b',
  'true',
  'ERROR',
  'x boom',
  '-',
  ']',
  '"',
  ' b',
);
const leaf = fc.oneof(
  fc.constantFrom(
    { level: 'ERROR' },
    { minLevel: 'INFO' },
    { field: 'parseError', exists: true },
    { field: 'absent', exists: true },
  ),
  fc.record({ field, equals: operand, ignoreCase: fc.boolean() }),
  fc.record({ field, contains: fc.tuple(operand), ignoreCase: fc.boolean() }),
  fc.record({ field: fc.constant('o.n'), gte: fc.constantFrom(8, 50, 500) }),
  fc.record({ field: fc.constant('o.n'), lte: fc.constantFrom(0, 1.5) }),
);
const check = fc.oneof(
  leaf,
  fc.record({ any: fc.array(leaf, { minLength: 2, maxLength: 3 }) }),
  fc.record({ all: fc.tuple(leaf, leaf) }),
);

test.each(Object.keys(LAYOUTS))(
  '%s: among usual lines, skipping loses none that parsing each would match',
  (logType) => {
    const lineOf = (values, end = '\n') => LAYOUTS[logType](values) + end;
    const usual = Array(20).fill(lineOf(USUAL));
    const odd = fc
      .tuple(fc.nat(2), written, fc.constantFrom('\n', '\n', '\r\n', '\n\n', ' boom\n', '\nboom\n'))
      .map(([place, value, end]) => lineOf(USUAL.with(place, value), end));
    let skipped = 0;
    fc.assert(
      fc.property(check, fc.array(odd, { minLength: 30, maxLength: 30 }), (check, lines) => {
        const chunks = [usual, ...lines.map((line) => [...usual, line, ...usual])];
        const fast = decode(logType, check, chunks, false);
        expect(fast.wanted).toEqual(decode(logType, check, chunks, true).wanted);
        if (fast.last.counts.parsed < 6) skipped++;
      }),
    );
    expect(skipped).toBeGreaterThan(fc.readConfigureGlobal().numRuns / 2);
  },
);

test('a line that holds the start of a text is still skipped', () => {
  const usual = Array(50).fill(`${LAYOUTS.JSON(['"INFO"', '"a bit boring"', '7'])}\n`);
  const check = {
    any: [
      { field: 'message', contains: ['boom'] },
      { field: 'parseError', exists: true },
    ],
  };
  expect(decode('JSON', check, [usual, usual, usual, usual], false).last.counts.parsed).toBe(2);
});

test('a rule for lines that do not parse has no needle, and still spares the usual lines', () => {
  const usual = Array(50).fill(`${LAYOUTS.JSON(USUAL)}\n`);
  const { wanted, last } = decode(
    'JSON',
    { field: 'parseError', exists: true },
    [usual, [...usual, '{"cut":\n', ...usual]],
    false,
  );
  expect(wanted).toEqual([['{"cut":', 'not valid JSON']]);
  expect(last.counts.parsed).toBeLessThan(6);
});

test('of several wide layouts, only as many are skipped as compile quickly', () => {
  const linesOf = (key) => Array(20).fill(`{"level":"INFO","${key}":[${Array(170).fill(1)}]}\n`);
  const chunks = [...Array(4).fill(linesOf('a')), ...Array(4).fill(linesOf('b'))];
  const parsed = (key) =>
    decode('JSON', { field: 'parseError', exists: true }, [...chunks, linesOf(key)], false).last.counts.parsed;
  expect([parsed('a'), parsed('b')]).toEqual([20, 2]);
});
