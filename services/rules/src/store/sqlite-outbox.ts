import type { Notification } from '@logbuddy/engine';
import type { Database } from './database.ts';
import type { Delivery, Outbox } from './store.ts';

export class SqliteOutbox implements Outbox {
  #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Within the transaction that commits the lines behind the notification. */
  add(notification: number, key: string, endpoint: string, now: number): void {
    const sql =
      "INSERT INTO deliveries (notification, key, endpoint, state, created_at) VALUES (?, ?, ?, 'pending', ?)";
    this.#db.run(sql, notification, key, endpoint, now);
  }

  async endpoints(): Promise<string[]> {
    const rows = this.#db.all<{ endpoint: string }>("SELECT DISTINCT endpoint FROM deliveries WHERE state = 'pending'");
    return rows.map(({ endpoint }) => endpoint);
  }

  async waiting(endpoint: string, after: number, limit: number): Promise<Delivery[]> {
    const sql = `SELECT id, key, created_at AS createdAt, attempts, due_at AS dueAt FROM deliveries
      WHERE state = 'pending' AND endpoint = ? AND id > ? ORDER BY id LIMIT ?`;
    return this.#db.all<Delivery>(sql, endpoint, after, limit);
  }

  async notificationOf(delivery: number): Promise<Notification> {
    const sql = 'SELECT body FROM deliveries JOIN notifications ON seq = notification WHERE id = ?';
    return JSON.parse(this.#db.value<string>(sql, delivery)!);
  }

  async sent(delivery: number): Promise<void> {
    this.#db.run('DELETE FROM deliveries WHERE id = ?', delivery);
  }

  async postpone(delivery: number, dueAt: number, reason: string): Promise<void> {
    this.#db.run(
      'UPDATE deliveries SET attempts = attempts + 1, due_at = ?, reason = ? WHERE id = ?',
      dueAt,
      reason,
      delivery,
    );
  }

  async giveUp(delivery: number, reason: string): Promise<void> {
    this.#db.run(
      "UPDATE deliveries SET attempts = attempts + 1, state = 'dead', reason = ? WHERE id = ?",
      reason,
      delivery,
    );
  }

  async counts(): Promise<{ pending: number; dead: number }> {
    const count = (state: string) => this.#db.value<number>('SELECT count(*) FROM deliveries WHERE state = ?', state)!;
    return { pending: count('pending'), dead: count('dead') };
  }
}
