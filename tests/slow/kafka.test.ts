import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { describe, expect } from 'vitest';
import { PLATFORMS } from '../../packages/sources/src/index.ts';
import { certify, dated, Follower, load } from '../support/brokers/follow.ts';
import { kcat, produce, startKafka } from '../support/brokers/kafka.mjs';
import { API, frontOf } from '../support/brokers/kafka-front.mjs';
import { openDoor } from '../support/door.mjs';
import { findProgram, jsonLines, range, test, until } from '../support/index.ts';
import { BROKER, endToEndContract } from '../support/source-contract.ts';

const [NOT_LEADER, GROUP_NOT_ALLOWED, MEMBER_ID_REQUIRED] = [6, 30, 79];
const programs = findProgram('kcat') && findProgram('openssl');
const pathInfo = (location, options) => ({
  platform: 'KAFKA',
  location,
  options: { subscribe: 'logs', startingOffsets: 'earliest', ...options },
});

const check = (title, body) =>
  test.concurrent(title, async ({ lab, onTestFinished }) => {
    const kept = (server) => {
      onTestFinished(() => void server.close());
      return server;
    };
    await body({
      lab,
      kept,
      cluster: async (brokers) => kept(await startKafka(brokers)),
      front: async ({ servers }, settings) => kept(await frontOf(servers, settings)),
      follower: ({ servers }, options) => new Follower({ onTestFinished }, pathInfo(servers, options)),
    });
  });

/** Makes the mock drop what a partition held. */
const overflow = (kafka, partition) =>
  kafka.produce(
    'logs',
    range(12).map(() => 'x'.repeat(600_000)),
    { partition },
  );

