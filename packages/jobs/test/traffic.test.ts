import { Engine, planOf } from '@logbuddy/engine';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { trafficJob } from '../src/traffic/index.ts';

const request = fc.record({
  step: fc.constantFrom(0, 0, 0, 0, 0, 1, 1, 7),
  delay: fc.constantFrom(0, 0, 0, 1, 9, 10, 11, 25),
  target: fc.constantFrom(
    ['/a/b', '/a'],
    ['/a?to=/c', '/a'],
    ['http://shop/b/c', '/b'],
    ['/#x', '/'],
    ['*', undefined],
  ),
  status: fc.constantFrom('200', '200', '404', '500', undefined),
  bytes: fc.constantFrom('1', '700', '-', undefined),
});

test('folded requests give the notifications of single ones, late ones too, in batches of any size', () => {
  fc.assert(
    fc.property(fc.array(request, { maxLength: 300, size: 'max' }), fc.integer({ min: 1, max: 300 }), (rows, size) => {
      const { spec, folder } = trafficJob({ threshold: 0.7, window: 15_000, every: 5000 });
      const single = { ...spec, alerts: spec.alerts.map(({ weight: _, ...alert }) => alert) };
      let second = 1e9;
      const timed = rows.map((row) => {
        second += row.step;
        return {
          ...row,
          message: `GET ${row.target[0]} HTTP/1.1`,
          section: row.target[1],
          time: (second - row.delay) * 1000,
        };
      });

      function judge(engine, entriesOf) {
        const all = [];
        for (let at = 0; at < timed.length; at += size) {
          const batch = timed.slice(at, at + size);
          const counted = batch.filter(({ status }) => status);
          const times = { firstTime: batch[0].time, newestTime: Math.max(...batch.map(({ time }) => time)) };
          all.push(
            ...engine.judge({ ...times, entries: entriesOf(counted), idleMillis: 0, wallTime: 2e12 }).notifications,
          );
        }
        return [...all, ...engine.finish()];
      }
      const withFields = (fields) => (batch) =>
        batch.map((row) => ({ time: row.time, values: fields.map((name) => row[name]) }));
      const read = withFields(['message', 'status', 'bytes']);
      const [folded, plain] = [new Engine(spec), new Engine(single)];
      expect(judge(folded, (batch) => folder.fold(read(batch)))).toEqual(
        judge(plain, withFields(planOf(single).fields)),
      );
      expect(folded.stats().late).toBe(plain.stats().late);
    }),
  );
});
