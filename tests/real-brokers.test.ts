// Runs against real brokers, such as those of docker-compose.yml. With no address, a broker's tests do not exist.
import { randomUUID } from 'node:crypto';
import { on, once } from 'node:events';
import kafkajs from 'kafkajs';
import { expect } from 'vitest';
import { WebSocket } from 'ws';
import { Follower } from './support/brokers/follow.ts';
import { produce } from './support/brokers/kafka.mjs';
import { range, test } from './support/index.ts';
import { endToEndContract } from './support/source-contract.ts';

const { LOGBUDDY_TEST_KAFKA: kafka, LOGBUDDY_TEST_PULSAR: pulsar, LOGBUDDY_TEST_PULSAR_NATIVE: native } = process.env;
const newTopic = () => `logbuddy-test-${randomUUID()}`;

if (kafka) {
  const pathInfo = (subscribe) => ({
    platform: 'KAFKA',
    location: kafka,
    options: { subscribe, startingOffsets: 'earliest', 'kafka.group.id': subscribe },
  });

  endToEndContract('KAFKA on a real broker', async () => {
    const topic = newTopic();
    const codecs = ['gzip', 'snappy', 'lz4', 'zstd'];
    let batches = 0;
    // A blank message makes the topic, and is no record.
    await produce(kafka, topic, [' ']);
    return {
      pathInfo: pathInfo(topic),
      produce: (records) => produce(kafka, topic, records, { codec: codecs[batches++ % 4] }),
    };
  });

  test('a real Kafka broker: aborted transactions are not read', async (context) => {
    const topic = newTopic();
    await produce(kafka, topic, ['plain'], { partition: 0 });
    const client = new kafkajs.Kafka({ brokers: kafka.split(','), logLevel: kafkajs.logLevel.NOTHING });
    const producer = client.producer({ transactionalId: topic, maxInFlightRequests: 1, idempotent: true });
    await producer.connect();
    context.onTestFinished(() => producer.disconnect());
    for (const value of ['abort', 'commit', 'abort']) {
      const transaction = await producer.transaction();
      await transaction.send({ topic, messages: [{ value, partition: 0 }] });
      await transaction[value]();
    }
    expect(await (await new Follower(context, pathInfo(topic)).start()).got(2)).toEqual(['plain', 'commit']);
  });
}

for (const location of pulsar ? [pulsar, native].filter(Boolean) : []) {
  endToEndContract(`PULSAR on a real broker at ${location}`, async () => {
    const topic = newTopic();
    const admin = pulsar.replace(/^ws/, 'http');
    const partitions = `${admin}/admin/v2/persistent/public/default/${topic}/partitions`;
    const made = await fetch(partitions, { method: 'PUT', headers: { 'content-type': 'application/json' }, body: '2' });
    expect(made.status).toBe(204);
    const socket = new WebSocket(`${pulsar}/ws/v2/producer/persistent/public/default/${topic}?batchingEnabled=true`);
    const receipts = on(socket, 'message');
    await once(socket, 'open');
    return {
      pathInfo: { platform: 'PULSAR', location, options: { topic, startingOffsets: 'earliest', 'admin.url': admin } },
      async produce(records) {
        for (const [i, record] of records.entries()) {
          socket.send(JSON.stringify({ payload: Buffer.from(record).toString('base64'), key: `key-${i}` }));
        }
        for (const _ of range(records.length)) expect(JSON.parse((await receipts.next()).value[0]).result).toBe('ok');
      },
      async close() {
        socket.terminate();
        await fetch(`${partitions}?force=true`, { method: 'DELETE' });
      },
    };
  });
}
