// A Kafka source against the behaviour that Kafka's protocol documentation and source describe.
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { load } from '../../../tests/support/brokers/follow.ts';
import { BearerLogin } from '../src/brokers/kafka/oauth.ts';
import { PLATFORMS } from '../src/index.ts';
import { scriptedKafka } from './support/scripted-kafka.ts';

const eventually = (check) => vi.waitFor(check, { interval: 10 });

/** Opens the source at offset 0. `read` takes all that it has, and commits nothing. */
async function open({ port }, options) {
  const given = { platform: 'KAFKA', location: `127.0.0.1:${port}`, options: { subscribe: 'logs', ...options } };
  const wake = vi.fn();
  const source = await PLATFORMS.KAFKA.open(load(given).sources.get('app').pathInfo, { finite: false, wake });
  onTestFinished(() => source.close());
  await source.seek(new Map([['logs-0', 0]]));
  const seen = { texts: [], lost: [], poll: undefined, wake };
  async function read() {
    for (seen.poll = await source.poll(); seen.poll.parts.length > 0; seen.poll = await source.poll()) {
      const chunk = await source.read('logs-0', 1 << 20);
      if (chunk?.lost) seen.lost.push(chunk.lost);
      else if (!chunk?.bytes.length) break;
      seen.texts.push(...chunk.bytes.toString().split('\n').slice(0, -1));
    }
    return seen;
  }
  return { wake, shows: (expected) => eventually(async () => expect(await read()).toMatchObject(expected)) };
}

test('a backlog in tiered storage is read, though the broker cancels a read when the wait is over', async () => {
  const kafka = Object.assign(await scriptedKafka(), { log: ['a', 'b', 'c'], remoteReadMillis: 5000 });
  await (await open(kafka)).shows({ texts: ['a', 'b', 'c'], poll: { lag: 0 } });
});

test('a backlog that the broker never sends shows as lag', async () => {
  const kafka = Object.assign(await scriptedKafka(), { log: ['a', 'b', 'c'], remoteReadMillis: Infinity });
  await (await open(kafka)).shows({ texts: [], poll: { parts: ['logs-0'], lag: 3 } });
});

test('a partition is unfinished until its open transaction ends, and then wakes the reader', async () => {
  const kafka = Object.assign(await scriptedKafka(), { log: ['a', 'b', 'c'], openFrom: 1 });
  const source = await open(kafka);
  await source.shows({ texts: ['a'], poll: { parts: [], lag: 0, unfinished: ['logs-0'] } });
  source.wake.mockClear();
  kafka.openFrom = Infinity;
  await eventually(() => expect(source.wake).toHaveBeenCalled());
  await source.shows({ texts: ['a', 'b', 'c'], poll: expect.not.objectContaining({ unfinished: ['logs-0'] }) });
});

test('reading follows a partition through an election to its new leader', async () => {
  const kafka = Object.assign(await scriptedKafka(2), { log: ['a'] });
  const source = await open(kafka);
  await source.shows({ texts: ['a'] });
  Object.assign(kafka, { leader: -1, log: ['a', 'b'] });
  await source.shows({ texts: ['a'], poll: { parts: ['logs-0'] } });
  kafka.leader = 1;
  await source.shows({ texts: ['a', 'b'], lost: [], poll: { error: undefined } });
});

test('offsets that retention deleted are a loss, and those that compaction removed are not', async () => {
  const kafka = Object.assign(await scriptedKafka(), { log: ['a', 'b', null, 'd', null, null, 'g'], start: 2 });
  const lost = [expect.stringContaining('offsets 0 to 1 of logs-0 expired unread')];
  await (await open(kafka)).shows({ texts: ['d', 'g'], lost, poll: { lag: 0 } });
});

