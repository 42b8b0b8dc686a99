import { emptyEpoch } from '@logbuddy/protocol';
import { expect, test } from 'vitest';
import { EpochSender } from '../src/epoch-sender.ts';

function senderOf(options) {
  const rig = { awaits: [], committed: [], failures: 0 };
  const feed = {
    listen(_, listener) {
      rig.answer = listener;
      return () => {};
    },
    send: ({ awaits }) => rig.awaits.push(awaits),
  };
  rig.sender = new EpochSender(feed, {
    telemetry: { observe() {} },
    onCommit: (positions) => rig.committed.push(positions),
    onAnswer() {},
    onFailure: () => rig.failures++,
    ...options,
  });
  rig.send = (at, more) => rig.sender.send({ ...emptyEpoch(0), positions: { log: at }, ...more });
  return rig;
}

test('a trickle waits for no answer, and the source hears only of what is committed', () => {
  const { send, answer, sender, awaits, committed } = senderOf();
  for (const at of [1, 2, 3]) send(at);
  expect([awaits, sender.isBlocked, committed]).toEqual([[undefined, undefined, undefined], false, []]);
  answer({ committed: 2 });
  expect(committed).toEqual([{ log: 2 }]);
});

test.each([
  ['a backlog', {}, { readUntil: 5 }, 'judged'],
  ['a large epoch', {}, { packed: [Buffer.alloc(1 << 20)] }, 'judged'],
  ['a first epoch', {}, { opened: true }, 'committed'],
  ['what senders brought', { isPushed: true }, {}, 'committed'],
])('%s waits for its answer', (_, options, epoch, until) => {
  const { send, answer, sender, awaits } = senderOf(options);
  send(1, epoch);
  expect([awaits, sender.isBlocked]).toEqual([[until], true]);
  answer({ judged: 1 });
  expect(sender.isBlocked).toBe(until === 'committed');
  answer({ committed: 1 });
  expect(sender.isBlocked).toBe(false);
});

test('after a failure nothing more is sent, or taken as committed', async () => {
  const rig = senderOf();
  rig.send(1);
  rig.answer({ failure: { message: 'the disk is full', isStale: false } });
  rig.answer({ committed: 1 });
  await expect(rig.sender.ready(new AbortController().signal)).rejects.toThrow('the disk is full');
  expect([rig.failures, rig.committed]).toEqual([1, []]);
});

test('a headroom holds only until more entries are sent', () => {
  const { send, answer, sender } = senderOf();
  const packed = [Buffer.alloc(1)];
  send(1, { packed });
  answer({ judged: 1, headroom: 9 });
  send(2);
  expect(sender.headroom).toBe(9);
  for (const at of [3, 4]) send(at, { packed });
  answer({ judged: 3, headroom: 8 });
  expect(sender.headroom).toBe(0);
});
