// The last step of a scan: decides for each unknown file whether it is a copy of a part, a new part, or neither.
import { basename } from 'node:path';
import { afterLastLine } from './buffer.ts';
import { Copies } from './copies.ts';
import { cannotRead, isMissing, type Location } from './disk.ts';
import type { Handle } from './handle.ts';
import { isAmbiguous } from './names.ts';
import { isGzip } from './packing.ts';
import { FilePart } from './part.ts';
import type { Family, Parts } from './parts.ts';
import type { Survey } from './survey.ts';
import { CLOCK_SLACK_MILLIS, UnknownFile } from './unknown-file.ts';

/** With `latest`, how far back to look for the start of a line that is being written. */
const LINE_BYTES = 64 << 10;

/** Originals come before their copies: a live log, then plain rotations, then gzips of those. */
const rank = (file: UnknownFile) => Number(file.isRotated) + Number(file.handle.gzip);

/** Holds the files that no part accounts for, from scan to scan, until it is clear what each of them is. */
export class UnknownFiles {
  #waiting = new Map<string, UnknownFile>();
  readonly #parts: Parts;
  readonly #location: Location;
  #survey!: Survey;

  constructor(parts: Parts, location: Location) {
    this.#parts = parts;
    this.#location = location;
  }

  /** Some file waits for time to pass, and a later scan must decide on it even if nothing changes. */
  get undecided(): boolean {
    return [...this.#waiting.values()].some((file) => !file.besideOriginal && this.#isWanted(file));
  }

  /** With `skipHistory`, the files that are there now start at their ends. */
  async admit(survey: Survey, skipHistory: boolean): Promise<void> {
    this.#survey = survey;
    this.#collect(skipHistory);
    const waiting = this.#waiting;
    if (waiting.size === 0) return;
    const copies = new Copies(this.#parts, survey, (key) => waiting.has(key) && this.#isWanted(waiting.get(key)!));
    await copies.findForLostParts(waiting.values(), (copy, part) => this.#adopt(copy, part));

    const futureTimes = this.#futureTimes();
    const wanted = [...waiting.values()].filter((file) => this.#isWanted(file));
    for (const file of wanted.sort((a, b) => rank(a) - rank(b))) {
      await file.attempt(async () => {
        if (!(await copies.mustWait(file))) await this.#start(file, futureTimes.get(copies.familyOf(file)));
      });
      if (!waiting.has(file.found.key)) continue;
      const { failure, found } = file;
      if (failure && !isMissing(failure)) survey.disk.errors.set(found.path, cannotRead(found.path, failure));
      else if (!file.besideOriginal) for (const part of copies.relatives(file)) part.awaitedInScan = this.#parts.scan;
    }
    for (const { handle } of waiting.values()) handle.close();
  }

  /** Updates the waiting files from the scan's survey. */
  #collect(skipHistory: boolean): void {
    const waiting = new Map<string, UnknownFile>();
    for (const found of this.#survey.files.values()) {
      const owner = this.#parts.byKey.get(found.key);
      if (owner && !owner.empty) continue;
      // An empty file becomes a part only if the location matches it, so that a position leads to its later rotations.
      if (found.size === 0 && (owner || !found.matched || isGzip(found.path))) continue;
      let file = this.#waiting.get(found.key);
      if (file?.found.path === found.path) file.update(found, this.#parts.now);
      else file = new UnknownFile(found, this.#parts, file);
      if (skipHistory) file.skippedBytes = found.size;
      waiting.set(found.key, file);
    }
    this.#waiting = waiting;
  }

  /**
   * Whether the file should be read. Outside the location that holds only for a rotation that is newer than a known
   * part: it was the live log for a time in which no scan ran.
   */
  #isWanted(file: UnknownFile): boolean {
    const { found, backup } = file;
    if (found.matched || this.#parts.byKey.has(found.key)) return true;
    const family = this.#survey.rotationOf.get(found.key);
    if (!family || backup || this.#location.excludes(found.path)) return false;
    if (isAmbiguous(basename(found.path)) && !family.parts.some((part) => isAmbiguous(basename(part.real))))
      return false;
    return family.parts.some((part) => file.isLaterRotation(part));
  }

  /** For each log whose old rotations have times in the future, as after the clock is set back: the newest of those. */
  #futureTimes(): Map<Family | undefined, number> {
    const times = new Map<Family | undefined, number>();
    for (const file of this.#waiting.values()) {
      const { key, modified } = file.found;
      const family = this.#survey.rotationOf.get(key);
      if (family && modified > this.#parts.wallTime + CLOCK_SLACK_MILLIS && !this.#isWanted(file))
        times.set(family, Math.max(times.get(family) ?? 0, modified));
    }
    return times;
  }

  /**
   * Makes the file a new part, or gives an empty part its first content. A new part is dated no earlier than
   * `futureTime`, so that the old rotations with such times do not pass for later ones.
   */
  async #start(file: UnknownFile, futureTime = 0): Promise<void> {
    const { found, handle, skippedBytes, head } = file;
    const known = this.#parts.byKey.get(found.key);
    const part = known ?? FilePart.at(found, Math.floor(Math.max(found.modified, futureTime)));
    const current = this.#survey.rotationOf.get(found.key)?.current;
    if (!known && current) part.update({ path: current.position.path, home: current.position.home });
    if (skippedBytes && !handle.gzip) await part.jump(handle, await startOfLineAround(handle, skippedBytes));
    else part.begin(head);
    if (skippedBytes && handle.gzip) part.update({ packed: found.size });
    if (skippedBytes && part.position.offset > 0) part.update({ preamble: true });
    if (!known) this.#parts.add(part);
    this.#assign(file, part);
  }

  /** Continues a part in its copy. A scan that saw the copy while that was empty has made it a part, which ends here. */
  #adopt(copy: UnknownFile, part: FilePart): void {
    const emptyPart = this.#parts.byKey.get(copy.found.key);
    if (emptyPart) this.#parts.truncate(emptyPart);
    if (part.position.packed !== copy.found.size) part.update({ packed: undefined });
    part.head = copy.head;
    this.#assign(copy, part);
  }

  #assign({ found, handle }: UnknownFile, part: FilePart): void {
    this.#waiting.delete(found.key);
    this.#parts.attach(part, handle, found);
    part.verified = found;
  }
}

/** The start of the line that `offset` is in. */
async function startOfLineAround(handle: Handle, offset: number): Promise<number> {
  const from = Math.max(offset - (offset % 2) - LINE_BYTES, 0);
  const bytes = await handle.slice(from, offset);
  return from + (afterLastLine(bytes) || (from > 0 ? bytes.length : 0));
}
