import type { Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { append, reasonOf } from '@logbuddy/base';
import { fileSystemOf } from './mounts.ts';
import { originalName } from './names.ts';
import type { Entry, FileSystem } from './system.ts';

/** A regular file's identity, size and times, as one stat found them. */
export interface FileInfo {
  path: string;
  /** Device and inode. Device numbers change across a reboot, so a position holds the inode alone. */
  key: string;
  size: number;
  modified: number;
  born: number;
  /** The location matches it. False for a rotated file that only lies near one that is matched. */
  matched: boolean;
}

/** The files that a source is configured to read. */
export interface Location {
  readonly name: string;
  /** The paths that match now. They need not exist. */
  paths(disk: Disk): string[];
  excludes(path: string): boolean;
}

export const inodeOf = (key: string) => key.slice(key.indexOf(':') + 1);
export const unchanged = (a: FileInfo | undefined, b: FileInfo) => a?.size === b.size && a.modified === b.modified;
export const isMissing = (error: unknown) => /^(ENOENT|ENOTDIR|ESTALE)$/.test((error as { code?: string }).code ?? '');

export function cannotRead(path: string, error: unknown): string {
  return `cannot read ${path}: ${reasonOf(error)}`;
}

export function realPath(path: string): string {
  try {
    return fileSystemOf(path).realPath(path);
  } catch {
    return path;
  }
}

/** Describes the file at `path`, or the one open as `fd`. */
export function describe(system: FileSystem, path: string, stats: Stats, fd?: number): FileInfo {
  // Overlay and network file systems have inode numbers that a double would round.
  const { dev, ino } = Number.isSafeInteger(stats.ino) ? stats : system.exactInode(fd ?? path);
  const born = Math.floor(stats.birthtimeMs);
  return { path, key: `${dev}:${ino}`, size: stats.size, modified: stats.mtimeMs, born, matched: false };
}

/** A change within one tick of the file system's clock leaves a folder's times as they were. */
const TICK_MILLIS = { fine: 50, wholeSeconds: 2000 };
/** Some network and FUSE file systems never update a folder's times. */
const RELIST_MILLIS = 15_000;

/** One listing of a folder, and whatever has been worked out from it. */
export class Folder {
  readonly path: string;
  readonly real: string;
  /** Tells this folder from a later one under the same name. */
  readonly key: string;
  readonly remote: boolean;
  readonly entries: Entry[] = [];
  readonly error: unknown;
  readonly stats: Stats;
  readonly #listedAt = Date.now();
  readonly #selections = new WeakMap<object, string[]>();
  #rotated: Map<string, string[]> | undefined;

  constructor(path: string, stats: Stats) {
    this.path = path;
    this.real = realPath(path);
    this.key = `${stats.ino}:${stats.birthtimeMs}:${this.real}`;
    this.stats = stats;
    const system = fileSystemOf(path);
    this.remote = system.remote;
    try {
      this.entries = system.list(path);
    } catch (error) {
      if (!isMissing(error)) this.error = error;
    }
  }

  /** The paths of the entries that pass `test`, which runs once per listing. */
  select(test: (entry: Entry, path: string) => boolean): string[] {
    let paths = this.#selections.get(test);
    if (!paths) {
      const prefix = join(this.path, '/');
      paths = this.entries.filter((entry) => test(entry, prefix + entry.name)).map((entry) => prefix + entry.name);
      this.#selections.set(test, paths);
    }
    return paths;
  }

  /** The paths here that are named as rotations of `name`. */
  rotationsOf(name: string): string[] | undefined {
    if (!this.#rotated) {
      this.#rotated = new Map();
      for (const entry of this.entries) {
        const original = originalName(entry.name);
        if (original !== entry.name) append(this.#rotated, original, join(this.path, entry.name));
      }
    }
    return this.#rotated.get(name);
  }

  isCurrent({ ino, dev, mtimeMs, ctimeMs }: Stats): boolean {
    const old = this.stats;
    if (this.error || ino !== old.ino || dev !== old.dev || mtimeMs !== old.mtimeMs) return false;
    const fresh = Math.abs(Date.now() - this.#listedAt) < RELIST_MILLIS;
    const tick = this.remote || ctimeMs % 1000 === 0 ? TICK_MILLIS.wholeSeconds : TICK_MILLIS.fine;
    return fresh && ctimeMs === old.ctimeMs && this.#listedAt - ctimeMs > tick;
  }
}

/** The latest listing of each folder, which all sources share for as long as one of them holds it. */
const listings = new Map<string, WeakRef<Folder>>();
const unusedListings = new FinalizationRegistry((path: string) => listings.get(path)?.deref() ?? listings.delete(path));

/** The file system as one scan sees it. An earlier listing of a folder is used again where it still holds. */
export class Disk {
  readonly folders = new Map<string, Folder | undefined>();
  /** Why a path that exists could not be examined. */
  readonly errors = new Map<string, string>();
  /** How many system calls this scan has made. */
  work = 0;

  /** A failure is recorded in `errors`, unless the path is `optional`. */
  stat(path: string, optional = false): Stats | undefined {
    this.work++;
    try {
      return fileSystemOf(path).stat(path);
    } catch (error) {
      return this.#fail(path, error, optional);
    }
  }

  file(path: string, optional = false): FileInfo | undefined {
    const stats = this.stat(path, optional);
    try {
      return stats?.isFile() ? describe(fileSystemOf(path), path, stats) : undefined;
    } catch (error) {
      return this.#fail(path, error, optional);
    }
  }

  folder(path: string): Folder | undefined {
    if (this.folders.has(path)) return this.folders.get(path);
    const stats = this.stat(path, true);
    let folder = stats?.isDirectory() ? listings.get(path)?.deref() : undefined;
    if (stats?.isDirectory() && !folder?.isCurrent(stats)) {
      folder = new Folder(path, stats);
      listings.set(path, new WeakRef(folder));
      unusedListings.register(folder, path);
      this.work += folder.entries.length / 4;
    }
    this.folders.set(path, folder);
    return folder;
  }

  /** Lists the nearest existing folder above `path`, so that it is watched for the path to appear. */
  expect(path: string): void {
    for (let above = dirname(path); !this.folder(above) && above !== dirname(above); ) above = dirname(above);
  }

  /** Why a location has no file. */
  whyNone({ name }: Location): string {
    const stats = this.stat(name, true);
    if (!stats || stats.isFile() || stats.isDirectory()) return `no file matches ${name}`;
    return `${name} is a pipe or a device, and a source reads only files`;
  }

  /** The files of a location. A link and its target are one, under the name that comes first. */
  match(location: Location): Map<string, FileInfo> {
    const files = new Map<string, FileInfo>();
    for (const path of location.paths(this)) {
      const found = this.file(path);
      if (!found || files.has(found.key)) continue;
      found.matched = true;
      files.set(found.key, found);
    }
    return files;
  }

  #fail(path: string, error: unknown, optional: boolean): undefined {
    if (!optional && !isMissing(error)) this.errors.set(path, cannotRead(path, error));
  }
}
