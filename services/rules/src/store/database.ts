import { randomUUID } from 'node:crypto';
import { chmodSync, existsSync, linkSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { messageOf, UserError } from '@logbuddy/base';
import Connection from 'libsql';
import { MIGRATIONS } from './migrations.ts';
import type { Parameter, Sql, Statement, WriteOptions } from './sql.ts';

/** The setting that names the store into which this one was copied. */
export const MOVED = 'movedTo';
export const STORE_FILE = 'logbuddy.db';
/** "LBDY", in SQLite's header. */
const APPLICATION_ID = 0x4c424459;
/** A full check reads every page. A larger store starts at once, and damage shows when its page is read. */
const MAX_CHECKED_BYTES = 256 << 20;
const RECLAIM = 'PRAGMA incremental_vacuum';

const bound = (value: Parameter) => (Array.isArray(value) ? JSON.stringify(value) : value);

class DamagedStore extends UserError {
  constructor(file: string, cause: string) {
    super(
      `the store ${file} is damaged (${cause}) and was left as it is. Restore the data folder from a backup, or move it ` +
        'away to start afresh, which reads every source from its start again',
      1,
    );
  }
}

/** The data folder's SQLite file: locked to this process, checked, and at today's format version. */
export class Database implements Sql {
  readonly dialect: Sql['dialect'] = {
    inOrder: [],
    reclaim: [[RECLAIM]],
    list: (column) => `json_group_array(${column})`,
  };
  readonly file: string;
  #connection!: Connection.Database;
  #synced = true;
  #statements = new Map<string, Connection.Statement>();

  constructor(dir: string) {
    this.file = join(dir, STORE_FILE);
    try {
      mkdirSync(dir, { recursive: true, mode: 0o700 });
      if (!existsSync(this.file)) create(this.file);
      this.#connection = new Connection(this.file);
      // The operating system drops this lock when the process ends, however it ends.
      this.#connection.exec('PRAGMA locking_mode = EXCLUSIVE');
      const version = this.#check();
      this.#connection.exec(
        'PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216',
      );
      this.#transaction(() => migrate(this.#connection, version));
    } catch (error) {
      throw this.#explain(error, dir);
    }
  }

  async all<Row>(sql: string, ...parameters: Parameter[]): Promise<Row[]> {
    return this.#prepare(sql).all(parameters.map(bound)) as Row[];
  }

  /** Reads one at a time. */
  rows<Row>(sql: string): Iterable<Row> {
    return this.#prepare(sql).iterate([]) as Iterable<Row>;
  }

  async write(statements: Iterable<Statement>, { synced }: WriteOptions = {}): Promise<void> {
    this.#transaction(() => {
      for (const [sql, ...parameters] of statements) {
        // A pragma works only as its rows are read.
        if (sql === RECLAIM) this.#prepare(sql).all([]);
        else this.#prepare(sql).run(parameters.map(bound));
      }
    }, synced);
  }

  /** The file's lock is its one lease. */
  async confirm(): Promise<void> {}

  #value<T>(sql: string): T | undefined {
    return Object.values(this.#prepare(sql).all([])[0] ?? {})[0] as T | undefined;
  }

  #transaction<T>(work: () => T, synced = true): T {
    if (synced !== this.#synced) this.#connection.exec(`PRAGMA synchronous = ${synced ? 'FULL' : 'NORMAL'}`);
    this.#synced = synced;
    this.#connection.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.#connection.exec('COMMIT');
      return result;
    } catch (error) {
      // SQLite has already rolled back after some errors, such as a full disk.
      if (this.#connection.inTransaction) this.#connection.exec('ROLLBACK');
      this.#statements.clear();
      throw error;
    }
  }

  async close(): Promise<void> {
    try {
      // Folds the log into the file and gives up the lock, which the driver would do only at garbage collection.
      this.#connection.exec('PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL; PRAGMA user_version');
    } catch {
      // A full disk has no room for that, and every commit is in the log, which the next start reads.
      if (!existsSync(this.file)) throw new UserError(`the store ${this.file} was moved or deleted while in use`, 1);
    } finally {
      this.#connection.close();
    }
  }

  #prepare(sql: string): Connection.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#connection.prepare(sql.replaceAll('IN ?', 'IN (SELECT value FROM json_each(?))'));
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  /** Returns the format version. */
  #check(): number {
    if (this.#value('PRAGMA application_id') !== APPLICATION_ID)
      throw new DamagedStore(this.file, 'it is not a LogBuddy store');
    const version = this.#value<number>('PRAGMA user_version')!;
    if (version > MIGRATIONS.length) {
      const versions = `format version ${version}; this one reads up to ${MIGRATIONS.length}`;
      throw new UserError(`the store ${this.file} was written by a newer LogBuddy (${versions})`, 1);
    }
    const verdict = statSync(this.file).size > MAX_CHECKED_BYTES ? 'ok' : this.#value<string>('PRAGMA quick_check(1)')!;
    if (verdict !== 'ok') throw new DamagedStore(this.file, verdict.split('\n').at(-1)!);
    const movedTo = version > 0 && this.#value<string>(`SELECT value FROM settings WHERE name = '${MOVED}'`);
    if (movedTo) {
      const advice = 'Going on from it would repeat alerts: set "store" in app.conf, or use a new data folder';
      throw new UserError(`the store ${this.file} was moved to ${JSON.parse(movedTo)}. ${advice}`, 1);
    }
    // SQLite checks its own structure, and not what the rows hold.
    type Piece = { source: string; checksum: number; bytes: ArrayBuffer };
    const pieces = version === 0 ? [] : this.rows<Piece>('SELECT source, checksum, bytes FROM state');
    for (const { source, checksum, bytes } of pieces) {
      if (crc32(Buffer.from(bytes)) !== checksum)
        throw new DamagedStore(this.file, `the state of "${source}" fails its checksum`);
    }
    return version;
  }

  #explain(error: unknown, dir: string): UserError {
    if (error instanceof UserError) return error;
    const cause = messageOf(error);
    if (/database is locked/.test(cause)) return new UserError(`another LogBuddy is using the data folder ${dir}`, 1);
    if (/malformed|not a database/.test(cause)) return new DamagedStore(this.file, cause);
    return new UserError(`cannot use the data folder ${dir}: ${cause}`, 1);
  }
}

function migrate(connection: Connection.Database, version: number): void {
  if (version === MIGRATIONS.length) return;
  connection.exec(`${MIGRATIONS.slice(version).join(';')}; PRAGMA user_version = ${MIGRATIONS.length}`);
}

/** A store appears whole or not at all, so an empty file is damage and never a fresh start. */
function create(file: string): void {
  if (existsSync(`${file}-wal`)) throw new DamagedStore(file, 'it is missing, but its write-ahead log is there');
  const draft = `${file}.${randomUUID()}`;
  try {
    const connection = new Connection(draft);
    // It holds log lines.
    chmodSync(draft, 0o600);
    connection.exec(`PRAGMA auto_vacuum = INCREMENTAL; PRAGMA application_id = ${APPLICATION_ID}`);
    connection.close();
    // Unlike a rename, a link never replaces a store that another process has just made. Some file systems have none.
    try {
      linkSync(draft, file);
    } catch {
      if (!existsSync(file)) renameSync(draft, file);
    }
  } finally {
    rmSync(draft, { force: true });
  }
}
