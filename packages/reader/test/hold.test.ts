import { Bell } from '@logbuddy/base';
import { expect, test } from 'vitest';
import { Reader } from '../src/index.ts';
import { at, jobOf, memorySource, T0 } from './support.ts';

const ROWS = 1500;
const rowsAt = (millis) => at(millis, { level: 'ERROR', pad: 'x'.repeat(150) }).repeat(ROWS);

test.each([
  ['as they are', undefined],
  ['in their wire form', { maxEntries: 8192, alone: true }],
])("past a bound on a table's entries that wait for the clock, the oldest are let go: %s", async (_, columns) => {
  const pieces = [30, 10, 20, 40].map(rowsAt);
  const file = memorySource({ table: pieces.join('') }, { sizes: [pieces[0].length] });
  const source = {
    ...file,
    select() {},
    async read(part) {
      const chunk = await file.read(part, Infinity);
      return chunk && { ...chunk, table: { oldestLeft: null, closesEpoch: chunk.bytes.length > 0 } };
    },
  };
  // An entry weighs about 400 bytes, so two pieces fit.
  const options = { finite: true, bell: new Bell(), columns, mostHeldBytes: 1000 * ROWS, now: () => T0 + 1000 };
  const reader = await Reader.open(source, jobOf(), {}, options);
  const ceilings = [];
  const next = () => reader.next(new AbortController().signal);
  for (let epoch = await next(); epoch; epoch = await next()) {
    if (epoch.counts.read > 0) ceilings.push(epoch.ceiling && epoch.ceiling - T0);
  }
  expect(ceilings).toEqual([null, null, 10, 20]);
});
