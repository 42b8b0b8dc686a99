import { open, readdir, readFile, stat } from 'node:fs/promises';
import { messageOf } from '@logbuddy/base';
import { MissingFile, TableError } from '../table.ts';
import type { Storage } from './storage.ts';

function fail(path: string, error: NodeJS.ErrnoException): never {
  throw error.code === 'ENOENT' ? new MissingFile(path) : new TableError(`cannot read ${path}: ${messageOf(error)}`);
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

export const localStorage: Storage = {
  read: (path, range) => (range ? readRange(path, ...range) : readFile(path)).catch((error) => fail(path, error)),

  async stat(path) {
    const { size, mtimeMs } = await stat(path).catch((error) => fail(path, error));
    return { size, stamp: `${size} ${mtimeMs}` };
  },

  async list(folder, { prefix = '', after = '' } = {}) {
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
  },

  close() {},
};
