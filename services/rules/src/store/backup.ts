// Backups of a data folder. While the rule service runs, it holds the store's lock, and so must help: it moves every commit
// into the main file and then leaves that file alone, writing only to the write-ahead log. Another process copies the file
// meanwhile, so that the service never waits for the copy.
import { chmodSync, copyFileSync, existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '@logbuddy/base';
import Connection from 'libsql';
import { STORE_FILE } from './database.ts';
import { createWhole } from './files.ts';
import type { Sql } from './sql.ts';

/** A backup that was killed never says that it is over, and the write-ahead log must not grow for ever. */
const LONGEST_PAUSE_MILLIS = 15 * 60_000;
/** SQLite's default. */
const CHECKPOINT_PAGES = 1000;

/** Changes whenever the file does. */
function versionOf(file: string): string {
  const { ino, size, mtimeNs } = statSync(file, { bigint: true });
  return `${ino}-${size}-${mtimeNs}`;
}

/** The rule service's part in a backup: it pauses SQLite's checkpoints, which are the only writes to the main file. */
export class Checkpoints {
  readonly #db: Sql & { file: string };
  #timer: NodeJS.Timeout | undefined;

  constructor(db: Sql & { file: string }) {
    this.#db = db;
  }

  /** Returns the version of the main file, which then holds every commit so far. */
  async pause(): Promise<string> {
    await this.#db.all('PRAGMA wal_autocheckpoint = 0');
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.resume().catch(() => {}), LONGEST_PAUSE_MILLIS).unref();
    const [{ busy } = { busy: 0 }] = await this.#db.all<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)');
    if (busy) throw new Error('the store is busy: try again');
    return versionOf(this.#db.file);
  }

  async resume(): Promise<void> {
    clearTimeout(this.#timer);
    await this.#db.all(`PRAGMA wal_autocheckpoint = ${CHECKPOINT_PAGES}`);
  }
}

/** Writes a checked copy of the store in `dataDir` to `target`, whole or not at all. `service` is used only if the store is locked. */
export async function backUp(
  dataDir: string,
  target: string,
  service: Pick<Checkpoints, 'pause' | 'resume'>,
): Promise<void> {
  const file = join(dataDir, STORE_FILE);
  if (!existsSync(file)) throw new UserError(`there is no store in ${dataDir}: name the data folder with --data`);
  if (existsSync(target)) throw new UserError(`${target} exists already`);
  try {
    if (copyUnlocked(file, target)) return;
    const version = await service.pause();
    try {
      if (versionOf(file) !== version) throw new Error(`the rule service that answered does not use ${dataDir}`);
      createWhole(target, (draft) => {
        copyFileSync(file, draft);
        if (versionOf(file) !== version) throw new Error('the store changed while it was copied: try again');
        finish(draft);
      });
    } finally {
      await service.resume().catch(() => {});
    }
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`no backup was written: ${messageOf(error)}`, 1);
  }
}

/** False if a rule service has the store. It is not opened as a `Database`, which would migrate it. */
function copyUnlocked(file: string, target: string): boolean {
  const connection = new Connection(file);
  try {
    connection.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA user_version');
    createWhole(target, (draft) => {
      connection.prepare('VACUUM INTO ?').run([draft]);
      finish(draft);
    });
    return true;
  } catch (error) {
    if (/database is locked/.test(messageOf(error))) return false;
    throw error;
  } finally {
    connection.close();
  }
}

/** Checks a copy, and makes it one file that only its owner can read. */
function finish(copy: string): void {
  chmodSync(copy, 0o600);
  const connection = new Connection(copy);
  try {
    connection.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = DELETE');
    const [verdict] = Object.values(connection.prepare('PRAGMA quick_check(1)').all([])[0] as object);
    if (verdict !== 'ok') throw new Error(`the store is damaged (${verdict})`);
  } finally {
    connection.close();
    for (const ending of ['-wal', '-journal']) rmSync(copy + ending, { force: true });
  }
}
