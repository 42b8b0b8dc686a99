import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { collectBeforeReload } from '../src/garbage.ts';

test('with thousands of imported rules, garbage is collected before a reload', async () => {
  const garbage = new WeakRef({});
  // A WeakRef keeps its target until the turn in which it was made has ended.
  await nextTurn();
  collectBeforeReload({ sources: new Map([['s', { imported: { count: 3000 } }]]) });
  expect(garbage.deref()).toBeUndefined();
});
