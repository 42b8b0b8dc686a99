import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { crc32 } from 'node:zlib';
import { afterLastLine, ChunkBuffer, isAllZeros, looksBinary, NO_BYTES, wholeLines } from './buffer.ts';
import { type FileInfo, inodeOf, realPath } from './disk.ts';
import type { Handle } from './handle.ts';
import { fieldsOf } from './names.ts';

/** Content is recognised by this many bytes at its start, and as many before the offset. */
export const FINGERPRINT_BYTES = 1024;
/** How long a file that is rotated away or deleted may still get lines from a writer that has it open. */
export const QUIET_MILLIS = 5000;

/** How long one read may spend on skipping the zeros of a sparse file. */
const HOLE_MILLIS = 10;
const HOLE_STEP_BYTES = 256 << 10;
const holeBuffer = new ChunkBuffer();
const MAX_HELD_LINE_BYTES = 4 << 20;

export type FilePosition = {
  /** The path under which the location matched the file. */
  path: string;
  /** The real path, if `path` is a link. */
  home?: string;
  /** Where the file is now, if it has been rotated. */
  moved?: string;
  inode: string;
  born: number;
  /** Its modification time when first seen. A rotated file from after that time is a later one. */
  since: number;
  /** Its modification time when last read. */
  until: number;
  /** In unpacked bytes. */
  offset: number;
  /** The length and checksum of its start, and the checksum of its first line if that ends there. */
  head: [length: number, sum: number] | [length: number, sum: number, firstLine: number];
  /** The checksum of the bytes before the offset. */
  tail: number;
  /**
   * Reading starts past the file's first lines, and the reader has yet to be shown those, as they may hold a header.
   */
  preamble?: true;
  /** The size at which a gzip was read to its end. */
  packed?: number;
  /** It is outside the location and no longer followed, and is remembered in case it comes back. */
  left?: true;
};

/** The reader orders records of the same time by their parts' names. So a name starts with a time, and older parts come first. */
const nameFor = ({ since, path }: FilePosition) => `${since.toString(36)}:${basename(path)}:${randomUUID().slice(-10)}`;

function firstLineSum(head: Buffer): number | undefined {
  const end = head.indexOf(10);
  return end < 0 ? undefined : crc32(head.subarray(0, end));
}

function checksumsOf(head: Buffer): FilePosition['head'] {
  const firstLine = firstLineSum(head);
  return firstLine === undefined ? [head.length, crc32(head)] : [head.length, crc32(head), firstLine];
}

/** One run of content, which may pass from file to file: renamed, copied and truncated, or gzipped. */
export class FilePart {
  readonly name: string;
  position: FilePosition;
  fields: Record<string, string>;
  /** The file that holds this content. Undefined while the part is lost. */
  handle: Handle | undefined;
  /** The file's state when it was last seen. */
  found: FileInfo | undefined;
  /** The file's state when it was last checked to hold this content. */
  verified: FileInfo | undefined;
  /** A gzip's state when a read last reached its end. */
  drained: FileInfo | undefined;
  /** Its first bytes, as many as have been seen since the process started. */
  head: Buffer | undefined;
  /** The key of the file that held this content until it was truncated or rewritten. */
  truncatedKey: string | undefined;
  deleted = false;
  /** The scan that first found no path leading to the file. */
  missing: { at: number; scan: number } | undefined;
  /** When it last grew or moved. */
  activeAt = 0;
  /** It has been rotated away. Once it is quiet, the reader is told to emit a last line that has no line end. */
  ending = false;
  /**
   * What the next chunk must tell the reader: a new position, that no more bytes will come, or that the part can be
   * forgotten.
   */
  pending: 'position' | 'last' | 'gone' | undefined;
  /**
   * The last scan that deferred a file which may be this part's copy or a later rotation. The part is kept until that
   * is decided.
   */
  awaitedInScan = 0;
  /** The scan that made it; 0 if it comes from a committed position. */
  addedInScan = 0;
  error: string | undefined;
  /** What a user should know of the file, although it can be read. */
  anomaly: 'binary' | 'sparse' | undefined;
  /** The kind of warning that was last logged about it. */
  loggedAs: string | undefined;
  /** The last read reached the end of the file. */
  atEnd = false;
  /** When a read last gave bytes and reached the end. */
  readToEndAt = -Infinity;
  /** The last read gave bytes, so the next one is tried with no check of the file's size. */
  busy = false;

  constructor(position: FilePosition, name = nameFor(position)) {
    this.name = name;
    this.position = position;
    this.fields = fieldsOf(position.path);
  }

