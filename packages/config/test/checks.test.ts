import { expect, test } from 'vitest';
import { loadTree } from '../src/index.ts';

function load(checks, source = {}) {
  const rules = Object.fromEntries(Object.entries(checks).map(([name, check]) => [name, { check }]));
  const dataSources = { app: { path: 'app.log', logFormat: { logType: 'JSON' }, ...source } };
  const { faults, ...config } = loadTree({ app: {}, ds: { dataSources }, rule: { rules } }, '/');
  const errors = faults.filter(({ warning }) => !warning).map(({ path, message }) => `${path.join('.')}: ${message}`);
  return { ...config, errors };
}

test('queries and names of rules become plain checks, wherever a check stands', () => {
  const bad = { field: 'status', gte: '500' };
  const { rules, sources, errors } = load(
    { first: { not: { rule: 'bad' } }, bad: 'status:>=500' },
    {
      logFormat: { logType: 'JSON', levelRules: [{ level: 'ERROR', when: 'status:>=500' }] },
      alertData: { a: { requiredRules: [{ check: { all: [{ rule: 'bad' }, 'user:*'] } }] } },
    },
  );
  expect(errors).toEqual([]);
  expect(rules.first.check).toEqual({ not: bad });
  const { logFormat, alertData } = sources.get('app');
  expect(logFormat.levelRules[0].when).toEqual(bad);
  expect(alertData.a.requiredRules[0].check).toEqual({ all: [bad, { field: 'user', exists: true }] });
});

test.each([
  [{ a: { any: ['x', 'y AND'] }, user: { rule: 'a' } }, 'rule.rules.a.check.any.1: column 6: a term is missing'],
  [
    { a: { rule: 'b' }, b: { not: { rule: 'a' } } },
    'rule.rules.b.check.not.rule: rules use each other in a cycle: a → b → a',
  ],
  [{ errors: 'x', a: { rule: 'erors' } }, 'rule.rules.a.check.rule: no rule is named "erors"; the nearest is "errors"'],
  [
    { a: { minLevel: 'loud' }, user: { rule: 'a' } },
    expect.stringMatching(/^rule.rules.a.check.minLevel: must be one/),
  ],
  [{ a: { all: [] }, user: { rule: 'a' } }, 'rule.rules.a.check.all: must not be empty'],
  [{ a: 'x', b: { rule: 'a', level: 'WARN' } }, expect.stringMatching(/"rule" and "level" are different checks/)],
])('%j has one fault', (checks, fault) => {
  expect(load(checks).errors).toEqual([fault]);
});
