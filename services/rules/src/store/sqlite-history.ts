import type { Message } from '@logbuddy/notify';
import type { Database } from './database.ts';
import type { Detail, History, HistoryQuery, Outgoing, Receipt, Recorded } from './outbox.ts';
import { Catalogue } from './sqlite-catalogue.ts';
import { addDelivery } from './sqlite-outbox.ts';
import { AMONG, pageOf } from './sqlite-queries.ts';

/** One pruning holds up commits for some tens of milliseconds at most. */
const PRUNED_AT_ONCE = 2000;

interface Row {
  id: number;
  silenced: number;
  body: string;
}

const ROW = 'seq AS id, silenced, body';

function recorded({ body, silenced }: Row): Recorded {
  return { ...JSON.parse(body), ...(silenced && { silenced: true }) };
}

export class SqliteHistory implements History {
  #db: Database;
  #catalogue: Catalogue;

  constructor(db: Database) {
    this.#db = db;
    this.#catalogue = new Catalogue(db);
  }

  /** Within the transaction that commits the lines behind them. */
  add(outgoing: Outgoing[], now: number): void {
    const entering = this.#catalogue.entering();
    for (const { message, endpoints, silenced, lasting } of outgoing) {
      const { id, key, status, timestamp } = message;
      const [kind, time] = [entering.kindOf(message), Date.parse(timestamp)];
      const { id: seq } = this.#db.run(
        'INSERT INTO notifications (id, kind, time, created_at, silenced, endpoints, body) VALUES (?, ?, ?, ?, ?, ?, ?)',
        ...[id, kind, time, now, Number(silenced), JSON.stringify(endpoints), JSON.stringify(message)],
      );
      entering.count(kind, time, seq);
      if (status === 'resolved') this.#db.run('DELETE FROM firing WHERE key = ?', key);
      else if (lasting)
        this.#db.run('INSERT OR REPLACE INTO firing VALUES (?, ?, ?, ?, ?)', key, seq, Number(silenced), kind, time);
      for (const endpoint of endpoints) addDelivery(this.#db, endpoint, message, seq, now);
    }
    entering.finish();
  }

  async record(outgoing: Outgoing[], now: number): Promise<void> {
    this.#db.transaction(() => this.add(outgoing, now));
  }

