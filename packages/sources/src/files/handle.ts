import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { afterLastLine, NO_BYTES } from './buffer.ts';
import { describe, type Found } from './disk.ts';
import { peekGzip, Unpacker } from './gzip.ts';
import { isGzip } from './packing.ts';

/** Shared by all sources, since the limit on descriptors is the process's. The least recently used comes first. */
const open = new Set<Handle>();
const MAX_OPEN = 64;
const MAX_OPEN_WITH_PINNED = 96;

/**
 * The content of one inode, unpacked if it is a gzip. Its descriptor comes and goes. Calls are synchronous: on cached
 * pages that takes a fraction of the CPU time of a trip through the thread pool.
 */
export class Handle {
  /** Where to open it. */
  path: string;
  readonly key: string;
  readonly gzip: boolean;
  /** No path leads to it, so the descriptor is the only way in. */
  pinned = false;
  #fd: number | undefined;
  #unpacker: Unpacker | undefined;

  constructor({ path, key }: Found) {
    this.path = path;
    this.key = key;
    this.gzip = isGzip(path);
  }

  get fd(): number | undefined {
    return this.#fd;
  }

  /** Fills `target` from `position`, and returns how far it got. */
  read(target: Buffer, position: number): number | Promise<number> {
    if (!this.gzip) return this.#readRaw(target, position);
    if (!this.#unpacker?.reaches(position)) {
      this.rewind();
      this.#unpacker = new Unpacker((packed, at) => this.#readRaw(packed, at), position + target.length);
    }
    return this.#unpacker!.read(target, position);
  }

  async slice(start: number, end: number): Promise<Buffer> {
    const bytes = Buffer.allocUnsafe(end - start);
    return bytes.subarray(0, await this.read(bytes, start));
  }

  /** Enough of the first lines, of those before `end`, to hold a header. */
  async top(end: number): Promise<Buffer> {
    let bytes: Buffer = NO_BYTES;
    for (const length of [4 << 10, 64 << 10]) {
      if (!bytes.includes(10)) bytes = await this.slice(0, Math.min(length, end));
    }
    return bytes.subarray(0, afterLastLine(bytes));
  }

  head(length: number): Buffer {
    const scratch = Buffer.allocUnsafe(this.gzip ? 4 * length : length);
    const raw = scratch.subarray(0, this.#readRaw(scratch, 0));
    return this.gzip ? peekGzip(raw).subarray(0, length) : raw;
  }

  /** The length of the content, which for a gzip takes unpacking all of it. */
  async length(): Promise<number> {
    if (!this.gzip) return fstatSync(this.#descriptor()).size;
    await this.read(Buffer.alloc(1), Number.MAX_SAFE_INTEGER - 1);
    return this.#unpacker!.length;
  }

  /** Call at the end of a gzip. Throws if it is cut short. */
  async finish(): Promise<void> {
    try {
      await this.#unpacker?.finish();
    } finally {
      this.rewind();
    }
  }

  rewind(): void {
    this.#unpacker?.close();
    this.#unpacker = undefined;
  }

  /** The open file as it is now, wherever it lies. */
  stat(): (Found & { deleted: boolean }) | undefined {
    if (this.#fd === undefined) return undefined;
    try {
      const stats = fstatSync(this.#fd);
      return Object.assign(describe(this.path, stats, this.#fd), { deleted: stats.nlink === 0 });
    } catch {
      // Another NFS client has deleted it.
      this.#release();
      return undefined;
    }
  }

  close(): void {
    this.rewind();
    this.#release();
  }

  #readRaw(target: Buffer, position: number): number {
    const fd = this.#descriptor();
    let length = 0;
    for (let more = 1; more > 0 && length < target.length; length += more) {
      more = readSync(fd, target, length, target.length - length, position + length);
    }
    return length;
  }

  #descriptor(): number {
    open.delete(this);
    if (this.#fd === undefined) {
      for (const other of open) {
        if (open.size < MAX_OPEN) break;
        if (!other.pinned || open.size >= MAX_OPEN_WITH_PINNED) other.#release();
      }
      // Without O_NONBLOCK, a FIFO that has just taken the file's name would hang the process.
      const fd = openSync(this.path, constants.O_RDONLY | constants.O_NONBLOCK);
      this.#fd = fd;
      if (this.stat()?.key !== this.key) {
        this.#release();
        throw Object.assign(new Error('it has been replaced'), { code: 'ENOENT' });
      }
    }
    open.add(this);
    return this.#fd!;
  }

  #release(): void {
    open.delete(this);
    const fd = this.#fd;
    this.#fd = undefined;
    if (fd !== undefined) closeSync(fd);
  }
}
