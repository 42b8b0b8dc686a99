// logrotate's steps, a writer's lines and pauses of any length fall between any two of the follower's system calls.
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { seeded } from '../../../tests/support/lab.mjs';
import { Follower } from '../src/files/follower.ts';
import { globLocation } from '../src/files/glob.ts';
import { Driver } from './support/drive.ts';
import { MemoryDisk } from './support/memory-disk.ts';

let disk: MemoryDisk;

vi.mock('node:fs', async (original) => ({
  ...(await original()),
  readlinkSync: (path) => disk.pathOf(Number(path.slice('/proc/self/fd/'.length))),
}));

const MODES = [
  'copy',
  'copytruncate',
  'copytruncate, compress',
  'copytruncate, compress, delaycompress',
  'create',
  'create, compress',
];
/** The seeds are the same in every run. PROPERTY_RUNS tries more of them. */
const RUNS = Number(process.env.PROPERTY_RUNS ?? 25);
const LINE = /^line \d+ \.{90}$/;
const PAUSES_MILLIS = [
  [0.3, 5, 250],
  [0.3, 250, 1500],
  [0.3, 250, 1500, 7000, 90_000],
];

function randomFrom(seed) {
  const next = seeded(seed);
  return { chance: (share) => next() < share, pick: (...values) => values[Math.floor(next() * values.length)] };
}

/** A program's log, and the system calls that logrotate 3.21 makes to rotate it. */
class RotatedLog {
  #file = disk.create('app.log');
  #lines = 0;
  #generations = 0;

  constructor(mode, random) {
    this.directives = new Set(mode.split(', '));
    this.random = random;
    this.banner = random.pick('', '# header\n');
  }

  write() {
    // Files are ordered by their times, so no file's whole life may fall within one tick.
    if (this.#file.bytes.length === 0) disk.now += 5;
    let text = this.#file.bytes.length === 0 ? this.banner : '';
    for (let left = this.random.pick(1, 1, 3, 12); left > 0; left--)
      text += `line ${this.#lines++} ${'.'.repeat(90)}\n`;
    disk.append(this.#file, Buffer.from(text));
  }

  /** Yields after each step. */
  *rotate() {
    const has = (directive) => this.directives.has(directive);
    if (has('delaycompress') && disk.files.has('app.log.1')) yield* this.#compress();
    for (let n = this.#generations++; n > 0; n--) {
      const suffix = has('compress') ? '.gz' : '';
      yield disk.rename(`app.log.${n}${suffix}`, `app.log.${n + 1}${suffix}`);
    }
    yield* has('create') ? this.#renameAndCreate() : this.#copy();
    if (has('copytruncate')) yield disk.truncate(this.#file);
    if (has('compress') && !has('delaycompress')) yield* this.#compress();
  }

  *#copy() {
    const copy = disk.create('app.log.1');
    yield;
    for (;;) {
      const piece = this.#file.bytes.subarray(copy.bytes.length).subarray(0, this.random.pick(700, 4096, 1e6));
      yield;
      if (piece.length === 0) break;
      yield disk.append(copy, piece);
    }
  }

  *#renameAndCreate() {
    yield disk.rename('app.log', 'app.log.1');
    const next = disk.create('app.log');
    yield;
    this.#file = next;
    yield;
  }

  *#compress() {
    const plain = disk.files.get('app.log.1');
    const packed = disk.create('app.log.1.gz');
    yield;
    const bytes = gzipSync(plain.bytes);
    while (packed.bytes.length < bytes.length)
      yield disk.append(packed, bytes.subarray(packed.bytes.length).subarray(0, this.random.pick(60, 1e6)));
    packed.mtimeMs = plain.mtimeMs;
    yield;
    yield disk.remove('app.log.1');
  }
}

function linesOnDisk() {
  const texts = [...disk.files].map(([name, { bytes }]) => (name.endsWith('.gz') ? gunzipSync(bytes) : bytes));
  return texts.join('').split('\n').filter(Boolean);
}

async function run(mode, location, seed) {
  const random = randomFrom(seed);
  disk = new MemoryDisk();
  disk.tickMillis = random.pick(0.001, 4);
  const log = new RotatedLog(mode, random);
  const driver = new Driver();
  driver.commitsEachStep = random.chance(0.5);
  const pauses = random.pick(...PAUSES_MILLIS);
  const callsInterrupted = random.pick(0, 0.02, 0.2);
  let rotationsLeft = random.pick(1, 2, 4);
  let rotation: Generator | undefined;

  function somethingHappens() {
    const what = random.pick('write', 'rotate', 'rotate', 'rotate', 'wait');
    if (what === 'write') log.write();
    else if (what === 'wait') disk.now += random.pick(...pauses);
    else if (rotation) {
      if (rotation.next().done) rotation = undefined;
    } else if (rotationsLeft > 0 && random.chance(0.2)) {
      rotationsLeft--;
      disk.now += 10;
      rotation = log.rotate();
    }
  }
  const severalThingsHappen = () => {
    for (let left = random.pick(1, 1, 2, 5, 20); left > 0; left--) somethingHappens();
  };
  const start = () => {
    const options = { partialLineMillis: 5000, now: () => disk.now, watcher: { watch: () => false, close() {} } };
    return driver.seek(new Follower(globLocation(`${disk.path}/${location}`, options), options, () => {}));
  };

  if (random.chance(0.5)) log.write();
  await start();
  disk.onCall = () => {
    if (random.chance(callsInterrupted)) severalThingsHappen();
  };
  while (rotation || rotationsLeft > 0) {
    severalThingsHappen();
    driver.maxBytes = random.pick(300, 65_536, 65_536);
    await driver.step();
    if (random.chance(0.2)) driver.commit((count) => Math.max(count - random.pick(1, 1, 2, 5), 0));
    if (random.chance(0.05)) {
      await driver.source.close();
      severalThingsHappen();
      await start();
    }
  }
  disk.onCall = () => {};
  driver.maxBytes = 65_536;
  // After a long pause in the middle of a scan, the next scan waits ten times as long.
  for (const millis of [250, 250, 1000, 6000, 6000, 10_000_000, 1000, 6000, 6000]) {
    disk.now += millis;
    while (await driver.step());
  }
  await driver.source.close();

  const read = new Set();
  const lines = driver.lines.filter((line) => line[0] !== '#');
  const repeated = lines.filter((line) => read.has(line) || !read.add(line));
  const missed = linesOnDisk().filter((line) => line[0] !== '#' && !read.has(line));
  const invented = lines.filter((line) => !LINE.test(line));
  return { repeated, missed, invented, error: driver.poll.error };
}

test.for(MODES.flatMap((mode) => ['app.log', 'app*'].map((location) => [mode, location])))(
  'each line is read once under %s, following %s',
  async ([mode, location]) => {
    MemoryDisk.install(() => disk);
    for (const seed of Array(RUNS).keys())
      expect(await run(mode, location, seed), `seed ${seed}`).toEqual({ repeated: [], missed: [], invented: [] });
  },
);
