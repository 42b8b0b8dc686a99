// The first step of a scan: lists the files.
import { readlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { append, groupBy } from '@logbuddy/base';
import { type Disk, type FileInfo, inodeOf, type Location, unchanged } from './disk.ts';
import { stemOf } from './names.ts';
import type { FilePart } from './part.ts';
import type { Family, Parts } from './parts.ts';
import type { Entry } from './system.ts';

const isFile = (entry: Entry) => entry.isFile();
const isFolder = (entry: Entry) => entry.isDirectory();

/** Linux knows where an open file has been moved to. */
function pathOfOpenFile(fd: number): string | undefined {
  try {
    return readlinkSync(`/proc/self/fd/${fd}`);
  } catch {
    return undefined;
  }
}

/** The files in a folder and in the folders directly inside it. */
interface Neighbours {
  byInode: Map<string, FileInfo[]>;
  byStem: Map<string, string[]>;
}

/** The files that one scan has to account for: those that the location matches, and those they were rotated to. */
export class Survey {
  readonly disk: Disk;
  readonly files: Map<string, FileInfo>;
  readonly matches: number;
  /** For each file outside the location whose name makes it a rotation, by key: the log that it belongs to. */
  readonly rotationOf = new Map<string, Family>();
  readonly #surroundings = new Map<string, Neighbours>();
  #byInode: Map<string, FileInfo[]> | undefined;
  #matchedPaths: Set<string> | undefined;

  constructor(disk: Disk, location: Location, parts: Parts) {
    this.disk = disk;
    this.files = disk.match(location);
    this.matches = this.files.size;
    for (const family of parts.families.values()) {
      if (family.current && family.parts.some((part) => this.#mayBeRotated(part, parts.scan))) {
        for (const folder of this.#oldFolders(dirname(family.current.home), family.name)) family.folders.add(folder);
      }
      this.#addRotations(family);
    }
  }

  /** The files with this part's inode number, on any device. Those where it was last seen come first. */
  withInodeOf(part: FilePart): FileInfo[] {
    this.#byInode ??= groupBy(this.files.values(), ({ key }) => inodeOf(key));
    const { inode, path } = part.position;
    const known = this.#byInode.get(inode) ?? [];
    const same = known.filter((found) => found.path === path);
    if (same.length > 0) return same;
    const there = this.disk.file(part.real);
    return there && inodeOf(there.key) === inode ? [this.files.get(there.key) ?? there, ...known] : known;
  }

  /**
   * Looks for a missing part in the part's folder, and in the folders directly inside that. Files with a name like the
   * part's join the survey, as they may be copies. Returns the files that have the part's inode number.
   */
  search(part: FilePart): FileInfo[] {
    const fd = part.handle?.fd;
    const moved = fd === undefined ? undefined : pathOfOpenFile(fd);
    const there = moved && this.disk.file(moved, true);
    if (there) return [there];
    const { byInode, byStem } = this.#around(dirname(part.real));
    const stem = stemOf(basename(part.home));
    for (const path of byStem.get(stem) ?? []) {
      const found = this.#add(path);
      if (found) append(byInode, inodeOf(found.key), found);
    }
    byStem.delete(stem);
    return byInode.get(part.position.inode) ?? [];
  }

  /** Whether the part has just lost its file, or has no content by which a copy could be known and has been written to. */
  #mayBeRotated({ missing, empty, verified }: FilePart, scan: number): boolean {
    if (missing) return scan <= missing.scan + 1;
    return empty && verified !== undefined && !unchanged(verified, this.files.get(verified.key) ?? verified);
  }

  /**
   * Where a log has no rotation beside it: the folders inside `path` that hold rotations of its name, as logrotate's `olddir`
   * does. A folder that also holds the name itself is another log's.
   */
  #oldFolders(path: string, name: string): string[] {
    const folder = this.disk.folder(path);
    if (!folder || folder.rotationsOf(name)) return [];
    return folder
      .select(isFolder)
      .filter((below) => this.disk.folder(below)?.rotationsOf(name) && !this.disk.file(join(below, name), true));
  }

  #addRotations(family: Family): void {
    for (const folder of family.folders) {
      const listing = this.disk.folder(folder);
      if (!family.current) continue;
      for (const path of listing?.rotationsOf(family.name) ?? []) {
        const found = this.#add(path);
        if (found && !found.matched) this.rotationOf.set(found.key, family);
      }
    }
  }

  #add(path: string): FileInfo | undefined {
    const found = this.#isMatched(path) ? undefined : this.disk.file(path, true);
    if (found && !this.files.has(found.key)) this.files.set(found.key, found);
    return found && this.files.get(found.key);
  }

  #isMatched(path: string): boolean {
    this.#matchedPaths ??= new Set([...this.files.values()].map((found) => found.path));
    return this.#matchedPaths.has(path);
  }

  #around(path: string): Neighbours {
    let around = this.#surroundings.get(path);
    if (around) return around;
    around = { byInode: new Map(), byStem: new Map() };
    this.#surroundings.set(path, around);
    const folder = this.disk.folder(path);
    for (const file of folder?.select(isFile) ?? []) {
      const found = this.#isMatched(file) ? undefined : this.disk.file(file, true);
      if (!found) continue;
      append(around.byInode, inodeOf(found.key), found);
      append(around.byStem, stemOf(basename(file)), file);
    }
    for (const below of folder?.select(isFolder) ?? []) {
      for (const file of this.disk.folder(below)?.select(isFile) ?? []) {
        append(around.byStem, stemOf(basename(file)), file);
      }
    }
    return around;
  }
}
