import { constants, createGunzip, type Gunzip, gunzipSync } from 'node:zlib';

/** What the first bytes of a gzip unpack to; nothing if they are broken, which reading it then reports. */
export function peekGzip(packed: Buffer): Buffer {
  try {
    return gunzipSync(packed, { finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    return Buffer.alloc(0);
  }
}

export class BrokenGzip extends Error {}

/** Reads a gzip forwards by unpacked position. It goes on where it stopped when the file grows. */
export class Unpacker {
  /** How much has been unpacked. */
  length = 0;
  readonly #readPacked: (target: Buffer, position: number) => number;
  readonly #gunzip: Gunzip;
  readonly #input: Buffer;
  /** The output from `#start` on. */
  readonly #held: Buffer[] = [];
  #start = 0;
  #fed = 0;
  #ended = false;
  #error: Error | undefined;
  #resume = () => {};

  /** `demand` is how far the first read goes. It sizes the buffers: small for each of many files, large for one. */
  constructor(readPacked: (target: Buffer, position: number) => number, demand: number) {
    const chunkSize = Math.min(Math.max(demand, 16 << 10), 512 << 10);
    this.#readPacked = readPacked;
    this.#input = Buffer.allocUnsafe(chunkSize >> 3);
    this.#gunzip = createGunzip({ chunkSize })
      .on('data', (bytes: Buffer) => {
        this.#held.push(bytes);
        this.length += bytes.length;
      })
      .on('end', () => this.#stop())
      .on('error', (error) => this.#stop(new BrokenGzip(`broken gzip: ${error.message}`)));
  }

  reaches(position: number): boolean {
    return position >= this.#start;
  }

  /** Gives what lies before a fault. `finish` then reports it. */
  async read(target: Buffer, position: number): Promise<number> {
    do {
      while (this.#held[0] && this.#start + this.#held[0].length <= position) this.#start += this.#held.shift()!.length;
    } while (this.length < position + target.length && (await this.#feed()));
    let length = 0;
    let skip = position - this.#start;
    for (const bytes of this.#held) {
      if (length === target.length) break;
      length += bytes.copy(target, length, skip);
      skip = 0;
    }
    return length;
  }

  async finish(): Promise<void> {
    if (!this.#ended && this.#fed > 0) await this.#until(() => this.#gunzip.end());
    if (this.#error) throw this.#error;
  }

  close(): void {
    this.#gunzip.destroy();
  }

  async #feed(): Promise<boolean> {
    const length = this.#ended ? 0 : this.#readPacked(this.#input, this.#fed);
    if (length === 0) return false;
    this.#fed += length;
    await this.#until((done) => this.#gunzip.write(this.#input.subarray(0, length), (error) => error || done()));
    return true;
  }

  /** Waits for `start` to call back, or for the stream to stop: after a fault zlib calls nobody back. */
  #until(start: (done: () => void) => void): Promise<void> {
    return new Promise((resolve) => {
      this.#resume = resolve;
      start(resolve);
    });
  }

  #stop(error?: Error): void {
    this.#ended = true;
    this.#error ??= error;
    this.#resume();
  }
}
