import type { Chunk, Poll, Positions, Source } from '../source.ts';
import { Arrivals } from './arrivals.ts';
import { ChunkBuffer, NO_BYTES } from './buffer.ts';
import { cannotRead, Disk, isMissing, type Location, unchanged } from './disk.ts';
import { BrokenGzip } from './gzip.ts';
import { locate } from './locate.ts';
import { type FilePosition, Part, QUIET_MILLIS } from './part.ts';
import { Parts } from './parts.ts';
import type { FileOptions } from './platform.ts';
import { Survey } from './survey.ts';
import { Watcher } from './watcher.ts';

/** A scan is followed by a pause in proportion to its calls, so idle files cost a fixed share of a core. */
const PAUSE_MILLIS_PER_CALL = 0.3;
const MIN_PAUSE_MILLIS = 100;
/** The share of the pause that remains when a name is known to have come or gone. */
const URGENT_SHARE = 0.1;
const CHEAP_SCAN_CALLS = 100;

export type FollowOptions = Partial<FileOptions> & { partialLineMillis: number; now?: () => number };

/** Follows the files of a location. Scans find out what has happened to them, and watch events hasten a look. */
export class Follower implements Source {
  readonly partialLineMillis: number;
  readonly patient = true;
  readonly #location: Location;
  readonly #options: FollowOptions;
  readonly #now: () => number;
  readonly #wake: () => void;
  readonly #buffer = new ChunkBuffer();
  readonly #watcher = new Watcher((path, written) => this.#onEvent(path, written));
  /** The parts that may have something for the reader, and those to look at before the next scan. */
  readonly #ready = new Set<Part>();
  readonly #touched = new Set<Part>();
  /** Those that were read last are looked at by every poll, for file systems that give no events. */
  readonly #warm = new Set<Part>();
  #parts = new Parts();
  #arrivals!: Arrivals;
  #disk = new Disk();
  #error: string | undefined;
  #waiting: string | undefined;
  #scannedAt = 0;
  #urgent = false;
  #timer: NodeJS.Timeout | undefined;
  #commits = false;

  constructor(location: Location, options: FollowOptions, wake: () => void) {
    this.partialLineMillis = options.partialLineMillis;
    this.#location = location;
    this.#options = options;
    this.#now = options.now ?? (() => performance.timeOrigin + performance.now());
    this.#wake = wake;
  }

  async seek(committed: Positions | undefined): Promise<Positions> {
    this.#drop();
    const parts = this.#parts;
    this.#arrivals = new Arrivals(parts, this.#location);
    parts.now = this.#now();
    for (const [name, position] of committed ?? []) {
      const part = new Part(position as FilePosition, name);
      parts.add(part);
      parts.unsaved.delete(part);
      parts.miss(part);
    }
    await this.#scan(!committed && this.#options.startingOffsets === 'latest');
    return committed ?? new Map([...parts.byName].map(([name, part]) => [name, part.position]));
  }