  static at(found: FileInfo, since: number): FilePart {
    const { path, key, born } = found;
    const real = realPath(path);
    const home = real === path ? undefined : real;
    const until = Math.floor(found.modified);
    const inode = inodeOf(key);
    const part = new FilePart({ path, home, inode, born, since, until, offset: 0, head: [0, 0], tail: 0 });
    part.pending = 'position';
    return part;
  }

  get home(): string {
    return this.position.home ?? this.position.path;
  }

  get real(): string {
    return this.position.moved ?? this.home;
  }

  /** It has no content yet, so it may still turn out to be a copy of another. */
  get empty(): boolean {
    return this.position.head[0] === 0 && !this.handle?.gzip;
  }

  /** How many bytes of its file are still to read; all of a gzip's until that is done. */
  get lag(): number {
    const { found, position } = this;
    if (!found || position.left || this.empty) return 0;
    if (!this.handle?.gzip) return Math.max(found.size - position.offset, 0);
    return found.size === position.packed ? 0 : found.size;
  }

  update(change: Partial<FilePosition>): void {
    const same = (key: string) => change[key as keyof FilePosition] === this.position[key as keyof FilePosition];
    if (Object.keys(change).every(same)) return;
    if (change.path) this.fields = fieldsOf(change.path);
    this.position = { ...this.position, ...change };
    this.pending ??= 'position';
  }

  /** Takes note of its first bytes before any is delivered, so that even a position at 0 names this content. */
  begin(head: Buffer): void {
    this.#noteHead(head);
    this.update({ head: checksumsOf(head) });
  }

  /** Whether content that starts with `head` agrees with this part's start, as far as both go. */
  startsLike(head: Buffer): boolean {
    if (!this.head) {
      const [length, sum] = this.position.head;
      return length > 0 && head.length >= length && crc32(head.subarray(0, length)) === sum;
    }
    const common = Math.min(head.length, this.head.length);
    return common > 0 && this.head.compare(head, 0, common, 0, common) === 0;
  }

  /**
   * Whether a file that is too short for `startsLike` has this part's first line. After a restart, nothing else can show
   * that it is a copy which was made before the part's last lines were written.
   */
  sharesFirstLine(head: Buffer): boolean {
    const [length, , firstLine] = this.position.head;
    if (this.head || this.position.offset === 0 || head.length >= length) return false;
    return firstLine !== undefined && firstLineSum(head) === firstLine;
  }

  /** Whether `handle` has the bytes that came before the offset, other bytes, or ends too soon to say. */
  async compareTail(handle: Handle): Promise<'same' | 'other' | 'short'> {
    const { offset, tail } = this.position;
    if (offset === 0) return 'same';
    const bytes = await handle.slice(Math.max(offset - FINGERPRINT_BYTES, 0), offset);
    return bytes.length < Math.min(offset, FINGERPRINT_BYTES) ? 'short' : crc32(bytes) === tail ? 'same' : 'other';
  }

  /** Whether its own file still holds it. A gzip's tail is checked by the read that unpacks it. */
  async isIn(handle: Handle): Promise<boolean> {
    if (this.position.head[0] === 0 && !handle.gzip) return true;
    return (handle.gzip || (await this.compareTail(handle)) === 'same') && this.#checkHead(handle);
  }

  /** Moves to `offset` of `handle`, having read nothing. */
  async jump(handle: Handle, offset: number): Promise<void> {
    this.#noteHead(handle.head(FINGERPRINT_BYTES));
    const tail = await handle.slice(Math.max(offset - FINGERPRINT_BYTES, 0), offset);
    this.position = { ...this.position, head: [0, 0] };
    this.#advance(offset, tail, handle.stat()?.modified ?? this.position.until);
    this.pending ??= 'position';
  }

  /** Enough of its first lines to hold a header. */
  async preamble(): Promise<Buffer> {
    const bytes = await this.handle!.top(this.position.offset);
    this.position = { ...this.position, preamble: undefined };
    return bytes;
  }

