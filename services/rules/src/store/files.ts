import { randomUUID } from 'node:crypto';
import { closeSync, existsSync, fsyncSync, linkSync, openSync, renameSync, rmSync, statSync } from 'node:fs';

/** What tells a file from another of the same name, while it is open; undefined where there is none. */
export function identityOf(file: string): bigint | undefined {
  return statSync(file, { bigint: true, throwIfNoEntry: false })?.ino;
}

/** A store appears whole or not at all, so an empty file is damage and never a fresh start. */
export function createWhole(file: string, fill: (draft: string) => void): void {
  const draft = `${file}.${randomUUID()}`;
  // It holds log lines.
  const fd = openSync(draft, 'wx', 0o600);
  try {
    fill(draft);
    fsyncSync(fd);
    // Unlike a rename, a link never replaces a store that another process has just made. Some file systems have none.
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
