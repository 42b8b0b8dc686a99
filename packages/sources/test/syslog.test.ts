import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { PassThrough } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { call, freePort, lines, range, until } from '../../../tests/support/lab.mjs';
import { connectTo, counted, sendDatagrams, sendStream, written } from '../../../tests/support/senders.ts';
import { readAccepted } from '../src/network/sockets.ts';
import { MessageSplitter } from '../src/network/syslog/framing.ts';
import { dropsIn } from '../src/network/syslog/kernel-drops.ts';
import { tempFolder } from './support/drive.ts';
import { driven, openInService } from './support/network.ts';

function split(stream, sizes = [Infinity], limit = 1000) {
  const splitter = new MessageSplitter(Buffer.allocUnsafe);
  const bytes = Buffer.from(stream);
  const all = [];
  for (let at = 0, turn = 0; at < bytes.length; at += sizes[turn++ % sizes.length]) {
    const messages = splitter.push(Buffer.from(bytes.subarray(at, at + sizes[turn % sizes.length])), limit);
    all.push({ ...messages, bytes: Buffer.from(messages.bytes) });
    expect(splitter.held).toBeLessThanOrEqual(limit + 20);
  }
  return [...all, splitter.end()].flatMap(({ bytes, ends, oneLineEach }) =>
    ends.map((end, i) => {
      expect(bytes[end]).toBe(10);
      if (oneLineEach) expect(bytes.indexOf(10, (ends[i - 1] ?? -1) + 1)).toBe(end);
      return bytes.toString('utf8', (ends[i - 1] ?? -1) + 1, end);
    }),
  );
}

describe('framing', () => {
  test('is chosen for each message, wherever the chunks end', () => {
    const text = (...units) =>
      fc.string({ unit: fc.constantFrom('a', ' ', '7', ...units), maxLength: 60, size: 'max' });
    const framed = fc.oneof(
      fc
        .tuple(fc.constantFrom('<1>', '12', '404 x', 'a'), text(), fc.constantFrom('\n', '\0', '\n\n'))
        .map(([start, rest, end]) => [start + rest, start + rest + end]),
      fc
        .tuple(fc.constantFrom('<1>', '{'), text('\n', '\0', '<'), fc.constantFrom('', '\n'))
        .map(([start, rest, after]) => [start + rest, counted(start + rest) + after]),
    );
    const sizes = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 });
    fc.assert(
      fc.property(fc.array(framed), sizes, (messages, sizes) => {
        const stream = messages.map(([, sent]) => sent).join('');
        expect(split(stream, sizes, 32)).toEqual(messages.map(([message]) => message.slice(0, 40)));
      }),
      { numRuns: 500 },
    );
  });

  test.each([
    ['<1>no end', ['<1>no end']],
    ['50 <1>cut off', ['<1>cut off']],
    ['12', ['12']],
    ['01 <1>a\n1234567890 <1>b\n3  <1>\n', ['01 <1>a', '1234567890 <1>b', '3  <1>']],
    [`${counted('<1>é')}<1>b\n`, ['<1>é', '<1>b']],
    [`999999999 <${'x'.repeat(5000)}`, [`<${'x'.repeat(1007)}`]],
  ])('of %.20s', (stream, messages) => {
    expect(split(stream)).toEqual(messages);
    expect(split(stream, [1])).toEqual(messages);
  });
});

async function listen(scheme, options = {}) {
  const port = await freePort();
  const warn = vi.fn();
  const location = `${scheme}://127.0.0.1:${port}`;
  const source = await openInService('SYSLOG', { location, options }, { service: { warn } });
  return { port, warn, source, location, ...(await driven(source)) };
}

test('a listener beyond loopback must know who may send', async () => {
  await expect(openInService('SYSLOG', { location: 'udp://0.0.0.0:5514' })).rejects.toThrow(/option allow/);
});

test.each([
  ['tcp', (port, text, from) => sendStream(port, `${text}\n`, from)],
  ['udp', (port, text, from) => sendDatagrams(port, [`${text}\0`], from)],
])('%s takes only the senders in allow, and says that its port is in use', async (scheme, send) => {
  const { port, warn, received, location } = await listen(scheme, { allow: ['127.0.0.2'] });
  await send(port, 'stranger', '127.0.0.1');
  await send(port, 'friend', '127.0.0.2');
  expect(await received(1)).toEqual(['friend']);
  expect(warn.mock.calls).toEqual([['127.0.0.1 is not in the option allow']]);
  await expect(openInService('SYSLOG', { location })).rejects.toThrow(`cannot listen on ${location}: it is in use`);
});

