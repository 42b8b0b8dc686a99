// Unpacks gzip (RFC 1952) member by member. Node's own gunzip drops the output that it is working on when it meets a
// fault, such as junk after the last member, and does not say whether the input so far ends with a whole member.
import { constants, crc32, createInflateRaw, type InflateRaw, inflateRawSync } from 'node:zlib';
import { NO_BYTES } from './buffer.ts';

/** A gzip is damaged or cut short. Reading it again is of no use until it changes. */
export class BrokenGzip extends Error {}

const MAGIC = Buffer.from([0x1f, 0x8b, 8]);
const FLAGS = { checksum: 2, extra: 4, name: 8, comment: 16 };
const MAX_HEADER_BYTES = 1 << 20;
const TRAILER_BYTES = 8;

/** The length of the member's header that `bytes` starts with; undefined if not all of it is there. */
function headerLength(bytes: Buffer): number | undefined {
  const start = bytes.subarray(0, MAGIC.length);
  if (!start.equals(MAGIC.subarray(0, start.length))) throw new Error('incorrect header check');
  if (bytes.length < 12) return undefined;
  const flags = bytes[3]!;
  let length = flags & FLAGS.extra ? 12 + bytes.readUInt16LE(10) : 10;
  for (const text of [FLAGS.name, FLAGS.comment]) {
    if (flags & text) length = bytes.indexOf(0, length) + 1 || bytes.length + 1;
  }
  if (flags & FLAGS.checksum) length += 2;
  if (length > MAX_HEADER_BYTES) throw new Error('incorrect header check');
  return length <= bytes.length ? length : undefined;
}

/** Up to `length` bytes of what the first bytes of a gzip unpack to. A fault ends them; reading the file reports it. */
export function peekGzip(packed: Buffer, length: number): Buffer {
  let head: Buffer = NO_BYTES;
  try {
    for (let rest = packed, at = headerLength(rest); at && head.length < length; at = headerLength(rest)) {
      const options = { finishFlush: constants.Z_SYNC_FLUSH, info: true };
      const member = inflateRawSync(rest.subarray(at), options) as unknown as { buffer: Buffer; engine: InflateRaw };
      head = Buffer.concat([head, member.buffer.subarray(0, length - head.length)]);
      rest = rest.subarray(at + member.engine.bytesWritten + TRAILER_BYTES);
    }
  } catch {}
  return head;
}

/** Reads a gzip forwards by unpacked position. It goes on where it stopped when the file grows. */
export class Unpacker {
  /** How much has been unpacked. */
  length = 0;
  readonly #readPacked: (target: Buffer, position: number) => number;
  readonly #chunkSize: number;
  /** The output from `#start` on. */
  readonly #output: Buffer[] = [];
  #start = 0;
  /** Input that has been read and not yet used. */
  #input: Buffer = NO_BYTES;
  #packedBytesRead = 0;
  #next: 'header' | 'data' | 'trailer' = 'header';
  #inflate: InflateRaw | undefined;
  #member = { checksum: 0, length: 0 };
  #error: BrokenGzip | undefined;

  /** `demand` is how far the first read goes. It sizes the buffers: small for each of many files, large for one. */
  constructor(readPacked: (target: Buffer, position: number) => number, demand: number) {
    this.#chunkSize = Math.min(Math.max(demand, 16 << 10), 512 << 10);
    this.#readPacked = readPacked;
  }

  /** The input so far ends inside a member, so its writer may not be done. */
  get unfinished(): boolean {
    return !this.#error && (this.#next !== 'header' || this.#input.length > 0);
  }

  reaches(position: number): boolean {
    return position >= this.#start;
  }

  /** Gives what lies before a fault. `finish` then reports it. */
  async read(target: Buffer, position: number): Promise<number> {
    const output = this.#output;
    do {
      while (output[0] && this.#start + output[0].length <= position) this.#start += output.shift()!.length;
    } while (this.length < position + target.length && (await this.#feed()));
    let length = 0;
    let skip = position - this.#start;
    for (const bytes of output) {
      if (length === target.length) break;
      length += bytes.copy(target, length, skip);
      skip = 0;
    }
    return length;
  }

  /** Call at the end of the input. Throws if it is broken or cut short. */
  finish(): void {
    if (this.#error) throw this.#error;
    if (this.unfinished) throw new BrokenGzip('broken gzip: unexpected end of file');
  }

  close(): void {
    this.#inflate?.destroy();
  }

  /** Unpacks the next piece of input. Returns false if there is none. */
  async #feed(): Promise<boolean> {
    if (this.#error) return false;
    const piece = Buffer.allocUnsafe(this.#chunkSize >> 3);
    const length = this.#readPacked(piece, this.#packedBytesRead);
    if (length === 0) return false;
    this.#packedBytesRead += length;
    const bytes = piece.subarray(0, length);
    this.#input = this.#input.length > 0 ? Buffer.concat([this.#input, bytes]) : bytes;
    try {
      while (this.#input.length > 0) {
        const used = this.#next === 'data' ? await this.#takeData() : this.#takeFraming();
        if (used === undefined) break;
        this.#input = this.#input.subarray(used);
      }
    } catch (error) {
      this.#error = new BrokenGzip(`broken gzip: ${(error as Error).message}`);
    }
    return true;
  }

  /** Returns how many bytes of input the header or trailer took; undefined if it needs more. */
  #takeFraming(): number | undefined {
    const input = this.#input;
    if (this.#next === 'trailer') {
      if (input.length < TRAILER_BYTES) return undefined;
      if (input.readUInt32LE(0) !== this.#member.checksum) throw new Error('incorrect data check');
      if (input.readUInt32LE(4) !== this.#member.length % 2 ** 32) throw new Error('incorrect length check');
      this.#next = 'header';
      return TRAILER_BYTES;
    }
    const afterMember = this.#inflate !== undefined;
    // Tape and block devices pad a gzip with zeros.
    if (afterMember && input[0] === 0) return input.some(Boolean) ? input.findIndex(Boolean) : input.length;
    if (afterMember && input[0] !== MAGIC[0]) throw new Error('other data follows its end');
    const length = headerLength(input);
    if (length === undefined) return undefined;
    this.#next = 'data';
    this.#member = { checksum: 0, length: 0 };
    this.#inflate?.destroy();
    const chunkSize = afterMember ? Math.min(this.#chunkSize, 64 << 10) : this.#chunkSize;
    this.#inflate = createInflateRaw({ chunkSize }).on('data', (bytes: Buffer) => {
      this.#output.push(bytes);
      this.length += bytes.length;
      this.#member.length += bytes.length;
      this.#member.checksum = crc32(bytes, this.#member.checksum);
    });
    return length;
  }

  /** Returns how many bytes of input were the member's data. zlib leaves unused what comes after their end. */
  async #takeData(): Promise<number> {
    const inflate = this.#inflate!;
    const before = inflate.bytesWritten;
    await new Promise<void>((resolve, reject) => {
      // After a fault zlib does not call the writer back.
      inflate.removeAllListeners('error').on('error', reject);
      inflate.write(this.#input, (error) => (error ? reject(error) : resolve()));
    });
    while (inflate.readableLength > 0) inflate.read();
    const used = inflate.bytesWritten - before;
    if (used < this.#input.length) this.#next = 'trailer';
    return used;
  }
}
