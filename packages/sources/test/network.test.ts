import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { call, freePort, lines, range, until } from '../../../tests/support/lab.mjs';
import { lineServer, sendDatagrams, sendStream, written } from '../../../tests/support/senders.ts';
import { PLATFORMS } from '../src/index.ts';
import { Arena } from '../src/network/arena.ts';
import { ConnectionLimiter } from '../src/network/connection-limiter.ts';
import { Inbox } from '../src/network/inbox.ts';
import { Rate } from '../src/rate/rate.ts';
import { sourceContract } from './support/contract.ts';
import { driven, openInService, serve } from './support/network.ts';

const LIVE = { live: true };

async function socketSetUp() {
  const server = await lineServer();
  onTestFinished(server.close);
  const options = { host: '127.0.0.1', port: server.port };
  return { ...server, open: (context) => openInService('SOCKET', { options }, context) };
}
sourceContract('SOCKET', socketSetUp, LIVE);

for (const [scheme, send] of Object.entries({
  tcp: (port, records) => sendStream(port, records.map((text, i) => (i % 2 ? `${text}\0` : `${text}\n`)).join('')),
  udp: sendDatagrams,
})) {
  const setUp = async () => {
    const port = await freePort();
    return {
      produce: (records) => send(port, records),
      open: (context) => openInService('SYSLOG', { location: `${scheme}://127.0.0.1:${port}` }, context),
    };
  };
  sourceContract(`SYSLOG over ${scheme}`, setUp, LIVE);
}

sourceContract(
  'HTTP',
  async () => {
    const opened = [];
    const served = await serve(() => opened[0]);
    return {
      async produce(records) {
        const { posts } = served;
        void call(served.port, '/', { method: 'POST', body: lines(records) });
        await until('the body', () => served.posts > posts);
      },
      open: async (context) => opened[opened.push(await openInService('HTTP', {}, context)) - 1],
    };
  },
  LIVE,
);

sourceContract(
  'RATE',
  () => {
    const records = [];
    let clock = 0;
    return {
      produce: (more) => records.push(...more),
      recordOf: (line) => records[JSON.parse(line).value],
      open({ wake }) {
        // It starts at 0 until it has a position, and then 10 ms pass for each record after the first.
        const source = new Rate(100, wake, () => clock);
        const [seek, poll] = [source.seek.bind(source), source.poll.bind(source)];
        const at = (time, action) => (positions) => {
          clock = time();
          return action(positions);
        };
        return Object.assign(source, { seek: at(() => 0, seek), poll: at(() => 10 * (records.length - 1), poll) });
      },
    };
  },
  LIVE,
);

test('RATE makes up for downtime, and counts on at a new rate', async () => {
  let now = 0;
  const { driver } = await driven(new Rate(2, vi.fn(), () => now));
  await driver.drain();
  const reopen = async (rate, at) => {
    await driver.source.close();
    now = at;
    await driver.seek(new Rate(rate, vi.fn(), () => now));
    await driver.drain();
  };
  await reopen(2, 1000);
  await reopen(10, 5000);
  await reopen(10, 5100);
  await driver.source.close();
  const rows = [0, 500, 1000, 5000, 5100].map((time, value) => ({ timestamp: new Date(time), value }));
  expect(driver.lines).toEqual(rows.map((row) => JSON.stringify(row)));
});

test("SOCKET keeps a cut-off line apart from the next connection's, and marks an outage as a gap", async () => {
  const server = await socketSetUp();
  const source = await server.open({});
  const read = vi.spyOn(source, 'read');
  const { driver, received } = await driven(source);
  await written(await server.client(), 'one\ntw');
  await received(1);
  server.close();
  await until('the error', async () => /cannot connect to 127.*ECONNREFUSED/.test((await source.poll()).error));
  await server.listen();
  await server.produce(['three']);
  expect(await received(3)).toEqual(['one', 'tw', 'three']);
  expect(driver.records[0].fields).toEqual({ _peer: '127.0.0.1' });
  expect(read.mock.settledResults.filter(({ value }) => value?.gap)).toHaveLength(1);
});

