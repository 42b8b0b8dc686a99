import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { dated, Follower } from '../support/brokers/follow.ts';
import { startKinesis } from '../support/brokers/kinesis.mjs';
import { range, test, until } from '../support/index.ts';
import { BROKER, endToEndContract } from '../support/source-contract.ts';

const EARLIEST = { 'kinesis.startingPosition': 'TRIM_HORIZON' };
const shard = (number) => `shardId-${String(number).padStart(12, '0')}`;
const refusal = (name) => [400, { __type: name, message: 'not now' }];

const check = (title, body) =>
  test.concurrent(title, async ({ onTestFinished }) => {
    const stream = await startKinesis();
    onTestFinished(stream.close);
    await stream.change('createStream', { ShardCount: 1 });
    await body(stream, (options) => new Follower({ onTestFinished }, stream.pathInfo(options)));
  });

endToEndContract(
  'KINESIS',
  async (lab) => {
    const stream = await startKinesis();
    await stream.change('createStream', { ShardCount: 4 });
    lab.env = { AWS_ACCESS_KEY_ID: 'dummy', AWS_SECRET_ACCESS_KEY: 'dummy-secret' };
    return {
      ...stream,
      pathInfo: stream.pathInfo({
        ...EARLIEST,
        'kinesis.awsAccessKeyId': undefined,
        'kinesis.awsSecretKey': undefined,
      }),
      produce: (records) => stream.put(records.map((record) => gzipSync(record, { level: 1 }))),
    };
  },
  BROKER,
);

check('follows a split and a merge, parents first, whether running or stopped', async (stream, follower) => {
  // Times fall, so only the shards' order can keep the steps apart.
  const steps = range(3).map((step) => range(30).map((i) => dated(1000 - step * 100 + i)));
  const [running, stopped] = await Promise.all([follower(EARLIEST).start(), follower(EARLIEST).start()]);
  await stopped.stop();
  await stream.put(steps[0]);
  await stream.change('splitShard', { ShardToSplit: shard(0), NewStartingHashKey: `${2n ** 127n}` });
  await stream.put(steps[1]);
  await running.got(60);
  await stream.change('mergeShards', { ShardToMerge: shard(1), AdjacentShardToMerge: shard(2) });
  await stream.put(steps[2]);
  const [replayed] = await Promise.all([follower().start({ finite: true }), stopped.start()]);
  for (const texts of [await running.got(90), await stopped.got(90), replayed.texts]) {
    expect(range(3).map((step) => texts.slice(step * 30, step * 30 + 30).sort())).toEqual(steps);
    expect(texts).toHaveLength(90);
  }
  await stopped.stop();
  const [late] = await Promise.all([follower().start(), stopped.start()]);
  await stream.put(['new']);
  expect((await stopped.got(91)).slice(90)).toEqual(['new']);
  expect(await late.got(1)).toEqual(['new']);
});

check('latest holds across a stop, with its iterator or without', async (stream, follower) => {
  await stream.put(['old']);
  const [soon, late] = await Promise.all([follower().start(), follower().start()]);
  await Promise.all([soon.stop(), late.stop()]);
  await stream.put(['new']);
  expect(await (await soon.start()).got(1)).toEqual(['new']);
  await soon.stop();
  const refusals = [refusal('ExpiredIteratorException')];
  stream.intercept = (operation) => (operation === 'GetRecords' ? refusals.pop() : undefined);
  expect(await (await late.start()).got(1)).toEqual(['new']);
  expect(refusals).toEqual([]);
});

