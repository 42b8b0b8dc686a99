import { setImmediate as nextTurn } from 'node:timers/promises';
import { emptyEpoch } from '@logbuddy/protocol';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CHECK_MILLIS, Readers } from '../src/cluster/readers.ts';
import { range } from './delivery-rig.ts';

/** A rule service that has one source, and ingest services that report while they are not `frozen`. */
function rigOf(platform) {
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const opened = () => ({ token: 't', epoch: 0, job: { plan: { fields: [] } }, positions: {} });
  const session = {
    name: 's',
    status: { progress: { platform, counts: {} } },
    open: async () => opened(),
    commitEpoch: async () => {},
  };
  const holdings = [{ session, token: 1, platform }];
  const readers = new Readers(() => ({
    cluster: 'c',
    address: 'r',
    members: ['r'],
    stopped: [],
    holdings,
    healthOf() {},
  }));
  const members = [];
  return {
    readers,
    open: async (id, ...parts) => readers.open(session, id, { parts, all: ['logs-0', 'logs-1', 'logs-2'] }),
    commit: (token, number, more) =>
      readers.sharedSource('s').commitEpoch(token, number, { ...emptyEpoch(0), drained: true, ...more }),
    join(id) {
      members.push({ id, assign() {} });
      readers.join(members.at(-1));
      return members.at(-1);
    },
    async pass(millis, each = () => {}) {
      for (const _ of range(millis / CHECK_MILLIS)) {
        vi.advanceTimersByTime(CHECK_MILLIS);
        for (const member of members)
          if (!member.frozen) member.report = { sources: { s: { state: 'running', lag: 0 } } };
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

test('a reader that reports but does not read is out for a minute', async () => {
  const { readers, join, pass, open, commit } = rigOf('KAFKA');
  for (const id of ['a', 'b']) join(id);
  const [{ token }, stuck] = [await open('a', 'logs-0', 'logs-2'), await open('b', 'logs-1')];
  let number = 0;
  await pass(15_500, () => commit(token, ++number));
  expect(readers.readersOf('s')).toEqual(['a']);
  await expect(commit(stuck.token, 1)).rejects.toThrow('new reader');
  await pass(60_000);
  expect(readers.readersOf('s')).toEqual(['a', 'b']);
});

test.each([
  ['one that cannot read its partition is out', ['b'], ['a', 'c']],
  ['none is out while no broker answers', ['a', 'b', 'c'], ['a', 'b', 'c']],
])('of three readers, %s', async (_, cut, left) => {
  const { readers, join, pass, open, commit } = rigOf('KAFKA');
  for (const id of ['a', 'b', 'c']) join(id);
  const run = async (isCut) => {
    const seats = await Promise.all(
      readers.readersOf('s').map(async (id, i) => ({ id, ...(await open(id, `logs-${i}`)) })),
    );
    let number = 0;
    await pass(8000, async () => {
      number++;
      for (const { id, token } of seats) await commit(token, number, { drained: !isCut(id) });
    });
  };
  await run((id) => cut.includes(id));
  expect(readers.readersOf('s')).toEqual(left);
  // Its heir fares no better, so the fault is the partition's.
  await run((id) => id === 'c' || cut.includes(id));
  expect(readers.readersOf('s')).toEqual(left);
  expect(readers.healthOf('s')).toMatchObject({
    state: 'failing',
    error: expect.stringMatching(/waits until.*logs-1/),
  });
});

test('status names the partitions that have no reader', async () => {
  const { readers, join, pass, open, commit } = rigOf('KAFKA');
  join('a');
  const { token } = await open('a', 'logs-0');
  let number = 0;
  const after = async (millis) => pass(millis, () => commit(token, ++number)).then(() => readers.healthOf('s'));
  const error = 'the clock waits until logs-1, logs-2 can be read';
  expect([await after(2000), await after(2000), await after(12_000)]).toEqual([
    { state: 'running', lag: 0 },
    { state: 'waiting', error, lag: 0 },
    { state: 'failing', error, lag: 0 },
  ]);
});

test('a partition has one token: that of the last reader to claim it', async () => {
  const { join, open, commit } = rigOf('KAFKA');
  for (const id of ['a', 'b', 'c']) join(id);
  const [a, b] = [await open('a', 'logs-0'), await open('b', 'logs-1', 'logs-2')];
  const at = (part) => ({ positions: { [part]: { at: 1 } } });
  await expect(commit(a.token, 1, at('logs-1'))).rejects.toThrow('logs-1 has another reader');
  const c = await open('c', 'logs-2');
  await expect(commit(b.token, 1, at('logs-2'))).rejects.toThrow('new reader');
  await commit(c.token, 1, at('logs-2'));
  await commit(a.token, 1, at('logs-0'));
});
