import { expect, test } from 'vitest';
import { Engine, inlineKeyOf } from '../src/index.ts';
import { feed, is, spec } from './support.ts';

test('a reload keeps the counts of unchanged checks, inline ones too, and a snapshot keeps all', () => {
  const alerts = {
    named: { requiredRules: ['kept', 'changed'], timeWindowMillis: 1000 },
    inline: { requiredRules: [is('c')] },
  };
  const engine = new Engine(spec(alerts, { kept: is('a'), changed: is('b') }));
  feed(engine, [
    [1, 'a'],
    [2, 'b'],
    [3, 'c'],
  ]);
  engine.reconfigure(spec(alerts, { kept: is('a', { logTargetCount: 2 }), changed: is('d') }));
  const { rules, inlineChecks } = engine.stats();
  expect([rules.kept.matches, rules.changed]).toEqual([1, { matches: 0, generation: 1 }]);
  expect(inlineChecks[inlineKeyOf(is('c').check)].matches).toBe(1);
  expect(Engine.restore(engine.snapshot(), []).stats()).toMatchObject({ rules, inlineChecks });
});
