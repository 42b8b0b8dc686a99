import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { UserError } from '@logbuddy/base';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openFiles } from '../src/index.ts';
import { Driver, tempFolder } from './support/drive.ts';

function files(contents) {
  const folder = tempFolder();
  return Object.entries(contents).map(([name, content]) => {
    const path = join(folder, name);
    if (content === 'fifo') execFileSync('mkfifo', [path]);
    else if (content !== undefined) fs.writeFileSync(path, content);
    return path;
  });
}

async function open(paths, finite = true, wake = () => {}) {
  const source = await openFiles(paths, { finite, wake });
  onTestFinished(() => source.close());
  const driver = new Driver();
  await driver.seek(source);
  return driver;
}

test('reads exactly these files to their ends', async () => {
  const [star, gz, empty] = files({ '*.log': 'a\nb', 'c.gz': gzipSync('c'), empty: '', 'other.log': 'no\n' });
  const driver = await open([star, gz, empty, star]);
  await driver.drain();
  expect(driver.records.map(({ text, fields }) => [text, fields._file])).toEqual([
    ['a', star],
    ['b', star],
    ['c', gz],
  ]);
});

test.each([50, 4096, 512 << 10])('gives the same lines in chunks of %i bytes', async (maxBytes) => {
  const lines = Array.from({ length: 3000 }, (_, i) => `${i} ${'x'.repeat(i % 200)}`);
  const text = lines.join('\n');
  const members = Buffer.concat([gzipSync(text.slice(0, 9999)), gzipSync(text.slice(9999)), Buffer.alloc(100_000)]);
  for (const path of files({ plain: text, 'one.gz': gzipSync(text), 'padded.gz': members, unnamed: members })) {
    const driver = await open([path]);
    driver.maxBytes = maxBytes;
    await driver.drain();
    expect(driver.lines).toEqual(lines);
  }
});

const flipped = gzipSync('some text\n');
flipped[flipped.length - 6] ^= 1;

test.each([
  ['missing.log', undefined, 'no such file or directory'],
  ['.', undefined, 'it is a folder'],
  ['a.xz', 'x', 'of packed files, only .gz is read; unpack it into a pipe'],
  ['short.gz', gzipSync('some text\n').subarray(0, 15), 'broken gzip: unexpected end of file'],
  ['flipped.gz', flipped, 'broken gzip: incorrect data check'],
  ['short', gzipSync('some text\n').subarray(0, 15), 'broken gzip: unexpected end of file'],
  ['flipped', flipped, 'broken gzip: incorrect data check'],
  ['zstd', Buffer.from('28b52ffd0458', 'hex'), 'of packed files, only .gz is read; unpack it into a pipe'],
  ['text.gz', 'some text\n', 'broken gzip: incorrect header check'],
])('names %s and why it cannot be read', async (name, content, reason) => {
  const [path] = files({ [name]: content });
  const error = await open([path])
    .then((driver) => driver.drain())
    .catch((error) => error);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toBe(`cannot read ${path}: ${reason}`);
});

test('waits for the writer of a pipe, and reads it to its end', async () => {
  const [pipe, plain] = files({ pipe: 'fifo', plain: 'plain\n' });
  const driver = await open([pipe, plain]);
  spawn('sh', ['-c', 'sleep 0.1; seq 100000 > "$0"', pipe]);
  await driver.drain();
  expect(driver.lines).toHaveLength(100_001);
  expect(driver.lines.at(-1)).toBe('100000');
});

test.each([true, false])('unpacks a gzip in a pipe as it comes, even byte by byte (finite: %s)', async (finite) => {
  const [pipe] = files({ pipe: 'fifo' });
  const driver = await open([pipe], finite);
  const writer = fs.openSync(pipe, 'w');
  await driver.step();
  for (const [i, text] of ['a\n', 'b\nc'].entries()) {
    for (const byte of gzipSync(text)) {
      fs.writeSync(writer, Buffer.of(byte));
      await setImmediate();
      if (!driver.source.wouldWait(pipe)) await driver.step();
    }
    await vi.waitUntil(async () => driver.lines.length > i || void (await driver.step()));
  }
  expect(driver.lines).toEqual(['a', 'b']);
  fs.closeSync(writer);
  await vi.waitUntil(async () => driver.lines.length > 2 || void (await driver.step()));
  expect(driver.lines).toEqual(['a', 'b', 'c']);
});

test('a gzip that is cut short gives the same lines under any name', async () => {
  const cut = gzipSync(Array.from({ length: 50_000 }, (_, i) => `line ${i}\n`).join('')).subarray(0, -1000);
  const [named, unnamed] = await Promise.all(files({ 'a.gz': cut, a: cut }).map((path) => open([path])));
  for (const driver of [named, unnamed]) await expect(driver.drain()).rejects.toThrow('unexpected end of file');
  expect(named.lines.length).toBeGreaterThan(49_000);
  expect(unnamed.lines).toEqual(named.lines);
});

test.each(['', 'a', 'a\n', '\x1f'])('reads a pipe that holds only %j', async (text) => {
  const [pipe] = files({ pipe: 'fifo' });
  const driver = await open([pipe]);
  fs.writeFileSync(pipe, text);
  await driver.drain();
  expect(driver.lines.join('')).toBe(text.trim());
});

test('follows a file and a pipe together, and a quiet pipe holds nothing up', async () => {
  const [pipe, plain] = files({ pipe: 'fifo', plain: 'a\n' });
  const wake = vi.fn();
  const driver = await open([pipe, plain], false, wake);
  const writer = fs.openSync(pipe, 'w');
  const expectLines = (...lines) =>
    vi.waitFor(async () => {
      await driver.drain();
      expect(driver.lines).toEqual(lines);
    });
  await expectLines('a');
  fs.appendFileSync(plain, 'b\n');
  await expectLines('a', 'b');
  wake.mockClear();
  fs.writeSync(writer, 'c\nd');
  await vi.waitFor(() => expect(wake).toHaveBeenCalled());
  await expectLines('a', 'b', 'c');
  fs.closeSync(writer);
  await expectLines('a', 'b', 'c', 'd');
});
