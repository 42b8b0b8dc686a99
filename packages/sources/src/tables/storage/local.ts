import { open, readdir, readFile, stat } from 'node:fs/promises';
import { reasonOf } from '@logbuddy/base';
import { MissingFile, TableError } from '../errors.ts';
import type { Storage } from './storage.ts';

function fail(path: string, error: NodeJS.ErrnoException): never {
  throw error.code === 'ENOENT' ? new MissingFile(path) : new TableError(`cannot read ${path}: ${reasonOf(error)}`);
}

async function readRange(path: string, start: number, end: number): Promise<Buffer> {
  const file = await open(path);
  try {
    const bytes = Buffer.allocUnsafeSlow(end - start);
    for (let at = 0; at < bytes.length; ) {
      const { bytesRead } = await file.read(bytes, at, bytes.length - at, start + at);
      if (bytesRead === 0) throw new Error('it is cut short');
      at += bytesRead;
    }
    return bytes;
  } finally {
    await file.close();
  }
}

/**
 * A folder's ctime does not show a second change within one tick of the file system's clock, so a recent one is not
 * trusted.
 */
const SETTLE_MILLIS = 2000;

async function list(folder: string, { prefix = '', after = '' } = {}): ReturnType<Storage['list']> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error) =>
    error.code === 'ENOENT' ? [] : fail(folder, error),
  );
  const found = { files: [] as string[], folders: [] as string[] };
  for (const entry of entries) {
    const { name } = entry;
    if (!name.startsWith(prefix) || name <= after) continue;
    const target = entry.isSymbolicLink() ? await stat(`${folder}/${name}`).catch(() => entry) : entry;
    found[target.isDirectory() ? 'folders' : 'files'].push(name);
  }
  return { files: found.files.sort(), folders: found.folders.sort() };
}

/** Caches listings by prefix that found nothing, with the folder's ctime, since every poll repeats them. */
const fruitless = new Map<string, number>();

export const localStorage: Storage = {
  read: (path, range) => (range ? readRange(path, ...range) : readFile(path)).catch((error) => fail(path, error)),

  async stat(path) {
    const { size, mtimeMs } = await stat(path).catch((error) => fail(path, error));
    return { size, stamp: `${size} ${mtimeMs}` };
  },

  async list(folder, only) {
    if (!only?.prefix) return list(folder, only);
    const [key, now] = [`${folder}/${only.prefix}`, Date.now()];
    const changed = (await stat(folder).catch(() => undefined))?.ctimeMs ?? Number.NaN;
    if (fruitless.get(key) === changed) return { files: [], folders: [] };
    const found = await list(folder, only);
    if (fruitless.size >= 1000) fruitless.clear();
    if (found.files.length + found.folders.length === 0 && now - changed > SETTLE_MILLIS) fruitless.set(key, changed);
    return found;
  },

  close() {},
};