test('datagrams of several senders that are read together each keep their sender', async () => {
  const { port, source } = await listen('udp');
  await sendDatagrams(port, ['one', 'two\nlines'], '127.0.0.1');
  await sendDatagrams(port, ['three\0'], '127.0.0.2');
  const read = [];
  await until('three records', async () => {
    for (const part of (await source.poll()).parts) {
      const { bytes, records } = (await source.read(part, 1 << 20)) ?? {};
      for (const [i, end] of records?.ends.entries() ?? [])
        read.push([bytes.toString('utf8', (records.ends[i - 1] ?? -1) + 1, end), records.fieldsOf(i)._peer]);
    }
    return read.length === 3;
  });
  expect(read).toEqual([
    ['one', '127.0.0.1'],
    ['two\nlines', '127.0.0.1'],
    ['three', '127.0.0.2'],
  ]);
});

test("a browser's request is not taken for logs", async () => {
  const { port, warn, received } = await listen('tcp');
  expect(await call(port, '/', { method: 'POST', body: '<11>from a page\n' })).toMatchObject({ status: 0 });
  await sendStream(port, 'real\n');
  expect(await received(1)).toEqual(['real']);
  expect(warn).toHaveBeenCalledWith('127.0.0.1 speaks HTTP to a syslog port');
});

test('one peer that takes every connection loses its own', async () => {
  const { port, received } = await listen('tcp');
  const quiet = await connectTo(port, '127.0.0.2');
  const sockets = [];
  onTestFinished(() => sockets.map((socket) => socket.destroy()));
  for (const _ of range(11)) sockets.push(...(await Promise.all(range(100).map(() => connectTo(port)))));
  await until('evictions', () => sockets.filter(({ closed }) => closed).length === 101);
  await written(quiet, 'old\n');
  await received(1);
  await sendStream(port, 'new\n', '127.0.0.3');
  expect(await received(2)).toEqual(['old', 'new']);
});

test('a flood is held back while a quiet peer is still read, and nothing is lost', async () => {
  const { port, source, received } = await listen('tcp');
  const sent = range(4000).map((i) => `<${i}`.padEnd(9999, String(i % 7)));
  const flood = sendStream(port, lines(sent));
  await until('a full inbox', () => !source.admits('127.0.0.1'));
  await sendStream(port, 'quiet\n', '127.0.0.2');
  expect((await source.poll()).lag).toBeLessThan(17 << 20);
  const all = await received(4001);
  expect(all.indexOf('quiet')).toBeLessThan(2000);
  expect(all.filter((line) => line !== 'quiet').findIndex((line, i) => line !== sent[i])).toBe(-1);
  await flood;
});

test('senders that write each message apart keep their order and their addresses', async () => {
  const { port, source, received } = await listen('tcp');
  const read = vi.spyOn(source, 'read');
  const peers = ['127.0.0.1', '127.0.0.2'];
  const sent = (peer) => range(300).map((i) => `${peer} says ${i}`);
  await Promise.all(
    peers.map(async (peer) => {
      const socket = (await connectTo(port, peer)).setNoDelay();
      for (const text of sent(peer)) await written(socket, `${text}\n`).then(() => setImmediate());
      socket.end();
    }),
  );
  const all = await received(600);
  for (const peer of peers) expect(all.filter((line) => line.startsWith(peer))).toEqual(sent(peer));
  const fields = read.mock.settledResults.flatMap(({ value }) =>
    Array.from(value?.records?.ends ?? [], (_, i) => value.records.fieldsOf(i)._peer),
  );
  expect(fields).toEqual(all.map((line) => line.split(' ')[0]));
});

