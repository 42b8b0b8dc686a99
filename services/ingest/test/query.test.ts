import { HELD_BACK } from '@logbuddy/protocol';
import { grpc } from '@logbuddy/protocol/grpc';
import { expect, onTestFinished, test, vi } from 'vitest';
import { jobOf } from '../../../packages/reader/test/support.ts';
import { Query } from '../src/query.ts';
import { RulesError } from '../src/rules-client.ts';

test.each([
  [HELD_BACK, 'running'],
  ['no connection', 'failing'],
])('after "%s" a reader sends its epoch again, and is %s', async (details, state) => {
  const job = jobOf({ pathInfo: { platform: 'GRPC', options: {} } });
  const calls = [];
  const client = {
    maxEntries: 100,
    open: async () => ({ token: 't', epoch: 0, job }),
    async commit({ number }) {
      if (calls.push([number, query.health.state]) > 1) return;
      throw new RulesError('rules', { code: grpc.status.UNAVAILABLE, details });
    },
  };
  const log = { child: () => log, info() {}, warn() {} };
  const query = new Query('app', client, { log, access: {} });
  onTestFinished(() => query.stop());
  await vi.waitUntil(() => calls.length > 1, 10_000);
  expect(calls[1]).toEqual([1, state]);
});