describe('an inbox', () => {
  const batch = (text) => ({ bytes: Buffer.from(text), fields: {} });

  test("ends an earlier one's part with a gap, and skips none of its own records for it", async () => {
    const inbox = new Inbox(vi.fn());
    await inbox.seek(new Map([['earlier', 7]]));
    const { parts } = await inbox.poll();
    expect(parts).toEqual(['earlier', expect.any(String)]);
    expect(await inbox.read('earlier', 1)).toMatchObject({ position: undefined, gap: true });
    expect(await inbox.read(parts[1], 1)).toMatchObject({ position: 0 });
  });

  test('answers a sender whose commit shows only in the next seek', async () => {
    const inbox = new Inbox(vi.fn());
    const { driver } = await driven(inbox);
    const { committed } = inbox.submit('a', [batch('x\n')]);
    await driver.step();
    const [[part]] = driver.positions;
    await inbox.read(part, 1);
    await inbox.seek(new Map([[part, 1]]));
    expect(await committed).toBe(true);
    expect((await inbox.poll()).parts).toEqual([]);
  });

  test('goes on under a new name where the store has gone back', async () => {
    const inbox = new Inbox(vi.fn());
    const { driver, received } = await driven(inbox);
    inbox.add('a', batch('x\n'));
    await received(1);
    const [[part]] = driver.positions;
    await inbox.seek(new Map([[part, 0]]));
    expect((await inbox.poll()).parts).toEqual([part, expect.not.stringContaining(part)]);
  });

  test('joins what one peer adds, but never to what has been read', async () => {
    const inbox = new Inbox(vi.fn());
    const { driver, received } = await driven(inbox);
    await driver.drain();
    driver.commitsEachStep = false;
    const [read, fields] = [vi.spyOn(inbox, 'read'), {}];
    const add = (text, more) => inbox.add('a', { ...batch(text), fields, ...more });
    add('a\n');
    add('b\n');
    await received(2);
    add('c', { last: true });
    add('d\n');
    expect(await received(4)).toEqual(['a', 'b', 'c', 'd']);
    expect(read.mock.settledResults.map(({ value }) => `${value.bytes}`)).toEqual(['a\nb\n', 'c', 'd\n']);
  });

  test('has room for a quiet peer while another has filled it, up to a bound', () => {
    const inbox = new Inbox(vi.fn());
    const megabyte = { bytes: Buffer.alloc(1 << 20), fields: {} };
    const fill = (peer) => {
      let count = 0;
      for (; inbox.admits(peer); count++) inbox.add(peer, megabyte);
      return count;
    };
    expect(fill('loud')).toBe(16);
    expect(range(100).map(fill)).toEqual([...Array(32).fill(1), ...Array(68).fill(0)]);
  });
});

test('an arena keeps bytes as they are until their release', () => {
  const step = fc.record({
    size: fc.constantFrom(0, 9, 1 << 20, 2 << 20, 3 << 20),
    inRoom: fc.boolean(),
    frees: fc.nat(2),
  });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 25, size: 'max' }), (steps) => {
      const arena = new Arena();
      const held = [];
      for (const [i, { size, inRoom, frees }] of steps.entries()) {
        const given = (inRoom ? arena.room(size) : Buffer.allocUnsafe(size)).fill(i);
        for (const piece of [given.subarray(0, size >> 1), given.subarray(size >> 1)])
          held.push({ i, ...arena.keep(piece) });
        for (const { slab } of held.splice(0, frees)) if (slab) arena.release(slab);
        for (const { i, bytes } of held) if (bytes.length > 0) expect([bytes[0], bytes.at(-1)]).toEqual([i, i]);
      }
    }),
    { numRuns: 30 },
  );
});

test('a limiter evicts from the peer that takes the most', () => {
  const evicted = [];
  const limiter = new ConnectionLimiter(4, 100);
  const join = (name) => limiter.join(name[0], () => evicted.push(name));
  const [a1, b1, , b3] = ['a1', 'b1', 'b2', 'b3'].map(join);
  b1.hold(30);
  join('c1');
  expect(evicted).toEqual(['b2']);
  b3.hold(35);
  a1.hold(50);
  expect(evicted).toEqual(['b2', 'b3']);
});

test.each([
  ['SOCKET', undefined, { host: 'a' }, /needs a location/],
  ['SOCKET', 'a', {}, /not host:port/],
  ['SOCKET', 'a:1', { port: 2 }, /only one/],
  ['SOCKET', '[::1]:9999', {}, undefined],
  ['SYSLOG', '127.0.0.1:514', {}, /udp:\/\/host:port/],
  ['SYSLOG', 'tcp://a:70000', {}, /udp:\/\/host:port/],
  ['SYSLOG', 'tls://a', {}, /needs "certFile"/],
  ['SYSLOG', 'tcp://a', { caFile: 'ca.pem' }, /only to a tls/],
  ['SYSLOG', 'udp://a', { allow: ['10.0.0.0/33'] }, /not an address/],
  ['RATE', undefined, { rampUpTime: '5s' }, /rampUpTime is not supported/],
  ['RATE', undefined, { rampUpTime: '0s', numPartitions: 2 }, undefined],
  ['HTTP', ':9000', {}, /is ignored/],
])('%s at %s with %j', (platform, location, options, fault) => {
  const faults = PLATFORMS[platform].prepare({ platform, location, options }, '/');
  expect(faults[0]?.message).toEqual(fault && expect.stringMatching(fault));
});
