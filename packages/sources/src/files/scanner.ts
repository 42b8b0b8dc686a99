// A scan works out what has happened on disk, in three steps:
//   1. `survey.ts` lists the files that the location matches, and their rotations;
//   2. `locate.ts` finds each known part by its inode, and checks that the content is still the same;
//   3. `unknown-files.ts` decides of each other file whether it is the copy of a lost part, a new part, or old history.
import type { Poll } from '../source.ts';
import { Disk, type Folder, type Location, realPath } from './disk.ts';
import { locate } from './locate.ts';
import { type FilePart, QUIET_MILLIS } from './part.ts';
import type { Parts } from './parts.ts';
import type { ScanOutcome } from './schedule.ts';
import { Survey } from './survey.ts';
import { UnknownFiles } from './unknown-files.ts';

const FAR_BEHIND_BYTES = 1 << 30;

export type Problems = Pick<Poll, 'waiting' | 'error' | 'warning'>;

interface Scan {
  problems: Problems;
  /** What to watch for changes: the folders that were listed, and each file's key by its real path. */
  folders: Folder[];
  files: Map<string, string>;
  outcome: Omit<ScanOutcome, 'watched'>;
}

interface Clocks {
  now(): number;
  wallTime(): number;
}

/** Brings a source's parts up to date with the disk, one scan at a time, and retires those that have ended. */
export class Scanner {
  readonly #parts: Parts;
  readonly #location: Location;
  readonly #clocks: Clocks;
  readonly #warn: ((message: string) => void) | undefined;
  readonly #unknownFiles: UnknownFiles;
  /** The latest scan's view. Holding it keeps its folder listings for the next scan. */
  #disk = new Disk();

  constructor(parts: Parts, location: Location, clocks: Clocks, warn?: (message: string) => void) {
    this.#parts = parts;
    this.#location = location;
    this.#clocks = clocks;
    this.#warn = warn;
    this.#unknownFiles = new UnknownFiles(parts, location);
  }

  /** With `skipHistory`, the files that are there now start at their ends. */
  async scan(skipHistory: boolean): Promise<Scan> {
    const parts = this.#parts;
    parts.scan++;
    parts.now = this.#clocks.now();
    parts.wallTime = this.#clocks.wallTime();
    const survey = new Survey(new Disk(), this.#location, parts);
    const millis = this.#clocks.now() - parts.now;
    const { disk } = survey;
    this.#disk = disk;
    await locate(parts, survey);
    await this.#unknownFiles.admit(survey, skipHistory);

    const waiting = survey.matches === 0 ? disk.whyNone(this.#location) : undefined;
    const errors = new Set(disk.errors.values());
    const warnings = new Set<string>();
    let settled = !this.#unknownFiles.undecided;
    for (const part of parts.byName.values()) {
      if (part.ending || !part.handle) this.#retire(part, survey);
      if (part.error) errors.add(part.error);
      const warning = this.#warnOnce(part);
      if (warning) warnings.add(warning);
      if (part.ending || part.missing || (part.handle?.gzip && part.lag > 0)) settled = false;
    }
    return {
      problems: { waiting, error: summary(errors), warning: summary(warnings) },
      folders: [...this.#disk.folders.values()].filter((folder) => folder !== undefined),
      files: this.#filesToWatch(survey),
      outcome: { calls: disk.work, millis, settled: settled && errors.size === 0 },
    };
  }

  /** Ends a part that has been rotated away or lost, once it is quiet. A lost part is then forgotten. */
  #retire(part: FilePart, survey: Survey): void {
    const { now, scan, unsaved, areCommitted } = this.#parts;
    const { handle, found, missing } = part;
    if (part.pending || part.lag > 0 || now - part.activeAt < QUIET_MILLIS || (handle && missing)) return;
    if (part.ending) {
      part.ending = false;
      part.pending = 'last';
      if (found && !found.matched && !survey.rotationOf.has(found.key)) part.update({ left: true });
      if (!found?.matched) handle?.close();
    }
    if (handle || scan <= Math.max(missing!.scan, part.awaitedInScan) + 1) return;
    // A location with no file at all may be a volume that is not mounted.
    if (survey.matches === 0 && !part.truncatedKey) return;
    // After a crash, only this part's position would lead to a later rotation that has no committed position yet.
    const hasUnsavedRelative = () =>
      this.#parts.familyOf(part).parts.some((other) => unsaved.has(other) && other.handle);
    if (!areCommitted || unsaved.size === 0 || !hasUnsavedRelative()) part.pending = 'gone';
  }

  /** Returns the part's warning, if it has one, and logs that unless one of its kind is logged already. */
  #warnOnce(part: FilePart): string | undefined {
    const warning = warningOf(part);
    const kind = part.anomaly ?? 'behind';
    if (warning && part.loggedAs !== kind) {
      part.loggedAs = kind;
      this.#warn?.(warning);
    }
    return warning;
  }

  /** The followed files, and the empty ones that will be followed once they have content. */
  #filesToWatch(survey: Survey): Map<string, string> {
    const files = new Map<string, string>();
    for (const { key, path, size } of survey.files.values()) {
      const part = this.#parts.byKey.get(key);
      if (part || size === 0) files.set(part?.real ?? realPath(path), key);
    }
    return files;
  }
}

function summary(problems: Set<string>): string | undefined {
  const [first] = problems;
  return problems.size > 1 ? `${first} (and ${problems.size - 1} more)` : first;
}

function warningOf(part: FilePart): string | undefined {
  const { anomaly, found, lag } = part;
  if (!found || part.position.left) return undefined;
  if (anomaly === 'binary') return `${found.path} is not text: leave it out with the option exclude`;
  if (anomaly === 'sparse' && lag > 0)
    return `${found.path} is a sparse file: if it is no log, leave it out with the option exclude`;
  return lag >= FAR_BEHIND_BYTES ? `${found.path} has ${Math.round(lag / 2 ** 30)} GiB still to read` : undefined;
}
