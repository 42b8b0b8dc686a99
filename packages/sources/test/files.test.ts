import fs from 'node:fs';
import { join, relative } from 'node:path';
import { createGzip, gzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { splitAlternatives } from '../src/files/braces.ts';
import { looksBinary } from '../src/files/buffer.ts';
import { Disk } from '../src/files/disk.ts';
import { globLocation } from '../src/files/glob.ts';
import { fieldsOf } from '../src/files/names.ts';
import { PLATFORMS } from '../src/index.ts';
import { sourceContract } from './support/contract.ts';
import { tempFolder } from './support/drive.ts';
import { World } from './support/world.ts';

const { FILE_TEXT } = PLATFORMS;
const range = (length) => Array.from({ length }, (_, i) => i);

sourceContract('FILE_TEXT', () => {
  const location = tempFolder();
  return {
    produce(records) {
      for (const [i, record] of records.entries()) fs.appendFileSync(join(location, `${i % 3}.log`), `${record}\n`);
    },
    open: (context, startingOffsets) =>
      FILE_TEXT.open({ location, options: { startingOffsets, partialLineMillis: 5000 } }, context),
  };
});

describe('a location', () => {
  const FILES = ['a.log', 'b.txt', 'c[1].log', '.hidden.log', 'a.log.1.xz', 'x/d.log', 'x/y/e.log', 'z/f.log'];

  test.each([
    ['a.log', {}, 'a.log'],
    ['missing/a.log', {}, ''],
    ['', {}, 'a.log b.txt c[1].log'],
    ['', { recursiveFileLookup: true, pathGlobFilter: '*.log' }, 'a.log c[1].log x/d.log x/y/e.log z/f.log'],
    ['', { recursiveFileLookup: true, exclude: ['x', '*.txt'] }, 'a.log c[1].log z/f.log'],
    ['*.log*', {}, 'a.log c[1].log'],
    ['.*.log', {}, '.hidden.log'],
    ['c[1].log', {}, 'c[1].log'],
    ['[!a].*', {}, 'b.txt'],
    ['?.{log,txt}', {}, 'a.log b.txt'],
    ['{x/y,z}/*.log', {}, 'x/y/e.log z/f.log'],
    ['*/*.log', {}, 'x/d.log z/f.log'],
    ['[xz]', {}, 'x/d.log z/f.log'],
    ['x/**', {}, 'x/d.log x/y/e.log'],
    ['**/*.log', { exclude: ['**/y/**', '[ac]*'] }, 'x/d.log z/f.log'],
  ])('%j with %j matches %j', (location, options, expected) => {
    const w = new World();
    for (const name of FILES) w.write(name, '');
    w.link('.', 'x/y/loop');
    const files = new Disk().match(globLocation(join(w.folder, location), options));
    const names = [...files.values()].map((found) => relative(w.folder, found.path));
    expect(names.sort().join(' ')).toBe(expected);
  });

  test('that is a link to a device says so', async () => {
    const w = new World('app.log');
    fs.symlinkSync('/dev/null', w.path('app.log'));
    await w.start();
    await w.pass(250);
    expect(w.poll.waiting).toBe(`${w.path('app.log')} is a pipe or a device, and a source reads only files`);
  });

  test('need not exist yet', async () => {
    const w = new World('later/*/app.log');
    await w.start();
    await w.pass(250);
    expect(w.poll.waiting).toBe(`no file matches ${w.folder}/later/*/app.log`);
    w.write('later/one/app.log', 'a\n');
    await w.pass(250);
    expect(w.lines).toEqual(['a']);
    expect(w.poll.waiting).toBeUndefined();
  });
});

describe('the config', () => {
  function prepare(location, options = {}) {
    const info = { platform: 'FILE_TEXT', location, options: { exclude: [], ...options } };
    return { info, faults: FILE_TEXT.prepare(info, '/etc/logbuddy') };
  }

  test('has paths relative to its folder', () => {
    const { info, faults } = prepare(undefined, { path: '../logs/*', exclude: ['*.gz', '../logs/old/*', '**/tmp/*'] });
    expect(faults).toEqual([]);
    expect(info.location).toBe('/etc/logs/*');
    expect(info.options.exclude).toEqual(['*.gz', '/etc/logs/old/*', '**/tmp/*']);
    expect(prepare('file:///var/log/').info.location).toBe('/var/log');
  });

  test.each([
    [
      ['a.log', '/b/*.{log,txt}'],
      ['/etc/logbuddy/a.log', '/b/*.{log,txt}'],
    ],
    ['{/a/x.log,../b/{c,d}/y.log}', ['/a/x.log', '/etc/b/{c,d}/y.log']],
    [
      ['/a,b/x.log', '/c}/y.log'],
      ['/a,b/x.log', '/c}/y.log'],
    ],
    [['a.log'], ['/etc/logbuddy/a.log']],
    ['{a,b}/{c,d}', ['/etc/logbuddy/{a,b}/{c,d}']],
  ])('may give the location as %j', (location, paths) => {
    const { info, faults } = prepare(location);
    expect(faults).toEqual([]);
    expect(splitAlternatives(info.location)).toEqual(paths);
  });

  test('may have Spark options that change nothing', () => {
    expect(prepare('logs', { latestFirst: true, wholetext: false, cleanSource: 'OFF' }).faults).toEqual([]);
  });

  test.each([
    [undefined, {}, /needs a location/],
    ['s3a://bucket/logs', {}, /local files/],
    ['app.log.zst', {}, /only \.gz/],
    [['a.log', 'b.zst'], {}, /only \.gz/],
    ['a', { path: 'b' }, /differ/],
    ['a', { pathGlobFilter: 'x/*.log' }, /file names/],
    ['a', { wholetext: 'true' }, /wholetext is not supported/],
    ['a', { maxFileAge: '7d' }, /maxFileAge is not supported/],
  ])('is refused with %j and %j', (location, options, message) => {
    expect(prepare(location, options).faults.map((fault) => fault.message)).toEqual([expect.stringMatching(message)]);
  });
});

test.each([
  '/var/log/pods/shop_cart-7d9f-x2_0b1c6a3e-5d4f-4c1b-9a2e-3f6d7c8b9a01/web-app/0.log',
  '/mnt/shop_cart-7d9f-x2_0b1c6a3e-5d4f-4c1b-9a2e-3f6d7c8b9a01/web-app/3.log.20240131-120000.gz',
  `/var/log/containers/cart-7d9f-x2_shop_web-app-${'0a'.repeat(32)}.log`,
])('%s names its container', (path) => {
  expect(fieldsOf(path)).toEqual({ _file: path, _namespace: 'shop', _pod: 'cart-7d9f-x2', _container: 'web-app' });
});

test.each(['/var/log/my_app_name/web/0.log', '/var/log/my_app_name-1.log'])('%s names no container', (path) => {
  expect(fieldsOf(path)).toEqual({ _file: path });
});

test('latest skips gzips and rotated files, and keeps a half-written line whole', async () => {
  const w = new World('app*', { startingOffsets: 'latest' });
  w.write('app.log.2.gz', gzipSync('oldest\n'));
  w.write('app.log.1', 'older\n');
  w.write('app.log', 'old\nhalf');
  await w.start();
  await w.stop();
  w.append('app.log', ' a line\n');
  w.gzip('app.log.1', 'app.log.3.gz');
  w.write('app2.log', 'new\n');
  await w.start();
  expect(await w.settle()).toEqual(['half a line', 'new']);
});

test('maxFilesPerTrigger starts so many files at a time, oldest first', async () => {
  const w = new World('', { maxFilesPerTrigger: 2 });
  for (const name of 'edcba') w.write(name, `${name}\n`);
  await w.start();
  await w.step();
  expect(w.poll).toMatchObject({ parts: [expect.any(String), expect.any(String)], lag: 10 });
  await w.step();
  expect(w.lines.sort()).toEqual(['d', 'e']);
  expect(await w.settle()).toEqual([...'abcde']);
});

describe('a gzip', () => {
  const lines = range(20_000).map((i) => `line ${i}`);
  const packed = gzipSync(`${lines.join('\n')}\n`);

  test('is taken up in its middle after a restart', async () => {
    const w = new World('');
    w.write('a.gz', packed);
    await w.start();
    for (const _ of range(3)) await w.step();
    expect(w.lines.length).toBeGreaterThan(0);
    expect(w.lines.length).toBeLessThan(lines.length);
    await w.stop();
    await w.start();
    expect(await w.settle()).toEqual(lines.toSorted());
  });

  test('that is damaged near its start gives nothing twice', async () => {
    const w = new World('');
    const damaged = gzipSync(`${'the same line\n'.repeat(100_000)}`);
    damaged[damaged.length - 6] ^= 1;
    w.write('a.gz', damaged);
    await w.start();
    const { length } = await w.settle();
    await w.stop();
    await w.start();
    expect((await w.settle()).length).toBeLessThanOrEqual(100_001);
    expect(length).toBeGreaterThan(50_000);
    expect(w.poll.error).toMatch(/incorrect data check/);
  });

  test('that is still being written keeps its half line back, and is not called broken', async () => {
    const w = new World('');
    const gzip = createGzip();
    const write = async (text) => {
      gzip.write(text);
      await new Promise((resolve) => gzip.flush(resolve));
      w.append('a.gz', gzip.read());
    };
    await write('one\ntw');
    await w.start();
    await w.settle();
    expect(w.bytes).toBe('one\n'.length);
    expect(w.poll.error).toBeUndefined();
    await write('o\nthree');
    w.append('a.gz', Buffer.concat(await gzip.end().toArray()));
    expect(await w.settle()).toEqual(['one', 'three', 'two']);
  });

  test('that gets junk after its end gives all its lines once, and is named', async () => {
    const w = new World('');
    w.write('a.gz', Buffer.concat([gzipSync('a\nb\n'), Buffer.from('junk')]));
    w.write('b.gz', gzipSync('c\n'));
    await w.start();
    await w.settle();
    w.append('b.gz', 'junk');
    expect(await w.settle()).toEqual([...'abc']);
    expect(w.poll.error).toMatch(/other data follows its end \(and 1 more\)/);
  });

  test('is followed as members are added', async () => {
    const w = new World('');
    await w.start();
    for (const line of 'abc') {
      w.append('a.gz', gzipSync(`${line}\n`));
      await w.pass(line === 'a' ? 500 : 8000);
    }
    expect(w.lines).toEqual([...'abc']);
  });

  test.each([
    ['cut short', packed.subarray(0, 20_000), 'unexpected end of file'],
    ['not one', 'plain text\n', 'incorrect header check'],
  ])('that is %s is named, while other files are read, until it is mended', async (_, content, reason) => {
    const w = new World('');
    w.write('a.gz', content);
    w.write('b.log', 'other\n');
    await w.start();
    expect(await w.settle()).toContain('other');
    await w.pass(60_000, 10_000);
    expect(w.poll.error).toBe(`cannot read ${w.path('a.gz')}: broken gzip: ${reason}`);
    w.write('a.gz', packed);
    expect(await w.settle()).toEqual([...lines, 'other'].sort());
    expect(w.poll.error).toBeUndefined();
  });
});

describe('what cannot be read', () => {
  /** Root reads anything, so these tests run as nobody for a while. */
  async function unprivileged(w, run) {
    const root = process.geteuid() === 0;
    fs.chmodSync(w.folder, 0o755);
    if (root) process.seteuid(65534);
    try {
      await run();
    } finally {
      if (root) process.seteuid(0);
    }
  }

  test.each(['locked/a.log', 'locked'])('%s is named, and nothing is lost or repeated', async (name) => {
    const w = new World('*/*.log');
    w.write('locked/a.log', 'a\n');
    w.write('open/b.log', 'b\n');
    await w.start();
    await w.pass(250);
    await w.stop();
    w.append('locked/a.log', 'c\n');
    w.append('open/b.log', 'd\n');
    fs.chmodSync(w.path(name), 0);
    await unprivileged(w, async () => {
      await w.start();
      expect(await w.settle()).toEqual(['a', 'b', 'd']);
    });
    expect(w.poll.error).toContain(`cannot read ${w.path(name)}: permission denied`);
    fs.chmodSync(w.path(name), 0o755);
    expect(await w.settle()).toEqual(['a', 'b', 'c', 'd']);
    expect(w.poll.error).toBeUndefined();
  });

  test('a file that is closed at a first start with latest is still skipped to its end', async () => {
    const w = new World('', { startingOffsets: 'latest' });
    w.write('a.log', 'old\n');
    fs.chmodSync(w.path('a.log'), 0);
    await unprivileged(w, async () => {
      await w.start();
      await w.settle();
    });
    expect(w.poll.error).toMatch(/a\.log: permission denied/);
    fs.chmodSync(w.path('a.log'), 0o644);
    w.append('a.log', 'new\n');
    expect(await w.settle()).toEqual(['new']);
  });
});

describe('a file that is no log', () => {
  test('with a hole is read a little at a time, to its end, and is named', async () => {
    const w = new World('');
    w.write('a.log', 'before\n');
    fs.truncateSync(w.path('a.log'), 300 << 20);
    w.append('a.log', 'after\n');
    await w.start();
    await w.drain();
    await w.pass(60);
    expect(w.lines).toEqual(['before']);
    expect(w.poll.warning).toMatch(/a\.log is a sparse file/);
    while (w.poll.lag > 0) await w.pass(60);
    await w.stop();
    await w.start();
    expect(await w.settle()).toEqual(['after', 'before']);
    expect(w.bytes).toBeLessThan(100 << 20);
    expect(w.poll.warning).toBeUndefined();
  });

  test('that is binary gets one read at a time, and is named', async () => {
    const warn = vi.fn();
    const w = new World('', { warn });
    w.write('wtmp', 'pts/0'.padEnd(64, '\0').repeat(10_000));
    await w.start();
    await w.drain();
    expect(w.bytes).toBe(w.maxBytes);
    expect(w.poll).toMatchObject({ warning: expect.stringMatching(/wtmp is not text/), error: undefined });
    await w.settle();
    expect(w.bytes).toBe(640_000);
    expect(warn).toHaveBeenCalledOnce();
  });

  test.each([
    ['colours', Buffer.from('\x1b[31mred\x1b[0m\n'.repeat(99))],
    ['UTF-16', Buffer.from('ошибка записи\n'.repeat(99), 'utf16le')],
    ['zeros before it', Buffer.from(`${'\0'.repeat(500)}text\n`)],
  ])('is not text with %s', (_, head) => expect(looksBinary(head.subarray(0, 1024))).toBe(false));
});

test.skipIf(process.platform !== 'linux')('many files share a few descriptors, and all are given back', async () => {
  const w = new World('');
  const held = () =>
    fs.readdirSync('/proc/self/fd').filter((fd) => {
      const link = `/proc/self/fd/${fd}`;
      return fs.existsSync(link) && fs.readlinkSync(link).startsWith(w.folder);
    });
  for (const i of range(500)) w.write(`${i}.log`, `${i}\n`);
  await w.start();
  expect(await w.settle()).toHaveLength(500);
  expect(held()).toHaveLength(64);
  for (const i of range(500)) w.remove(`${i}.log`);
  await w.settle();
  expect(held()).toEqual([]);
});

test('among many files, a write or a new file is read without waiting for the next scan', async () => {
  const w = new World('', { watcher: undefined });
  for (const i of range(2000)) w.write(`${i}.log`, `${i}\n`);
  await w.start();
  await w.settle();
  // The clock stands, so only an event can bring these in.
  await vi.waitFor(async () => {
    w.write('0.log', 'again\n', 'a');
    w.now -= 3;
    await w.drain();
    expect(w.lines).toContain('again');
  });
  w.write('new.log', 'new\n');
  w.now += 200;
  await vi.waitFor(async () => {
    await w.drain();
    expect(w.lines).toContain('new');
  });
});
