import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { messageOf, UserError } from '@logbuddy/base';
import Connection from 'libsql';
import { createWhole, identityOf } from './files.ts';
import { MIGRATIONS } from './migrations.ts';
import type { Parameter, Sql, Statement, WriteOptions } from './sql.ts';

/** The setting that names the store into which this one was copied. */
export const MOVED = 'movedTo';
export const STORE_FILE = 'logbuddy.db';
/** "LBDY", in SQLite's header. */
const APPLICATION_ID = 0x4c424459;
/** A full check reads every page. A larger store starts at once, and damage shows when its page is read. */
const MAX_CHECKED_BYTES = 256 << 20;
const WATCH_MILLIS = 1000;
const WAL = 'PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216';
const RECLAIM = 'PRAGMA incremental_vacuum';
/** A storm writes all over three indexes of hashes. SQLite's default of 2 MiB has it read and write their pages again and again. */
const CACHE_KIB = 16 << 10;

/**
 * To undo one failed statement of many rows, SQLite first copies each page that the statement changes. Any failure undoes
 * the whole transaction here, and `OR ROLLBACK` says so.
 */
const translated = (sql: string) =>
  sql.replace(/^(INSERT|UPDATE) (?!OR )/, '$1 OR ROLLBACK ').replaceAll('IN ?', 'IN (SELECT value FROM json_each(?))');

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
    object: 'json_object',
  };
  readonly file: string;
  #connection!: Connection.Database;
  #synced = true;
  #statements = new Map<string, Connection.Statement>();
  /** The inode numbers of the open file and of its write-ahead log. */
  #identities: (bigint | undefined)[] = [];
  #watch: { timer: NodeJS.Timeout; tell(trouble: string): void } | undefined;

  constructor(dir: string) {
    this.file = join(dir, STORE_FILE);
    try {
      mkdirSync(dir, { recursive: true, mode: 0o700 });
      if (!existsSync(this.file)) create(this.file);
      this.#connection = connect(this.file);
      const version = this.#check();
      this.#openLog(() => migrate(this.#connection, version));
    } catch (error) {
      throw this.#explain(error, dir);
    }
  }

  /** Checks every second that the store's files are still in place, and reports through `tell` if they are not. */
  watch(tell: (trouble: string) => void): void {
    let told: string | undefined;
    const look = () => {
      try {
        this.#keepInPlace();
      } catch (error) {
        if (told !== messageOf(error)) tell(messageOf(error));
        told = messageOf(error);
      }
    };
    this.#watch = { timer: setInterval(look, WATCH_MILLIS).unref(), tell };
  }

  async all<Row>(sql: string, ...parameters: Parameter[]): Promise<Row[]> {
    return this.#prepare(sql).all(parameters.map(bound)) as Row[];
  }

  /** Reads the rows one at a time, for a table that may not fit in memory. */
  rows<Row>(sql: string): Iterable<Row> {
    return this.#prepare(sql).iterate([]) as Iterable<Row>;
  }

  async write(statements: Iterable<Statement>, { synced }: WriteOptions = {}): Promise<void> {
    this.#keepInPlace();
    this.#transaction(() => {
      for (const [sql, ...parameters] of statements) {
        // This pragma frees one page for each row that is read from it.
        if (sql === RECLAIM) this.#prepare(sql).all([]);
        else this.#prepare(sql).run(parameters.map(bound));
      }
    }, synced);
  }

  /** There are no leases to lose: the file's lock keeps every other process out. */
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
    clearInterval(this.#watch?.timer);
    try {
      this.#keepInPlace();
      // Folds the log into the file and gives up the lock, which the driver would do only at garbage collection.
      this.#connection.exec('PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL; PRAGMA user_version');
    } catch {
      // A full disk has no room for that, and every commit is in the log, which the next start reads.
      if (identityOf(this.file) !== this.#identities[0])
        throw new UserError(`the store ${this.file} was moved, deleted or replaced while in use`, 1);
    } finally {
      this.#connection.close();
    }
  }

  #openLog(first = () => {}): void {
    this.#connection.exec(WAL);
    this.#synced = true;
    this.#transaction(first);
    this.#identities = [identityOf(this.file), identityOf(`${this.file}-wal`)];
  }

  /**
   * Writes the store's files again if they were moved or deleted. SQLite would go on writing to the deleted files, and
   * the next start would then send every alert again.
   */
  #keepInPlace(): void {
    const { file } = this;
    const [main, log] = [identityOf(file), identityOf(`${file}-wal`)];
    if (main === this.#identities[0] && log === this.#identities[1]) return;
    if (main !== undefined && main !== this.#identities[0]) {
      throw new Error(`the store ${file} was replaced while in use: start LogBuddy again to go on from the new one`);
    }
    try {
      if (main === undefined) this.#writeAgain(log === this.#identities[1]);
      else this.#connection.exec('PRAGMA journal_mode = DELETE');
      this.#openLog();
    } catch (error) {
      throw new Error(`the store ${file} was moved or deleted, and cannot be written again: ${messageOf(error)}`);
    }
    this.#watch?.tell(
      `the store ${file} was moved or deleted while in use, and has been written again with nothing lost. ` +
        'To start afresh, stop LogBuddy first',
    );
  }

  /** Copies the open store back to its path, and switches to the copy. */
  #writeAgain(isLogLeft: boolean): void {
    mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 });
    if (isLogLeft) rmSync(`${this.file}-wal`, { force: true });
    createWhole(this.file, (draft) => this.#connection.prepare('VACUUM INTO ?').run([draft]));
    const copy = connect(this.file);
    this.#connection.close();
    this.#statements.clear();
    this.#connection = copy;
    this.#identities = [identityOf(this.file)];
  }

  #prepare(sql: string): Connection.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#connection.prepare(translated(sql));
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  /** Throws if the file is damaged, too new or moved to PostgreSQL. Returns its format version. */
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

function connect(file: string): Connection.Database {
  const connection = new Connection(file);
  // The operating system drops this lock when the process ends, however it ends.
  connection.exec('PRAGMA locking_mode = EXCLUSIVE');
  connection.exec(`PRAGMA cache_size = -${CACHE_KIB}`);
  return connection;
}

function migrate(connection: Connection.Database, version: number): void {
  if (version === MIGRATIONS.length) return;
  connection.exec(`${MIGRATIONS.slice(version).join(';')}; PRAGMA user_version = ${MIGRATIONS.length}`);
}

function create(file: string): void {
  if (existsSync(`${file}-wal`)) throw new DamagedStore(file, 'it is missing, but its write-ahead log is there');
  createWhole(file, (draft) => {
    const connection = new Connection(draft);
    connection.exec(`PRAGMA auto_vacuum = INCREMENTAL; PRAGMA application_id = ${APPLICATION_ID}`);
    connection.close();
  });
}
