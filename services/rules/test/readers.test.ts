import { setImmediate as nextTurn } from 'node:timers/promises';
import { emptyEpoch } from '@logbuddy/protocol';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CHECK_MILLIS, Readers } from '../src/cluster/readers.ts';
import { range } from './delivery-rig.ts';

/** A rule service that has one source, and ingest services that report while they are not `frozen`. */
function rigOf(platform) {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const opened = () => ({ token: 't', epoch: 0, job: { plan: { fields: [] } }, positions: {} });
  const session = {
    name: 's',
    status: { progress: { platform } },
    open: async () => opened(),
    commitEpoch: async () => {},
  };
  const holdings = [{ session, token: 1, platform }];
  const readers = new Readers(() => ({ address: 'r', members: ['r'], stopped: [], holdings, healthOf() {} }));
  const members = [];
  return {
    readers,
    open: async (id) => readers.open(session, id),
    join(id) {
      members.push({ id, assign() {} });
      readers.join(members.at(-1));
      return members.at(-1);
    },
    async pass(millis, each = () => {}) {
      for (const _ of range(millis / CHECK_MILLIS)) {
        vi.advanceTimersByTime(CHECK_MILLIS);
        for (const member of members) if (!member.frozen) member.report = { sources: {} };
        await each();
        readers.check();
        await nextTurn();
      }
    },
  };
}

test('a listener stays with its reader until that falls silent, and the old one cannot open it again', async () => {
  const { readers, join, pass, open } = rigOf('SYSLOG');
  const first = join('first');
  for (const i of range(20)) join(`other${i}`);
  await pass(10_000);
  expect(readers.readersOf('s')).toEqual(['first']);
  first.frozen = true;
  await pass(6000);
  first.frozen = false;
  await pass(1000);
  expect(readers.readersOf('s')).toEqual([expect.stringMatching(/^other/)]);
  await expect(open('first')).rejects.toThrow('another reader');
});

test('a reader that reports but does not read loses its share for a minute', async () => {
  const { readers, join, pass, open } = rigOf('KAFKA');
  for (const id of ['a', 'b']) join(id);
  const [{ token }, stuck] = [await open('a'), await open('b')];
  const commit = (...call) => readers.sharedSource('s').commitEpoch(...call);
  let number = 0;
  await pass(15_500, () => commit(token, ++number, emptyEpoch(0)));
  expect([readers.readersOf('s'), (await open('a')).share]).toEqual([['a'], { index: 0, count: 1 }]);
  await expect(commit(stuck.token, 1, emptyEpoch(0))).rejects.toThrow('new readers');
  await pass(60_000);
  expect(readers.readersOf('s')).toEqual(['a', 'b']);
});

test.each([
  ['one that cannot reach its brokers loses its share within the 10 s that it waits', ['b'], ['a', 'c']],
  ['none loses its share while no broker answers', ['a', 'b', 'c'], ['a', 'b', 'c']],
])('of three readers, %s', async (_, cut, left) => {
  const { readers, join, pass, open } = rigOf('KAFKA');
  const ids = ['a', 'b', 'c'];
  for (const id of ids) join(id);
  const run = async (isCut) => {
    const seats = await Promise.all(readers.readersOf('s').map(async (id) => ({ id, ...(await open(id)) })));
    let number = 0;
    await pass(8000, async () => {
      number++;
      for (const { id, token } of seats)
        await readers.sharedSource('s').commitEpoch(token, number, { ...emptyEpoch(0), drained: !isCut(id) });
    });
  };
  await run((id) => cut.includes(id));
  expect(readers.readersOf('s')).toEqual(left);
  // Its heir fares no better, so the fault is the partition's.
  await run((id) => id === 'c' || cut.includes(id));
  expect(readers.readersOf('s')).toEqual(left);
});

test("a token is good for its own share's partitions only", async () => {
  const { readers, join, open } = rigOf('KAFKA');
  for (const id of ['a', 'b']) join(id);
  const { token } = await open('a');
  const epoch = { ...emptyEpoch(0), positions: { 'logs-0': { at: 1 }, 'logs-1': { at: 1 } } };
  await expect(readers.sharedSource('s').commitEpoch(token, 1, epoch)).rejects.toThrow(/logs-\d has another reader/);
});
