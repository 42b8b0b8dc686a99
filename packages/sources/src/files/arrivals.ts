// The last step of a scan: decides for each unknown file whether it is a copy of a part, a new part, or neither.

import { basename } from 'node:path';
import { crc32 } from 'node:zlib';
import { append } from '@logbuddy/base';
import { afterLastLine, NO_BYTES } from './buffer.ts';
import { cannotRead, type FileInfo, isMissing, type Location, realPath, unchanged } from './disk.ts';
import { Handle } from './handle.ts';
import { COPY_MILLIS, justMissed, verify } from './locate.ts';
import { isAmbiguous, originalName, stemOf } from './names.ts';
import { isGzip } from './packing.ts';
import { Part, WINDOW } from './part.ts';
import { type Family, familyKey, type Parts } from './parts.ts';
import type { Survey } from './survey.ts';

/** logrotate syncs a copy to disk before it touches the original, so a large copy gets longer than a small one. */
const SYNCED_BYTES_PER_MILLI = 10_000;
/** Bounds the comparisons for each file, where thousands of files share a name pattern or their content. */
const MAX_COMPARED = 16;
/** With `latest`, how far back to look for the start of a line that is being written. */
const LINE_BYTES = 64 << 10;
/** How far a file's time may be ahead of the wall clock without a step of the clock being the cause. */
const CLOCK_SLACK_MILLIS = 100;
/** After a step of the clock, a rotation counts as new if it was written this shortly before it was first seen. */
const JUST_WRITTEN_MILLIS = 60_000;

/** A file that no part accounts for. */
interface Arrival {
  found: FileInfo;
  handle: Handle;
  real: string;
  /** The time and number of the scan that first saw it under this name. */
  at: number;
  scan: number;
  /** When it was first seen under any name. */
  firstSeen: { scan: number; wallTime: number };
  /** When it last grew like a copy that is being made: while it was shorter than the file that it seems to copy. */
  copyingAt: number;
  originalSize?: number;
  head?: Buffer;
  /** It is a copy of a part that is still followed, and lies outside the location, so it is not read. */
  backup?: boolean;
  /** How much of it was there at a first start with `latest`. */
  history?: number;
}

const isRotated = ({ real }: Arrival) => originalName(basename(real)) !== basename(real);

/** Whether the file turned up while the wall clock was set back to before the part began. */
function isAfterClockStep({ found, firstSeen }: Arrival, part: Part): boolean {
  const latest = firstSeen.wallTime + CLOCK_SLACK_MILLIS;
  return part.addedIn < firstSeen.scan && part.position.since > latest && found.modified <= latest;
}

/** Whether a file is recent enough to be a copy of a part. Some tools keep only the whole seconds of its time. */
function isAfter(arrival: Arrival, part: Part): boolean {
  const { modified } = arrival.found;
  return modified > part.position.since - (modified % 1000 ? 1 : 1000) || isAfterClockStep(arrival, part);
}

/** Whether a rotated file was written after a part began, as opposed to being history from before it. */
function isLaterRotation(arrival: Arrival, part: Part): boolean {
  const { modified } = arrival.found;
  if (Math.floor(modified) > part.position.since) return true;
  return isAfterClockStep(arrival, part) && arrival.firstSeen.wallTime - modified < JUST_WRITTEN_MILLIS;
}

/** Finds the parts that start as a file does, without going through all of them for each file. */
class Heads {
  readonly #byLength = new Map<number, Map<number, Part[]>>();

