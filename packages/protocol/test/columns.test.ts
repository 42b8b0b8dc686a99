import { discard } from '@logbuddy/base';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeEntries, encodeEntries, entriesOf } from '../src/index.ts';

const value = fc.option(fc.oneof(fc.string(), fc.string({ unit: 'binary' })), { nil: undefined });
const entries = fc.nat(4).chain((fields) =>
  fc.array(
    fc.record({
      time: fc.integer({ min: -1e13, max: 1e13 }),
      offset: fc.constantFrom(0, 0, 3_600_000, -900_000),
      values: fc.array(value, { minLength: fields, maxLength: fields }),
    }),
  ),
);

test('entries come back as they went', () => {
  fc.assert(fc.property(entries, (sent) => void expect(decodeEntries(encodeEntries(sent))).toEqual(sent)));
});

test('decoded entries are encoded to the same bytes again', () => {
  fc.assert(
    fc.property(entries, (sent) => {
      const bytes = encodeEntries(sent);
      expect(encodeEntries(decodeEntries(bytes))).toEqual(bytes);
    }),
  );
});

test('columns that are cut short are refused', () => {
  const bytes = encodeEntries([{ time: 1, values: ['é', undefined, 'abc'] }]);
  for (let length = 0; length < bytes.length; length++)
    expect(() => decodeEntries(bytes.subarray(0, length))).toThrow(RangeError);
});

test('long columns come back whole from several batches, which can then be discarded', () => {
  const sent = Array.from({ length: 3000 }, (_, i) => ({
    time: i,
    offset: 0,
    values: ['x'.repeat(i === 7 ? 200_000 : i % 300), i % 2 ? `é${i}`.repeat(20) : undefined, undefined],
  }));
  const batches = [encodeEntries(sent.slice(0, 2990)), encodeEntries([]), encodeEntries(sent.slice(2990))];
  const received = [...entriesOf(batches)];
  discard(batches);
  expect(batches.map(({ length }) => length > 0)).toEqual([false, true, true]);
  expect(received).toEqual(sent);
});
