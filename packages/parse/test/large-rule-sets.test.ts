import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compiledPlanOf, decode, TEN } from './support.ts';

test('a filter on the scopes of many checks passes every record that matches one', () => {
  const checks = [
    ...Array.from({ length: 210 }, (_, i) => ({
      all: [
        { field: 'kind', equals: `k${i % 3}` },
        { field: 'x', contains: [`<${i}>`] },
      ],
    })),
    { all: [{ field: 'kind', in: ['K3'], ignoreCase: true }, { not: { field: 'x', equals: '<1>' } }] },
    { field: 'x', equals: '<5>' },
  ];
  const [fast, plain] = [false, true].map((isPlain) =>
    compiledPlanOf({ logType: 'JSON' }, ['kind', 'x'], checks, isPlain),
  );
  const row = fc.record(
    { kind: fc.nat(9).map((n) => `k${n}`), x: fc.nat(6).map((n) => `<${n}>`) },
    { requiredKeys: [] },
  );
  const logOf = (rows) => rows.map((one) => `${JSON.stringify({ time: TEN, ...one })}\n`).join('');
  fc.assert(
    fc.property(fc.array(row, { minLength: 20 }), (rows) => {
      expect(decode(fast, logOf(rows)).entries).toEqual(decode(plain, logOf(rows)).entries);
    }),
    { numRuns: 30 },
  );
  const others = logOf(new Array(100).fill({ kind: 'k9', x: '<1>' }));
  expect(decode(compiledPlanOf({ logType: 'JSON' }, ['kind', 'x'], checks), others).parsed).toBeLessThan(10);
});
