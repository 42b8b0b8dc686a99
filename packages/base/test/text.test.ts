import fc from 'fast-check';
import { expect, test } from 'vitest';
import { escapeJson, formatDuration, iso, parseDuration, parseInstant, printable } from '../src/index.ts';

test('durations', () => {
  const read = {
    250: 250,
    '1.1s': 1100,
    '1h30m': 5_400_000,
    '1h 30m': 5_400_000,
    '7d': 604_800_000,
    PT1H: 3_600_000,
    P1DT1S: 86_401_000,
  };
  for (const [text, millis] of Object.entries(read)) expect(parseDuration(text), text).toBe(millis);
  for (const text of ['', 'P', 'P1M', '5M', '5 minutes', '-1s', '1s5'])
    expect(parseDuration(text), text).toBeUndefined();
  expect([0, 90_000, 86_400_001].map(formatDuration)).toEqual(['0s', '1m30s', '1d1ms']);
});

test('a typed time is in UTC unless it says otherwise, and must exist', () => {
  for (const text of ['2026-03-01', '2026-03-01 00:00', '2026-03-01T01:00:00.000+0100'])
    expect(parseInstant(text)).toBe(Date.UTC(2026, 2, 1));
  for (const text of ['2026-02-30', '2026-13-01', '03/01/2026', '5', ''])
    expect(parseInstant(text), text).toBeUndefined();
});

test('printable text has no control characters, and JSON keeps its value', () => {
  expect(printable('a\nb\x1b[0m\té')).toBe('a\\nb\\u001b[0m\té');
  expect(JSON.parse(printable(JSON.stringify('\x7f\x9b\u202e')))).toBe('\x7f\x9b\u202e');
});

test('escaped text is what printable JSON has between its quotes', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'a !"#[\\]~\x7f\n\té\u202e', '\ud800') }), (text) => {
      expect(`"${escapeJson(text)}"`).toBe(printable(JSON.stringify(text)));
    }),
  );
});

test('a time is written as Date writes it, whatever came before', () => {
  const times = fc.oneof(
    fc.double({ min: -130_000, max: 130_000, noNaN: true }),
    fc.integer({ min: -8.64e15, max: 8.64e15 }),
  );
  fc.assert(
    fc.property(times, (time) => iso(time) === new Date(time).toISOString()),
    { numRuns: 2000 },
  );
  expect([undefined, null, Number.NaN, Infinity].map(iso)).toEqual(Array(4).fill(undefined));
});
