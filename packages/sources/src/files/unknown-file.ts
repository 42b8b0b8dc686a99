import { basename } from 'node:path';
import { NO_BYTES } from './buffer.ts';
import { type FileInfo, realPath, unchanged } from './disk.ts';
import { Handle } from './handle.ts';
import { originalName } from './names.ts';
import { FINGERPRINT_BYTES, type FilePart } from './part.ts';
import type { Parts } from './parts.ts';

/** How far a file's time may be ahead of the wall clock without a step of the clock being the cause. */
export const CLOCK_SLACK_MILLIS = 100;
/** After a step of the clock, a rotation counts as new if it was written this shortly before it was first seen. */
const JUST_WRITTEN_MILLIS = 60_000;

/** A file that a scan has found and that no part accounts for, with what its name, times and content say about it. */
export class UnknownFile {
  found: FileInfo;
  readonly handle: Handle;
  readonly real: string;
  /** The time and number of the scan that first saw it under this name. */
  readonly at: number;
  readonly scan: number;
  /** When it last grew like a copy that is being made: while it was shorter than `originalSize`, or as a gzip. */
  copyingAt: number;
  /** The size of the first followed file that was found to start as this one does. */
  originalSize: number | undefined;
  /** It lies outside the location and repeats the start of a part, so it is never read as a part of its own. */
  backup = false;
  /** The latest scan found it to be a copy of a file that is read and still in place. */
  besideOriginal = false;
  /** How many bytes it had at a first start with `startingOffsets: latest`. Those are not read. */
  skippedBytes: number | undefined;
  /** Why the latest scan could not read it. */
  failure: unknown;
  /** When it was first seen under any name. */
  readonly #firstSeen: { scan: number; wallTime: number };
  #head: Buffer | undefined;
  #tail: { bytes: Buffer; end: number } | undefined;

  /** `renamed` is the same file as an earlier scan saw it, under another name. */
  constructor(found: FileInfo, { now, scan, wallTime }: Parts, renamed: UnknownFile | undefined) {
    this.found = found;
    this.handle = new Handle(found);
    this.real = realPath(found.path);
    this.at = this.copyingAt = now;
    this.scan = scan;
    this.skippedBytes = renamed?.skippedBytes;
    this.#firstSeen = renamed ? renamed.#firstSeen : { scan, wallTime };
  }

  /** Takes note of the file as a later scan finds it. */
  update(found: FileInfo, now: number): void {
    if (!unchanged(this.found, found)) {
      if (this.handle.gzip || this.found.size < (this.originalSize ?? 0)) this.copyingAt = now;
      this.#head = this.#tail = undefined;
      this.backup = false;
    }
    this.found = found;
    this.failure = undefined;
    this.besideOriginal = false;
  }

  /** Runs a step that reads the file. After a failure, the file's other steps are left for the next scan. */
  async attempt(step: () => Promise<void>): Promise<void> {
    try {
      if (!this.failure) await step();
    } catch (error) {
      this.failure = error;
    }
  }

  /** Its name is that of a rotation, such as `app.log.1`. */
  get isRotated(): boolean {
    return originalName(basename(this.real)) !== basename(this.real);
  }

  get head(): Buffer {
    this.#head ??= this.found.size === 0 ? NO_BYTES : Buffer.from(this.handle.head(FINGERPRINT_BYTES));
    return this.#head;
  }

  /** Whether `original` starts with this file's content, judging by the first and last bytes of that. */
  async isPrefixOf(original: Handle): Promise<boolean> {
    if (!this.head.equals(await original.slice(0, this.head.length))) return false;
    if (!this.#tail) {
      const end = await this.handle.length();
      this.#tail = { bytes: await this.handle.slice(Math.max(end - FINGERPRINT_BYTES, 0), end), end };
    }
    const { bytes, end } = this.#tail;
    return bytes.equals(await original.slice(end - bytes.length, end));
  }

  /** Whether it was last written no earlier than `time`. Some tools keep only the whole seconds of a file's time. */
  isWrittenSince(time: number): boolean {
    const { modified } = this.found;
    return modified > time - (modified % 1000 ? 1 : 1000);
  }

  /** Whether it is recent enough to be a copy of the part. */
  isAfter(part: FilePart): boolean {
    return this.isWrittenSince(part.position.since) || this.#isAfterClockStep(part);
  }

  /** Whether it was written after the part began, as opposed to being history from before it. */
  isLaterRotation(part: FilePart): boolean {
    const { modified } = this.found;
    if (Math.floor(modified) > part.position.since) return true;
    return this.#isAfterClockStep(part) && this.#firstSeen.wallTime - modified < JUST_WRITTEN_MILLIS;
  }

  /** Whether it turned up while the wall clock was set back to before the part began. */
  #isAfterClockStep(part: FilePart): boolean {
    const latest = this.#firstSeen.wallTime + CLOCK_SLACK_MILLIS;
    return part.addedInScan < this.#firstSeen.scan && part.position.since > latest && this.found.modified <= latest;
  }
}
