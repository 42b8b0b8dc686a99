// How files are followed through rotation.
//
// A *part* is one run of a log's content. It keeps its name and offset while the content is renamed, copied or gzipped,
// and new content under the old file name is a new part. A *scan* (`scanner.ts`) works out what has happened on disk.
// Between scans only growth is handled: a busy file is simply read, and a quiet one is checked when `watcher.ts` reports
// a write. Anything else brings the next scan forward.
import type { Chunk, PartTail, Poll, Positions, Source } from '../source.ts';
import { ChunkBuffer, isAllZeros, NO_BYTES } from './buffer.ts';
import { cannotRead, Disk, type FileInfo, isMissing, type Location, unchanged } from './disk.ts';
import { BrokenGzip } from './gzip.ts';
import { guardRemoteMounts } from './mounts.ts';
import type { FileOptions } from './options.ts';
import { FilePart, type FilePosition, QUIET_MILLIS } from './part.ts';
import { Parts } from './parts.ts';
import { type Problems, Scanner } from './scanner.ts';
import { ScanSchedule } from './schedule.ts';
import { tailOf } from './tail.ts';
import { Watcher } from './watcher.ts';

/** Some writes give no event, such as those to a bind-mounted file. So every `millis`, the next `files` are checked anyway. */
const SWEEP = { millis: 900, files: 100 };
/** A file that grew this recently counts as busy, and does without events. */
const BUSY_MILLIS = 400;
/** How long the writer of a gzip may pause inside a member before the file counts as cut short. */
const GZIP_PAUSE_MILLIS = 60_000;
/** A binary file, or the hole of a sparse one, gets one read in this time. */
const DEFER_MILLIS = 50;
const MIN_HOLE_BYTES = 1024;

export type FollowOptions = Partial<FileOptions> & {
  partialLineMillis: number;
  /** Logs a file's warning, once. */
  warn?: (message: string) => void;
  /** For tests: the monotonic clock, the wall clock, and a stand-in for the `Watcher`. */
  now?: () => number;
  wallTime?: () => number;
  watcher?: Pick<Watcher, 'watch' | 'close'>;
};

/** The live source of a location: follows its files as they grow and are rotated. */
export class Follower implements Source {
  readonly isByteStream = true;
  readonly partialLineMillis: number;
  readonly #location: Location;
  readonly #options: FollowOptions;
  readonly #now: () => number;
  readonly #wallTime: () => number;
  readonly #wake: () => void;
  readonly #buffer = new ChunkBuffer();
  readonly #watcher: Pick<Watcher, 'watch' | 'close'>;
  readonly #schedule: ScanSchedule;
  /** The parts that may have something for the reader. */
  readonly #ready = new Set<FilePart>();
  /** The parts that an event has reported as written since the last poll. */
  readonly #written = new Set<FilePart>();
  /** The parts that gave bytes in the last few seconds. Every poll checks them, with no need of an event. */
  readonly #recent = new Set<FilePart>();
  /** The binary and sparse files that have had their turn, and wait for the next. */
  readonly #deferred = new Set<FilePart>();
  #parts = new Parts();
  #scanner!: Scanner;
  #sweep: Iterator<FilePart> | undefined;
  #sweptAt = 0;
  #problems: Problems = {};

  constructor(location: Location, options: FollowOptions, wake: () => void) {
    guardRemoteMounts();
    this.partialLineMillis = options.partialLineMillis;
    this.#location = location;
    this.#options = options;
    this.#now = options.now ?? (() => performance.now());
    this.#wallTime = options.wallTime ?? (() => Date.now());
    this.#wake = wake;
    this.#schedule = new ScanSchedule(wake);
    this.#watcher = options.watcher ?? new Watcher((path) => this.#onEvent(path));
  }

  async seek(committed: Positions | undefined): Promise<Positions> {
    this.#drop();
    const parts = this.#parts;
    this.#scanner = new Scanner(
      parts,
      this.#location,
      { now: this.#now, wallTime: this.#wallTime },
      this.#options.warn,
    );
    parts.now = this.#now();
    for (const [name, position] of committed ?? []) {
      const part = new FilePart(position as FilePosition, name);
      parts.add(part);
      parts.unsaved.delete(part);
      parts.miss(part);
    }
    await this.#scan(!committed && this.#options.startingOffsets === 'latest');
    return committed ?? new Map([...parts.byName].map(([name, part]) => [name, part.position]));
  }