describe.skipIf(!programs)('Kafka', () => {
  endToEndContract(
    'KAFKA',
    async () => {
      const kafka = await startKafka();
      const front = await frontOf(kafka.servers);
      let batches = 0;
      return {
        pathInfo: pathInfo(front.servers),
        // Packed, the backlog fits into the mock.
        produce: (records) => kafka.produce('logs', records, { partition: batches++ % 4, codec: 'lz4' }),
        outage: front.outage,
        close: () => [front, kafka].map((server) => server.close()),
      };
    },
    BROKER,
  );

  check(
    'reads every codec from three brokers, with keys, line breaks and tombstones',
    async ({ cluster, follower }) => {
      const kafka = await cluster(3);
      const sent = [];
      for (const [i, codec] of ['none', 'gzip', 'snappy', 'lz4', 'zstd'].entries()) {
        const batch = range(1500).map((n) => ({
          plainText: `{\n"é": "${codec} ${n} ${'again '.repeat(n % 40)}"}`,
          _key: `kéy ${n}`,
          _topic: 'logs',
          _partition: `${i % 4}`,
        }));
        const messages = ['tombstone=', ...batch.map(({ _key, plainText }) => `${_key}=${plainText}`)];
        await kafka.produce('logs', messages, { partition: i % 4, codec, keyed: true });
        sent.push(...batch);
      }
      const { entries } = await follower(kafka).start({ finite: true });
      const byPartition = (all) => all.toSorted((a, b) => a._partition - b._partition);
      expect(byPartition(entries)).toEqual(byPartition(sent));
    },
  );

  check(
    'a stop in the middle of a batch repeats nothing, and keeps the order of time',
    async ({ cluster, follower }) => {
      const kafka = await cluster();
      const sent = range(12_000).map((i) => `${dated(i).slice(0, -1)},"pad":"${'.'.repeat(700)}"}`);
      for (const partition of range(3)) {
        await kafka.produce(
          'logs',
          sent.filter((_, i) => i % 3 === partition),
          { partition, codec: 'snappy' },
        );
      }
      const reader = follower(kafka);
      let stops = 0;
      while (reader.entries.length < sent.length) {
        await reader.start();
        const before = reader.entries.length;
        await until('more', () => reader.entries.length > before || before >= sent.length);
        await reader.stop();
        stops++;
        // Each position is the offset of the next message, wherever that lies in its batch.
        const offsets = Object.values(reader.positions).map(({ at }) => Math.max(at, 0));
        expect(offsets.reduce((sum, offset) => sum + offset)).toBe(reader.entries.length);
      }
      expect(stops).toBeGreaterThan(1);
      expect(reader.texts.join() === sent.join()).toBe(true);
    },
  );

  check('replay and parse read a topic from its start to its present end', async ({ lab, cluster }) => {
    const kafka = await cluster();
    await kafka.produce('logs', ['a={"level":"ERROR"}', 'b={"level":"ERROR"}', 'a={"level":"INFO"}'], { keyed: true });
    await lab.configure({
      rules: { a: { check: { field: '_key', equals: 'a' } } },
      alerts: { keyed: { requiredRules: ['a'], alertEndpoints: ['http://127.0.0.1:1/unused'] } },
      source: { path: undefined, pathInfo: pathInfo(kafka.servers, { startingOffsets: 'latest' }) },
    });
    const [parsed, replayed] = await Promise.all([lab.run(['parse']), lab.run(['replay', '--json'])]);
    expect(
      jsonLines(parsed.out)
        .map(({ level }) => level)
        .sort(),
    ).toEqual(['ERROR', 'ERROR', 'INFO']);
    expect(jsonLines(replayed.out)).toHaveLength(2);
    kafka.close();
    expect(await lab.run(['parse'])).toMatchObject({
      code: 1,
      err: expect.stringMatching(/Kafka at 127.*ECONNREFUSED/),
    });
  });

  check('latest is committed at once, and a later topic starts at its beginning', async ({ cluster, follower }) => {
    const kafka = await cluster();
    await kafka.produce('logs-a', ['old']);
    const reader = follower(kafka, { subscribe: undefined, subscribePattern: 'logs-.', startingOffsets: 'latest' });
    await reader.start();
    await reader.stop();
    for (const topic of ['logs-a', 'logs-b', 'logs-too-long']) await kafka.produce(topic, [topic]);
    await reader.start();
    await reader.got(2);
    await kafka.produce('logs-c', ['logs-c']);
    expect((await reader.got(3)).sort()).toEqual(['logs-a', 'logs-b', 'logs-c']);
  });

  check('takes assign and offsets in JSON, and tells a group what is committed', async ({ cluster, follower }) => {
    const kafka = await cluster();
    for (const partition of range(4))
      await kafka.produce('logs', [`${partition}a`, `${partition}b`, `${partition}c`], { partition });
    const options = { subscribe: undefined, assign: '{"logs":[0,1,2,7]}', 'kafka.group.id': 'watchers' };
    const reader = await follower(kafka, { ...options, startingOffsets: '{"logs":{"0":2,"1":-1,"2":-2}}' }).start();
    expect((await reader.got(4)).sort()).toEqual(['0c', '2a', '2b', '2c']);
    expect(reader.poll).toMatchObject({ waiting: 'topic "logs" has no partition 7', error: undefined });
    const settings = ['group.id=watchers', 'auto.offset.reset=earliest', 'enable.auto.commit=false'];
    const stored = ['-o', 'stored', '-e', ...settings.flatMap((setting) => ['-X', setting])];
    const unread = () => kcat(['-C', '-b', kafka.servers, '-t', 'logs', '-p', 2, ...stored]);
    // A stop gives the last acknowledgement only a second, which a busy machine may not keep to.
    await until('the acknowledgement', async () => (await unread()) === '');
    await reader.stop();
    await kafka.produce('logs', ['2d'], { partition: 2 });
    expect(await unread()).toBe('2d\n');
    await expect(follower(kafka, { startingOffsets: { logs: { 0: 9 } } }).start()).rejects.toThrow(
      /logs-0 at 9.*past its end at 3/,
    );
  });

  check(
    'a partition whose fetch is late is not passed, and the clock does not idle',
    async ({ cluster, front, follower }) => {
      const kafka = await cluster();
      await kafka.produce('logs', [1, 3, 5].map(dated), { partition: 0 });
      for (const seconds of [0, 2, 4]) await kafka.produce('logs', [dated(seconds)], { partition: 1 });
      const slow = await front(kafka);
      const reader = follower(slow);
      let held = [];
      slow.intercept = async (api, answer) => {
        if (api !== API.fetch || !answer.includes(dated(4))) return;
        const from = reader.epochs.length;
        await until('three epochs', () => reader.epochs.length > from + 2);
        held = [reader.texts.includes(dated(3)), reader.poll.lag > 0];
      };
      await reader.start();
      expect(await reader.got(6)).toEqual(range(6).map(dated));
      expect(held).toEqual([false, true]);
      const waited = reader.epochs.slice(
        0,
        reader.epochs.findLastIndex(({ entries }) => entries.length > 0),
      );
      expect(waited.filter(({ caughtUpAt }) => caughtUpAt !== undefined)).toEqual([]);
    },
  );

  check(
    'expired offsets raise a health alert, or with failOnDataLoss stop the source',
    async ({ lab, cluster, follower }) => {
      const kafka = await cluster();
      const hook = await lab.hook();
      await lab.configure({
        app: { healthEndpoints: [hook.url] },
        source: { path: undefined, pathInfo: pathInfo(kafka.servers) },
      });
      await kafka.produce('logs', ['{}'], { partition: 0 });
      const [run, strict] = await Promise.all([lab.up(), follower(kafka, { failOnDataLoss: 'true' }).start()]);
      await Promise.all([lab.committed(1), strict.got(1)]);
      await Promise.all([run.stop(), strict.stop()]);
      await Promise.all([overflow(kafka, 0), overflow(kafka, 2)]);
      await kafka.produce('logs', ['{}'], { partition: 1 });
      const left = await kcat(['-C', '-b', kafka.servers, '-t', 'logs', '-e', '-f', '.']);

      await Promise.all([lab.up(), strict.start()]);
      const alert = await until('a health alert', () =>
        hook.calls.find(({ body }) => body.group.problem === 'data-loss'),
      );
      expect(alert.body.summary).toMatch(/offsets \d to \d+ of logs-\d expired unread/);
      await lab.committed(1 + left.length);
      const { state, read, lost } = await lab.status();
      expect([state, read]).toEqual(['running', 1 + left.length]);
      expect(lost.reason.match(/logs-\d/g).sort()).toEqual(['logs-0', 'logs-2']);
      expect(await strict.error()).toMatch(/logs-\d expired unread.*failOnDataLoss/);
      expect(strict.texts).toHaveLength(1);
    },
  );

  check(
    'a position past the end is a topic made anew, and no record of that is skipped',
    async ({ cluster, follower }) => {
      const kafka = await cluster();
      await kafka.produce('logs', ['a', 'b'], { partition: 0 });
      const reader = follower(kafka);
      reader.positions = { 'logs-0': { at: 50, skip: 1 } };
      await reader.start();
      expect(await reader.got(2)).toEqual(['a', 'b']);
      expect(reader.losses).toEqual([expect.stringMatching(/read to offset 50 and now ends at 2/)]);
    },
  );

  check('a command says what its source has lost', async ({ lab, cluster }) => {
    const kafka = await cluster();
    await overflow(kafka, 0);
    const startingOffsets = '{"logs":{"0":0}}';
    await lab.configure({ source: { path: undefined, pathInfo: pathInfo(kafka.servers, { startingOffsets }) } });
    const run = lab.start(['replay', '--follow']);
    await until('a line about the loss', () => run.err.includes('\n'));
    expect(run.err).toMatch(/^records were lost: .*logs-0/);
  });

  check(
    'a change of leader repeats nothing, and a damaged batch stops the source until it can be read',
    async ({ lab, cluster, front, follower }) => {
      const kafka = await cluster();
      for (const text of ['before', 'damaged', 'after']) await kafka.produce('logs', [text], { partition: 0 });
      const door = await front(kafka);
      let refusals = 2;
      door.intercept = (api, answer) => {
        if (api !== API.fetch) return;
        const [topic, text] = [answer.indexOf('logs'), answer.indexOf('damaged')];
        // The first partition's error code, and the length of the message.
        if (topic > 0 && refusals-- > 0) answer.writeInt16BE(NOT_LEADER, topic + 12);
        if (text > 0) answer[text - 1] = 100;
      };
      const reader = await follower(door).start();
      expect(await reader.error()).toMatch(/batch at offset 1 of logs-0 cannot be unpacked/);
      await kafka.produce('logs', ['other'], { partition: 1 });
      await until('the other partition to be fetched', () => reader.poll.lag === 3);
      const epochs = reader.epochs.length;
      await until('two more epochs', () => reader.epochs.length > epochs + 1);
      expect(reader.texts).toEqual(['before']);
      await reader.stop();
      await lab.configure({ source: { path: undefined, pathInfo: pathInfo(door.servers) } });
      expect(await lab.run(['parse'])).toMatchObject({ code: 1, err: expect.stringMatching(/offset 1 of logs-0/) });
      door.intercept = undefined;
      expect((await (await reader.start()).got(4)).slice(1).sort()).toEqual(['after', 'damaged', 'other']);
    },
  );

  for (const mechanism of ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512']) {
    check(`SASL ${mechanism} over TLS, with no password in an error`, async ({ lab, cluster, front, follower }) => {
      const secure = certify(lab, 'broker');
      const password = 'pa"ss; wörd';
      const door = await front(await cluster(), { secure, sasl: { mechanism, username: 'ann', password } });
      // librdkafka gets through the same door, so the door speaks the real protocol.
      const settings = { 'security.protocol': 'SASL_SSL', 'ssl.ca.location': secure.file, 'sasl.mechanism': mechanism };
      await produce(door.servers, 'logs', ['hello'], {
        settings: { ...settings, 'sasl.username': 'ann', 'sasl.password': password },
      });
      const open = (options) =>
        follower(door, { 'kafka.ssl.truststore.location': secure.file, ...options }).start({ finite: true });
      const as = (secret) => ({
        'kafka.security.protocol': 'SASL_SSL',
        'kafka.sasl.mechanism': mechanism,
        'kafka.sasl.jaas.config': `org.example.LoginModule required username="ann" password=${JSON.stringify(secret)};`,
      });
      expect((await open(as(password))).texts).toEqual(['hello']);
      const { message } = await open(as('hunter2')).catch((error) => error);
      expect(message).toMatch(/authentication failed.*wrong credentials/);
      expect(message).not.toContain('hunter2');
      await expect(open({ 'kafka.security.protocol': 'SSL' })).rejects.toThrow(/closed; check.*security.protocol/);
    });
  }

  check(
    "the command logs in with MSK's IAM, by the mechanism that librdkafka uses",
    async ({ lab, cluster, front }) => {
      const secure = certify(lab, 'broker');
      const door = await front(await cluster(), { secure, sasl: { mechanism: 'OAUTHBEARER' } });
      const settings = {
        'security.protocol': 'SASL_SSL',
        'ssl.ca.location': secure.file,
        'sasl.mechanism': 'OAUTHBEARER',
      };
      const token = { 'enable.sasl.oauthbearer.unsecure.jwt': true, 'sasl.oauthbearer.config': 'principal=ann' };
      await produce(door.servers, 'logs', ['{"level":"ERROR"}'], { settings: { ...settings, ...token } });
      const options = {
        'kafka.security.protocol': 'SASL_SSL',
        'kafka.ssl.truststore.location': secure.file,
        'kafka.sasl.mechanism': 'AWS_MSK_IAM',
      };
      await lab.configure({ source: { path: undefined, pathInfo: pathInfo(door.servers, options) } });
      lab.env = {
        AWS_ACCESS_KEY_ID: 'dummy',
        AWS_SECRET_ACCESS_KEY: 'dummy',
        AWS_PROFILE: '',
        AWS_REGION: 'eu-west-1',
        AWS_EC2_METADATA_DISABLED: 'true',
      };
      const { code, out, err } = await lab.run(['parse']);
      expect([code, jsonLines(out)], err).toMatchObject([0, [{ level: 'ERROR' }]]);
    },
  );

  check(
    'TLS checks the broker and its name, and shows a client certificate',
    async ({ lab, cluster, front, follower }) => {
      const kafka = await cluster();
      await kafka.produce('logs', ['hello']);
      const [broker, client] = [certify(lab, 'broker', 'DNS:elsewhere'), certify(lab, 'client')];
      const door = await front(kafka, { secure: { ...broker, ca: client.cert, requestCert: true } });
      const open = async (options, at = door) =>
        (await follower(at, { 'kafka.security.protocol': 'SSL', ...options }).start({ finite: true })).texts;
      const trusting = { 'kafka.ssl.truststore.certificates': broker.cert };
      const anyName = { ...trusting, 'kafka.ssl.endpoint.identification.algorithm': '' };
      await expect(open({})).rejects.toThrow(/self-signed/);
      await expect(open(trusting)).rejects.toThrow(/does not match/);
      await expect(open(anyName)).rejects.toThrow(/TLS failed|closed/);
      await expect(open({ 'kafka.security.protocol': 'PLAINTEXT' })).rejects.toThrow(/kafka.security.protocol/);
      await expect(open({ 'kafka.ssl.truststore.location': lab.write('trust.jks', '\xfe\xed') })).rejects.toThrow(
        /not PEM.*keytool/,
      );
      const store = lab.path('client.p12');
      execFileSync('openssl', [
        'pkcs12',
        '-export',
        '-in',
        client.file,
        '-inkey',
        client.keyFile,
        '-passout',
        'pass:sesame',
        '-out',
        store,
      ]);
      for (const keys of [
        { 'kafka.ssl.keystore.key': client.key, 'kafka.ssl.keystore.certificate.chain': client.cert },
        { 'kafka.ssl.keystore.location': lab.write('both.pem', client.key + client.cert) },
        { 'kafka.ssl.keystore.location': store, 'kafka.ssl.keystore.password': 'sesame' },
      ]) {
        expect(await open({ ...anyName, ...keys })).toEqual(['hello']);
      }
    },
  );

  check(
    'partitions that are not read are fetched only until their buffers are full',
    async ({ cluster, front, kept }) => {
      const kafka = await cluster();
      const [count, bytes] = [45, 100_000];
      const backlog = range(count).map(() => 'x'.repeat(bytes));
      for (const partition of range(4))
        await kafka.produce('logs', backlog, { partition, settings: { 'batch.num.messages': 1 } });
      const door = await front(kafka);
      let fetched = 0;
      door.intercept = (api, answer) => {
        if (api === API.fetch) fetched += answer.length;
      };
      const source = kept(
        await PLATFORMS.KAFKA.open(load(pathInfo(door.servers)).sources.get('app').pathInfo, { wake() {} }),
      );
      await source.seek(new Map());
      await source.poll();
      // Each fetch for this partition would take the others along.
      while ((await source.read('logs-0', bytes)).position < count);
      expect(fetched - count * bytes).toBeLessThan(3 * (2 << 20));
    },
  );

  check('members of a group divide its partitions, and say why they cannot join', async ({ cluster, front, kept }) => {
    const door = await front(await cluster());
    const memberOf = async (name, options) => {
      const { pathInfo: info } = load(pathInfo(door.servers, options)).sources.get('app');
      return kept(await PLATFORMS.KAFKA.open(info, { name: 'app', team: { cluster: name, changed() {} } })).membership;
    };
    const shares = (...members) =>
      until('shares', () => members.every(({ share }) => share) && members.map(({ share }) => share.parts.join()));
    // Kafka itself turns each first request away, with the id under which to come again.
    const refusals = [MEMBER_ID_REQUIRED];
    door.intercept = (api, answer) => api === API.join && refusals.length && answer.writeInt16BE(refusals.pop(), 8);
    const [a, b, other] = await Promise.all(['ours', 'ours', 'theirs'].map((name) => memberOf(name)));
    await until('a division', () => a.share?.parts.length === 2);
    expect((await shares(a, b, other)).sort()).toEqual([
      'logs-0,logs-1,logs-2,logs-3',
      'logs-0,logs-2',
      'logs-1,logs-3',
    ]);

    door.intercept = (api, answer) => api === API.coordinator && answer.writeInt16BE(GROUP_NOT_ALLOWED, 8);
    const barred = await memberOf('ours', { 'kafka.group.id': 'theirs' });
    expect(await until('an error', () => barred.error)).toMatch(/^consumer group "theirs": .*Allow Read on the group/);
  });

  check('a stop does not wait for a broker that says nothing', async ({ kept, follower }) => {
    const mute = net.createServer();
    const { port } = kept(await openDoor(mute));
    const reader = follower({ servers: `127.0.0.1:${port}` });
    const starting = reader.start().catch((error) => error.message);
    await once(mute, 'connection');
    await reader.stop();
    expect(await starting).toMatch(/the connection was closed/);
  });
});
