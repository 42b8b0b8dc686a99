import { randomUUID } from 'node:crypto';
import { closeSync, existsSync, fsyncSync, linkSync, openSync, renameSync, rmSync, statSync } from 'node:fs';

/** A file's inode number, which tells it from a later file of the same name. Undefined if there is no such file. */
export function identityOf(file: string): bigint | undefined {
  return statSync(file, { bigint: true, throwIfNoEntry: false })?.ino;
}

/** Creates a file atomically, by way of a draft that `fill` writes. So an empty store file is always damage. */
export function createWhole(file: string, fill: (draft: string) => void): void {
  const draft = `${file}.${randomUUID()}`;
  // Only its owner may read it, because it holds log lines.
  const fd = openSync(draft, 'wx', 0o600);
  try {
    fill(draft);
    fsyncSync(fd);
    // Unlike a rename, a link never replaces a store that another process has just made. Not all file systems have links.
    try {
      linkSync(draft, file);
    } catch {
      if (!existsSync(file)) renameSync(draft, file);
    }
  } finally {
    closeSync(fd);
    rmSync(draft, { force: true });
  }
}
