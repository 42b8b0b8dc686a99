import { withDefaults } from '@logbuddy/parse';
import { expect, test, vi } from 'vitest';
import { skippedMatch } from '../src/commands/rule-tests/filter-check.ts';

const filter = vi.hoisted(() => ({ skipsAll: false }));
vi.mock('../../parse/src/filter/filter.ts', async (original) => {
  const real = await original();
  const compileFilter = (...given) => (filter.skipsAll ? { candidates: () => [] } : real.compileFilter(...given));
  return { ...real, compileFilter };
});

test('a filter that skips a matching line is found out, even by a test of one line', () => {
  const job = {
    logFormat: withDefaults({ logType: 'JSON' }),
    plan: { fields: ['level'], checks: [{ level: 'ERROR' }] },
  };
  const line = Buffer.from('{"level":"error"}\n');
  expect(skippedMatch(job, line, {})).toBeUndefined();
  filter.skipsAll = true;
  expect(skippedMatch(job, line, {})).toBe('{"level":"error"}');
});