  async poll(): Promise<Poll> {
    const now = this.#now();
    this.#checkFiles(now);
    if (this.#schedule.isDue(now)) await this.#scan(false);

    const { maxFilesPerTrigger } = this.#options;
    const later = maxFilesPerTrigger ? unstartedBeyond(maxFilesPerTrigger, this.#ready) : undefined;
    const parts: string[] = [];
    let lag = 0;
    for (const part of this.#ready) {
      lag += part.lag;
      if (!later?.has(part)) parts.push(part.name);
    }
    for (const part of this.#deferred) lag += part.lag;
    return { parts, lag, ...this.#problems };
  }

  async read(name: string, maxBytes: number): Promise<Chunk | undefined> {
    const part = this.#parts.byName.get(name);
    if (!part || !this.#ready.has(part)) return undefined;
    const preamble = !part.pending && part.position.preamble;
    let bytes: Buffer = NO_BYTES;
    try {
      if (!part.pending && this.#isReadable(part)) {
        const read = part.hasFastPath
          ? part.readBusy(this.#buffer, maxBytes, this.#wallTime)
          : await (preamble ? part.preamble() : part.read(this.#buffer, maxBytes, this.#wallTime()));
        bytes = preamble ? read! : this.#afterRead(part, read);
      }
    } catch (error) {
      this.#onReadError(part, error);
    }
    const { pending, position, fields } = part;
    part.pending = undefined;
    if (pending === 'gone') this.#parts.delete(part);
    if (this.#deferred.has(part) || !(this.#hasBytes(part) || (part.hasFastPath && !part.atEnd)))
      this.#ready.delete(part);
    if (bytes.length === 0 && !pending) return undefined;
    const last = pending === 'last';
    return { bytes, position: pending === 'gone' ? undefined : position, last, preamble, fields };
  }

  async tail(name: string): Promise<PartTail | undefined> {
    const part = this.#parts.byName.get(name);
    return part && tailOf(part);
  }

  committed(positions: Positions): void {
    this.#parts.areCommitted = true;
    for (const part of this.#parts.unsaved) if (positions.has(part.name)) this.#parts.unsaved.delete(part);
  }

  async close(): Promise<void> {
    this.#drop();
    this.#watcher.close();
    this.#schedule.close();
  }

  /** Finds the parts that have grown since the last poll, without a scan. */
  #checkFiles(now: number): void {
    for (const part of this.#deferred) {
      if (now - part.activeAt >= DEFER_MILLIS) this.#deferred.delete(part);
      else this.#schedule.wakeIn(DEFER_MILLIS);
      this.#offer(part);
    }
    for (const part of this.#recent) {
      const { handle } = part;
      if (handle?.fd === undefined || now - part.activeAt >= QUIET_MILLIS) {
        this.#recent.delete(part);
        // Its events were passed over while it was busy.
        if (part.busy) this.#written.add(part);
        part.busy = false;
        if (handle) handle.busy = false;
        this.#offer(part);
      } else if (part.hasFastPath && !this.#deferred.has(part)) this.#ready.add(part);
      else this.#check(part, handle.stat(), now);
    }
    if (this.#written.size > 0) {
      for (const part of this.#written) this.#check(part, part.handle?.stat() ?? this.#lookUp(part), now);
      this.#written.clear();
    }
    if (now - this.#sweptAt < SWEEP.millis) return;
    this.#sweptAt = now;
    for (let left = SWEEP.files; left > 0; left--) {
      this.#sweep ??= this.#parts.byName.values();
      const part: FilePart | undefined = this.#sweep.next().value;
      if (!part) {
        this.#sweep = undefined;
        break;
      }
      if (!part.missing && !part.position.left && !part.busy) this.#check(part, this.#lookUp(part), now);
    }
  }

  /** What is now at the path where the part was last seen. */
  #lookUp({ found }: FilePart): FileInfo | undefined {
    return found && new Disk().file(found.path);
  }

  /** Takes note of a file's present state. Anything but plain growth is left to a scan. */
  #check(part: FilePart, found: FileInfo | undefined, now: number): void {
    if (!part.found || part.position.left) return;
    if (found?.key !== part.found.key || found.size < part.found.size || (part.empty && found.size > part.found.size)) {
      this.#schedule.hurry();
      return;
    }
    if (!unchanged(part.found, found)) {
      // A file that was written and did not grow has been rewritten, unless its new bytes are already read.
      if (part.error || (found.size <= part.position.offset && found.modified > part.position.until))
        this.#schedule.hurry();
      part.found = { ...found, matched: part.found.matched };
      if (!this.#deferred.has(part)) part.activeAt = now;
    }
    this.#offer(part);
  }

  /** Marks the part as ready, if it has anything for the reader. */
  #offer(part: FilePart): void {
    if (part.pending || (this.#hasBytes(part) && !this.#deferred.has(part))) this.#ready.add(part);
  }

  /** `bytes` is undefined where the file turned out to hold other content. */
  #afterRead(part: FilePart, bytes: Buffer | undefined): Buffer {
    const handle = part.handle!;
    part.busy = bytes !== undefined && bytes.length > 0 && !handle.gzip;
    if (!bytes) {
      // A gzip that ends before the offset is broken, and not truncated. `finish` throws for it.
      handle.finish();
      this.#parts.now = this.#now();
      this.#parts.truncate(part);
      this.#scanSoon();
    } else if (bytes.length > 0) {
      part.activeAt = this.#now();
      handle.busy = part.activeAt - part.readToEndAt < QUIET_MILLIS;
      if (part.atEnd) part.readToEndAt = part.activeAt;
      this.#recent.add(part);
      if (!part.atEnd && !handle.gzip) this.#onBacklog(part, bytes);
      return bytes;
    } else if (handle.gzip && this.#isSettled(part)) {
      handle.finish();
      handle.close();
      part.update({ packed: part.found!.size });
      part.pending = 'last';
    } else if (handle.gzip) {
      part.drained = part.found;
    } else if (part.lag > 0) {
      // The file is shorter than its size said, as a remote one can be for a while.
      part.found = { ...part.found!, size: part.position.offset };
    }
    return NO_BYTES;
  }

  /**
   * Called when a read has left bytes behind. A file that gives no records would keep the reader from all others until
   * its end, since the reader takes the oldest record first. So a binary file or a hole is read a little at a time.
   */
  #onBacklog(part: FilePart, bytes: Buffer): void {
    if (part.lag === 0) this.#check(part, part.handle!.stat(), part.activeAt);
    const isHole = bytes.length >= MIN_HOLE_BYTES && isAllZeros(bytes);
    if (isHole) part.skipZeros();
    else if (part.anomaly !== 'binary') return;
    if (!part.anomaly) {
      part.anomaly = 'sparse';
      this.#schedule.hurry();
    }
    this.#deferred.add(part);
    this.#schedule.wakeIn(DEFER_MILLIS);
  }

  #onReadError(part: FilePart, error: unknown): void {
    part.busy = false;
    if (isMissing(error)) this.#scanSoon();
    else this.#problems.error = part.error = cannotRead(part.found!.path, error);
    this.#schedule.unsettle();
    // The next scan tries again, but a broken gzip stays so until it changes.
    if (!(error instanceof BrokenGzip)) part.verified = undefined;
  }

  #isReadable(part: FilePart): boolean {
    return part.hasFastPath ? !part.error && !part.position.left : this.#hasBytes(part);
  }

  #hasBytes(part: FilePart): boolean {
    if (part.lag === 0 || part.error || !part.verified) return false;
    return !part.handle!.gzip || !unchanged(part.drained, part.found!) || this.#isSettled(part);
  }

  /** Whether a gzip is no longer being written. */
  #isSettled({ activeAt, found, handle }: FilePart): boolean {
    const quietMillis = Math.max(this.#now() - activeAt, this.#wallTime() - found!.modified);
    return quietMillis >= (handle!.unfinished ? GZIP_PAUSE_MILLIS : QUIET_MILLIS);
  }

  async #scan(skipHistory: boolean): Promise<void> {
    this.#schedule.begin();
    const { problems, folders, files, outcome } = await this.#scanner.scan(skipHistory);
    this.#problems = problems;
    for (const part of this.#parts.byName.values()) this.#offer(part);
    this.#schedule.end(this.#now(), { ...outcome, watched: this.#watcher.watch(folders, files) });
  }

  /** Returns whether the path is that of a busy file, whose events the watcher can leave out. */
  #onEvent(path: string | undefined): boolean {
    const part = path === undefined ? undefined : this.#parts.byPath.get(path);
    if (!part) {
      if (!this.#schedule.urgent) this.#scanSoon();
    } else if (!this.#written.has(part)) {
      // The next poll reads a busy file in any case, and that read shows all that its size would.
      if (!(part.hasFastPath && part.atEnd)) this.#written.add(part);
      this.#wake();
    }
    return part !== undefined && this.#now() - part.activeAt < BUSY_MILLIS;
  }

  #scanSoon(): void {
    this.#schedule.hurry();
    this.#wake();
  }

  #drop(): void {
    for (const part of this.#parts.byName.values()) part.handle?.close();
    this.#parts = new Parts();
    this.#sweep = undefined;
    for (const parts of [this.#ready, this.#written, this.#recent, this.#deferred]) parts.clear();
  }
}

/** The parts that `maxFilesPerTrigger` holds back: those not yet started, except for the `count` oldest. */
function unstartedBeyond(count: number, parts: Iterable<FilePart>): Set<FilePart> {
  const unstarted = [...parts].filter((part) => part.position.offset === 0 && part.lag > 0);
  return new Set(unstarted.sort((a, b) => a.position.since - b.position.since).slice(count));
}
