import { emptyEpoch, isInShare } from '@logbuddy/protocol';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Confluence } from '../src/cluster/confluence.ts';
import { placeSources } from '../src/cluster/placement.ts';
import { range } from './delivery-rig.ts';

const epochOf = (times, drained, more) => ({
  ...emptyEpoch(0),
  ...{ drained, reach: drained ? 'end' : 'behind', firstTime: times[0], newestTime: times.at(-1) },
  entries: times.map((time) => ({ time, values: [`at ${time}`] })),
  counts: { read: times.length },
  ...more,
});
const timesOf = ({ entries }) => entries.map(({ time }) => time);

function confluenceOf(count, positions = {}, fields = ['message']) {
  const confluence = new Confluence(positions, fields);
  confluence.regroup(count, 0);
  return confluence;
}

test('however epochs are cut and interleaved, and through crashes, each entry comes once and in order of time', () => {
  const steps = fc.array(fc.record({ reader: fc.nat(2), size: fc.nat(5), crash: fc.nat(9), regroup: fc.nat(9) }), {
    size: 'medium',
  });
  fc.assert(
    fc.property(fc.array(fc.nat(2), { size: 'medium' }), steps, (readerOfTime, steps) => {
      const left = range(3).map((reader) => readerOfTime.flatMap((one, time) => (one === reader ? time : [])));
      const [positions, judged] = [{}, []];
      let confluence = confluenceOf(3);
      const send = (reader, size) => {
        const times = left[reader].splice(0, size);
        const merged = confluence.add(reader, epochOf(times, left[reader].length === 0), 0);
        judged.push(...merged.entries);
        for (const [name, position] of Object.entries(JSON.parse(JSON.stringify(merged.positions)))) {
          if (position === null) delete positions[name];
          else positions[name] = position;
        }
      };
      for (const { reader, size, crash, regroup } of steps) {
        if (crash === 0) confluence = confluenceOf(3, positions);
        if (regroup === 0) confluence.regroup(3, 0);
        send(reader, size);
      }
      for (const reader of [0, 1, 2, 0, 1, 2]) send(reader, Infinity);
      expect(judged).toEqual(epochOf(range(readerOfTime.length)).entries);
      expect(Object.keys(positions).filter((name) => name !== 'held cursors')).toEqual([]);
    }),
  );
});

test('a quiet reader lets the others through, but not with word from before a pause', () => {
  const confluence = confluenceOf(2);
  expect(timesOf(confluence.add(0, epochOf([1], true), 100))).toEqual([]);
  expect(timesOf(confluence.add(1, epochOf([], true), 200))).toEqual([1]);
  for (const now of [900, 1800, 2700]) confluence.add(0, epochOf([now], true), now);
  expect(timesOf(confluence.add(1, epochOf([], true), 3000))).toEqual([]);
  expect(timesOf(confluence.add(1, epochOf([500, 1000], true), 3010))).toEqual([500, 900, 1000]);
  const later = [3250, 3500, 3750].map((now) => timesOf(confluence.add(1, epochOf([], true), now)));
  expect(later).toEqual([[], [], [1800, 2700]]);
});

test('the clock runs on only for as long as every reader is idle', () => {
  const confluence = confluenceOf(2);
  const idle = (reader, idleMillis) => confluence.add(reader, epochOf([], true, { idleMillis }), 0).idleMillis;
  expect([idle(0, 300), idle(1, 200), idle(1, 200), idle(0, 50)]).toEqual([0, 200, 100, 50]);
  confluence.add(0, epochOf([1], true), 0);
  expect([idle(1, 10), idle(0, 500)]).toEqual([0, 10]);
});

test('a reader that is far ahead waits, and the one that keeps it waiting is named', () => {
  const confluence = confluenceOf(2);
  let time = 0;
  while (confluence.hasRoom(0)) confluence.add(0, epochOf([++time], false), 0);
  expect([time, confluence.stalled(1000, 5000), confluence.stalled(6000, 5000)]).toEqual([64, [], [1]]);
  expect(confluence.add(1, epochOf([10.5], false), 0)).toMatchObject({ newestTime: 10.5, reach: 'behind' });
  expect(confluence.hasRoom(0)).toBe(true);
});

test("what is held keeps its fields' names under a new plan", () => {
  const { positions } = confluenceOf(2).add(0, epochOf([1], false), 0);
  const { entries } = confluenceOf(1, positions, ['host', 'message']).add(0, epochOf([], true), 0);
  expect(entries).toEqual([{ time: 1, values: [undefined, 'at 1'] }]);
});

test("a topic's partitions are dealt out evenly, each to one reader", () => {
  const shares = range(3).map((index) => range(12).filter((id) => isInShare(`app-logs-${id}`, { index, count: 3 })));
  expect([shares.map(({ length }) => length), new Set(shares.flat()).size]).toEqual([[4, 4, 4], 12]);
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