check('unpacks CloudWatch Logs records into their events', async (stream, follower) => {
  const logs = (messageType, ...messages) =>
    gzipSync(
      JSON.stringify({
        messageType,
        logGroup: '/aws/app',
        logStream: 'i-1',
        logEvents: messages.map((message) => ({ message })),
      }),
    );
  await stream.put([logs('CONTROL_MESSAGE', 'are you there?'), logs('DATA_MESSAGE', 'one\n', 'two\n  lines'), 'plain']);
  const { entries } = await follower().start({ finite: true });
  const shared = { _topic: 'logs', _partition: shard(0) };
  const event = { ...shared, _key: 'key-1', _loggroup: '/aws/app', _logstream: 'i-1' };
  expect(entries).toEqual([
    { ...event, plainText: 'one' },
    { ...event, plainText: 'two\n  lines' },
    { ...shared, _key: 'key-2', plainText: 'plain' },
  ]);
});

check('throttling and an expired iterator repeat nothing, and only a refusal is an error', async (stream, follower) => {
  const sent = range(250).map(String);
  await stream.put(sent);
  const answers = [undefined, refusal('ProvisionedThroughputExceededException'), refusal('ExpiredIteratorException')];
  stream.intercept = (operation) => (operation === 'GetRecords' ? answers.shift() : undefined);
  const reader = await follower(EARLIEST).start();
  expect(await reader.got(250)).toEqual(sent);
  stream.intercept = () => [400, { __type: 'AccessDeniedException', message: 'dummy-secret is not allowed' }];
  expect(await reader.error()).toContain('Kinesis stream "logs": AccessDeniedException: *** is not allowed.');
});

check('fetches only so far ahead of a reader that stands still', async (stream, follower) => {
  const reader = await follower(EARLIEST).start();
  let release = () => {};
  reader.committing = new Promise((resolve) => {
    release = resolve;
  });
  const { length } = reader.epochs;
  await stream.put(['first']);
  await until('the reader to wait', () => reader.epochs.length > length);
  // A large record makes the next call ask for few, and the backlog must be there before it.
  await stream.put(['x'.repeat(20_000)]);
  const served = stream.servedBytes;
  await until('its fetch', () => stream.servedBytes > served + 20_000);
  stream.intercept = (operation) => (operation === 'GetRecords' ? refusal('ExpiredIteratorException') : undefined);
  const sent = range(600).map((i) => `${i}`.padEnd(20_000, '.'));
  for (let at = 0; at < sent.length; at += 200) await stream.put(sent.slice(at, at + 200));
  stream.intercept = undefined;
  const start = stream.servedBytes;
  await until('a fetch', () => stream.servedBytes > start + 100_000);
  for (let before = 0; stream.servedBytes - before > 100_000; await sleep(1000)) before = stream.servedBytes;
  const fetched = stream.servedBytes - start;
  release();
  expect(fetched).toBeLessThan(4 << 20);
  expect((await reader.got(602)).slice(2)).toEqual(sent);
});

check('a position older than the retention is a loss, unless its record is still there', async (stream, follower) => {
  await stream.put(['a']);
  const reader = await follower(EARLIEST).start();
  await reader.got(1);
  await reader.stop();
  await stream.put(['b']);
  const [{ at }] = Object.values(reader.positions);
  at.time -= 25 * 3_600_000;
  await reader.start();
  expect([await reader.got(2), reader.losses]).toEqual([['a', 'b'], []]);
  await reader.stop();

  Object.values(reader.positions)[0].at = { since: at.time, time: at.time };
  await reader.start();
  expect(await reader.got(4)).toEqual(['a', 'b', 'a', 'b']);
  expect(reader.losses).toEqual([expect.stringMatching(/shardId-0+ of stream "logs" got between .* expired unread/)]);
});

check('waits for a stream that is gone, and reads its successor from the start', async (stream, follower) => {
  const reader = await follower().start();
  await reader.stop();
  await stream.change('deleteStream');
  await reader.start();
  expect(reader.poll.waiting).toBe('there is no stream "logs" yet');
  // kinesalite counts a stream's age in seconds.
  await sleep(1000);
  await stream.change('createStream', { ShardCount: 1 });
  await stream.put(['first']);
  expect(await reader.got(1)).toEqual(['first']);
  expect(reader.losses).toEqual([expect.stringMatching(/gone before it had been read/)]);
  expect(Object.keys(reader.positions)).toHaveLength(1);
});
