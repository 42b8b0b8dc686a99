import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { snappyCompress } from 'hysnappy';
import Decoder from 'kafkajs/src/protocol/decoder.js';
import Encoder from 'kafkajs/src/protocol/encoder.js';
import Record from 'kafkajs/src/protocol/recordBatch/record/v0/index.js';
import decodeBatch from 'kafkajs/src/protocol/recordBatch/v0/decoder.js';
import { RecordBatch } from 'kafkajs/src/protocol/recordBatch/v0/index.js';
import fetches from 'kafkajs/src/protocol/requests/fetch/index.js';
import lz4js from 'lz4js';
import { expect, test } from 'vitest';
import { piecesOf } from '../src/brokers/kafka/batches.ts';
import { decompress } from '../src/brokers/kafka/codecs.ts';
import { decodeFetch } from '../src/brokers/kafka/fetcher.ts';
import { Messages } from '../src/brokers/messages.ts';

async function batch(firstOffset, records, { control, ...more } = {}) {
  const made = records.map((record, offsetDelta) =>
    Record({ offsetDelta, ...(record.value === undefined ? { value: record } : record) }),
  );
  const { buffer } = await RecordBatch({ firstOffset, lastOffsetDelta: records.length - 1, records: made, ...more });
  if (control) buffer[22] |= 0x20;
  return buffer;
}

function read(batches, { aborted = [], offset = 0, end = Infinity } = {}) {
  const messages = new Messages();
  const pieces = piecesOf('logs-0', { batches: Buffer.concat(batches), aborted }, offset, end);
  for (const piece of pieces) piece.unpack(messages);
  const { bytes, records: { ends = [], fieldsOf, positions = [] } = {} } = messages.take(true);
  return {
    values: ends.map((end, i) => bytes.toString('utf8', (ends[i - 1] ?? -1) + 1, end)),
    keys: ends.map((_, i) => fieldsOf?.(i)?._key),
    offsets: positions,
    position: pieces.at(-1)?.position,
  };
}

test('records are those that kafkajs decodes, from any offset and wherever the answer is cut off', async () => {
  const text = fc.option(fc.string({ unit: 'grapheme', maxLength: 100 }));
  const timestampDelta = fc.integer({ min: -(2 ** 40), max: 2 ** 40 });
  const record = fc.record({ key: text, value: text, timestampDelta, headers: fc.constantFrom({}, { a: 'b' }) });
  const batches = fc.array(fc.tuple(fc.array(record, { minLength: 1 }), fc.nat(1)), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(batches, fc.nat(15), fc.nat(200), async (given, skipped, cut) => {
      const [first, made, expected] = [2 ** 40, [], []];
      for (const [i, [records, compression]] of given.entries())
        made.push(await batch(first + 20 * i, records, { compression }));
      const bytes = Buffer.concat(made).subarray(0, -cut || undefined);
      for (let i = 0, size = made[0].length; size <= bytes.length; size += made[++i]?.length) {
        const { records } = await decodeBatch(new Decoder(made[i]));
        expected.push(...records.filter(({ offset }) => offset >= first + skipped));
      }
      const { values, keys, offsets } = read([bytes], { offset: first + skipped });
      expect(offsets).toEqual(expected.map(({ offset }) => Number(offset)));
      expect(values).toEqual(expected.map(({ value }) => value?.toString() ?? ''));
      expect(keys).toEqual(expected.map(({ key }) => key?.toString()));
    }),
  );
});

test('aborted transactions and markers are passed over, however producers interleave', async () => {
  const by = (producerId, more) => ({ transactional: true, producerId, ...more });
  const batches = await Promise.all([
    batch(0, ['aborted'], by(1)),
    batch(1, ['aborted too'], by(2)),
    batch(2, ['committed'], by(3)),
    // This key is that of an abort marker.
    batch(3, [{ key: Buffer.alloc(4), value: 'still aborted' }], by(1)),
    batch(4, ['plain']),
    batch(5, ['marker'], by(1, { control: true })),
    batch(6, ['second try'], by(1)),
    batch(7, ['aborted too'], by(2)),
    batch(8, ['marker'], by(2, { control: true })),
    batch(9, ['marker'], by(1, { control: true })),
    batch(10, ['undecided'], by(3)),
  ]);
  const aborted = [1, 0].map((firstOffset) => ({ producer: BigInt(firstOffset + 1), firstOffset }));
  expect(read(batches, { aborted, end: 10 })).toMatchObject({
    values: ['committed', 'plain', 'second try'],
    position: 10,
  });
  expect(read(batches.slice(3), { aborted, offset: 3, end: 10 }).values).toEqual(['plain', 'second try']);
});

