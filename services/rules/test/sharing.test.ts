import { emptyEpoch } from '@logbuddy/protocol';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { placeSources } from '../src/cluster/placement.ts';
import { heldForAnother } from '../src/cluster/shares/held.ts';
import { Merge } from '../src/cluster/shares/merge.ts';
import { range } from './delivery-rig.ts';

const WALL = 1e6;
const JOB = { plan: { fields: ['message'] } };
const epochOf = (times, drained, more) => ({
  ...emptyEpoch(WALL),
  ...{ drained, reach: drained ? 'end' : 'behind', firstTime: times[0], newestTime: times.at(-1) },
  entries: times.map((time) => ({ time, values: [`at ${time}`] })),
  counts: { read: times.length },
  ...more,
});
const timesOf = ({ entries }) => entries.map(({ time }) => time);

function mergeOf(streams, positions = {}, now = 0) {
  const merge = Object.assign(new Merge(), { hasOrphans: false });
  merge.load(positions, JOB, now);
  for (const stream of streams) merge.join(stream);
  return merge;
}

test('through hung connections, crashes and reloads, each entry comes once and the clock passes none', () => {
  const rarely = fc.nat(14).map((dice) => dice === 7);
  const step = fc.record({
    reader: fc.nat(2),
    size: fc.nat(5),
    hung: fc.nat(2),
    crash: rarely,
    reopen: rarely,
    reload: rarely,
  });
  const [steps, readers] = [step, fc.nat(2)].map((item) => fc.array(item, { size: 'medium' }));
  fc.assert(
    fc.property(steps, readers, fc.boolean(), (steps, readerOfTime, reloads) => {
      // One record is written at each moment, with that moment as its time.
      const written = readerOfTime.map((reader, i) => ({ reader, time: i + 1 }));
      const left = range(3).map((one) => written.flatMap(({ reader, time }) => (reader === one ? time : [])));
      const [positions, judged, streams, knownAt] = [{}, [], ['a', 'b', 'c'], [0, 0, 0]];
      let [merge, now, clock] = [mergeOf(streams), 0, 0];
      const commit = (merged) => {
        for (const time of [...timesOf(merged), undefined]) {
          if (time) expect(time).toBeGreaterThanOrEqual(clock);
          if (time) judged.push(time);
          clock = Math.max(clock, Math.min(Math.max(...judged), merged.horizon));
        }
        for (const [name, position] of Object.entries(JSON.parse(JSON.stringify(merged.positions)))) {
          if (position === null) delete positions[name];
          else positions[name] = position;
        }
      };
      const send = (reader, size, isHung) => {
        now++;
        if (!isHung) knownAt[reader] = now - 0.5;
        const seen = left[reader].filter((time) => time <= knownAt[reader]).length;
        const epoch = epochOf(left[reader].splice(0, Math.min(size, seen)), size >= seen, { wallTime: now });
        commit(merge.add(streams[reader], epoch, knownAt[reader], now));
      };
      for (const { reader, size, hung, crash, reopen, reload } of steps) {
        const early = reloads && reload && heldForAnother(positions, undefined, JOB.plan.fields);
        if (early) commit(early);
        for (const one of crash || early ? range(3) : reopen ? [reader] : []) {
          merge.leave(streams[one]);
          streams[one] += '+';
          merge.join(streams[one]);
          merge.load(positions, JOB, now);
          knownAt[one] = now;
        }
        if (crash) merge = mergeOf(streams, positions, now);
        send(reader, size, hung === 0);
      }
      now += written.length;
      for (const turn of range(9)) send(turn % 3, Infinity, false);
      expect(reloads ? judged.toSorted((a, b) => a - b) : judged).toEqual(written.map(({ time }) => time));
      expect([clock, Object.keys(positions).filter((name) => name !== 'held cursors')]).toEqual([written.length, []]);
    }),
  );
});

test('a quiet reader lets the others through only with word from the broker that is newer than their entries', () => {
  const merge = mergeOf(['a', 'b']);
  expect(timesOf(merge.add('a', epochOf([1], true), 90, 100))).toEqual([]);
  for (const now of [200, 2000, 9000])
    expect(merge.add('b', epochOf([], true), 50, now)).toMatchObject({ entries: [], horizon: 0 });
  expect(timesOf(merge.add('b', epochOf([], true), 9050, 9100))).toEqual([1]);
});

test('nothing moves while a partition has no reader', () => {
  const merge = Object.assign(mergeOf(['a']), { hasOrphans: true });
  merge.add('a', epochOf([1], true), 90, 100);
  const merged = merge.add('a', epochOf([], true, { idleMillis: 500 }), 590, 600);
  expect(merged).toMatchObject({ entries: [], horizon: 0, idleMillis: 0, reach: 'behind' });
});

test("one reader's entries are not held, but the clock still waits for the broker's word", () => {
  const merge = mergeOf(['a']);
  const send = (times, knownAt, now) => merge.add('a', epochOf(times, true), knownAt, now);
  expect(send([10], 90, 100)).toMatchObject({ entries: [{ time: 10 }], horizon: 0, positions: {} });
  expect([send([20], 150, 200).horizon, send([30], 150, 300).horizon]).toEqual([10, 10]);
});

test('the clock runs on only for as long as every reader is known to have been idle', () => {
  const merge = mergeOf(['a', 'b']);
  const idle = (stream, knownAt, now = knownAt) =>
    merge.add(stream, epochOf([], true, { idleMillis: 1 }), knownAt, now).idleMillis;
  expect([idle('a', 1), idle('b', 1), idle('a', 301), idle('b', 201), idle('b', 401)]).toEqual([0, 0, 0, 200, 100]);
  expect([idle('a', 1000), idle('b', 401, 2000), idle('a', 3000)]).toEqual([100, 0, 0]);
  merge.add('b', epochOf([1], true), 3900, 4000);
  expect([idle('a', 4100), idle('b', 4050)]).toEqual([0, 50]);
});

test('a reader that is far ahead waits', () => {
  const merge = mergeOf(['a', 'b']);
  let time = 0;
  while (merge.hasRoom('a')) merge.add('a', epochOf([++time], false), time - 0.5, time);
  expect(time).toBe(64);
  expect(merge.add('b', epochOf([10.5], false), 99, 100)).toMatchObject({ newestTime: 10.5, reach: 'behind' });
  expect(merge.hasRoom('a')).toBe(true);
});

test('what is held is let go before the plan changes, with the clock standing', () => {
  const { positions } = mergeOf(['a', 'b']).add('a', epochOf([1], false), 0, 1);
  expect(heldForAnother(positions, JOB, JOB.plan.fields)).toBeUndefined();
  expect(heldForAnother(positions, { plan: { fields: ['host'] } }, JOB.plan.fields)).toMatchObject({
    ...{ entries: [{ time: 1, values: ['at 1'] }], horizon: 0 },
    positions: { 'held 1': null, 'held ahead': 1 },
  });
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
