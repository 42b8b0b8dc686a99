import type { Message } from '@logbuddy/notify';
import type { Database, Parameter } from './database.ts';
import type { Change, Delivery, DeliveryFilter, DeliveryItem, Ending, Outbox } from './outbox.ts';
import { AMONG, conditionsOf, pageOf } from './sqlite-queries.ts';

const DELIVERY = `id, message_id AS messageId, key, source, alert, status, backfill, digest, created_at AS createdAt,
  attempts, failing_since AS failingSince`;
const BODY = 'coalesce(body, (SELECT body FROM notifications WHERE seq = notification)) AS body';
const OF_DELIVERY = 'seq = (SELECT notification FROM deliveries WHERE id = ?)';
const FILTERS = { id: 'id = ?', state: 'state = ?', endpoint: 'endpoint = ?', cursor: 'id < ?' };

const DESCRIBED = 'message_id, key, source, alert, status, backfill, digest, body';

/** The values of `DESCRIBED`. A message that is in history, at `seq`, is not stored a second time. */
function describe(message: Message, seq: number | null) {
  const { id, key, dataSource, alertName, status, backfill = false, digest } = message;
  const body = seq === null ? JSON.stringify(message) : null;
  return [id, key, dataSource, alertName, status, Number(backfill), digest?.reason ?? null, body];
}