  async page(query: HistoryQuery) {
    const seqs = this.#catalogue.newest({ ...query, limit: query.limit + 1 });
    const sql = `SELECT ${ROW} FROM notifications WHERE seq ${AMONG} ORDER BY seq DESC`;
    return pageOf(this.#db.all<Row>(sql, JSON.stringify(seqs)), query.limit, recorded);
  }

  async find(id: string): Promise<Detail | undefined> {
    const [row] = this.#db.all<Row & { createdAt: number; active: number }>(
      `SELECT ${ROW}, created_at AS createdAt, seq IN (SELECT notification FROM firing) AS active
       FROM notifications WHERE notifications.id = ? ORDER BY seq DESC LIMIT 1`,
      id,
    );
    if (!row) return undefined;
    const receipts = this.#db.all<Omit<Receipt, 'at'> & { at: number }>(
      `SELECT endpoint, outcome AS state, at, attempts, NULL AS id, NULL AS reason FROM receipts WHERE notification = ?
       UNION ALL SELECT endpoint, state, created_at, attempts, CAST(id AS TEXT), reason FROM deliveries
       WHERE notification = ? ORDER BY endpoint`,
      ...[row.id, row.id],
    );
    return {
      notification: recorded(row),
      active: row.active === 1,
      recordedAt: new Date(row.createdAt).toISOString(),
      deliveries: receipts.map(({ at, id, reason, ...receipt }) => ({
        ...receipt,
        at: new Date(at).toISOString(),
        id: id ?? undefined,
        reason: reason ?? undefined,
      })),
    };
  }

  async tallies(query: Parameters<History['tallies']>[0]) {
    return this.#catalogue.tallies(query);
  }

  async end(): Promise<number> {
    return this.#db.value<number>('SELECT max(seq) FROM notifications') ?? 0;
  }

  async after(place: number, limit: number) {
    const rows = this.#db.all<Row>(`SELECT ${ROW} FROM notifications WHERE seq > ? ORDER BY seq LIMIT ?`, place, limit);
    return rows.map((row) => ({ place: row.id, notification: recorded(row) }));
  }

  async firing(keys: string[]) {
    const rows = this.#db.all<{ key: string; silenced: number; endpoints: string }>(
      `SELECT key, firing.silenced, endpoints FROM firing JOIN notifications ON seq = notification
       WHERE key IN (SELECT value FROM json_each(?))`,
      JSON.stringify(keys),
    );
    return new Map(
      rows.map((row) => [row.key, { endpoints: JSON.parse(row.endpoints), silenced: row.silenced === 1 }]),
    );
  }

  async anyFiring(source: string, alertName: string): Promise<boolean> {
    const sql = 'SELECT 1 FROM firing WHERE kind IN (SELECT kind FROM kinds WHERE source = ? AND alert = ?) LIMIT 1';
    return this.#db.value(sql, source, alertName) !== undefined;
  }

  async silenced(afterKey: string, limit: number): Promise<Message[]> {
    const sql = `SELECT body FROM firing JOIN notifications ON seq = notification
      WHERE firing.silenced = 1 AND key > ? ORDER BY key LIMIT ?`;
    return this.#db.all<{ body: string }>(sql, afterKey, limit).map(({ body }) => JSON.parse(body));
  }

  async release(outgoing: Pick<Outgoing, 'message' | 'endpoints'>[], now: number): Promise<void> {
    const db = this.#db;
    db.transaction(() => {
      for (const { message, endpoints } of outgoing) {
        const seq = db.value<number>('SELECT notification FROM firing WHERE key = ?', message.key)!;
        db.run('UPDATE firing SET silenced = 0 WHERE key = ?', message.key);
        db.run('UPDATE notifications SET silenced = 0, endpoints = ? WHERE seq = ?', JSON.stringify(endpoints), seq);
        for (const endpoint of endpoints) addDelivery(db, endpoint, message, seq, now);
      }
    });
  }

  async addOverview(id: string, aiOverview: string): Promise<void> {
    const sql = 'SELECT seq, body FROM notifications WHERE id = ? ORDER BY seq DESC LIMIT 1';
    const [row] = this.#db.all<{ seq: number; body: string }>(sql, id);
    if (!row) return;
    const body = JSON.stringify({ ...JSON.parse(row.body), aiOverview });
    this.#db.transaction(() => this.#db.run('UPDATE notifications SET body = ? WHERE seq = ?', body, row.seq));
  }

  async prune(before: number, most: { notifications: number; deadLetters: number }): Promise<boolean> {
    const db = this.#db;
    const oldest = (sql: string, lastOverLimit: number) => {
      const due = `SELECT id FROM (${sql} ORDER BY 1 LIMIT ${PRUNED_AT_ONCE}) WHERE created_at < ? OR id <= ?`;
      return db.all<{ id: number }>(due, before, lastOverLimit).map(({ id }) => id);
    };
    const dead = "FROM deliveries WHERE state = 'dead'";
    const notifications = oldest(
      'SELECT seq AS id, created_at FROM notifications WHERE seq NOT IN (SELECT notification FROM firing)',
      (db.value<number>('SELECT max(seq) FROM notifications') ?? 0) - most.notifications,
    );
    const letters = oldest(
      `SELECT id, created_at ${dead}`,
      db.value<number>(`SELECT id ${dead} ORDER BY id DESC LIMIT 1 OFFSET ?`, most.deadLetters) ?? 0,
    );
    if (notifications.length + letters.length === 0) return false;
    db.transaction(() => {
      db.run(`DELETE FROM deliveries WHERE id ${AMONG}`, JSON.stringify(letters));
      db.run(
        `UPDATE deliveries SET body = (SELECT body FROM notifications WHERE seq = notification), notification = NULL
         WHERE body IS NULL AND notification ${AMONG}`,
        JSON.stringify(notifications),
      );
      this.#catalogue.forget(notifications);
      db.run(`DELETE FROM receipts WHERE notification ${AMONG}`, JSON.stringify(notifications));
      db.run(`DELETE FROM notifications WHERE seq ${AMONG}`, JSON.stringify(notifications));
      db.all('PRAGMA incremental_vacuum');
    });
    return true;
  }
}
