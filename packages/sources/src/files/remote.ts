import { Stats } from 'node:fs';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { type Entry, type FileSystem, OPEN_FLAGS, UNDEFINED_IF_MISSING } from './system.ts';

/** The time limit of a call starts at `least`. It rises towards `most` on a mount that proves slow but alive. */
const LIMIT_MILLIS = { least: 1000, most: 5000 };
const THREAD_START_MILLIS = 10_000;

/** The thread makes one call for each message. It posts the answer, and then counts it in `answered`. */
const THREAD = `
const fs = process.getBuiltinModule('node:fs');
const { port, answered } = process.getBuiltinModule('node:worker_threads').workerData;
const calls = {
  ...fs,
  start() {},
  realPath: fs.realpathSync.native,
  list: (path) =>
    fs.readdirSync(path, { withFileTypes: true }).map((entry) => [entry.name, entry.isFile(), entry.isDirectory()]),
  read(fd, length, position) {
    const bytes = Buffer.allocUnsafeSlow(length);
    return new Uint8Array(bytes.subarray(0, fs.readSync(fd, bytes, 0, length, position)));
  },
};
port.on('message', ([name, ...args]) => {
  const start = performance.now();
  const answer = { name };
  try {
    answer.value = calls[name](...args);
  } catch (error) {
    answer.error = { ...error, message: error.message };
  }
  port.postMessage({ ...answer, millis: performance.now() - start });
  Atomics.add(answered, 0, 1);
  Atomics.notify(answered, 0);
});`;

interface Answer {
  name: string;
  millis: number;
  value?: unknown;
  error?: { message: string };
}

/** A call on a remote mount has not returned within its time limit. */
export class MountHung extends Error {}

/** Gives a `Stats` its methods back, which it loses on the way between threads. */
const asStats = (plain: object): Stats => Object.setPrototypeOf(plain, Stats.prototype);

/**
 * A mount that can hang, such as NFS or FUSE. A thread makes its calls while the caller waits for a limited time. After
 * a call has timed out, all others fail at once until that call returns, so a hang stalls the process only once.
 */
export class RemoteFileSystem implements FileSystem {
  readonly remote = true;
  readonly #description: string;
  readonly #port: MessagePort;
  readonly #answered = new Int32Array(new SharedArrayBuffer(4));
  #asked = 0;
  #limitMillis = LIMIT_MILLIS.least;

  constructor(description: string) {
    this.#description = description;
    const { port1, port2: port } = new MessageChannel();
    this.#port = port1;
    const workerData = { port, answered: this.#answered };
    new Worker(THREAD, { eval: true, workerData, transferList: [port], trackUnmanagedFds: false }).unref();
    this.#post(['start']);
    this.#waitForAnswers(THREAD_START_MILLIS);
    // Node waits for its threads when it exits, and only a fatal signal ends a call that hangs.
    process.on('exit', () => this.#waitForAnswers(LIMIT_MILLIS.least) || process.kill(process.pid, 'SIGKILL'));
  }

  stat(path: string): Stats | undefined {
    const plain = this.#call<object | undefined>('statSync', path, UNDEFINED_IF_MISSING);
    return plain && asStats(plain);
  }

  fstat(fd: number): Stats {
    return asStats(this.#call('fstatSync', fd));
  }

  exactInode(file: string | number): { dev: bigint; ino: bigint } {
    return this.#call(typeof file === 'number' ? 'fstatSync' : 'statSync', file, { bigint: true });
  }

  list(path: string): Entry[] {
    const entries = this.#call<[string, boolean, boolean][]>('list', path);
    return entries.map(([name, file, folder]) => ({ name, isFile: () => file, isDirectory: () => folder }));
  }

  realPath(path: string): string {
    return this.#call('realPath', path);
  }

  open(path: string): number {
    return this.#call('openSync', path, OPEN_FLAGS);
  }

  read(fd: number, target: Buffer, position: number): number {
    const bytes = this.#call<Uint8Array>('read', fd, target.length, position);
    target.set(bytes);
    return bytes.length;
  }

  /** On a hung mount the call is queued, so the descriptor is closed once the mount answers. */
  close(fd: number): void {
    const hung = this.#isBusy();
    this.#post(['closeSync', fd]);
    if (!hung) this.#waitForAnswers(this.#limitMillis);
  }

  #call<T>(...call: unknown[]): T {
    if (!this.#isBusy()) {
      this.#dropUnusedAnswers();
      this.#post(call);
      if (this.#waitForAnswers(this.#limitMillis)) {
        const { value, error } = this.#nextAnswer()!;
        if (error) throw Object.assign(new Error(error.message), error);
        return value as T;
      }
    }
    throw new MountHung(`${this.#description} does not answer`);
  }

  /** Takes the answers to calls that timed out, or that nobody needed an answer to. */
  #dropUnusedAnswers(): void {
    const opened: number[] = [];
    for (let answer = this.#nextAnswer(); answer; answer = this.#nextAnswer()) {
      const { name, millis, value, error } = answer;
      if (name === 'openSync' && !error) opened.push(value as number);
      if (millis < LIMIT_MILLIS.most)
        this.#limitMillis = Math.min(Math.max(this.#limitMillis, 2 * millis), LIMIT_MILLIS.most);
    }
    for (const fd of opened) this.#call('closeSync', fd);
  }

  #nextAnswer(): Answer | undefined {
    return receiveMessageOnPort(this.#port)?.message;
  }

  #post(call: unknown[]): void {
    this.#asked = (this.#asked + 1) | 0;
    this.#port.postMessage(call);
  }

  #isBusy(): boolean {
    return Atomics.load(this.#answered, 0) !== this.#asked;
  }

  /** Returns false if the time ran out first. */
  #waitForAnswers(millis: number): boolean {
    for (;;) {
      const answered = Atomics.load(this.#answered, 0);
      if (answered === this.#asked) return true;
      if (Atomics.wait(this.#answered, 0, answered, millis) === 'timed-out') return false;
    }
  }
}
