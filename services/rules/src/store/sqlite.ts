import { crc32 } from 'node:zlib';
import type { Json } from '@logbuddy/base';
import { Database } from './database.ts';
import { SqliteHistory } from './sqlite-history.ts';
import { SqliteOutbox } from './sqlite-outbox.ts';
import type { Commit, SavedSource, Store } from './store.ts';

export class SqliteStore implements Store {
  readonly history: SqliteHistory;
  readonly outbox: SqliteOutbox;
  #db: Database;

  constructor(dir: string) {
    this.#db = new Database(dir);
    this.history = new SqliteHistory(this.#db);
    this.outbox = new SqliteOutbox(this.#db);
  }

  async sourceNames(): Promise<string[]> {
    return this.#db.all<{ name: string }>('SELECT name FROM sources').map(({ name }) => name);
  }

  async load(source: string): Promise<SavedSource | undefined> {
    const progress = this.#db.value<string>('SELECT progress FROM sources WHERE name = ?', source);
    if (progress === undefined) return undefined;
    const saved: SavedSource = { progress: JSON.parse(progress), snapshot: [], journal: [] };
    const sql = 'SELECT journal, bytes FROM state WHERE source = ? ORDER BY id';
    for (const { journal, bytes } of this.#db.all<{ journal: number; bytes: ArrayBuffer }>(sql, source)) {
      (journal ? saved.journal : saved.snapshot).push(Buffer.from(bytes));
    }
    return saved;
  }

  async positions(source: string): Promise<Record<string, Json>> {
    const rows = this.#db.all<{ part: string; position: string }>(
      'SELECT part, position FROM positions WHERE source = ?',
      source,
    );
    return Object.fromEntries(rows.map(({ part, position }) => [part, JSON.parse(position)]));
  }

  async commit({
    source,
    progress,
    positions = {},
    freshPositions,
    snapshot,
    journal = [],
    outgoing,
    now,
  }: Commit): Promise<void> {
    const db = this.#db;
    const append = (bytes: Buffer, isJournal: 0 | 1) =>
      db.run(
        'INSERT INTO state (source, journal, checksum, bytes) VALUES (?, ?, ?, ?)',
        source,
        isJournal,
        crc32(bytes),
        bytes,
      );
    db.transaction(() => {
      db.run('INSERT OR REPLACE INTO sources VALUES (?, ?)', source, JSON.stringify(progress));
      if (freshPositions) db.run('DELETE FROM positions WHERE source = ?', source);
      for (const [part, position] of Object.entries(positions)) {
        if (position === null) db.run('DELETE FROM positions WHERE source = ? AND part = ?', source, part);
        else db.run('INSERT OR REPLACE INTO positions VALUES (?, ?, ?)', source, part, JSON.stringify(position));
      }
      if (snapshot) db.run('DELETE FROM state WHERE source = ?', source);
      for (const piece of snapshot ?? []) append(piece, 0);
      for (const record of journal) append(record, 1);
      this.history.add(outgoing, now);
    });
  }

  async setting(name: string): Promise<Json | undefined> {
    const value = this.#db.value<string>('SELECT value FROM settings WHERE name = ?', name);
    return value === undefined ? undefined : JSON.parse(value);
  }

  async setSetting(name: string, value: Json): Promise<void> {
    this.#db.transaction(() =>
      this.#db.run('INSERT OR REPLACE INTO settings VALUES (?, ?)', name, JSON.stringify(value)),
    );
  }

  async close(): Promise<void> {
    this.#db.close();
  }
}