  /** The next bytes; undefined if the file no longer holds this part. `wallTime` is the time by the wall clock. */
  async read(buffer: ChunkBuffer, maxBytes: number, wallTime: number): Promise<Buffer | undefined> {
    const handle = this.handle!;
    const { offset } = this.position;
    // One call takes the new bytes with those before them, so no truncation can come between the check and the read.
    const overlap = Math.min(offset, FINGERPRINT_BYTES);
    let target = buffer.take(overlap + maxBytes);
    let length = await handle.read(target, offset - overlap);
    // An unfinished gzip gives only whole lines, so a line that fills the buffer needs a larger one.
    while (handle.gzip && length === target.length && length < MAX_HELD_LINE_BYTES && !target.includes(10, overlap)) {
      target = buffer.take(2 * length);
      length = await handle.read(target, offset - overlap);
    }
    if (!this.#continuesIn(target, length) || !this.#checkHead(handle)) return undefined;
    const isHalfWritten = length < target.length && handle.unfinished;
    if (isHalfWritten) length = overlap + afterLastLine(target.subarray(overlap, length), offset);
    return this.#take(target, length, handle.stat()?.modified ?? wallTime);
  }

  /** Whether `readBusy` may be used. It leaves the check of the file's start to the scans. */
  get hasFastPath(): boolean {
    const { handle, position } = this;
    return (
      this.busy &&
      !position.preamble &&
      position.head[0] === FINGERPRINT_BYTES &&
      position.offset >= FINGERPRINT_BYTES &&
      !handle!.gzip &&
      !handle!.remote
    );
  }

  /**
   * As `read`, with a single system call. The wall clock stands in for the file's modification time, and must not be
   * earlier than that. So it is read after the call, and rounded up.
   */
  readBusy(buffer: ChunkBuffer, maxBytes: number, wallTime: () => number): Buffer | undefined {
    const target = buffer.take(FINGERPRINT_BYTES + maxBytes);
    const length = this.handle!.readOnce(target, this.position.offset - FINGERPRINT_BYTES);
    return this.#continuesIn(target, length) ? this.#take(target, length, wallTime() + 1) : undefined;
  }

  /** Moves past the zeros that follow the offset, as far as a few milliseconds allow. */
  skipZeros(): void {
    const scratch = holeBuffer.take(HOLE_STEP_BYTES);
    let { offset } = this.position;
    for (const until = performance.now() + HOLE_MILLIS; performance.now() < until; offset += scratch.length) {
      if (this.handle!.readOnce(scratch, offset) < scratch.length || !isAllZeros(scratch)) break;
    }
    if (offset > this.position.offset) this.#advance(offset, Buffer.alloc(FINGERPRINT_BYTES), this.position.until);
  }

  /** Whether `target`, of which `length` bytes were read, starts with the bytes that came before the offset. */
  #continuesIn(target: Buffer, length: number): boolean {
    const overlap = Math.min(this.position.offset, FINGERPRINT_BYTES);
    return length >= overlap && (overlap === 0 || crc32(target.subarray(0, overlap)) === this.position.tail);
  }

  /** Moves past the new bytes in `target`, and returns them. */
  #take(target: Buffer, length: number, modified: number): Buffer {
    const { offset } = this.position;
    const overlap = Math.min(offset, FINGERPRINT_BYTES);
    this.atEnd = length < target.length;
    if (length === overlap) return NO_BYTES;
    const bytes = this.atEnd ? target.subarray(overlap, length) : wholeLines(target.subarray(overlap));
    const end = overlap + bytes.length;
    this.#advance(offset + bytes.length, target.subarray(Math.max(end - FINGERPRINT_BYTES, 0), end), modified);
    return bytes;
  }

  #noteHead(head: Buffer): void {
    this.head = Buffer.from(head);
    if (looksBinary(head)) this.anomaly = 'binary';
  }

  #checkHead(handle: Handle): boolean {
    const head = handle.head(FINGERPRINT_BYTES);
    // A gzip that is empty, or broken near its start, has no head.
    if (this.position.head[0] === 0) return head.length === 0;
    const known = this.head?.length ?? 0;
    if (head.length < known || !this.startsLike(head)) return false;
    if (head.length > known) this.#noteHead(head);
    return true;
  }

  #advance(offset: number, tail: Buffer, modified: number): void {
    let { head } = this.position;
    if (head[0] < FINGERPRINT_BYTES || offset < FINGERPRINT_BYTES) {
      // Past offset 0 the checksum covers only what was read, since a copy may lack the rest.
      head = checksumsOf((this.head ?? NO_BYTES).subarray(0, offset || FINGERPRINT_BYTES));
    }
    // Spelled out, because a spread costs as much as the read itself.
    const { path, home, moved, inode, born, since, preamble, packed, left } = this.position;
    const until = Math.ceil(modified);
    this.position = {
      path,
      home,
      moved,
      inode,
      born,
      since,
      until,
      offset,
      head,
      tail: crc32(tail),
      preamble,
      packed,
      left,
    };
  }
}
