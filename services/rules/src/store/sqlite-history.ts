import type { Message } from '@logbuddy/notify';
import type { Database } from './database.ts';
import type { History, HistoryQuery, Outgoing } from './outbox.ts';
import { addDelivery } from './sqlite-outbox.ts';
import { conditionsOf, pageOf } from './sqlite-queries.ts';

/** One pruning holds up commits for some tens of milliseconds at most. */
const PRUNED_AT_ONCE = 2000;

const CONDITIONS = {
  source: 'source = ?',
  alertName: 'alert = ?',
  status: 'status = ?',
  from: 'time >= ?',
  to: 'time < ?',
  cursor: 'seq < ?',
};

export class SqliteHistory implements History {
  #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Within the transaction that commits the lines behind them. */
  add(outgoing: Outgoing[], now: number): void {
    for (const { message, endpoints, silenced, lasting } of outgoing) {
      const { id, key, status, dataSource, alertName, timestamp } = message;
      const { id: seq } = this.#db.run(
        `INSERT INTO notifications (id, source, alert, status, time, created_at, silenced, endpoints, body)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        ...[id, dataSource, alertName, status, Date.parse(timestamp), now, Number(silenced)],
        ...[JSON.stringify(endpoints), JSON.stringify(message)],
      );
      if (status === 'resolved') this.#db.run('DELETE FROM firing WHERE key = ?', key);
      else if (lasting) this.#db.run('INSERT OR REPLACE INTO firing VALUES (?, ?, ?)', key, seq, Number(silenced));
      for (const endpoint of endpoints) addDelivery(this.#db, endpoint, message, seq, now);
    }
  }

  async record(outgoing: Outgoing[], now: number): Promise<void> {
    this.#db.transaction(() => this.add(outgoing, now));
  }

  async page(query: HistoryQuery) {
    const [where, parameters] = conditionsOf(CONDITIONS, query);
    const active = query.active ? 'AND seq IN (SELECT notification FROM firing)' : '';
    const rows = this.#db.all<{ id: number; silenced: number; body: string }>(
      `SELECT seq AS id, silenced, body FROM notifications WHERE ${where} ${active} ORDER BY seq DESC LIMIT ?`,
      ...parameters,
      query.limit + 1,
    );
    return pageOf(rows, query.limit, ({ body, silenced }) => ({
      ...JSON.parse(body),
      ...(silenced && { silenced: true }),
    }));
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
    const sql =
      'SELECT 1 FROM firing CROSS JOIN notifications ON seq = notification WHERE source = ? AND alert = ? LIMIT 1';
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
    // It is among the newest, so this needs no index.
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
    const among = 'IN (SELECT value FROM json_each(?))';
    db.transaction(() => {
      db.run(`DELETE FROM deliveries WHERE id ${among}`, JSON.stringify(letters));
      db.run(
        `UPDATE deliveries SET body = (SELECT body FROM notifications WHERE seq = notification), notification = NULL
         WHERE body IS NULL AND notification ${among}`,
        JSON.stringify(notifications),
      );
      db.run(`DELETE FROM notifications WHERE seq ${among}`, JSON.stringify(notifications));
      db.all('PRAGMA incremental_vacuum');
    });
    return true;
  }
}
