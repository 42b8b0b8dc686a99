import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import protobuf from 'protobufjs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { faultsOf } from '../../../tests/support/brokers/follow.ts';
import { unpackRecord } from '../src/brokers/kinesis/records.ts';
import { brokerSource } from '../src/brokers/source.ts';

const kafka = (options, location = 'k:9092') => ({
  platform: 'KAFKA',
  location,
  options: { subscribe: 'logs', ...options },
});
const sasl = (mechanism, options) =>
  kafka({ 'kafka.security.protocol': 'SASL_SSL', 'kafka.sasl.mechanism': mechanism, ...options });
const endpoint = { 'kafka.sasl.oauthbearer.token.endpoint.url': 'https://login.example/token' };
const pulsar = (options, location = 'pulsar://p:6650') => ({
  platform: 'PULSAR',
  location,
  options: { topic: 'logs', ...options },
});
const kinesis = (options, location = 'logs') => ({ platform: 'KINESIS', location, options });

test.each([
  kafka({ MAXOFFSETSPERTRIGGER: '100', FailOnDataLoss: 'false', 'kafka.isolation.level': 'read_committed' }),
  kafka({ startingOffsets: 'EARLIEST' }, 'PLAINTEXT://a:1, [::1]:9092,b'),
  sasl('AWS_MSK_IAM', {
    'kafka.sasl.jaas.config': 'software.amazon.msk.auth.iam.IAMLoginModule required;',
    'kafka.sasl.client.callback.handler.class': 'software.amazon.msk.auth.iam.IAMClientCallbackHandler',
  }),
  pulsar({ topic: undefined, topics: 'a, t/n/b, persistent://t/n/c' }, 'wss://p/prefix'),
  kinesis({
    'kinesis.startingPosition': 'at_timestamp 2026-03-01T10:00:00-08:00',
    'kinesis.consumerType': 'GetRecords',
  }),
])('accepts %j', (pathInfo) => expect(faultsOf(pathInfo)).toEqual([]));

