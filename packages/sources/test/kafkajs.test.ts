// What src/brokers/kafka/kafkajs.ts assumes of kafkajs's internals. After an upgrade, these show what has changed.
import { readdirSync, readFileSync } from 'node:fs';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import RequestQueue from 'kafkajs/src/network/requestQueue/index.js';
import protocol from 'kafkajs/src/protocol/requests/index.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { errorOf, MemberAssignment, MemberMetadata, Wire } from '../src/brokers/kafka/kafkajs.ts';
import { scriptedKafka } from './support/scripted-kafka.ts';

const SOURCE = new URL('../src/', import.meta.url);
const METADATA = { topics: ['logs'] };
const OFFSETS = { topics: [{ topic: 'logs', partitions: [{ partition: 0, timestamp: -1 }] }] };

function wireTo({ port }, login) {
  const socket = net.connect(port, '127.0.0.1');
  onTestFinished(() => socket.destroy());
  return new Wire(socket, { host: '127.0.0.1', port, clientId: 'test', login, readyEvent: 'connect' });
}

test('kafkajs is pinned, and one file imports it', () => {
  expect(JSON.parse(readFileSync(new URL('../package.json', SOURCE))).dependencies.kafkajs).toBe('2.2.4');
  const files = readdirSync(SOURCE, { recursive: true }).filter((name) => /(?<!\.d)\.ts$/.test(name));
  const importers = files.filter((name) => /['"]kafkajs['"/]/.test(readFileSync(new URL(name, SOURCE), 'utf8')));
  expect(importers).toEqual(['brokers/kafka/kafkajs.ts']);
});

test('the newest version of each request is the one that LogBuddy was written for', () => {
  const newest = {
    ...{ Fetch: 11, ListOffsets: 3, Metadata: 6, SaslHandshake: 1, SaslAuthenticate: 1, GroupCoordinator: 2 },
    ...{ JoinGroup: 5, SyncGroup: 3, Heartbeat: 3, LeaveGroup: 3, OffsetCommit: 5 },
  };
  for (const [api, version] of Object.entries(newest))
    expect(Math.max(...protocol.requests[api].versions), api).toBe(version);
});

test('an error code comes back in the answer, and a decoder of our own gets the bytes and the version', async () => {
  const wire = wireTo(Object.assign(await scriptedKafka(), { leader: 1 }));
  expect((await wire.send('ListOffsets', OFFSETS)).responses[0].partitions).toMatchObject([{ errorCode: 6 }]);
  const decode = (payload, version) => ({ version, hasTopic: payload.includes('logs') });
  expect(await wire.send('Metadata', METADATA, decode)).toEqual({ version: 6, hasTopic: true });
  expect([errorOf(6).name, errorOf(9999).name]).toEqual(['NOT_LEADER_FOR_PARTITION', undefined]);
});

test('a login comes before the first request, and again on the same connection when the session ends', async () => {
  const kafka = Object.assign(await scriptedKafka(), { login: (message) => `${message}!`, sessionMillis: 1 });
  const replies = [];
  const converse = async (exchange) => void replies.push(String(await exchange(Buffer.from('hello'))));
  const wire = wireTo(kafka, { mechanism: 'OAUTHBEARER', converse });
  for (const _ of [1, 2]) await wire.send('Metadata', METADATA);
  const round = ['SaslHandshake 1', 'SaslAuthenticate 1', 'Metadata 6'];
  expect([kafka.requests, replies]).toEqual([
    ['ApiVersions 0', ...round, ...round],
    ['hello!', 'hello!'],
  ]);
});

test("an idle connection runs no timer, and a broker's throttle still delays a request without losing it", async () => {
  const checks = vi.spyOn(RequestQueue.prototype, 'checkPendingRequests');
  const throttles = vi.spyOn(RequestQueue.prototype, 'maybeThrottle');
  onTestFinished(() => vi.restoreAllMocks());
  const wire = wireTo(await scriptedKafka());
  await wire.send('Metadata', METADATA, () => ({ clientSideThrottleTime: 20 }));
  expect(throttles).toHaveBeenLastCalledWith(20);
  await wire.send('Metadata', METADATA);
  checks.mockClear();
  await sleep(30);
  expect(checks).not.toHaveBeenCalled();
});

test("a group's messages keep their user data", () => {
  const userData = Buffer.from('ours');
  for (const [codec, value] of [
    [MemberMetadata, { version: 0, topics: ['logs'], userData }],
    [MemberAssignment, { version: 0, assignment: { logs: [0, 2] }, userData }],
  ]) {
    expect(codec.decode(codec.encode(value))).toEqual(value);
  }
});
