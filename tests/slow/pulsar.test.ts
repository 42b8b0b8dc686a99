import { expect } from 'vitest';
import { PulsarBroker } from '../../packages/sources/src/brokers/pulsar/broker.ts';
import { loadNativeDriver, nativeDriver } from '../../packages/sources/src/brokers/pulsar/native.ts';
import { brokerSource } from '../../packages/sources/src/brokers/source.ts';
import { certify, dated, Follower } from '../support/brokers/follow.ts';
import { startPulsar } from '../support/brokers/pulsar.mjs';
import { findProgram, range, test, until } from '../support/index.ts';
import { endToEndContract } from '../support/source-contract.ts';

const check = (title, body, skip = false) =>
  test.skipIf(skip).concurrent(title, async ({ lab, onTestFinished }) => {
    const start = async (settings) => {
      const pulsar = await startPulsar(settings);
      onTestFinished(pulsar.close);
      const follower = (options) =>
        new Follower({ onTestFinished }, pulsar.pathInfo({ topic: 'logs', startingOffsets: 'earliest', ...options }));
      return { pulsar, follower };
    };
    await body({ lab, start, ...(await start()) });
  });

endToEndContract('PULSAR', async () => {
  const pulsar = await startPulsar();
  const [batched, single] = pulsar.createPartitioned('logs', 2);
  return {
    ...pulsar,
    pathInfo: pulsar.pathInfo({ topic: 'logs', startingOffsets: 'earliest' }),
    produce(records) {
      batched.add(...records.slice(0, 95));
      for (const record of records.slice(95)) single.add(record);
      batched.rollOver();
    },
  };
});

check('merges partitions by time, past the window and up to a marker at the end', async ({ pulsar, follower }) => {
  const [even, odd] = pulsar.createPartitioned('logs', 2);
  for (const i of range(1500)) even.add({ payload: dated(2 * i), key: 'kéy' });
  odd.add(...range(1500).map((i) => dated(2 * i + 1)));
  odd.add();
  const { entries, texts } = await follower().start({ finite: true });
  expect(texts).toEqual(range(3000).map(dated));
  const _topic = 'persistent://public/default/logs';
  expect(entries.slice(0, 2)).toMatchObject([
    { _topic, _partition: '0', _key: 'kéy' },
    { _topic, _partition: '1', _key: undefined },
  ]);
  expect(even.subscriptions.size).toBe(0);
});

check('a partition that sends nothing yet is not passed', async ({ pulsar, follower }) => {
  const [slow, quick] = pulsar.createPartitioned('logs', 2);
  slow.held = true;
  slow.add(dated(0));
  quick.add(dated(1));
  const reader = await follower().start();
  await until('five epochs', () => reader.epochs.length > 5);
  await until('the lag', () => reader.poll.lag === 2);
  expect(reader.texts).toEqual([]);
  slow.held = false;
  slow.add(dated(2));
  expect(await reader.got(3)).toEqual(range(3).map(dated));
});

check('resumes inside a batch, and moves its subscription only to what is committed', async ({ pulsar, follower }) => {
  const topic = pulsar.create('logs');
  topic.add('a');
  topic.add('b', 'c', 'd');
  topic.add('e');
  const ledger = topic.ledgers[0].id;
  const reader = follower();
  reader.positions = { 'persistent://public/default/logs': { at: { ledger, entry: 1, index: 0 } } };
  topic.held = true;
  await reader.start();
  expect(await until('the subscription', () => topic.subscriptions.get('logbuddy-app'))).toEqual([ledger, 1]);
  topic.held = false;
  topic.add('f');
  expect(await reader.got(4)).toEqual(['c', 'd', 'e', 'f']);
  await reader.stop();
  await expect.poll(() => topic.subscriptions.get('logbuddy-app')).toEqual([ledger, 3]);
});

check("starts at the latest message, or at a predefined subscription's backlog", async ({ pulsar, follower }) => {
  const topic = pulsar.create('logs');
  for (const text of ['a', 'b']) topic.add(text);
  topic.subscriptions.set('the team/s', [topic.ledgers[0].id, 1]);
  const latest = await follower({ startingOffsets: undefined }).start();
  await latest.stop();
  const predefined = await follower({ startingOffsets: undefined, predefinedSubscription: 'the team/s' }).start();
  topic.add('c');
  expect(await (await latest.start()).got(1)).toEqual(['c']);
  expect(await predefined.got(2)).toEqual(['b', 'c']);
});

