import { compileSource, loadTree } from '@logbuddy/config';
import { Engine, planOf } from '@logbuddy/engine';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { specFor } from '../src/spec.ts';
import { trafficJob } from '../src/traffic/index.ts';

const request = fc.record({
  step: fc.constantFrom(0, 0, 0, 0, 0, 300, 1000, 1000, 7000, 16_000),
  delay: fc.constantFrom(0, 0, 0, 1000, 9000, 9900, 10_000, 10_100, 11_000, 25_000),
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

/** Alerts as a user's config gives them. */
function configured(alertData, rules = {}) {
  const source = { path: '-', logFormat: { logType: 'JSON' }, alertData, maxOutOfOrderMillis: 10_000 };
  const config = loadTree({ app: {}, ds: { dataSources: { traffic: source } }, rule: { rules } }, '.');
  expect(config.faults.filter(({ warning }) => !warning)).toEqual([]);
  return compileSource(config.sources.get('traffic'), config.rules).spec;
}

const REPORT = {
  type: 'report',
  severity: 'info',
  timeWindowMillis: 5000,
  groupBy: ['section'],
};
const METRIC = { type: 'metric', timeWindowMillis: 15_000, metric: { fn: 'rate', gt: 0.7 }, includeLogs: false };

test("a job's alerts have the defaults of a config's", () => {
  const alerts = { REPORT, METRIC };
  expect(specFor('traffic', alerts, 10_000)).toEqual(configured(structuredClone(alerts)));
});

test('aggregated requests give the notifications of single ones, late ones too, in batches of any size', () => {
  const columns = { errors: { fn: 'count', of: 'errors' }, bytes: { fn: 'sum', field: 'bytes' } };
  const single = configured(
    {
      'section-stats': { ...REPORT, requiredRules: ['requests'], columns },
      'high-traffic': { ...METRIC, requiredRules: ['requests'] },
    },
    { requests: { check: { field: 'status', exists: true } }, errors: { check: { field: 'status', gte: 400 } } },
  );
  const logs = fc.array(request, { maxLength: 300, size: 'max' });
  fc.assert(
    fc.property(logs, fc.integer({ min: 1, max: 100 }), fc.integer({ min: 1, max: 4 }), (rows, size, gathered) => {
      let clock = 1e12;
      const timed = rows.map((row) => {
        clock += row.step;
        return { ...row, message: `GET ${row.target[0]} HTTP/1.1`, section: row.target[1], time: clock - row.delay };
      });
      const epochOf = (batch, fields) => ({
        entries: batch.map((row) => ({ time: row.time, values: fields.map((name) => row[name]) })),
        firstTime: batch[0].time,
        newestTime: Math.max(...batch.map(({ time }) => time)),
        wallTime: 2e12,
      });

      const { spec, aggregator } = trafficJob({ threshold: 0.7, window: 15_000, every: 5000 });
      const [summed, plain] = [new Engine(spec), new Engine(single)];
      const [found, expected] = [[], []];
      for (let at = 0; at < timed.length; at += size * gathered) {
        const batch = timed.slice(at, at + size * gathered);
        for (let i = 0; i < batch.length; i += size)
          aggregator.add(epochOf(batch.slice(i, i + size), ['message', 'status', 'bytes']));
        const { entries, step } = aggregator.take();
        found.push(...summed.judge(entries, step));
        expected.push(...plain.judge(epochOf(batch, planOf(single).fields).entries, step));
      }
      expect([...found, ...summed.finish()]).toEqual([...expected, ...plain.finish()]);
      const isLate = ({ time, status }, i) => status && timed.slice(0, i).some((row) => row.time > time + 10_000);
      expect(summed.stats().late).toBe(timed.filter(isLate).length);
    }),
    { numRuns: cases(200) },
  );
});
