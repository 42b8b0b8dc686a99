// A Kafka broker in this process, written from the protocol's documentation, for what librdkafka's mock cannot do:
// transactions, tiered storage, a change of leader, and SASL sessions that expire. It has the one partition `logs-0`.
import { once } from 'node:events';
import net from 'node:net';
import Decoder from 'kafkajs/src/protocol/decoder.js';
import Encoder from 'kafkajs/src/protocol/encoder.js';
import Record from 'kafkajs/src/protocol/recordBatch/record/v0/index.js';
import { RecordBatch } from 'kafkajs/src/protocol/recordBatch/v0/index.js';
import { onTestFinished } from 'vitest';
import { framesOf } from '../../../../tests/support/brokers/kafka-front.mjs';

const APIS = {
  1: 'Fetch',
  2: 'ListOffsets',
  3: 'Metadata',
  17: 'SaslHandshake',
  18: 'ApiVersions',
  36: 'SaslAuthenticate',
};
const [OFFSET_OUT_OF_RANGE, NOT_LEADER] = [1, 6];
const NOTHING = Buffer.alloc(0);

const int32 = (value) => new Encoder().writeInt32(value);
const forLogs = (partition) => [new Encoder().writeString('logs').writeArray([partition])];

/** Tests change the result's fields as they go. `requests` has the name and version of each request. */
export async function scriptedKafka(brokerCount = 1) {
  const kafka = {
    /** The message at each offset. A null was removed by compaction. */
    log: [],
    /** Offsets below this have expired. */
    start: 0,
    /** The first offset of an open transaction. */
    openFrom: Infinity,
    leader: 0,
    /** A fetch with a shorter wait gets no messages, as from tiered storage in Kafka 3.6. */
    remoteReadMillis: 0,
    /** Gives the reply to a SASL message. */
    login: undefined,
    sessionMillis: 0,
    requests: [],
  };
  const stable = () => Math.min(kafka.openFrom, kafka.log.length);

  const answers = {
    ApiVersions() {
      // Every version is on offer, so that `requests` shows the newest that the client has.
      const apis = Object.keys(APIS).map((key) => new Encoder().writeInt16(Number(key)).writeInt16(0).writeInt16(99));
      return new Encoder().writeInt16(0).writeArray(apis);
    },
    SaslHandshake: (request) => new Encoder().writeInt16(0).writeArray([request.readString()]),
    SaslAuthenticate(request) {
      const reply = Buffer.from(kafka.login(request.readBytes().toString()));
      return new Encoder().writeInt16(0).writeString(null).writeBytes(reply).writeInt64(kafka.sessionMillis);
    },
    Metadata() {
      const brokers = ports.map((port, id) => int32(id).writeString('127.0.0.1').writeInt32(port).writeString(null));
      const partition = new Encoder().writeInt16(0).writeInt32(0).writeInt32(kafka.leader);
      partition.writeArray([]).writeArray([]).writeArray([]);
      const topic = new Encoder().writeInt16(0).writeString('logs').writeBoolean(false).writeArray([partition]);
      return int32(0).writeArray(brokers).writeString('cluster').writeInt32(0).writeArray([topic]);
    },
    ListOffsets({ buffer }, id) {
      const end = buffer[4] === 1 ? stable() : kafka.log.length;
      const offset = buffer.readBigInt64BE(buffer.length - 8) === -2n ? kafka.start : end;
      const partition = int32(0).writeInt16(id === kafka.leader ? 0 : NOT_LEADER);
      return int32(0).writeArray(forLogs(partition.writeInt64(-1).writeInt64(offset)));
    },
    async Fetch({ buffer }, id) {
      const waitMillis = buffer.readInt32BE(4);
      const from = Number(buffer.readBigInt64BE(buffer.indexOf('logs') + 16));
      const outOfRange = from < kafka.start || from > kafka.log.length ? OFFSET_OUT_OF_RANGE : 0;
      const code = id === kafka.leader ? outOfRange : NOT_LEADER;
      const offset = kafka.log.findIndex((value, at) => at >= from && at < stable() && value !== null);
      let batch = NOTHING;
      if (code === 0 && offset >= 0 && waitMillis >= kafka.remoteReadMillis) {
        batch = (await RecordBatch({ firstOffset: offset, records: [Record({ value: kafka.log[offset] })] })).buffer;
      }
      const partition = int32(0).writeInt16(code).writeInt64(kafka.log.length).writeInt64(stable());
      partition.writeInt64(kafka.start).writeArray([]).writeInt32(-1).writeBytes(batch);
      return int32(0).writeInt16(0).writeInt32(0).writeArray(forLogs(partition));
    },
  };

  async function serve(socket, id) {
    for await (const frame of framesOf(socket)) {
      const header = new Decoder(frame);
      const [api, version, correlation] = [APIS[header.readInt16()], header.readInt16(), header.readInt32()];
      header.readString();
      kafka.requests.push(`${api} ${version}`);
      const answer = await answers[api](new Decoder(header.readAll()), id);
      socket.write(new Encoder().writeBytes(int32(correlation).writeEncoder(answer).buffer).buffer);
    }
  }

  const ports = [];
  for (let id = 0; id < brokerCount; id++) {
    const server = net.createServer((socket) => void serve(socket, id).catch(() => socket.destroy()));
    onTestFinished(() => void server.close());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    ports.push(server.address().port);
  }
  return Object.assign(kafka, { port: ports[0] });
}
