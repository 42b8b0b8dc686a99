import { basename } from 'node:path';
import { onTestFinished } from 'vitest';
import { LOCAL } from '../../src/files/system.ts';

/** Above any real descriptor, so that /proc/self/fd has no entry of the same number. */
const FIRST_FD = 1 << 24;
const NO_BYTES = Buffer.alloc(0);

let folders = 0;

/**
 * One folder in memory that takes the place of the file system and the wall clock. `onCall` runs before each system call,
 * so a test can change the files between any two of them.
 */
export class MemoryDisk {
  path = `/memory-${folders++}`;
  /** The time in milliseconds, with a fraction. */
  now = 1_700_000_000_000;
  /** Files' times are rounded down to this, as they are to the kernel's tick. */
  tickMillis = 0.001;
  files = new Map();
  onCall = () => {};
  #open = new Map();
  #nextFd = FIRST_FD;
  #changedAt = 0;

  /** Serves the file source from whichever disk `current` returns, until the test ends. */
  static install(current) {
    const real = { calls: { ...LOCAL }, now: Date.now };
    for (const call of ['stat', 'fstat', 'list', 'realPath', 'open', 'read', 'close']) {
      LOCAL[call] = (...args) => {
        current().onCall(call, args);
        return current()[call](...args);
      };
    }
    Date.now = () => Math.floor(current().now);
    onTestFinished(() => {
      Object.assign(LOCAL, real.calls);
      Date.now = real.now;
    });
  }

  /** Like ext4, it takes the lowest inode number that is free. */
  create(name) {
    const used = new Set([...this.files.values(), ...this.#open.values()].map((file) => file.ino));
    let ino = 1;
    while (used.has(ino)) ino++;
    const time = this.#stamp();
    const file = { ino, bytes: NO_BYTES, mtimeMs: time, birthtimeMs: time, nlink: 1 };
    this.files.set(name, file);
    this.#changedAt = time;
    return file;
  }

  append(file, bytes) {
    file.bytes = Buffer.concat([file.bytes, bytes]);
    file.mtimeMs = this.#stamp();
  }

  truncate(file) {
    file.bytes = NO_BYTES;
    file.mtimeMs = this.#stamp();
  }

  rename(from, to) {
    this.files.set(to, this.files.get(from));
    this.files.delete(from);
    this.#changedAt = this.#stamp();
  }

  remove(name) {
    this.files.get(name).nlink = 0;
    this.files.delete(name);
    this.#changedAt = this.#stamp();
  }

  /** What Linux shows in /proc/self/fd. */
  pathOf(fd) {
    const name = [...this.files].find(([, file]) => file === this.#open.get(fd))?.[0];
    return `${this.path}/${name ?? '(deleted)'}`;
  }

  stat(path) {
    if (!`${this.path}/`.startsWith(path === '/' ? path : `${path}/`)) return statsOf(this.files.get(basename(path)));
    const times = { mtimeMs: this.#changedAt, ctimeMs: this.#changedAt, birthtimeMs: 0 };
    return { dev: 1, ino: 0, ...times, isFile: () => false, isDirectory: () => true };
  }

  fstat(fd) {
    return statsOf(this.#open.get(fd));
  }

  list() {
    return [...this.files.keys()].map((name) => ({ name, isFile: () => true, isDirectory: () => false }));
  }

  realPath(path) {
    return path;
  }

  open(path) {
    const file = this.files.get(basename(path));
    if (!file) throw Object.assign(new Error('no such file'), { code: 'ENOENT' });
    this.#open.set(this.#nextFd, file);
    return this.#nextFd++;
  }

  read(fd, target, position) {
    return this.#open.get(fd).bytes.subarray(position).copy(target);
  }

  close(fd) {
    this.#open.delete(fd);
  }

  #stamp() {
    this.now += 0.02;
    return Math.floor(this.now / this.tickMillis) * this.tickMillis;
  }
}

function statsOf(file) {
  return file && { ...file, dev: 1, size: file.bytes.length, isFile: () => true, isDirectory: () => false };
}
