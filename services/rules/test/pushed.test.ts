import { withDefaults } from '@logbuddy/parse';
import { expect, test } from 'vitest';
import { epochOfPushed, weightOf } from '../src/grpc/pushed.ts';

const EMPTY = { plainText: '', timestamp: '', level: '', message: '', source: '', data: '', logger: '' };
const entry = (own, customFields = {}) => ({ ...EMPTY, ...own, customFields });

test("an entry's own field comes before a custom one of that name, and none carries over to the next entry", () => {
  const job = {
    logFormat: withDefaults({ logType: 'JSON' }),
    plan: { fields: ['level', 'source', 'user', 'constructor'] },
  };
  const pushed = [entry({ level: 'err' }, { level: 'info', source: 'web', user: 'u1' }), entry({ message: 'hi' })];
  expect(epochOfPushed(pushed, job, 0).entries.map(({ values }) => values)).toEqual([
    ['ERROR', 'web', 'u1', undefined],
    [undefined, undefined, undefined, undefined],
  ]);
});

test('each text of an entry counts towards its weight', () => {
  const empty = weightOf(entry({}));
  expect(empty).toBeGreaterThan(0);
  for (const name of Object.keys(EMPTY)) expect(weightOf(entry({ [name]: 'abc' })), name).toBe(empty + 3);
  expect(weightOf(entry({}, { ab: 'cde', f: '' }))).toBe(empty + 6);
});
