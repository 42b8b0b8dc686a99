import { readFileSync } from 'node:fs';
import { afterLastLine, NO_BYTES } from './buffer.ts';
import { describe, type FileInfo } from './disk.ts';
import { peekGzip, Unpacker } from './gzip.ts';
import { fileSystemOf } from './mounts.ts';
import { isGzip } from './packing.ts';
import { MountHung } from './remote.ts';
import { type FileSystem, LOCAL } from './system.ts';

/** Shared by all sources, since the limit on descriptors is the process's. The least recently used comes first. */
const open = new Set<Handle>();
/** Past this many descriptors, only files that are busy or deleted stay open. */
const MAX_OPEN_IDLE = 64;
let maxOpen: number | undefined;

/** A quarter of the process's limit on descriptors, where the system tells it, and from 96 to 2,048. */
function descriptorBudget(): number {
  let limit = 0;
  try {
    limit = Number(/^Max open files +(\d+)/m.exec(readFileSync('/proc/self/limits', 'utf8'))?.[1] ?? 0);
  } catch {}
  return Math.min(Math.max(limit / 4, 96), 2048);
}

/** The content of one inode, unpacked if it is a gzip. Its descriptor is opened on demand, and may be closed when idle. */
export class Handle {
  /** Where to open it. */
  path: string;
  readonly key: string;
  readonly gzip: boolean;
  /** No path leads to it, so the descriptor is the only way in. */
  pinned = false;
  /** It is being written, so it would soon have to be opened again. */
  busy = false;
  #fd: number | undefined;
  #system: FileSystem = LOCAL;
  #unpacker: Unpacker | undefined;

  constructor({ path, key }: FileInfo) {
    this.path = path;
    this.key = key;
    this.gzip = isGzip(path);
  }

  get fd(): number | undefined {
    return this.#fd;
  }

  get remote(): boolean {
    return this.#system.remote;
  }

  /** A gzip has been read up to a point inside a member. */
  get unfinished(): boolean {
    return this.#unpacker?.unfinished ?? false;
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
    return this.gzip ? peekGzip(raw, length) : raw;
  }

  /** The length of the content, which for a gzip takes unpacking all of it. */
  async length(): Promise<number> {
    if (!this.gzip) {
      const fd = this.#descriptor();
      return this.#system.fstat(fd).size;
    }
    await this.read(Buffer.alloc(1), Number.MAX_SAFE_INTEGER - 1);
    return this.#unpacker!.length;
  }

  /** Call at the end of a gzip. Throws if it is cut short. */
  finish(): void {
    try {
      this.#unpacker?.finish();
    } finally {
      this.rewind();
    }
  }

  rewind(): void {
    this.#unpacker?.close();
    this.#unpacker = undefined;
  }

  /** The open file as it is now, wherever it lies. */
  stat(): (FileInfo & { deleted: boolean }) | undefined {
    if (this.#fd === undefined) return undefined;
    try {
      const stats = this.#system.fstat(this.#fd);
      return Object.assign(describe(this.#system, this.path, stats, this.#fd), { deleted: stats.nlink === 0 });
    } catch (error) {
      // Another NFS client has deleted it.
      if (!(error instanceof MountHung)) this.#release();
      return undefined;
    }
  }

  close(): void {
    this.rewind();
    this.#release();
  }

  /** With one system call. A file on a local disk gives less than was asked for only at its end. */
  readOnce(target: Buffer, position: number): number {
    const fd = this.#descriptor();
    return this.#system.read(fd, target, position);
  }

  #readRaw(target: Buffer, position: number): number {
    let length = this.readOnce(target, position);
    // A second call could find the file truncated and written again, and join old content to new. So only a remote file,
    // which may give less than it has, gets one.
    for (let more = length; this.remote && more > 0 && length < target.length; length += more) {
      more = this.readOnce(target.subarray(length), position + length);
    }
    return length;
  }

  #descriptor(): number {
    open.delete(this);
    if (this.#fd === undefined) {
      Handle.#makeRoom();
      this.#system = fileSystemOf(this.path);
      this.#fd = this.#system.open(this.path);
      if (this.stat()?.key !== this.key) {
        this.#release();
        throw Object.assign(new Error('it has been replaced'), { code: 'ENOENT' });
      }
    }
    open.add(this);
    return this.#fd!;
  }

  static #makeRoom(): void {
    if (open.size < MAX_OPEN_IDLE) return;
    maxOpen ??= descriptorBudget();
    for (const handle of open) {
      if (open.size < MAX_OPEN_IDLE) return;
      if (!handle.pinned && !handle.busy) handle.#release();
    }
    if (open.size < maxOpen) return;
    const all = [...open];
    (all.find((handle) => !handle.pinned) ?? all[0]!).#release();
  }

  #release(): void {
    open.delete(this);
    const fd = this.#fd;
    this.#fd = undefined;
    if (fd !== undefined) this.#system.close(fd);
  }
}
