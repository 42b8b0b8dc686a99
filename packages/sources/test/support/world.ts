import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { Follower } from '../../src/files/follower.ts';
import { globLocation } from '../../src/files/glob.ts';
import { Driver, tempFolder } from './drive.ts';

/** Events come by the real clock, so most tests do without them, as a source on NFS does. */
const NO_EVENTS = { watch: () => false, close() {} };

/** A folder of real files and a follower of them, on a clock that the test moves. File times follow that clock. */
export class World extends Driver {
  now = Date.now();
  /** How far the wall clock has been stepped. */
  clockStep = 0;
  folder = tempFolder();

  constructor(location = 'app.log', options = {}) {
    super();
    this.location = location;
    this.options = options;
    onTestFinished(() => this.stop());
  }

  get wallTime() {
    return this.now + this.clockStep;
  }

  path(name) {
    const path = join(this.folder, name);
    fs.mkdirSync(dirname(path), { recursive: true });
    return path;
  }

  touch(file) {
    this.now += 3;
    if (typeof file === 'number') fs.futimesSync(file, this.wallTime / 1000, this.wallTime / 1000);
    else fs.utimesSync(this.path(file), this.wallTime / 1000, this.wallTime / 1000);
  }

  write(name, content, flag = 'w') {
    fs.writeFileSync(typeof name === 'number' ? name : this.path(name), content, { flag });
    this.touch(name);
  }

  append = (name, content) => this.write(name, content, 'a');
  rename = (from, to) => fs.renameSync(this.path(from), this.path(to));
  exists = (name) => fs.existsSync(this.path(name));
  copy = (from, to) => this.write(to, fs.readFileSync(this.path(from)));

  remove(name) {
    // Birth times follow the real clock, in ticks. The next file with this inode must not share this one's.
    const age = Date.now() - fs.statSync(this.path(name)).birthtimeMs;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.max(10 - age, 0));
    fs.rmSync(this.path(name));
  }

  link(target, name) {
    fs.symlinkSync(target, this.path('.next'));
    this.rename('.next', name);
  }

  /** As the gzip command does it. */
  gzip(name, to = `${name}.gz`) {
    const { mtimeMs } = fs.statSync(this.path(name));
    fs.writeFileSync(this.path(to), gzipSync(fs.readFileSync(this.path(name))));
    fs.utimesSync(this.path(to), mtimeMs / 1000, mtimeMs / 1000);
    this.remove(name);
  }

  async start() {
    const clocks = { now: () => this.now, wallTime: () => this.wallTime };
    const options = { partialLineMillis: 5000, watcher: NO_EVENTS, ...this.options, ...clocks };
    await this.seek(new Follower(globLocation(join(this.folder, this.location), options), options, () => {}));
  }

  async stop() {
    await this.source?.close();
  }

  /** Reads while this much time passes. */
  async pass(millis, stride = 250) {
    for (let left = millis; left > 0; left -= stride) {
      this.now += Math.min(left, stride);
      await this.drain();
    }
  }

  /** Reads until every wait is over, and returns all lines, sorted. */
  async settle() {
    await this.pass(14_000, 1000);
    return this.lines.sort();
  }
}
