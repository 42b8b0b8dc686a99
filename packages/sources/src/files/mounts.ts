// Tells which file system a path is on, without touching one that can hang. Only Linux has the table that this needs.
import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { RemoteFileSystem } from './remote.ts';
import { type FileSystem, LOCAL, UNDEFINED_IF_MISSING } from './system.ts';

const REMOTE_TYPE =
  /^(?:nfs4?|cifs|smb3|fuse(?:\..*|blk)?|9p|virtiofs|vboxsf|ceph|afs|lustre|gpfs|beegfs|gfs2|ocfs2|autofs)$/;
const REFRESH_MILLIS = 5000;
const MAX_LINKS = 40;

/** The mounts that can hang, as mount point and type, from the text of /proc/self/mountinfo. */
export function remoteMounts(mountInfo: string): Map<string, string> {
  const types = new Map<string, string>();
  for (const [, escaped, type] of mountInfo.matchAll(/^(?:\S+ ){4}(\S+) .*? - (\S+)/gm)) {
    const point = escaped!.replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8)));
    // A later mount hides an earlier one at the same point. If the root hangs, so does the process, whatever it does.
    if (REMOTE_TYPE.test(type!) && point !== '/') types.set(point, type!);
    else types.delete(point);
  }
  return types;
}

/** One reading of the mount table, and the paths that have been resolved against it. */
export class MountTable {
  readonly #types: Map<string, string>;
  readonly #resolved = new Map<string, string>();

  constructor(types: Map<string, string>) {
    this.#types = types;
  }

  /** The first remote mount that a call on `path` would enter, also by way of links. */
  remoteMountOf(path: string): { point: string; type: string } | undefined {
    if (this.#types.size === 0) return undefined;
    const point = this.#resolve(resolve(path), 0);
    const type = this.#types.get(point);
    return type === undefined ? undefined : { point, type };
  }

  /** The real path, cut off at the first remote mount point. */
  #resolve(path: string, links: number): string {
    const above = dirname(path);
    if (above === path || links > MAX_LINKS) return path;
    const known = this.#resolved.get(path);
    if (known) return known;
    const folder = this.#resolve(above, links);
    if (this.#types.has(folder)) return folder;
    let real = join(folder, basename(path));
    if (this.#types.has(real)) return real;
    try {
      const stats = lstatSync(real, UNDEFINED_IF_MISSING);
      if (stats?.isSymbolicLink()) real = this.#resolve(resolve(folder, readlinkSync(real)), links + 1);
      if (stats) this.#resolved.set(path, real);
    } catch {
      // The caller's own call on this path meets the same error, and reports it.
    }
    return real;
  }
}

const remoteByPoint = new Map<string, FileSystem>();
let table: MountTable | undefined;

/**
 * From now on, calls on remote mounts have a time limit. A process that follows files turns this on. A command that
 * reads them once has nothing else to do, and waits.
 */
export function guardRemoteMounts(): void {
  if (!table) setInterval(readTable, REFRESH_MILLIS).unref();
  table ??= readTable();
}

export function readTable(): MountTable {
  try {
    table = new MountTable(remoteMounts(readFileSync('/proc/self/mountinfo', 'utf8')));
  } catch {
    // There is no such table, or no descriptor is free to read it.
    table ??= new MountTable(new Map());
  }
  return table;
}

export function fileSystemOf(path: string): FileSystem {
  const mount = table?.remoteMountOf(path);
  if (!mount) return LOCAL;
  const { point, type } = mount;
  if (!remoteByPoint.has(point)) remoteByPoint.set(point, new RemoteFileSystem(`the ${type} mount at ${point}`));
  return remoteByPoint.get(point)!;
}