describe('OAUTHBEARER', () => {
  const oauth = (url, jaas = 'clientId="ann" clientSecret="hunter2"') => ({
    'kafka.security.protocol': 'SASL_PLAINTEXT',
    'kafka.sasl.mechanism': 'OAUTHBEARER',
    'kafka.sasl.oauthbearer.token.endpoint.url': url,
    'kafka.sasl.jaas.config': `org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required ${jaas};`,
  });

  /** Hands out token-1, token-2 and so on, unless `refusal` is set. */
  async function oauthServer(lifetimeSeconds) {
    const server = createServer(async (request, response) => {
      calls.push([request.method, atob(request.headers.authorization.slice(6)), String(await request.toArray())]);
      const token = { access_token: `token-${calls.length}`, expires_in: lifetimeSeconds };
      response.writeHead(result.refusal ? 401 : 200).end(JSON.stringify(result.refusal ?? token));
    });
    onTestFinished(() => void server.close());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const calls = [];
    const result = { calls, url: `http://127.0.0.1:${server.address().port}/token`, refusal: undefined };
    return result;
  }

  async function brokerWithLogins(more) {
    const logins = [];
    const login = (message) => {
      logins.push(message);
      return '';
    };
    return Object.assign(await scriptedKafka(), { log: ['a'], logins, login, ...more });
  }

  test('all connections share one token, which goes out with its extensions', async () => {
    const [server, kafka] = [await oauthServer(3600), await brokerWithLogins()];
    const jaas = `clientId='ann' clientSecret='hunter2' scope='logs read' extension_logicalCluster='lkc-1'`;
    await (await open(kafka, oauth(server.url, jaas))).shows({ texts: ['a'] });
    expect(server.calls).toEqual([['POST', 'ann:hunter2', 'grant_type=client_credentials&scope=logs+read']]);
    expect(kafka.logins).toEqual(Array(2).fill('n,,\x01auth=Bearer token-1\x01logicalCluster=lkc-1\x01\x01'));
  });

  test('a session that is about to end is renewed on its connection, with the token that the file has by then', async () => {
    const folder = mkdtempSync(`${tmpdir()}/logbuddy-token-`);
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(`${folder}/token`, 'first\n');
    // kafkajs logs in again 10 s before the end.
    const kafka = await brokerWithLogins({ sessionMillis: 10_100 });
    const source = await open(kafka, oauth(pathToFileURL(`${folder}/token`).href));
    await source.shows({ texts: ['a'] });
    writeFileSync(`${folder}/token`, 'second\n');
    await eventually(() => expect(kafka.logins.at(-1)).toContain('Bearer second\x01'));
    kafka.log.push('b');
    await source.shows({ texts: ['a', 'b'] });
  });

  test('a refusal by the broker or by the OAuth server is named, with no secret in it', async () => {
    const server = await oauthServer(3600);
    const kafka = await brokerWithLogins({ login: (message) => JSON.stringify({ status: 'invalid_token', message }) });
    await expect(open(kafka, oauth(server.url))).rejects.toThrow(/refused the token.*invalid_token.*Bearer \*\*\*/);
    server.refusal = { error: 'invalid_client', error_description: 'hunter2 is wrong' };
    await expect(open(kafka, oauth(server.url))).rejects.toThrow(
      `${server.url}: HTTP 401: invalid_client: *** is wrong`,
    );
  });

  test('a token is replaced before it expires, and at once when it is refused', async () => {
    const { url } = await oauthServer(100);
    vi.useFakeTimers({ toFake: ['performance'] });
    onTestFinished(() => vi.useRealTimers());
    const login = new BearerLogin({ origin: { kind: 'server', url: new URL(url) }, extensions: [] });
    const sent = [];
    for (const [seconds, reply] of [
      [0, ''],
      [79, ''],
      [2, ''],
      [0, '{"status":"invalid_token"}'],
      [0, ''],
    ]) {
      vi.advanceTimersByTime(seconds * 1000);
      const exchange = async (message) => sent.push(/token-(\d)/.exec(message)[1]) && Buffer.from(reply);
      await login.converse('broker', exchange).catch(() => {});
    }
    expect(sent).toEqual(['1', '1', '2', '2', '3']);
  });

  test.each([
    ['b-1.logs.abc123.c2.kafka.eu-west-1.amazonaws.com', 'eu-west-1'],
    ['boot-abc123.c1.kafka-serverless.us-east-2.amazonaws.com', 'us-east-2'],
    ['kafka.internal', 'ap-south-1'],
  ])("MSK's token for %s is signed for %s", async (host, region) => {
    const env = { AWS_ACCESS_KEY_ID: 'dummy', AWS_SECRET_ACCESS_KEY: 'dummy', AWS_EC2_METADATA_DISABLED: 'true' };
    for (const [name, value] of Object.entries({ ...env, AWS_PROFILE: undefined, AWS_REGION: 'ap-south-1' }))
      vi.stubEnv(name, value);
    onTestFinished(() => vi.unstubAllEnvs());
    const exchange = vi.fn().mockResolvedValue(Buffer.alloc(0));
    await new BearerLogin({ origin: { kind: 'aws' }, extensions: [] }).converse(host, exchange);
    const signed = new URL(String(Buffer.from(/Bearer ([\w-]+)/.exec(exchange.mock.calls[0][0])[1], 'base64url')));
    expect(signed.searchParams.get('Action')).toBe('kafka-cluster:Connect');
    expect(signed.searchParams.get('X-Amz-Credential')).toMatch(RegExp(`^dummy/\\d{8}/${region}/kafka-cluster/`));
  });
});
