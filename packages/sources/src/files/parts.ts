import { basename, dirname, join } from 'node:path';
import { type FileInfo, inodeOf, realPath } from './disk.ts';
import type { Handle } from './handle.ts';
import { originalName } from './names.ts';
import type { FilePart } from './part.ts';

/** The parts that one log has been rotated into. */
export interface Family {
  /** The log's name before rotation, and the folders that its files have been found in. */
  name: string;
  folders: Set<string>;
  parts: FilePart[];
  /**
   * The latest part that was found under the log's own name. Without one, rotations outside the location are ignored.
   */
  current: FilePart | undefined;
}

export const familyKey = (real: string) => join(dirname(real), originalName(basename(real)));

/** All the parts of a source, and the ways to look one up. */
export class Parts {
  readonly byName = new Map<string, FilePart>();
  readonly byKey = new Map<string, FilePart>();
  readonly byPath = new Map<string, FilePart>();
  readonly families = new Map<string, Family>();
  /** The parts that have no committed position yet. */
  readonly unsaved = new Set<FilePart>();
  /** Whether the reader commits positions at all. A command that only looks at a log does not. */
  areCommitted = false;
  /** The number and time of the latest scan. */
  scan = 0;
  now = 0;
  /** The time of that scan by the wall clock, which is the one that files' times follow. */
  wallTime = 0;

  add(part: FilePart): void {
    part.addedInScan = this.scan;
    this.byName.set(part.name, part);
    this.unsaved.add(part);
    this.#join(part);
  }

  delete(part: FilePart): void {
    this.detach(part);
    this.#leave(part);
    this.byName.delete(part.name);
    this.unsaved.delete(part);
  }

  familyOf(part: FilePart): Family {
    return this.families.get(familyKey(part.home))!;
  }

  /** Records that the part's content is in the file of `handle`. */
  attach(part: FilePart, handle: Handle, found: FileInfo): void {
    this.detach(part);
    part.handle = handle;
    part.activeAt = this.now;
    part.truncatedKey = undefined;
    this.byKey.set(handle.key, part);
    part.update({ inode: inodeOf(found.key), born: found.born });
    this.place(part, found);
  }

  /** Records where the part's file is now, and what follows from a rename. */
  place(part: FilePart, found: FileInfo): void {
    const handle = part.handle!;
    const same = !part.missing && part.found?.path === found.path && part.found.matched === found.matched;
    part.found = found;
    if (same) return;
    handle.path = found.path;
    handle.pinned = part.deleted = false;
    part.missing = undefined;
    const real = realPath(found.path);
    this.#unlist(part);
    if (real !== part.real || !found.matched) {
      part.ending = !part.position.left;
      part.activeAt = this.now;
    }
    if (found.matched && familyKey(real) !== familyKey(part.home)) {
      // The file was renamed to another log's name, so it takes that name. A rotated file keeps the name under which
      // its lines were written.
      this.#leave(part);
      part.update({ path: found.path, home: real === found.path ? undefined : real });
      this.#join(part);
    }
    part.update({ moved: real === part.home ? undefined : real });
    if (found.matched) part.update({ left: undefined });
    this.familyOf(part).folders.add(dirname(real));
    this.byPath.set(real, part);
  }

  /** Records that no path leads to the part's file any more. */
  miss(part: FilePart): void {
    if (part.missing) return;
    part.missing = { at: this.now, scan: this.scan };
    part.activeAt = this.now;
    part.ending = true;
  }

  /** Records that the part's file now holds other content. */
  truncate(part: FilePart): void {
    part.truncatedKey = part.handle?.key;
    this.detach(part);
    this.miss(part);
  }

  detach(part: FilePart): void {
    if (part.handle) this.byKey.delete(part.handle.key);
    part.handle?.close();
    part.handle = part.found = part.verified = part.drained = part.error = undefined;
    part.deleted = part.busy = false;
    this.#unlist(part);
  }

  #unlist(part: FilePart): void {
    if (this.byPath.get(part.real) === part) this.byPath.delete(part.real);
  }

  #join(part: FilePart): void {
    const key = familyKey(part.home);
    let family = this.families.get(key);
    if (!family) {
      family = { name: basename(key), folders: new Set([dirname(key)]), parts: [], current: undefined };
      this.families.set(key, family);
    }
    family.parts.push(part);
    if (part.home === key) family.current = part;
  }

  #leave(part: FilePart): void {
    const key = familyKey(part.home);
    const family = this.families.get(key)!;
    family.parts.splice(family.parts.indexOf(part), 1);
    if (family.current === part) family.current = family.parts.findLast((other) => other.home === key);
    if (family.parts.length === 0) this.families.delete(key);
  }
}
