import { Bell } from '@logbuddy/base';
import { PartDecoder } from '@logbuddy/parse';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { joinRecords } from '../../sources/src/records.ts';
import { Reader } from '../src/index.ts';
import { at, jobOf, steppingClocks } from './support.ts';

/** Partitions of messages, each at the offset of its index. A hole in the array was removed by compaction. */
function topic(partitions, messagesPerChunk) {
  let offsets = new Map();
  let chunk = joinRecords([]);
  const isBehind = (name) => offsets.get(name) < partitions[name].length;
  return {
    partialLineMillis: 0,
    seek: async (committed) => (offsets = new Map(committed)),
    poll: async () => ({ parts: Object.keys(partitions).filter(isBehind), lag: 0 }),
    async read(name) {
      if (!isBehind(name)) return undefined;
      const from = offsets.get(name);
      const position = Math.min(from + messagesPerChunk, partitions[name].length);
      offsets.set(name, position);
      const positions = Object.keys(partitions[name].slice(from, position)).map((index) => from + Number(index));
      const messages = positions.map((offset) => Buffer.from(partitions[name][offset].text));
      // A source may use a chunk's memory again.
      chunk.bytes.fill(' ');
      chunk = joinRecords(messages);
      const records = { ...chunk.records, positions };
      return { bytes: chunk.bytes, records, position, fields: {}, last: !isBehind(name) };
    },
  };
}

const entry = (id) => at(id, { level: 'ERROR', message: String(id) }).trim();

/** For each format: the messages that hold these entries. A message lists the entries that it is a part of. */
const FORMATS = {
  'one record each': { messagesOf: (ids) => ids.map((id) => ({ ids: [id], text: entry(id) })) },
  'several records each': { format: { split: '' }, messagesOf: (ids) => [{ ids, text: `[${ids.map(entry)}]` }] },
  'half a record each': {
    format: { logEntryStartRegex: '^\\{' },
    messagesOf: (ids) =>
      ids.flatMap((id) =>
        entry(id)
          .split(/(?="level")/)
          .map((text) => ({ ids: [id], text })),
      ),
  },
};

test.for(Object.keys(FORMATS))(
  'compaction between two runs costs no unread record, in messages of %s',
  async (name) => {
    const { format, messagesOf } = FORMATS[name];
    const writes = fc.array(fc.record({ partition: fc.nat(1), count: fc.nat(4) }), { maxLength: 20, size: 'max' });
    const removals = fc.infiniteStream(fc.boolean());
    const property = fc.asyncProperty(
      writes,
      fc.integer({ min: 1, max: 30 }),
      removals,
      async (writes, size, removals) => {
        const partitions = [[], []];
        let written = 0;
        for (const { partition, count } of writes) {
          const ids = Array.from({ length: count }, () => written++);
          partitions[partition].push(...(count > 0 ? messagesOf(ids) : [{ ids, text: '' }]));
        }

        const job = jobOf({ format, fields: ['level', 'message'] });
        const options = { finite: true, bell: new Bell(), clocks: steppingClocks(0), epochBytes: 30 };
        let positions = { 0: { at: 0 }, 1: { at: 0 } };
        const read = [];
        const removed = new Set();
        while (partitions.some((messages, name) => positions[name].at < messages.length)) {
          const reader = await Reader.open(topic(partitions, size), job, positions, options);
          const epoch = await reader.next(new AbortController().signal);
          read.push(...epoch.entries.map(({ values }) => Number(values[1])));
          positions = JSON.parse(JSON.stringify({ ...positions, ...epoch.positions }));
          for (const messages of partitions) {
            messages.forEach(({ ids }, offset) => {
              if (!read.includes(ids[0]) || !removals.next().value) return;
              delete messages[offset];
              for (const id of ids) if (!read.includes(id)) removed.add(id);
            });
          }
        }
        expect([...read, ...removed].sort((a, b) => a - b)).toEqual(Array.from({ length: written }, (_, id) => id));
      },
    );
    await fc.assert(property, { numRuns: 20 });
  },
);

test.for([
  ['one record each', [], 1, false],
  ['one record each, or none', [{ text: '' }], 2, true],
])('an epoch that closes among messages of %s', async ([, blanks, offset, isFramedAgain]) => {
  const countRecords = vi.spyOn(PartDecoder.prototype, 'countRecords');
  onTestFinished(() => countRecords.mockRestore());
  const messages = [...blanks, ...FORMATS['one record each'].messagesOf([0, 1, 2])];
  const options = { finite: true, bell: new Bell(), clocks: steppingClocks(0), epochBytes: 1 };
  const reader = await Reader.open(
    topic([messages], 10),
    jobOf({ fields: ['level', 'message'] }),
    { 0: { at: 0 } },
    options,
  );
  const { positions } = await reader.next(new AbortController().signal);
  expect(positions[0]).toMatchObject({ at: offset, skip: undefined, decoder: { dated: expect.any(Array) } });
  expect(countRecords.mock.calls.length > 0).toBe(isFramedAgain);
});
