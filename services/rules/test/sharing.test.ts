import { emptyEpoch } from '@logbuddy/protocol';
import { NO_TIME } from '@logbuddy/time';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { placeSources } from '../src/cluster/placement.ts';
import { ShareMerge } from '../src/cluster/shares/merge.ts';
import { range } from './delivery-rig.ts';

const epochOf = (times, drained, now) => ({
  ...{ ...emptyEpoch(now), drained, firstTime: times[0], newestTime: times.at(-1) },
  ...(drained ? { caughtUpAt: now } : { readUntil: times.at(-1) }),
});

function mergeOf(tokens) {
  const merge = Object.assign(new ShareMerge(), { hasOrphans: false });
  for (const token of tokens) merge.join(token);
  const send = (token, times, drained, knownAt, now) =>
    merge.add(token, epochOf(times, drained, now), times.length, { knownAt, now, wallTime: now });
  return Object.assign(merge, { send });
}

test('through hung connections, crashes and new readers, no time is reported that an entry is still to come before', () => {
  const rarely = fc.nat(14).map((dice) => dice === 7);
  const step = fc.record({ reader: fc.nat(2), size: fc.nat(5), hung: fc.nat(2), crash: rarely, reopen: rarely });
  const [steps, readers] = [step, fc.nat(2)].map((item) => fc.array(item, { size: 'medium' }));
  fc.assert(
    fc.property(steps, readers, (steps, readerOfTime) => {
      // One record is written at each moment, with that moment as its time.
      const left = range(3).map((one) => readerOfTime.flatMap((reader, i) => (reader === one ? i + 1 : [])));
      const [tokens, knownAt] = [
        ['a', 'b', 'c'],
        [0, 0, 0],
      ];
      let [merge, now, reported] = [mergeOf(tokens), 0, NO_TIME];
      const send = (reader, size, isHung) => {
        now++;
        if (!isHung) knownAt[reader] = now - 0.5;
        const seen = left[reader].filter((time) => time <= knownAt[reader]).length;
        const times = left[reader].splice(0, Math.min(size, seen));
        for (const time of times) expect(time).toBeGreaterThanOrEqual(reported);
        const { readUntil, caughtUpAt = NO_TIME } = merge.send(
          tokens[reader],
          times,
          size >= seen,
          knownAt[reader],
          now,
        );
        reported = Math.max(reported, readUntil, caughtUpAt);
      };
      for (const { reader, size, hung, crash, reopen } of steps) {
        for (const one of crash ? range(3) : reopen ? [reader] : []) {
          merge.leave(tokens[one]);
          tokens[one] += '+';
          merge.join(tokens[one]);
          knownAt[one] = now;
        }
        if (crash) merge = mergeOf(tokens);
        send(reader, size, hung === 0);
      }
      now += readerOfTime.length;
      for (const turn of range(9)) send(turn % 3, Infinity, false);
      expect(reported).toBeGreaterThanOrEqual(readerOfTime.length);
    }),
  );
});

test('a quiet reader lets the watermark go only as far as its word from the broker', () => {
  const merge = mergeOf(['a', 'b']);
  for (const now of [200, 2000, 9000]) {
    merge.send('a', [now - 10], true, now - 5, now);
    expect(merge.send('b', [], true, 50, now)).toMatchObject({ readUntil: NO_TIME, caughtUpAt: 50 });
  }
  expect(merge.send('b', [], true, 9050, 9100)).toMatchObject({ readUntil: 1990, caughtUpAt: 8995 });
});

test('nothing moves while a partition has no reader', () => {
  const merge = Object.assign(mergeOf(['a']), { hasOrphans: true });
  merge.send('a', [1], true, 90, 100);
  expect(merge.send('a', [], true, 590, 600)).toMatchObject({ readUntil: NO_TIME, caughtUpAt: undefined });
});

test('a reader that is far ahead waits', () => {
  const merge = mergeOf(['a', 'b']);
  let time = 0;
  while (merge.hasRoom('a')) merge.send('a', [++time], false, time - 0.5, time);
  expect(time).toBe(64);
  expect(merge.send('b', [10.5], false, 99, 100)).toMatchObject({ completeUntil: 10.5, caughtUpAt: undefined });
  expect(merge.hasRoom('a')).toBe(true);
});

test('sources spread evenly, and then stay', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 5 }), fc.array(fc.nat(6)), (count, holders) => {
      const sources = holders.map((_, i) => String(i));
      const members = range(count).map((id) => ({ id: `m${id}`, sources, retired: [] }));
      const places = placeSources(members, (source) => `m${holders[source]}`);
      const loads = members.map(({ id }) => sources.filter((source) => places.get(source) === id).length);
      expect([places.size, Math.max(...loads) - Math.min(...loads) <= 1]).toEqual([sources.length, true]);
      expect(placeSources(members, (source) => places.get(source))).toEqual(places);
    }),
  );
});

test('a source is retired only once no config has it', () => {
  const [old, next] = [
    { id: 'old', sources: [], retired: ['gone', 'new'] },
    { id: 'next', sources: ['new'], retired: [] },
  ];
  expect(Object.fromEntries(placeSources([old, next], () => 'old'))).toEqual({ gone: 'old', new: 'next' });
});