/** Within a transaction. Returns its id. */
export function addDelivery(db: Database, endpoint: string, message: Message, seq: number | null, now: number): number {
  const sql = `INSERT INTO deliveries (endpoint, created_at, notification, ${DESCRIBED}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;
  return db.run(sql, endpoint, now, seq, ...describe(message, seq)).id;
}

function withBoolean<Row extends Delivery>(row: Row): Row {
  row.backfill = Boolean(row.backfill);
  return row;
}

export class SqliteOutbox implements Outbox {
  #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async endpoints(): Promise<string[]> {
    const sql = "SELECT endpoint FROM deliveries WHERE state = 'pending' UNION SELECT endpoint FROM threads";
    return this.#db.all<{ endpoint: string }>(sql).map(({ endpoint }) => endpoint);
  }

  async waiting(endpoint: string, after: number, limit: number): Promise<Delivery[]> {
    const sql = `SELECT ${DELIVERY} FROM deliveries WHERE state = 'pending' AND endpoint = ? AND id > ? ORDER BY id LIMIT ?`;
    return this.#db.all<Delivery>(sql, endpoint, after, limit).map(withBoolean);
  }

  async messages(ids: number[]): Promise<Message[]> {
    const messages = this.#parsed<Message>(
      `SELECT ${BODY} FROM deliveries WHERE id ${AMONG} ORDER BY id`,
      JSON.stringify(ids),
    );
    if (messages.length < ids.length) throw new Error('a delivery is no longer in the outbox');
    return messages;
  }

  async addressees(id: number): Promise<string[]> {
    const sql = `SELECT endpoints AS body FROM notifications WHERE ${OF_DELIVERY}`;
    return this.#parsed<string[]>(sql, id)[0] ?? [];
  }

  async memory(endpoint: string): ReturnType<Outbox['memory']> {
    return {
      threads: this.#parsed('SELECT state AS body FROM threads WHERE endpoint = ?', endpoint),
      pace: this.#parsed<never>('SELECT state AS body FROM paces WHERE endpoint = ?', endpoint)[0],
    };
  }

  async threadMessages(endpoint: string, keys: string[]): Promise<Message[]> {
    const sql = `SELECT body FROM threads WHERE endpoint = ? AND key ${AMONG} AND body IS NOT NULL`;
    return this.#parsed(sql, endpoint, JSON.stringify(keys));
  }

  async change(endpoint: string, changes: Change[]): Promise<void> {
    const applyAll = () => {
      for (const change of changes) this.#apply(endpoint, change);
    };
    this.#db.transaction(applyAll, false);
  }

  async page(query: Parameters<Outbox['page']>[0]) {
    const [where, parameters] = conditionsOf(FILTERS, query);
    type Row = Omit<DeliveryItem, 'id' | 'createdAt' | 'notification'> & {
      id: number;
      createdAt: number;
      body: string;
    };
    const rows = this.#db.all<Row>(
      `SELECT id, state, endpoint, created_at AS createdAt, attempts, reason, ${BODY} FROM deliveries
       WHERE id IN (SELECT id FROM deliveries WHERE ${where} ORDER BY id DESC LIMIT ?) ORDER BY id DESC`,
      ...parameters,
      query.limit + 1,
    );
    return pageOf(rows, query.limit, ({ body, ...row }) => ({
      ...row,
      id: String(row.id),
      createdAt: new Date(row.createdAt).toISOString(),
      notification: JSON.parse(body),
    }));
  }

  async revive(filter: DeliveryFilter, now: number) {
    const [where, parameters] = conditionsOf(FILTERS, { ...filter, state: 'dead' });
    const sql = `UPDATE deliveries SET state = 'pending', created_at = ?, attempts = min(attempts, 1), failing_since = NULL
      WHERE ${where} RETURNING endpoint, ${DELIVERY}`;
    const rows = this.#db.transaction(() => this.#db.all<Delivery & { endpoint: string }>(sql, now, ...parameters));
    return rows.map(withBoolean).sort((a, b) => a.id - b.id);
  }

  async purge(filter: DeliveryFilter): Promise<number> {
    const [where, parameters] = conditionsOf(FILTERS, filter);
    return this.#db.transaction(() => {
      this.#receipts('purged', where, ...parameters);
      return this.#db.run(`DELETE FROM deliveries WHERE ${where}`, ...parameters).changes;
    });
  }

  async counts(): Promise<{ pending: number; dead: number }> {
    const count = (state: string) => this.#db.value<number>('SELECT count(*) FROM deliveries WHERE state = ?', state)!;
    return { pending: count('pending'), dead: count('dead') };
  }

  async deadLetters(): ReturnType<Outbox['deadLetters']> {
    // With max(), SQLite takes `reason` from the row that has the maximum.
    return this.#db.all(
      `SELECT source, alert, endpoint, count(*) AS count, reason, max(id) AS newest FROM deliveries
       WHERE state = 'dead' GROUP BY source, alert, endpoint ORDER BY newest`,
    );
  }

  #parsed<T>(sql: string, ...parameters: (string | number)[]): T[] {
    return this.#db.all<{ body: string }>(sql, ...parameters).map(({ body }) => JSON.parse(body));
  }

  #receipts(ending: Ending, where: string, ...parameters: Parameter[]): void {
    const sql = `INSERT OR REPLACE INTO receipts
      SELECT notification, endpoint, ?, ?, attempts FROM deliveries WHERE ${where} AND +notification IS NOT NULL`;
    this.#db.run(sql, ending, Date.now(), ...parameters);
  }

  #apply(endpoint: string, change: Change): unknown {
    const db = this.#db;
    switch (change.kind) {
      case 'remove':
        this.#receipts(change.ending, `id ${AMONG}`, JSON.stringify(change.ids));
        return db.run(`DELETE FROM deliveries WHERE id ${AMONG}`, JSON.stringify(change.ids));
      case 'replace':
        return db.run(
          `UPDATE deliveries SET (${DESCRIBED}) = (?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?`,
          ...describe(change.message, null),
          change.id,
        );
      case 'attempt':
        return db.run('UPDATE deliveries SET attempts = ? WHERE id = ?', change.attempts, change.id);
      case 'fail':
        return db.run(
          'UPDATE deliveries SET failing_since = ?, reason = ? WHERE id = ?',
          change.failingSince,
          change.reason,
          change.id,
        );
      case 'bury':
        return db.run(
          `UPDATE deliveries SET state = 'dead', reason = ? WHERE id ${AMONG}`,
          change.reason,
          JSON.stringify(change.ids),
        );
      case 'lose': {
        const id = addDelivery(db, endpoint, change.message, null, change.now);
        return db.run("UPDATE deliveries SET state = 'dead', attempts = 1, reason = ? WHERE id = ?", change.reason, id);
      }
      case 'copy':
        return db.run(
          `INSERT INTO deliveries (endpoint, created_at, attempts, notification, ${DESCRIBED})
           SELECT ?, ?, min(attempts, 1), notification, ${DESCRIBED} FROM deliveries WHERE id = ?`,
          ...[change.endpoint, change.now, change.id],
        );
      case 'readdress':
        return db.run(
          `UPDATE notifications SET endpoints = ? WHERE ${OF_DELIVERY}`,
          JSON.stringify(change.endpoints),
          change.id,
        );
      case 'thread':
        return db.run(
          `INSERT INTO threads VALUES (?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET state = excluded.state, body = coalesce(excluded.body, body)`,
          ...[endpoint, change.thread.key, JSON.stringify(change.thread), JSON.stringify(change.message) ?? null],
        );
      case 'forget':
        return db.run('DELETE FROM threads WHERE endpoint = ? AND key = ?', endpoint, change.key);
      case 'pace':
        return db.run('INSERT OR REPLACE INTO paces VALUES (?, ?)', endpoint, JSON.stringify(change.state));
    }
  }
}
