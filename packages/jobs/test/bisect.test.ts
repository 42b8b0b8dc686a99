import { readSample, withDefaults } from '@logbuddy/parse';
import { lineStart } from '@logbuddy/sources';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../../tests/support/lab.mjs';
import { bisection } from '../src/search/bisect.ts';

const START = Date.UTC(2024, 2, 1);
const iso = (time) => new Date(START + time).toISOString();

function fileOf(text) {
  const bytes = Buffer.from(text);
  const top = bytes.subarray(0, bytes.lastIndexOf(10, 500) + 1);
  const slice = async (start, end) => {
    file.bytesRead += end - start;
    return bytes.subarray(start, end);
  };
  const file = { bytes, size: bytes.length, top, slice, bytesRead: 0 };
  return file;
}

const LAYOUTS = [
  { format: { logType: 'JSON' }, line: (time, text) => `{"time":"${time}","msg":"${text}"}`, odd: 'panic: é' },
  { format: { logType: 'TABLE' }, header: 'msg;time\n', line: (time, text) => `${text};${time}\r`, odd: 'no time;' },
  {
    format: { logType: 'TEXT', logEntryStartRegex: '^\\d' },
    line: (time, text) => `${time} ${text}`,
    odd: '\tat Main.run',
  },
];

test('a range holds every record of the period that a full scan finds, and starts and ends at lines', async () => {
  const cases = fc.record({
    layout: fc.constantFrom(...LAYOUTS),
    seed: fc.nat(),
    count: fc.integer({ min: 1, max: 1500 }),
    disorder: fc.constantFrom(0, 30, 2000),
    oddShare: fc.constantFrom(0, 0.3),
    from: fc.integer({ min: -500, max: 8000 }),
    length: fc.integer({ min: 1, max: 2000 }),
  });
  let narrowed = 0;
  await fc.assert(
    fc.asyncProperty(cases, async ({ layout, seed, count, disorder, oddShare, from, length }) => {
      const next = seeded(seed);
      let clock = 0;
      const rows = Array.from({ length: count }, (_, i) => {
        clock += next() < 0.05 ? Math.floor(next() * 300) : 0;
        const text = `${i}${'x'.repeat(next() < 0.005 ? 5000 : 10)}`;
        const more = `\n${layout.odd}`.repeat(next() < oddShare ? (next() < 0.02 ? 200 : 2) : 0);
        return `${layout.line(iso(clock - Math.round(next()) * disorder), text)}${more}`;
      });
      const file = fileOf((layout.header ?? '') + rows.join('\n'));
      const period = { from: START + from, to: START + from + length, disorder, now: Date.now() };
      const [start, end] = await bisection(withDefaults(layout.format), period, 64)(file);

      const found = (bytes) =>
        readSample(layout.format, bytes, []).filter(({ time }) => time >= period.from && time < period.to);
      const texts = (bytes) => found(bytes).map(({ values }) => values[0]);
      const header = Buffer.from(start > 0 ? (layout.header ?? '') : '');
      expect(texts(Buffer.concat([header, file.bytes.subarray(start, end)]))).toEqual(texts(file.bytes));
      expect([await lineStart(file, start), await lineStart(file, end)]).toEqual([start, end]);
      narrowed += Number(end - start < file.size / 2);
    }),
    { numRuns: 120 },
  );
  expect(narrowed).toBeGreaterThan(30);
});

const logOf = (times) => fileOf(times.map((time) => `{"time":"${iso(time * 1000)}"}\n`).join(''));
const rising = (length) => Array.from({ length }, (_, i) => i);
const around = (second) =>
  bisection(
    withDefaults({ logType: 'JSON' }),
    { from: START + second * 1000, to: START + second * 1000 + 1, disorder: 0, now: Date.now() },
    1024,
  );

test('reads a small part of a large file', async () => {
  const file = logOf(rising(100_000));
  const [start, end] = await around(61_234)(file);
  expect(`${file.bytes.subarray(start, end)}`).toContain(iso(61_234_000));
  expect(end - start + file.bytesRead).toBeLessThan(file.size / 15);
});

test('a stray time cuts nothing off', async () => {
  const file = logOf(rising(20_000).map((i) => (i % 10 > 0 ? i : i % 20 ? -1e6 : 1e6)));
  const [start, end] = await around(12_345)(file);
  expect(`${file.bytes.subarray(start, end)}`).toContain(iso(12_345_000));
});

test.each([
  ['newest first', rising(20_000).reverse()],
  ['two logs joined', [...rising(10_000), ...rising(10_000)]],
])('a file with %s is read whole', async (_, times) => {
  const file = logOf(times);
  expect(await around(7000)(file)).toEqual([0, file.size]);
});