  async poll(): Promise<Poll> {
    const now = this.#now();
    for (const part of this.#warm) {
      if (part.handle?.fd !== undefined && now - part.activeAt < QUIET_MILLIS) this.#touched.add(part);
      else this.#warm.delete(part);
    }
    for (const part of this.#touched) this.#glance(part, now);
    this.#touched.clear();
    const pause = this.#disk.work * PAUSE_MILLIS_PER_CALL;
    const due = this.#scannedAt + (this.#urgent ? pause * URGENT_SHARE : Math.max(pause, MIN_PAUSE_MILLIS));
    if (now >= due) await this.#scan(false);
    else if (this.#urgent) this.#timer ??= setTimeout(() => this.#alarm(), due - now + 1).unref();

    const { maxFilesPerTrigger } = this.#options;
    let ready = [...this.#ready];
    const lag = ready.reduce((sum, part) => sum + part.lag, 0);
    if (maxFilesPerTrigger) {
      const fresh = ready.filter((part) => part.position.offset === 0 && part.lag > 0);
      const later = new Set(fresh.sort((a, b) => a.position.since - b.position.since).slice(maxFilesPerTrigger));
      ready = ready.filter((part) => !later.has(part));
    }
    return { parts: ready.map((part) => part.name), lag, waiting: this.#waiting, error: this.#error };
  }

  async read(name: string, maxBytes: number): Promise<Chunk | undefined> {
    const part = this.#parts.byName.get(name);
    if (!part) return undefined;
    const preamble = !part.news && part.position.preamble;
    const bytes = part.news ? NO_BYTES : await this.#readBytes(part, maxBytes);
    const { news, position, fields } = part;
    part.news = undefined;
    if (news === 'gone') this.#parts.delete(part);
    if (!this.#hasBytes(part)) this.#ready.delete(part);
    if (bytes.length === 0 && !news) return undefined;
    return { bytes, position: news === 'gone' ? undefined : position, last: news === 'last', preamble, fields };
  }

  committed(positions: Positions): void {
    this.#commits = true;
    for (const part of this.#parts.unsaved) if (positions.has(part.name)) this.#parts.unsaved.delete(part);
  }

  async close(): Promise<void> {
    this.#drop();
    this.#watcher.close();
    clearTimeout(this.#timer);
  }

  async #readBytes(part: Part, maxBytes: number): Promise<Buffer> {
    const { handle, found } = part;
    if (!handle || !found || !this.#hasBytes(part)) return NO_BYTES;
    try {
      if (part.position.preamble) return await part.preamble();
      const bytes = await part.read(this.#buffer, maxBytes);
      if (!bytes) {
        // A gzip that ends too soon is broken, and has no copy.
        await handle.finish();
        this.#parts.now = this.#now();
        this.#parts.truncate(part);
        this.#hurry();
      } else if (bytes.length > 0) {
        part.activeAt = this.#now();
        this.#warm.add(part);
        return bytes;
      } else if (handle.gzip && this.#isSettled(part)) {
        await handle.finish();
        handle.close();
        part.update({ packed: found.size });
        part.news = 'last';
      } else {
        part.drained = found;
      }
    } catch (error) {
      if (isMissing(error)) this.#hurry();
      else this.#error = part.error = cannotRead(found.path, error);
      // The next scan tries again, but a broken gzip stays so until it changes.
      if (!(error instanceof BrokenGzip)) part.verified = undefined;
    }
    return NO_BYTES;
  }

  #hasBytes(part: Part): boolean {
    if (part.lag === 0 || part.error || !part.verified) return false;
    return !part.handle!.gzip || !unchanged(part.drained, part.found!) || this.#isSettled(part);
  }

  /** Whether a gzip is no longer being written. */
  #isSettled(part: Part): boolean {
    return this.#now() - Math.min(part.activeAt, part.found!.modified) >= QUIET_MILLIS;
  }

  async #scan(skipHistory: boolean): Promise<void> {
    const parts = this.#parts;
    parts.scan++;
    parts.now = this.#now();
    this.#urgent = false;
    this.#disk = new Disk(this.#disk);
    const survey = new Survey(this.#disk, this.#location, parts);
    await locate(parts, survey);
    await this.#arrivals.admit(survey, skipHistory);
    this.#waiting = survey.matches === 0 ? this.#disk.whyNone(this.#location) : undefined;
    const errors = new Set(this.#disk.errors.values());
    for (const part of parts.byName.values()) {
      if (part.ending || !part.handle) this.#retire(part, survey);
      if (part.error) errors.add(part.error);
      if (part.news || this.#hasBytes(part)) this.#ready.add(part);
    }
    const [first] = errors;
    this.#error = errors.size > 1 ? `${first} (and ${errors.size - 1} more)` : first;
    this.#watcher.watch(this.#disk.folders.values(), this.#disk.work <= CHEAP_SCAN_CALLS);
    this.#scannedAt = this.#now();
  }

  /** Lets go of a part that has been rotated away or lost, once it is quiet. */
  #retire(part: Part, survey: Survey): void {
    const { now, scan, unsaved } = this.#parts;
    const { handle, found, missing } = part;
    if (part.news || part.lag > 0 || now - part.activeAt < QUIET_MILLIS || (handle && missing)) return;
    if (part.ending) {
      part.ending = false;
      part.news = 'last';
      if (found && !found.matched && !survey.kin.has(found.key)) part.update({ left: true });
      if (!found?.matched) handle?.close();
    }
    if (handle || scan <= Math.max(missing!.scan, part.awaitedIn) + 1) return;
    // A location with no file at all may be a volume that is not mounted.
    if (survey.matches === 0 && !part.truncated) return;
    // After a crash, this part's position is what leads to a later rotation that has none yet.
    const family = this.#parts.familyOf(part);
    if (!this.#commits || unsaved.size === 0 || !family.parts.some((other) => unsaved.has(other) && other.handle))
      part.news = 'gone';
  }

  /** Looks at one file between scans. Anything but plain growth is left to a scan. */
  #glance(part: Part, now: number): void {
    if (!part.found || part.position.left) return;
    const found = part.handle!.stat() ?? new Disk().file(part.found.path);
    if (found?.key !== part.found.key || part.blank || found.size < part.found.size) {
      this.#urgent = true;
    } else if (!unchanged(part.found, found)) {
      part.found = { ...found, matched: part.found.matched };
      part.activeAt = now;
      if (this.#hasBytes(part)) this.#ready.add(part);
    }
  }

  #onEvent(path: string, written: boolean): void {
    const part = this.#parts.byPath.get(path);
    if (!written) {
      if (!this.#urgent) this.#hurry();
    } else if (part && !this.#touched.has(part)) {
      this.#touched.add(part);
      this.#wake();
    }
  }

  #hurry(): void {
    this.#urgent = true;
    this.#wake();
  }

  #alarm(): void {
    this.#timer = undefined;
    this.#wake();
  }

  #drop(): void {
    for (const part of this.#parts.byName.values()) part.handle?.close();
    this.#parts = new Parts();
    this.#ready.clear();
    this.#touched.clear();
    this.#warm.clear();
  }
}
