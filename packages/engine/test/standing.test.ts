import { expect, test } from 'vitest';
import { Engine } from '../src/index.ts';
import { feed, is, spec } from './support.ts';

const RULES = { a: is('a', { logTargetCount: 3 }), b: is('b'), c: is('c') };
const WINDOW = { timeWindowMillis: 60_000 };
const count = { ...WINDOW, requiredRules: ['a', 'b'] };
const metric = { ...WINDOW, type: 'metric', requiredRules: ['b'] };
const absence = { ...WINDOW, type: 'absence', requiredRules: ['b'] };
const followUp = { ...WINDOW, type: 'follow_up', requiredRules: ['b', 'c'] };
const watching = (type) => ({
  type,
  requiredRules: ['b'],
  field: 'v',
  ...(type === 'new_value' && { learnMillis: 5000 }),
});

/** `a@0 b@1:x` is a match of a at 0 s, and one of b at 1 s whose field v is x. The entry that is asked about has v=x. */
test.each([
  [count, '', { text: '0 of 3 × a and 0 of 1 × b within 1m', progress: 0 }],
  [count, 'a@0 a@30 b@40 -@61', { text: '1 of 3 × a and 1 of 1 × b within 1m', progress: 0.5 }],
  [{ ...count, ordered: true }, 'b@0 a@1 a@2 a@3 -@4', { text: '3 of 3 × a, then 0 of 1 × b within 1m' }],
  [{ ...count, groupBy: ['v'] }, 'a@0:x a@1:y a@2:y', { group: { v: 'x' }, progress: 0.25 }],
  [
    { requiredRules: ['b'], cooldownMillis: 60_000 },
    'b@0',
    { text: 'fires at every match of b', cooldownUntil: '2026-03-01T10:01:00.000Z' },
  ],
  [
    { ...metric, metric: { fn: 'count', gte: 4 } },
    'b@0 -@2',
    { text: 'count of b over 1m is 1; it fires when at least 4', progress: 0.25, firing: false },
  ],
  [{ ...metric, metric: { fn: 'max', field: 'v', gt: 4 } }, 'b@0:9 -@2', { progress: 1, firing: true }],
  [
    { ...metric, metric: { fn: 'max', field: 'v', gt: 4 }, groupBy: ['v'] },
    'b@0:9 -@2',
    { text: 'max of v in b over 1m has no value; it fires when above 4' },
  ],
  [absence, 'b@0 -@15', { text: 'no b for 15s; it fires at 2026-03-01T10:01:00.000Z', progress: 0.25 }],
  [absence, 'b@0 -@90', { text: 'no b for 1m30s', firing: true }],
  [followUp, 'b@0 -@30', { text: 'it fires unless a c comes by 2026-03-01T10:01:00.000Z', progress: 0.5 }],
  [followUp, 'b@0 c@1 -@30', { text: 'no wait is open: a b opens one' }],
  [watching('new_value'), 'b@0:y -@1', { text: 'this v is new, but values are still being learned' }],
  [watching('new_value'), 'b@0:y -@9', { text: 'this v is new, so a match fires' }],
  [watching('new_value'), 'b@0:x -@9', { text: 'this v is known, so it does not fire' }],
  [watching('change'), 'b@0:y -@1', { text: 'this v differs, so a match fires' }],
  [
    { ...metric, type: 'report' },
    'b@0 b@1 -@2',
    { text: '2 × b so far in the report that is due at 2026-03-01T10:01:00.000Z' },
  ],
])('how far a group is from firing, case %#', (alert, log, wanted) => {
  const engine = new Engine(spec({ alert }, RULES, 0));
  const rows = [...log.matchAll(/(\S)@(\d+)(?::(\S))?/g)].map(([, message, at, v]) => [Number(at), { message, v }]);
  feed(engine, rows);
  const before = Buffer.concat([...engine.snapshot()]);
  expect(engine.standings(new Map([['v', 'x']]))).toMatchObject([wanted]);
  expect(Buffer.concat([...engine.snapshot()])).toEqual(before);
});