check('waits for a topic, by name or by pattern, and reads it from its start', async ({ pulsar, follower }) => {
  pulsar.create('logs-elsewhere').add('no');
  const named = await follower({ startingOffsets: 'latest' }).start();
  const matched = await follower({
    topic: undefined,
    topicsPattern: 'public/default/log.',
    startingOffsets: 'latest',
  }).start();
  expect([named.poll.waiting, matched.poll.waiting]).toEqual([
    'there is no topic "persistent://public/default/logs" yet',
    'no topic matches public/default/log.',
  ]);
  pulsar.createPartitioned('logs', 2)[1].add('yes');
  expect([await named.got(1), await matched.got(1)]).toEqual([['yes'], ['yes']]);
  await expect(follower({ topic: undefined, topicsPattern: 'a/b/.*' }).start()).rejects.toThrow(
    /HTTP 404.*Namespace does not exist/,
  );
});

check('a ledger that expires is a loss only if it was not read to its end', async ({ pulsar, follower }) => {
  const topic = pulsar.create('logs');
  topic.add('a');
  topic.rollOver();
  const reader = await follower().start();
  await reader.got(1);
  await reader.stop();
  topic.expire();
  topic.add('b');
  expect([await (await reader.start()).got(2), reader.losses]).toEqual([['a', 'b'], []]);
  await reader.stop();
  topic.add('lost');
  topic.rollOver();
  topic.add('c');
  topic.expire();
  expect(await (await reader.start()).got(3)).toEqual(['a', 'b', 'c']);
  expect(reader.losses).toEqual([expect.stringMatching(/logs has dropped ledger \d+/)]);
});

check(
  'takes a token over TLS, and keeps it out of errors',
  async ({ lab, start }) => {
    const secure = certify(lab, 'broker');
    const { pulsar, follower } = await start({ secure, token: 'right.token' });
    pulsar.create('logs').add('hello');
    const open = (options) =>
      follower({ 'pulsar.client.tlsTrustCertsFilePath': secure.file, ...options }).start({ finite: true });
    for (const params of ['token:right.token', `file://${lab.write('token', 'right.token\n')}`]) {
      expect((await open({ 'pulsar.client.authParams': params })).texts).toEqual(['hello']);
    }
    await expect(open({ token: 'wrong.token' })).rejects.toThrow(/HTTP 401.*cannot accept Bearer \*\*\*$/);
    await expect(follower({ token: 'right.token' }).start()).rejects.toThrow(/self-signed/);
  },
  !findProgram('openssl'),
);

check("pulsar:// reads through pulsar-client's documented calls", async ({ pulsar, follower }) => {
  const topic = pulsar.create('logs');
  topic.add({ payload: 'a', key: 'k' }, 'b');
  const state = { connected: true, clients: 0 };
  const library = {
    MessageId: { deserialize: (bytes) => bytes },
    Client: class {
      number = ++state.clients;
      close = async () => state.clients--;
      async createReader({ startMessageId }) {
        const reader = topic.open(startMessageId);
        const readNext = async () => {
          const { id, payload, key = '' } = (state.connected && reader.next()) || {};
          if (!id) throw new Error('Failed to receive message: TimeOut');
          return {
            getData: () => Buffer.from(payload),
            getMessageId: () => ({ serialize: () => id }),
            getPartitionKey: () => key,
          };
        };
        return { readNext, isConnected: () => state.connected, close: async () => topic.readers.delete(reader) };
      }
    },
  };
  const open = async ({ location: url, options }, context) => {
    const connect = (signal) =>
      new PulsarBroker({ url, options, signal, token: () => {} }, nativeDriver(library), context);
    return brokerSource({ connect, secrets: [] }, context);
  };
  const reader = follower({ 'admin.url': `http://127.0.0.1:${pulsar.port}` });
  reader.pathInfo.location = `pulsar://127.0.0.1:${pulsar.port}`;
  await reader.start({ platform: { open } });
  await reader.got(2);
  state.connected = false;
  expect(await reader.error()).toMatch(/from pulsar:.*the connection was lost/);
  topic.add('c');
  state.connected = true;
  await reader.got(3);
  expect(reader.entries.map(({ plainText, _key }) => [plainText, _key])).toEqual([
    ['a', 'k'],
    ['b', undefined],
    ['c', undefined],
  ]);
  await reader.stop();
  expect([state.clients, topic.readers.size]).toEqual([0, 0]);
});

if (await loadNativeDriver().then(() => false, Boolean)) {
  check('pulsar:// says what to do where its native part is missing', async ({ lab, pulsar }) => {
    const options = { topic: 'logs', 'admin.url': `http://127.0.0.1:${pulsar.port}` };
    await lab.configure({
      source: {
        path: undefined,
        pathInfo: { platform: 'PULSAR', location: `pulsar://127.0.0.1:${pulsar.port}`, options },
      },
    });
    expect(await lab.run(['parse'])).toMatchObject({
      code: 1,
      err: expect.stringMatching(/native part.*npm run install.*ws:\/\/.*Docker image/),
    });
  });
}
