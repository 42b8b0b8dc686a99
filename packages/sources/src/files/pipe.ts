import { constants, createReadStream, open, statSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { UserError } from '@logbuddy/base';
import type { Chunk, Poll, Positions, Source, SourceContext } from '../source.ts';
import { ChunkBuffer, NO_BYTES } from './buffer.ts';
import { cannotRead } from './disk.ts';
import { Unpacker } from './gzip.ts';
import { PARTIAL_LINE_MILLIS } from './options.ts';
import { ONLY_GZIP, packingOf } from './packing.ts';

/** What a gzip's buffers are sized for. The first read is no guide, as it may be only a look at the format. */
const GZIP_BYTES = 512 << 10;

async function openStream(path: string): Promise<Readable> {
  if (path === '-') return process.stdin;
  const stats = statSync(path);
  if (stats.isFile()) return createReadStream(path, { start: 0 });
  if (path === '/dev/stdin') return process.stdin;
  if (!stats.isFIFO()) return createReadStream(path);
  // A socket waits in the event loop. A file stream would wait in a thread, which keeps the process from exiting.
  const fd = await promisify(open)(path, constants.O_RDONLY | constants.O_NONBLOCK);
  return new Socket({ fd, readable: true, writable: false });
}

export async function readPipe(path: string, context: SourceContext): Promise<Source> {
  return new Pipe(path, await openStream(path), context);
}

/** Standard input, a pipe or a device: one part that can be read only once. It is unpacked if it begins as a gzip. */
class Pipe implements Source {
  readonly partialLineMillis = PARTIAL_LINE_MILLIS;
  readonly #path: string;
  readonly #fields: Chunk['fields'];
  readonly #stream: Readable;
  readonly #finite: boolean;
  readonly #buffer = new ChunkBuffer();
  /** What has been taken from the stream and not yet used. */
  #held: Buffer = NO_BYTES;
  #unpacker: Unpacker | undefined;
  #offset = 0;
  #announced = false;
  #begun = false;
  #ended = false;
  #done = false;
  #failure: unknown;
  #resume = () => {};

  constructor(path: string, stream: Readable, { finite, wake }: SourceContext) {
    this.#path = path;
    this.#fields = { _file: path };
    this.#stream = stream;
    this.#finite = finite;
    const notify = () => {
      this.#resume();
      wake();
    };
    const end = (error?: Error) => {
      this.#ended = true;
      this.#failure ??= error;
      notify();
    };
    stream.on('readable', notify).on('end', end).on('error', end);
  }

  async seek(): Promise<Positions> {
    return new Map();
  }

  async poll(): Promise<Poll> {
    return { parts: !this.#done && (this.#finite || this.#isReady()) ? [this.#path] : [], lag: this.#held.length };
  }

  wouldWait(): boolean {
    return this.#finite && !this.#isReady();
  }

  async read(_: string, maxBytes: number): Promise<Chunk | undefined> {
    if (this.#done) return undefined;
    while (!this.#isReady()) {
      if (!this.#finite) return undefined;
      await new Promise<void>((resolve) => {
        this.#resume = resolve;
      });
    }
    try {
      const bytes = this.#announced ? await this.#next(maxBytes) : NO_BYTES;
      this.#announced = true;
      this.#offset += bytes.length;
      return { bytes, position: this.#offset, last: this.#done, fields: this.#fields };
    } catch (error) {
      throw new UserError(cannotRead(this.#path, error));
    }
  }

  async close(): Promise<void> {
    this.#stream.destroy();
    this.#unpacker?.close();
  }

  /** Whether a read would return without waiting. */
  #isReady(): boolean {
    const hasBytes = this.#pull().length > 0 || (this.#unpacker?.length ?? 0) > this.#offset;
    return hasBytes || this.#ended || !this.#announced;
  }

  /** A fault is thrown only once all the bytes before it have been returned. */
  async #next(maxBytes: number): Promise<Buffer> {
    let bytes: Buffer;
    if (this.#unpacker) {
      const target = this.#buffer.take(maxBytes);
      bytes = target.subarray(0, await this.#unpacker.read(target, this.#offset));
    } else bytes = this.#take(maxBytes);
    // An unpacker that leaves input unused has come to its end, or to a fault.
    if (bytes.length > 0 || (!this.#ended && this.#held.length === 0)) return bytes;
    if (this.#failure) throw this.#failure;
    this.#unpacker?.finish();
    this.#done = true;
    return bytes;
  }

  #take(most: number): Buffer {
    const bytes = this.#pull().subarray(0, most);
    this.#held = this.#held.subarray(bytes.length);
    return bytes;
  }

  #pull(): Buffer {
    if (!this.#begun) this.#begin();
    else if (this.#held.length === 0 && !this.#failure) this.#held = this.#stream.read() ?? NO_BYTES;
    return this.#held;
  }

  /** It takes two bytes to recognise a gzip, and they may arrive in separate reads. */
  #begin(): void {
    const first: Buffer | null = this.#stream.read(2);
    if (!first) return;
    this.#begun = true;
    const head = Buffer.concat([first, this.#stream.read() ?? NO_BYTES]);
    const packing = packingOf(head);
    if (packing === 'other') {
      this.#failure = new Error(`${ONLY_GZIP}; unpack it into a pipe`);
      this.#ended = true;
    } else this.#held = head;
    if (packing === 'gzip')
      this.#unpacker = new Unpacker((packed) => this.#take(packed.length).copy(packed), GZIP_BYTES);
  }
}
