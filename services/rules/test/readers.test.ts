import { setImmediate as nextTurn } from 'node:timers/promises';
import { emptyEpoch } from '@logbuddy/protocol';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CHECK_MILLIS, Readers } from '../src/cluster/readers.ts';
import { range } from './delivery-rig.ts';

/** A rule service that has one source, and ingest services that report while they are not `frozen`. */
function rigOf(platform) {
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const positions = {};
  const opened = () => ({ token: 't', job: { plan: { fields: [] } }, positions });
  const session = {
    name: 's',
    status: { progress: { platform, counts: {} } },
    open: async () => opened(),
    judge: async () => {},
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
    session,
    open: async (id, ...parts) => readers.open(session, id, { parts, all: ['logs-0', 'logs-1', 'logs-2'] }),
    commit: (token, more) =>
      readers
        .sharedSource('s')
        .judge(token, { ...emptyEpoch(0), drained: true, ...more }, { bytes: more?.entries?.length ?? 0 }),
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
  await pass(15_500, () => commit(token));
  expect(readers.readersOf('s')).toEqual(['a']);
  await expect(commit(stuck.token)).rejects.toThrow('new reader');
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
    const assignments = await Promise.all(
      readers.readersOf('s').map(async (id, i) => ({ id, ...(await open(id, `logs-${i}`)) })),
    );
    await pass(8000, async () => {
      for (const { id, token } of assignments) await commit(token, { drained: !isCut(id) });
    });
  };
  await run((id) => cut.includes(id));
  expect(readers.readersOf('s')).toEqual(left);
  // Its successor fares no better, so the fault is the partition's.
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
  const after = async (millis) => pass(millis, () => commit(token)).then(() => readers.healthOf('s'));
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
  await expect(commit(a.token, at('logs-1'))).rejects.toThrow('logs-1 has another reader');
  const c = await open('c', 'logs-2');
  await expect(commit(b.token, at('logs-2'))).rejects.toThrow('new reader');
  await commit(c.token, at('logs-2'));
  await commit(a.token, at('logs-0'));
});

const backlogAt = (time) => ({
  ...{ drained: false, knownAfterMillis: 0, wallTime: 1e9, firstTime: time, newestTime: time, readUntil: time },
  ...{ entries: [{ time, values: [] }], counts: { read: 1 } },
});
/** An epoch that has room is committed within the turn. */
const isTaken = (commit) => Promise.race([commit.then(() => true), nextTurn(false)]);

test('a reader that waits for a long backlog keeps its share, and the source is well', async () => {
  const { readers, join, pass, open, commit } = rigOf('KAFKA');
  for (const id of ['a', 'b']) join(id);
  const [ahead, slow] = [await open('a', 'logs-0', 'logs-2'), await open('b', 'logs-1')];
  let [number, time, waiting] = [0, 0];
  do waiting = commit(ahead.token, backlogAt(1e6 + ++number));
  while (await isTaken(waiting));
  const readOn = () => commit(slow.token, backlogAt(++time));
  waiting.catch(() => {});
  await pass(60_000, readOn);
  expect([readers.readersOf('s'), readers.healthOf('s').state]).toEqual([['a', 'b'], 'running']);
  // Nor have its partitions gone unread all that while, when a rebalance moves one.
  await open('b', 'logs-0', 'logs-1');
  expect(readers.healthOf('s').state).toBe('running');
});

test('while a partition cannot be read, rebalances do not add to what waits for it', async () => {
  const { join, open, commit } = rigOf('KAFKA');
  for (const id of ['a', 'b']) join(id);
  let [time, waiting, cut] = [1e6];
  const sizes = [];
  for (const _ of range(5)) {
    const { token } = await open('a', 'logs-0', 'logs-2');
    cut = await open('b', 'logs-1');
    await commit(cut.token, { drained: false });
    const before = time;
    do waiting = commit(token, backlogAt(++time));
    while (await isTaken(waiting));
    waiting.catch(() => {});
    sizes.push(time - before - 1);
  }
  expect(sizes).toEqual([64, 1, 1, 1, 1]);
  await commit(cut.token, backlogAt(2e6));
  await waiting;
});

test('a partition that is deleted is forgotten with the last reader that knew it', async () => {
  const { readers, session, join, pass, commit } = rigOf('KAFKA');
  const [, b] = ['a', 'b'].map(join);
  await readers.open(session, 'b', { parts: ['old-0'], all: ['new-0', 'old-0'] });
  const { token } = await readers.open(session, 'a', { parts: ['new-0'], all: ['new-0'] });
  readers.leave(b);
  await pass(4000, () => commit(token));
  expect(readers.healthOf('s')).toEqual({ state: 'running', lag: 0 });
});