test('names the TLS file that cannot be used, and why', async () => {
  const folder = tempFolder();
  const [pem, der] = [`${folder}/a.pem`, `${folder}/a.der`];
  writeFileSync(pem, '-----BEGIN CERTIFICATE-----');
  writeFileSync(der, Buffer.of(0x30, 0x82));
  const location = `tls://127.0.0.1:${await freePort()}`;
  const opening = (more) => openInService('SYSLOG', { location, options: { certFile: pem, keyFile: pem, ...more } });
  await expect(opening({ keyFile: folder })).rejects.toThrow(`cannot read ${folder}: illegal operation on a directory`);
  await expect(opening({ caFile: der })).rejects.toThrow(`cannot read ${der}: it is not PEM`);
  await expect(opening()).rejects.toThrow('are not a PEM certificate and its key');
});

test('datagrams that find no room are reported as lost', async () => {
  const { port, source, received } = await listen('udp');
  const read = vi.spyOn(source, 'read');
  while (source.admits('127.0.0.1')) await sendDatagrams(port, Array(50).fill('x'.repeat(60_000)));
  await sendDatagrams(port, ['dropped']);
  await sendDatagrams(port, ['quiet'], '127.0.0.2');
  await source.feed.stop().finally(() => delete source.feed);
  expect((await received(1)).filter((line) => line[0] !== 'x')).toEqual(['quiet']);
  expect(read.mock.settledResults.flatMap(({ value }) => value?.lost ?? [])).toEqual([
    expect.stringMatching(/dropped/),
  ]);
});

test.skipIf(process.platform !== 'linux')('datagrams that the kernel drops are reported as lost', async () => {
  const { port, source, driver } = await listen('udp');
  const read = vi.spyOn(source, 'read');
  // This process reads nothing while it waits for the sender, whose 24 MB are more than the kernel holds.
  const script = `const socket = require('dgram').createSocket('udp4');
    const send = (left) => left ? socket.send(Buffer.alloc(60000, 'x'), ${port}, '127.0.0.1', () => send(left - 1)) : socket.close();
    send(400);`;
  execFileSync(process.execPath, ['-e', script]);
  const lost = await until('the report', async () => {
    await driver.drain();
    return read.mock.settledResults.find(({ value }) => value?.lost)?.value.lost;
  });
  expect(lost).toContain(`the kernel has dropped ${400 - driver.lines.length} datagrams`);
});

test.each([
  ['127.0.0.1', 7],
  ['0.0.0.0', 8],
  ['::1', 9],
  ['::ffff:10.0.0.1', 10],
  ['127.0.0.2', undefined],
])("the kernel's count for %s is found among other sockets'", (address, drops) => {
  const row = (local, count, remote = '00000000:0000') => `  1: ${local} ${remote} 07 0:0 0:0 0 0 0 123 2 00 ${count}`;
  const table = [
    row('0100007F:0001', 1, '0100007F:0202'),
    row('0100007F:0202', 7),
    row('00000000:0202', 8),
    row(`${'0'.repeat(24)}01000000:0202`, 9),
    row(`${'0'.repeat(16)}FFFF00000100000A:0202`, 10),
  ];
  expect(dropsIn(table.join('\n'), { address, port: 514 })).toBe(drops);
});

test('Node still has the private handle that lets an accepted connection read into a shared buffer', async () => {
  const server = createServer({ pauseOnConnect: true }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());
  const sent = sendStream(server.address().port, 'hello');
  const [accepted] = await once(server, 'connection');
  const pieces = [];
  const socket = readAccepted(accepted, (bytes) => pieces.push(`${bytes}`));
  expect(socket).not.toBe(accepted);
  expect(socket.remoteAddress).toBe('127.0.0.1');
  await sent;
  expect(pieces.join('')).toBe('hello');
});

test('a connection with no such handle is read through its events', async () => {
  const stream = new PassThrough().pause().end('hello');
  const take = vi.fn();
  await once(readAccepted(stream, take), 'end');
  expect(take.mock.calls).toEqual([[Buffer.from('hello')]]);
});

test('a drain takes what open connections have sent, and waits for its commit', async () => {
  const { port, source, received } = await listen('tcp');
  const socket = await connectTo(port);
  await written(socket, 'one\n');
  await received(1);
  await written(socket, 'two\nhalf');
  const drained = vi.fn();
  const draining = source.drain().then(drained);
  await once(socket, 'close');
  expect(drained).not.toHaveBeenCalled();
  expect(await received(3)).toEqual(['one', 'two', 'half']);
  await until('the drain', async () => (await received(3)) && drained.mock.calls.length > 0);
  await draining;
});
