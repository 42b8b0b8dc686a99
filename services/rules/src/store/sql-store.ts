import { crc32 } from 'node:zlib';
import type { Json } from '@logbuddy/base';
import { leaseOf, type Sql, type Statement, valueIn } from './sql.ts';
import { SqlHistory } from './sql-history.ts';
import { SqlIncidents } from './sql-incidents.ts';
import { SqlOutbox } from './sql-outbox.ts';
import { recording } from './sql-recording.ts';
import { changingStreams, SqlStreams } from './sql-streams.ts';
import type { Commit, SavedSource, SourceCommit, Store } from './store.ts';

const SET_SETTING = 'INSERT INTO settings VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value';

/** The store, on either database. */
export class SqlStore implements Store {
  readonly history: SqlHistory;
  readonly incidents: SqlIncidents;
  readonly outbox: SqlOutbox;
  readonly streams: SqlStreams;
  #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
    this.history = new SqlHistory(db);
    this.incidents = new SqlIncidents(db);
    this.outbox = new SqlOutbox(db);
    this.streams = new SqlStreams(db);
  }

  async sourceNames(): Promise<string[]> {
    return (await this.#db.all<{ name: string }>('SELECT name FROM sources ORDER BY name')).map(({ name }) => name);
  }

  async load(source: string): Promise<SavedSource | undefined> {
    // One statement sees one moment, even while another rule service commits.
    const [head, ...pieces] = await this.#db.all<{ journal: number; bytes: ArrayBuffer; progress: string }>(
      `SELECT 0 AS id, 0 AS journal, NULL AS bytes, progress FROM sources WHERE name = ?
       UNION ALL SELECT id, journal, bytes, NULL FROM state WHERE source = ? ORDER BY id`,
      ...[source, source],
    );
    if (!head) return undefined;
    const saved: SavedSource = { progress: JSON.parse(head.progress), snapshot: [], journal: [] };
    for (const { journal, bytes } of pieces) (journal ? saved.journal : saved.snapshot).push(Buffer.from(bytes));
    return saved;
  }

  confirmLease(source: string): Promise<void> {
    return this.#db.confirm(leaseOf(source));
  }

  async positions(source: string): Promise<Record<string, Json>> {
    const sql = 'SELECT part, position FROM positions WHERE source = ?';
    const rows = await this.#db.all<{ part: string; position: string }>(sql, source);
    return Object.fromEntries(rows.map(({ part, position }) => [part, JSON.parse(position)]));
  }

  commit(commit: Commit): Promise<void> {
    return this.#db.write(this.#committing(commit), { lease: commit.sources.map(({ source }) => leaseOf(source)) });
  }

  async setting(name: string): Promise<Json | undefined> {
    const text = await this.#settingText(name);
    return text === undefined ? undefined : JSON.parse(text);
  }

  setSetting(name: string, value: Json): Promise<void> {
    return this.#db.write([[SET_SETTING, name, JSON.stringify(value)]]);
  }

  async changeSetting(name: string, change: (value: Json | undefined) => Json): Promise<Json> {
    for (let before = await this.#settingText(name); ; ) {
      const value = change(before === undefined ? undefined : JSON.parse(before));
      const text = JSON.stringify(value);
      await this.#db.write([[`${SET_SETTING} WHERE settings.value = ?`, name, text, before ?? null]]);
      before = await this.#settingText(name);
      if (before === text) return value;
    }
  }

  close(): Promise<void> {
    return this.#db.close();
  }

  #settingText(name: string): Promise<string | undefined> {
    return valueIn(this.#db, 'SELECT value FROM settings WHERE name = ?', name);
  }

  *#committing({ sources, outgoing, now }: Commit): Generator<Statement> {
    for (const source of sources) yield* this.#saving(source);
    yield* recording(this.#db, outgoing, now);
  }

  *#saving({
    source,
    progress,
    positions = {},
    freshPositions,
    snapshot,
    journal,
    streams,
  }: SourceCommit): Generator<Statement> {
    const append = (bytes: Buffer, isJournal: 0 | 1): Statement => [
      'INSERT INTO state (source, journal, checksum, bytes) VALUES (?, ?, ?, ?)',
      ...[source, isJournal, crc32(bytes), bytes],
    ];
    yield [
      'INSERT INTO sources VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET progress = excluded.progress',
      ...[source, JSON.stringify(progress)],
    ];
    if (freshPositions) yield ['DELETE FROM positions WHERE source = ?', source];
    const move =
      'INSERT INTO positions VALUES (?, ?, ?) ON CONFLICT (source, part) DO UPDATE SET position = excluded.position';
    for (const [part, position] of Object.entries(positions)) {
      if (position === null) yield ['DELETE FROM positions WHERE source = ? AND part = ?', source, part];
      else yield [move, source, part, JSON.stringify(position)];
    }
    if (snapshot) yield ['DELETE FROM state WHERE source = ?', source];
    for (const piece of snapshot ?? []) yield append(piece, 0);
    if (journal) yield append(journal, 1);
    if (streams) yield* changingStreams(source, streams);
  }
}
