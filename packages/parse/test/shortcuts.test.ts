// Long blocks of usual lines take shortcuts that short logs never reach: shapes, usual runs and skims.
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Projector, project } from '../src/fields/projector.ts';
import { plainJson } from '../src/formats/json.ts';
import { table } from '../src/formats/table.ts';
import { PartDecoder, withDefaults } from '../src/index.ts';
import { compiledPlanOf, decode, EVERY, info, TEN } from './support.ts';

/** In Berlin, 02:30 on that day comes twice. */
const TIMES = ['2025-10-26 01:59:00', '2025-10-26 02:30:00', '2025-10-26 02:59:00', '2099-01-01 00:00:00', 'soon', ''];
const TEXTS = ['fine', 'boom', ' boom ', 'a,boom', 'bo"om boom', 'é boom', '\u00a0boom', ''];
const USUAL = { time: '2025-10-26T00:10:00Z', level: 'info', text: 'fine' };

const cell = (text) => (/[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
const LINES = {
  JSON: ({ time, level, text }) => JSON.stringify({ time, level, msg: text }),
  LOGFMT: ({ time, level, text }) => `ts="${time}" level=${level} msg=${JSON.stringify(text)}`,
  TABLE: ({ time, level, text }) => [time, level, text].map(cell).join(),
};

const row = fc.record({
  time: fc.constantFrom(USUAL.time, ...TIMES),
  level: fc.constantFrom('info', 'error', 'Err'),
  text: fc.constantFrom(...TEXTS),
});
const stretch = fc.record({
  row,
  // Around the number of lines that the filter skips at a time.
  times: fc.constantFrom(1, 1, 1, 2, 15, 16, 17, 32, 40),
  usualBefore: fc.constantFrom(0, 1, 15, 16, 17, 31, 32, 48, 100),
  before: fc.constantFrom(...Array(12).fill(''), '\n', ' \n', '\ufeff', 'boom\n', '\0'),
});
const check = fc.constantFrom(EVERY, { any: [{ level: 'ERROR' }, { field: 'message', contains: ['boom'] }] });

test.each(Object.entries(LINES))(
  '%s: each entry has the time, values and place that the plain path gives',
  (logType, lineOf) => {
    const format = {
      logType,
      timeZone: 'Europe/Berlin',
      ...(logType === 'TABLE' && { columns: ['time', 'level', 'msg'] }),
    };
    const blocks = fc.array(fc.array(stretch, { minLength: 1, maxLength: 5 }), { minLength: 3, maxLength: 6 });
    fc.assert(
      fc.property(blocks, check, fc.constantFrom('\n', '\r\n'), (stretches, rule, end) => {
        const usual = (count) => (lineOf(USUAL) + end).repeat(count);
        const textOf = (one) => usual(one.usualBefore) + one.before + (lineOf(one.row) + end).repeat(one.times);
        const chunks = [usual(40), usual(40), ...stretches.map((block) => block.map(textOf).join('') + usual(16))];
        const [fast, plain] = [false, true].map((isPlain) => {
          const decoder = new PartDecoder(compiledPlanOf(format, ['level', 'message', 'plainText'], [rule], isPlain));
          return chunks.map((chunk) => {
            const { items, records } = decoder.decode(Buffer.from(chunk), info(false));
            return JSON.stringify([records, items.filter(({ wanted }) => wanted)]);
          });
        });
        expect(fast).toEqual(plain);
      }),
    );
  },
);

test('records of a few layouts, whose values mostly repeat, give the values that the general parser gives', () => {
  const value = fc.oneof(
    { weight: 8, arbitrary: fc.constantFrom('a', 'a"', 'C:\\x', '', '.*') },
    fc.constantFrom('aa', 'a","', 'é\n', 'a'.repeat(200), 1, true, null, ['a']),
  );
  const record = fc.record({ a: value, b: value, c: value, d: value }, { requiredKeys: ['a', 'b'] });
  const wanted = [['a'], ['c'], ['d', 'b']];
  fc.assert(
    fc.property(record, fc.array(record, { minLength: 100, maxLength: 150 }), (usual, others) => {
      const projector = new Projector(plainJson, wanted);
      const lines = [...Array(20).fill(usual), ...others, usual].map((one) => JSON.stringify(one));
      expect(lines.map((line) => projector.read(line))).toEqual(
        lines.map((line) => project(plainJson.parse(line), wanted)),
      );
    }),
    { numRuns: 40 },
  );
});

test('a Windows path whose name starts with x does not keep a shape from being learned', () => {
  expect(plainJson.learn(JSON.stringify({ path: 'C:\\x64' }), [['path']])).toBeDefined();
  expect(plainJson.learn(String.raw`{"path":"C:\\\x22"}`, [['path']])).toBeUndefined();
});

test("a log's keys never become code", () => {
  const key = "x']; throw 1; //`";
  const line = `${JSON.stringify({ time: USUAL.time, [key]: '*/ })' })}\n`;
  const decoder = new PartDecoder(compiledPlanOf({ logType: 'JSON' }, [key, 'plainText']));
  const { items } = decoder.decode(Buffer.from(line.repeat(50)), info(false));
  expect(items.filter(({ wanted }) => wanted).map(({ values }) => values[0])).toEqual(Array(50).fill('*/ })'));
});

test('a time of day gets its date in every record, where the declared pattern could do without', () => {
  const format = { logType: 'JSON', defaultFields: { timestampFormat: '[yyyy-MM-dd ]HH:mm:ss' } };
  const { entries } = decode(
    compiledPlanOf(format, ['plainText']),
    '{"date":"2026-03-01","time":"10:00:00"}\n'.repeat(50),
  );
  expect(entries.map(({ time }) => time)).toEqual(Array(50).fill(Date.parse(TEN)));
});

test('rows with any mix of quoted cells soon spare the general parser', () => {
  const columns = [...'abcde'];
  const format = table.create(withDefaults({ logType: 'TABLE', columns }), undefined);
  const parse = vi.spyOn(format, 'parse');
  const projector = new Projector(
    format,
    columns.map((name) => [name]),
  );
  for (let row = 0; row < 5000; row++) {
    const cells = columns.map((name, i) => ((row >> i) & 1 ? `${name}, too` : name));
    expect(projector.read(cells.map(cell).join())).toEqual(cells);
  }
  expect(parse.mock.calls.length).toBeLessThan(200);
});