  constructor(parts: Iterable<Part>) {
    for (const part of parts) {
      const [length, sum] = part.position.head;
      if (length === 0) continue;
      if (!this.#byLength.has(length)) this.#byLength.set(length, new Map());
      append(this.#byLength.get(length)!, sum, part);
    }
  }

  *candidates(head: Buffer): Generator<Part> {
    for (const [length, bySum] of this.#byLength) {
      if (length <= head.length) yield* bySum.get(crc32(head.subarray(0, length))) ?? [];
    }
  }
}

/** Holds the files that no part accounts for, from scan to scan, until it is clear what each of them is. */
export class Arrivals {
  #waiting = new Map<string, Arrival>();
  readonly #parts: Parts;
  readonly #location: Location;
  /** For each log, the newest modification time among its old rotations, where that lies in the future. */
  readonly #futureTimes = new Map<Family, number>();
  #survey!: Survey;

  constructor(parts: Parts, location: Location) {
    this.#parts = parts;
    this.#location = location;
  }

  /** Some file is still to be decided on by a later scan. */
  get undecided(): boolean {
    return [...this.#waiting.values()].some((arrival) => this.#isWanted(arrival));
  }

  /** With `skipHistory`, the files that are there now start at their ends. */
  async admit(survey: Survey, skipHistory: boolean): Promise<void> {
    this.#survey = survey;
    this.#collect(skipHistory);
    if (this.#waiting.size === 0) return;
    await this.#adoptCopies();
    this.#noteFutureTimes();
    let heads: Heads | undefined;
    // Originals come before their copies.
    const rank = (arrival: Arrival) => Number(isRotated(arrival)) + Number(arrival.handle.gzip);
    const wanted = [...this.#waiting.values()].filter((arrival) => this.#isWanted(arrival));
    for (const level of [0, 1, 2]) {
      for (const arrival of wanted.filter((each) => rank(each) === level)) {
        heads ??= new Heads(this.#parts.byName.values());
        await this.#attempt(arrival, async () => {
          if (!(await this.#mustWait(arrival, heads!))) await this.#start(arrival);
        });
      }
    }
    for (const { handle } of this.#waiting.values()) handle.close();
  }

  /** Updates the waiting files from the scan's survey. */
  #collect(skipHistory: boolean): void {
    const { byKey, now, scan, wallTime } = this.#parts;
    const waiting = new Map<string, Arrival>();
    for (const found of this.#survey.files.values()) {
      const owner = byKey.get(found.key);
      if (owner ? !owner.empty || found.size === 0 : found.size === 0 && (!found.matched || isGzip(found.path)))
        continue;
      let arrival = this.#waiting.get(found.key);
      if (arrival?.found.path !== found.path) {
        const history = skipHistory ? found.size : arrival?.history;
        arrival = {
          found,
          handle: new Handle(found),
          real: realPath(found.path),
          at: now,
          firstSeen: arrival?.firstSeen ?? { scan, wallTime },
          scan,
          copyingAt: now,
          history,
        };
      } else if (!unchanged(arrival.found, found)) {
        if (arrival.handle.gzip || arrival.found.size < (arrival.originalSize ?? 0)) arrival.copyingAt = now;
        arrival.head = arrival.backup = undefined;
      }
      arrival.found = found;
      waiting.set(found.key, arrival);
    }
    this.#waiting = waiting;
  }

  /**
   * For each part whose file is truncated or gone, looks for a copy among the unknown files, and continues the part
   * there.
   */
  async #adoptCopies(): Promise<void> {
    const lost = new Set<Part>();
    for (const part of this.#parts.byName.values()) {
      if ((!part.handle || (part.deleted && part.lag === 0)) && !part.empty && part.pending !== 'gone') lost.add(part);
    }
    if (lost.size === 0) return;
    const heads = new Heads(lost);
    const arrivals = [...this.#waiting.values()].sort(
      (a, b) => Number(a.handle.gzip) - Number(b.handle.gzip) || b.found.size - a.found.size,
    );
    // The passes go from the surest match to the least sure: a rotation of the same log that holds all that was read,
    // then any file that does, then a rotation that ends before the part's offset.
    for (const pass of ['relative', 'any', 'short']) {
      for (const arrival of arrivals) {
        if (!this.#waiting.has(arrival.found.key)) continue;
        await this.#attempt(arrival, async () => {
          const { found, handle } = arrival;
          for (const part of this.#withSameHead(arrival, pass === 'relative' ? undefined : heads)) {
            if (!lost.has(part) || !this.#mayContinue(part, arrival)) continue;
            const verdict = await part.compareTail(handle);
            if (verdict === 'other') continue;
            if (verdict === 'short') {
              if (pass !== 'short' || !this.#isEarlyCopy(part, arrival)) continue;
              if (part.handle && !(await isPrefix(handle, part.handle))) continue;
              await part.jump(handle, await handle.length());
            }
            const emptyPart = this.#parts.byKey.get(found.key);
            if (emptyPart) this.#parts.truncate(emptyPart);
            if (part.position.packed !== found.size) part.update({ packed: undefined });
            part.head = Buffer.from(arrival.head!);
            this.#assign(arrival, part);
            lost.delete(part);
            return;
          }
        });
      }
    }
  }

  /** Whether the file's name and time allow it to be the copy of a part that has lost its file. */
  #mayContinue(part: Part, arrival: Arrival): boolean {
    const { found, handle } = arrival;
    // The part's deleted file is still open. Its writer may add lines, which would be in no gzip.
    if (part.handle && handle.gzip) return false;
    if (!found.matched) return isAfter(arrival, part);
    return justMissed(part, arrival.scan, arrival.at) || (isRotated(arrival) && this.#isRelative(part, arrival));
  }

  /**
   * Whether a file that ends before the part's offset is its copy. That happens when lines were read between the
   * copying and the truncation, so the copy must be older than the last of those lines.
   */
  #isEarlyCopy(part: Part, arrival: Arrival): boolean {
    const { found, handle, real, copyingAt } = arrival;
    if (handle.gzip && this.#parts.now - copyingAt < COPY_MILLIS) return false;
    const named = stemOf(basename(real)) === stemOf(basename(part.home)) && real !== part.real;
    return named && isAfter(arrival, part) && found.modified <= part.position.until;
  }

  /**
   * Whether the file should be read. Outside the location that holds only for a rotation that is newer than a known
   * part: it was the live log for a time in which no scan ran.
   */
  #isWanted(arrival: Arrival): boolean {
    const { found, backup } = arrival;
    if (found.matched || this.#parts.byKey.has(found.key)) return true;
    const family = this.#survey.rotationOf.get(found.key);
    if (!family || backup || this.#location.excludes(found.path)) return false;
    if (isAmbiguous(basename(found.path)) && !family.parts.some((part) => isAmbiguous(basename(part.real))))
      return false;
    return family.parts.some((part) => isLaterRotation(arrival, part));
  }

  /** Whether the file may be a copy whose original is about to be truncated or deleted, so that it is too soon to start it. */
  async #mustWait(arrival: Arrival, heads: Heads): Promise<boolean> {
    const { found, handle } = arrival;
    const { now, scan, wallTime } = this.#parts;
    const patience = found.size / SYNCED_BYTES_PER_MILLI + COPY_MILLIS;
    if (arrival.history && wallTime - found.modified > patience) return false;
    // A new file waits for at least one more scan, which is the one that would see its original truncated.
    const young = now - arrival.copyingAt < patience || scan === arrival.scan;
    if (handle.gzip && young && this.#headOf(arrival).length === 0) return true;
    let compared = 0;
    for (const part of this.#withSameHead(arrival, heads)) {
      if (++compared > 2 * MAX_COMPARED) break;
      if (!part.handle && !this.#mayContinue(part, arrival)) continue;
      arrival.originalSize ??= part.found?.size;
      if (young || (part.deleted && (handle.gzip || part.lag > 0))) {
        for (const each of [part, ...this.#relatives(arrival)]) each.awaitedIn = scan;
        return true;
      }
      if (!part.handle || (found.matched && !this.#isRelative(part, arrival))) continue;
      arrival.backup = !found.matched && (await isPrefix(handle, part.handle));
      // The original can have been truncated since this scan looked at it.
      if (arrival.backup || !(await verify(part, this.#parts))) return true;
    }
    return false;
  }

  /** Makes the file a new part, or gives an empty part its first content. */
  async #start(arrival: Arrival): Promise<void> {
    const { found, handle, history } = arrival;
    const head = this.#headOf(arrival);
    const known = this.#parts.byKey.get(found.key);
    const part = known ?? Part.at(found, this.#sinceFor(arrival));
    const current = this.#survey.rotationOf.get(found.key)?.current;
    if (!known && current) part.update({ path: current.position.path, home: current.position.home });
    if (history && !handle.gzip) await part.jump(handle, await startOfLineAround(handle, history));
    else part.begin(head);
    if (history && handle.gzip) part.update({ packed: found.size });
    if (history && part.position.offset > 0) part.update({ preamble: true });
    if (!known) this.#parts.add(part);
    this.#assign(arrival, part);
  }

  /**
   * A new part's `since`. After the clock is set back, older rotations have times in the future. The part then starts at
   * the newest of those times, so that they do not pass for later rotations.
   */
  #sinceFor(arrival: Arrival): number {
    const family = this.#familyOf(arrival);
    const future = family ? (this.#futureTimes.get(family) ?? 0) : 0;
    return Math.floor(Math.max(arrival.found.modified, future));
  }

  #noteFutureTimes(): void {
    this.#futureTimes.clear();
    for (const arrival of this.#waiting.values()) {
      const { key, modified } = arrival.found;
      const family = this.#survey.rotationOf.get(key);
      if (family && modified > this.#parts.wallTime + CLOCK_SLACK_MILLIS && !this.#isWanted(arrival))
        this.#futureTimes.set(family, Math.max(this.#futureTimes.get(family) ?? 0, modified));
    }
  }

  #assign({ found, handle }: Arrival, part: Part): void {
    this.#waiting.delete(found.key);
    this.#parts.attach(part, handle, found);
    part.verified = found;
  }

  /** The parts whose first bytes match this file's: first those of the same log, and then any in `heads`. */
  *#withSameHead(arrival: Arrival, heads: Heads | undefined): Generator<Part> {
    const relatives = this.#relatives(arrival);
    const head = this.#headOf(arrival);
    for (const candidates of [relatives, heads?.candidates(head) ?? []]) {
      for (const part of candidates) if (part.truncated !== arrival.found.key && part.startsLike(head)) yield part;
    }
  }

  #relatives(arrival: Arrival): Part[] {
    const { parts = [], current } = this.#familyOf(arrival) ?? {};
    return parts.length <= MAX_COMPARED ? parts : parts.slice(-MAX_COMPARED).concat(current ?? []);
  }

  #familyOf({ found, real }: Arrival): Family | undefined {
    return this.#survey.rotationOf.get(found.key) ?? this.#parts.families.get(familyKey(real));
  }

  #isRelative(part: Part, arrival: Arrival): boolean {
    return this.#familyOf(arrival) === this.#parts.familyOf(part);
  }

  #headOf(arrival: Arrival): Buffer {
    arrival.head ??= arrival.found.size === 0 ? NO_BYTES : Buffer.from(arrival.handle.head(WINDOW));
    return arrival.head;
  }

  /** A file that cannot be read stays waiting, and does not hold up the others. */
  async #attempt(arrival: Arrival, step: () => Promise<void>): Promise<void> {
    try {
      await step();
    } catch (error) {
      const { path } = arrival.found;
      if (!isMissing(error) && this.#isWanted(arrival)) this.#survey.disk.errors.set(path, cannotRead(path, error));
    }
  }
}

async function isPrefix(copy: Handle, original: Handle): Promise<boolean> {
  const end = await copy.length();
  const start = Math.max(end - WINDOW, 0);
  return (await copy.slice(start, end)).equals(await original.slice(start, end));
}

/** The start of the line that `offset` is in. */
async function startOfLineAround(handle: Handle, offset: number): Promise<number> {
  const from = Math.max(offset - (offset % 2) - LINE_BYTES, 0);
  const bytes = await handle.slice(from, offset);
  return from + (afterLastLine(bytes) || (from > 0 ? bytes.length : 0));
}