test('a batch that compaction has emptied still moves the position', async () => {
  expect(read([await batch(5, [], { lastOffsetDelta: 9 })], { offset: 7 })).toMatchObject({ values: [], position: 15 });
});

test('a batch that cannot be read is named', async () => {
  const changed = async (at, byte) => [(await batch(7, ['text'])).fill(byte, at, at + 1)];
  for (const [at, byte, reason] of [
    [16, 1, /offset 7 of logs-0 has the message format of Kafka 0.10/],
    [22, 6, /offset 7 of logs-0 cannot be unpacked: compression codec 6/],
    [22, 3, /not an LZ4 frame/],
    [60, 2, /cut short/],
    [66, 100, /longer than it says/],
  ]) {
    const batches = await changed(at, byte);
    expect(() => read(batches)).toThrow(reason);
  }
});

test("the Java client's snappy, and LZ4 with checksums, unpack", () => {
  const [a, b] = [Buffer.from('again '.repeat(5000)), Buffer.from('and more')];
  const blocks = [a, b].map((block) => new Encoder().writeBytes(Buffer.from(snappyCompress(block))).buffer);
  const xerial = Buffer.concat([Buffer.from('82534e41505059000000000100000001', 'hex'), ...blocks]);
  expect(Buffer.from(decompress(2, xerial)).toString()).toBe(`${a}${b}`);
  const frame = Buffer.from(lz4js.compress(a));
  const summed = Buffer.concat([frame.subarray(0, -4), Buffer.from('SUM!'), frame.subarray(-4)]);
  summed[4] |= 0x10;
  expect(Buffer.from(decompress(3, summed)).toString()).toBe(`${a}`);
});

test('a batch that unpacks past the limit is refused', () => {
  const member = gzipSync(Buffer.alloc(1 << 20));
  // A zstd frame of blocks that each repeat one byte 131,072 times.
  const zstd = Buffer.from(`28b52ffd0038${'02001000'.repeat(1100)}03001000`, 'hex');
  for (const [codec, bytes] of [
    [1, Buffer.concat(Array(129).fill(member))],
    [2, Buffer.from([0xff, 0xff, 0xff, 0xff, 0x07])],
    [4, zstd],
  ]) {
    expect(() => decompress(codec, bytes)).toThrow(/more than 128 MiB/);
  }
});

test.each([4, 5, 6, 7, 8, 9, 10, 11])('a fetch answer of version %i reads as it does in kafkajs', async (version) => {
  const batches = await batch(3, ['text']);
  const partition = new Encoder().writeInt32(2).writeInt16(0).writeInt64(9).writeInt64(8);
  if (version >= 5) partition.writeInt64(1);
  partition.writeArray([new Encoder().writeInt64(77).writeInt64(5)]);
  if (version >= 11) partition.writeInt32(-1);
  const answer = new Encoder().writeInt32(250);
  if (version >= 7) answer.writeInt16(0).writeInt32(0);
  answer.writeArray([new Encoder().writeString('logs').writeArray([partition.writeBytes(batches)])]);

  const theirs = await fetches.protocol({ version })({ topics: [] }).response.decode(answer.buffer);
  expect(theirs.responses[0].partitions).toMatchObject([{ lastStableOffset: '8', messages: [{ offset: '3' }] }]);
  expect(decodeFetch(answer.buffer, version)).toEqual({
    answers: new Map([
      ['logs-2', { errorCode: 0, end: 8, unfinished: true, aborted: [{ producer: 77n, firstOffset: 5 }], batches }],
    ]),
    clientSideThrottleTime: theirs.clientSideThrottleTime ?? 0,
  });
});