test.each([
  [{ platform: 'KAFKA', options: { subscribe: 'logs' } }, /needs its brokers/],
  [kafka({}, 'k:port'), /a list such as/],
  [kafka({ 'kafka.bootstrap.servers': 'other:1' }), /differ/],
  [kafka({ assign: '{"logs":[0]}' }), /exactly one of subscribe/],
  [kafka({ subscribe: undefined }), /exactly one of subscribe/],
  [kafka({ subscribe: 'logs.*' }), /goes in subscribePattern/],
  [kafka({ subscribe: undefined, subscribePattern: 'a)(b' }), /regular expression/],
  [kafka({ subscribe: undefined, assign: '{"logs":0}' }), /assign must be JSON/],
  [kafka({ startingOffsets: '{"logs":{"0":-3}}' }), /startingOffsets must be/],
  [kafka({ startingTimestamp: '1000' }), /startingTimestamp is not supported/],
  [kafka({ 'kafka.isolation.level': 'read_uncommitted' }), /never read/],
  [kafka({ 'kafka.sasl.password': 'hunter2' }), /needs kafka.security.protocol/],
  [kafka({ 'kafka.ssl.truststore.location': 'ca.pem' }), /needs kafka.security.protocol/],
  [kafka({ 'kafka.security.protocol': 'SSL', 'kafka.ssl.truststore.type': 'JKS' }), /must be PEM/],
  [
    kafka({
      'kafka.security.protocol': 'SASL_SSL',
      'kafka.sasl.mechanism': 'PLAIN',
      'kafka.sasl.jaas.config': 'password="hunter2"',
    }),
    /needs kafka.sasl.username/,
  ],
  [sasl('OAUTHBEARER'), /needs kafka.sasl.oauthbearer.token.endpoint.url/],
  [
    sasl('OAUTHBEARER', { ...endpoint, 'kafka.sasl.jaas.config': 'clientSecret="hunter2"' }),
    /clientId and clientSecret/,
  ],
  [sasl('AWS_MSK_IAM', { 'kafka.security.protocol': 'SASL_PLAINTEXT' }), /to be SASL_SSL/],
  [
    sasl('AWS_MSK_IAM', { 'kafka.sasl.jaas.config': 'awsRoleArn="a" awsRoleExternalId="hunter2"' }),
    /awsRoleExternalId/,
  ],
  [pulsar({}, 'p:6650'), /starts with pulsar:\/\//],
  [pulsar({}, 'pulsar://p:6650,q:6650'), /one host, and not a list/],
  [pulsar({}, 'ws://ann:hunter2@p'), /no user, password/],
  [pulsar({ topic: 'non-persistent://t/n/logs' }), /keeps no position/],
  [pulsar({ topic: 'n/logs' }), /is not a topic/],
  [pulsar({ 'pulsar.client.authPluginClassName': 'x.AuthenticationOAuth2' }), /with a token/],
  [kinesis({}, 'a stream'), /not the name of a stream/],
  [kinesis({ 'kinesis.startingPosition': 'AT_TIMESTAMP soon' }), /the start must be/],
  [kinesis({ 'kinesis.awsSecretKey': 'hunter2' }), /go together/],
  [kinesis({ 'kinesis.stsRoleArn': 'arn' }), /AWS_PROFILE/],
])('refuses %j', (pathInfo, message) => {
  expect(faultsOf(pathInfo)).toEqual([expect.stringMatching(message)]);
  expect(faultsOf(pathInfo)[0]).not.toContain('hunter2');
});

test('an aggregated Kinesis record gives its records, and one that only looks packed stays as it is', () => {
  const Aggregate = protobuf
    .parse(`message Record { required uint64 key = 1; optional uint64 hash = 2; required bytes data = 3; }
      message Aggregate { repeated string keys = 1; repeated string hashes = 2; repeated Record records = 3; }`)
    .root.lookupType('Aggregate');
  const records = [
    { key: 1, hash: 0, data: Buffer.from('a') },
    { key: 0, data: gzipSync('b') },
  ];
  const body = Aggregate.encode({ keys: ['x', 'y'], hashes: ['1'], records }).finish();
  const whole = Buffer.concat([Buffer.from('f3899ac2', 'hex'), body, createHash('md5').update(body).digest()]);
  const given = [whole, whole.subarray(0, -1), gzipSync('cut').subarray(0, 12), gzipSync('{"logEvents":1}')];
  const add = vi.fn();
  for (const data of given) unpackRecord(data, 'outer', { add });
  expect(add.mock.calls.map(([value]) => value)).toEqual(
    ['a', 'b', given[1], given[2], '{"logEvents":1}'].map((value) => Buffer.from(value)),
  );
  expect(add.mock.calls.map(([, { _key }]) => _key)).toEqual(['y', 'x', 'outer', 'outer', 'outer']);
});

/** A source of one partition, on a moved clock. */
async function sourceOf(fetch, acknowledge) {
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  const partitions = [{ name: 'p', fields: {}, beginning: 0, start: async () => 0, fetch }];
  const connect = () => ({ surveyMillis: 60_000, survey: async () => ({ partitions }), acknowledge });
  const source = brokerSource({ connect, secrets: ['hunter2'] }, { wake() {} });
  onTestFinished(() => source.close().finally(() => vi.useRealTimers()));
  await source.seek(new Map([['p', 0]]));
  await source.poll();
  return source;
}
const settle = () => new Promise(setImmediate);
const never = () => new Promise(() => {});

test('a partition is fetched only as far as its buffer has room', async () => {
  let fetches = 0;
  const piece = (position) => ({
    position,
    bytes: 256 << 10,
    lag: 1,
    unpack: (into) => into.add(Buffer.from('x')),
  });
  const source = await sourceOf(async (from) => ({ pieces: [piece(from + 1)], behind: ++fetches > 0, lag: 1 }));
  await settle();
  expect(fetches).toBe(4);
  expect(await source.read('p', 1)).toMatchObject({ position: 1 });
  await settle();
  expect(fetches).toBe(5);
});

test('chunks share their memory, unless one is very large, and keep their own fields', async () => {
  const texts = ['first', 'next', 'x'.repeat(5 << 20), 'last'];
  const pieces = texts.map((text, i) => ({
    position: i + 1,
    bytes: 1,
    lag: 0,
    unpack: (into) => into.add(Buffer.from(text), { _key: `k${i}` }),
  }));
  const source = await sourceOf(async (from) => (from === 0 ? { pieces, behind: false, lag: 0 } : never()));
  const chunks = [];
  for (const text of texts) {
    chunks.push(await source.read('p', 1));
    expect(chunks.at(-1).bytes.toString()).toBe(`${text}\n`);
  }
  const [first, next, large, last] = chunks.map(({ bytes }) => bytes.buffer);
  expect([first === next, large === last]).toEqual([true, false]);
  expect(chunks.map(({ records }) => records.fieldsOf(0)._key)).toEqual(['k0', 'k1', 'k2', 'k3']);
});

test('a piece that fails halfway gives no message, and those before it are whole', async () => {
  const piece = (position, fails) => ({
    position,
    bytes: 1,
    lag: 0,
    unpack(into) {
      const message = { offset: position - 1, keyStart: 0, keyEnd: 1, valueStart: 2, valueEnd: 4 };
      into.addFrom(Buffer.from(`${position}=v${position}`))(message);
      if (fails) throw new Error('damaged');
    },
  });
  const source = await sourceOf(async (from) =>
    from === 0 ? { pieces: [piece(1), piece(2), piece(3, true)], behind: false, lag: 0 } : never(),
  );
  const { bytes, position, records } = await source.read('p', 100);
  expect([bytes.toString(), position, records.positions]).toEqual(['v1\nv2\n', 2, [0, 1]]);
  expect([0, 1].map(records.fieldsOf)).toEqual([{ _key: '1' }, { _key: '2' }]);
  expect((await source.poll()).error).toMatch(/^damaged/);
});

test('a partition at its end is waited for again once its answer is overdue', async () => {
  const answers = [{ pieces: [], behind: false, lag: 0 }];
  const source = await sourceOf(async () => answers.pop() ?? never());
  await settle();
  expect((await source.poll()).parts).toEqual([]);
  vi.advanceTimersByTime(4000);
  expect((await source.poll()).parts).toEqual(['p']);
});

test('a failing partition holds the others up for as long as it fails, and says so', async () => {
  const source = await sourceOf(() => Promise.reject(new Error('no leader\nfor hunter2')));
  await settle();
  expect(await source.poll()).toMatchObject({ parts: ['p'], error: undefined });
  vi.advanceTimersByTime(3_600_000);
  expect(await source.poll()).toMatchObject({
    parts: ['p'],
    error: 'no leader for ***. The source and its clock wait for p',
  });
});

test('messages behind an open transaction leave a partition unfinished, and after 15 minutes unhealthy', async () => {
  let answer = null;
  const source = await sourceOf(() => new Promise((resolve) => (answer = resolve)));
  const after = async (minutes, unfinished) => {
    for (const _ of [1, 2]) {
      vi.advanceTimersByTime(minutes * 30_000);
      answer({ pieces: [], behind: false, lag: 0, unfinished });
      await settle();
    }
    return source.poll();
  };
  await settle();
  expect(await after(14, true)).toMatchObject({ parts: [], lag: 0, unfinished: ['p'], error: undefined });
  expect((await after(2, true)).error).toMatch(/open transaction .* over 15 minutes.* wait for p/);
  expect(await after(0, false)).toEqual({ parts: [], lag: 0 });
});

test('nothing is acknowledged before a commit, and a failed acknowledgement is shown and made again', async () => {
  const acknowledge = vi.fn().mockRejectedValue(new Error('refused'));
  const source = await sourceOf(never, acknowledge);
  await settle();
  expect(acknowledge).not.toHaveBeenCalled();
  source.committed(new Map([['p', 3]]));
  await settle();
  vi.advanceTimersByTime(4000);
  expect((await source.poll()).error).toBe('refused');
  acknowledge.mockReset();
  await source.close();
  expect(acknowledge.mock.calls).toEqual([[new Map([['p', 3]])]]);
});
