import type { Message } from '@logbuddy/notify';
import type { Detail, History, HistoryQuery, Outgoing, Receipt, Recorded } from './history.ts';
import { DELIVERY_LEASE, NEWEST_SEQ, pageOf, type Sql, type Statement, valueIn } from './sql.ts';
import { addingKinds, addingTallies, Catalogue, forgettingTallies, KIND, kindOf } from './sql-catalogue.ts';
import { addingDelivery } from './sql-outbox.ts';

/** One pruning holds up commits for some tens of milliseconds at most. */
const PRUNED_AT_ONCE = 2000;

interface Row {
  id: number;
  silenced: number;
  body: string;
}

const ROW = 'seq AS id, silenced, body';
const ADD = `INSERT INTO notifications (id, kind, time, created_at, silenced, endpoints, body) VALUES (?, ${KIND}, ?, ?, ?, ?, ?)`;
const ADD_FIRING = `INSERT INTO firing SELECT ?, seq, silenced, kind, time FROM notifications WHERE seq = ${NEWEST_SEQ}
  ON CONFLICT (key) DO UPDATE
  SET notification = excluded.notification, silenced = excluded.silenced, kind = excluded.kind, time = excluded.time`;
const IS_FIRING = 'EXISTS (SELECT 1 FROM firing WHERE notification = seq)';

function recorded({ body, silenced }: Row): Recorded {
  return { ...JSON.parse(body), ...(silenced && { silenced: true }) };
}

/** For the transaction that commits the lines behind them. */
export function* recording({ dialect }: Sql, outgoing: Outgoing[], now: number): Generator<Statement> {
  if (outgoing.length === 0) return;
  const messages = outgoing.map(({ message }) => message);
  yield* dialect.inOrder;
  yield* addingKinds(messages);
  for (const { message, endpoints, silenced, withheldFrom, lasting } of outgoing) {
    const { id, key, status, timestamp } = message;
    const texts = [JSON.stringify(withheldFrom ?? endpoints), JSON.stringify(message)];
    yield [ADD, id, ...kindOf(message), Date.parse(timestamp), now, Number(silenced), ...texts];
    if (status === 'resolved') yield ['DELETE FROM firing WHERE key = ?', key];
    else if (lasting) yield [ADD_FIRING, key];
    for (const endpoint of endpoints) yield addingDelivery(endpoint, message, now, [NEWEST_SEQ]);
  }
  yield* addingTallies(messages);
}

export class SqlHistory implements History {
  #db: Sql;
  #catalogue: Catalogue;

  constructor(db: Sql) {
    this.#db = db;
    this.#catalogue = new Catalogue(db);
  }

  record(outgoing: Outgoing[], now: number): Promise<void> {
    return this.#db.write(recording(this.#db, outgoing, now), { lease: DELIVERY_LEASE });
  }

  async page(query: HistoryQuery) {
    const seqs = await this.#catalogue.newest({ ...query, limit: query.limit + 1 });
    const sql = `SELECT ${ROW} FROM notifications WHERE seq IN ? ORDER BY seq DESC`;
    return pageOf(await this.#db.all<Row>(sql, seqs), query.limit, recorded);
  }

  async find(id: string): Promise<Detail | undefined> {
    const [row] = await this.#db.all<Row & { createdAt: number; active: number | boolean }>(
      `SELECT ${ROW}, created_at AS "createdAt", ${IS_FIRING} AS active
       FROM notifications WHERE notifications.id = ? ORDER BY seq DESC LIMIT 1`,
      id,
    );
    if (!row) return undefined;
    const receipts = await this.#db.all<Omit<Receipt, 'at'> & { at: number }>(
      `SELECT endpoint, outcome AS state, at, attempts, NULL AS id, NULL AS reason FROM receipts WHERE notification = ?
       UNION ALL SELECT endpoint, state, created_at, attempts, CAST(id AS TEXT), reason FROM deliveries
       WHERE notification = ? ORDER BY endpoint`,
      ...[row.id, row.id],
    );
    return {
      notification: recorded(row),
      active: Boolean(row.active),
      recordedAt: new Date(row.createdAt).toISOString(),
      deliveries: receipts.map(({ at, id, reason, ...receipt }) => ({
        ...receipt,
        at: new Date(at).toISOString(),
        id: id ?? undefined,
        reason: reason ?? undefined,
      })),
    };
  }

  timelineCounts(query: Parameters<History['timelineCounts']>[0]) {
    return this.#catalogue.timelineCounts(query);
  }

  async end(): Promise<number> {
    return (await valueIn<number>(this.#db, `SELECT ${NEWEST_SEQ}`)) ?? 0;
  }

  async after(place: number, limit: number) {
    const sql = `SELECT ${ROW} FROM notifications WHERE seq > ? ORDER BY seq LIMIT ?`;
    return (await this.#db.all<Row>(sql, place, limit)).map((row) => ({ place: row.id, notification: recorded(row) }));
  }

  async firing(keys: string[]) {
    const rows = await this.#db.all<{ key: string; silenced: number; endpoints: string }>(
      'SELECT key, firing.silenced, endpoints FROM firing JOIN notifications ON seq = notification WHERE key IN ?',
      keys,
    );
    return new Map(
      rows.map((row) => [row.key, { endpoints: JSON.parse(row.endpoints), silenced: row.silenced === 1 }]),
    );
  }

  async anyFiring(source: string, alertName: string): Promise<boolean> {
    const sql = 'SELECT 1 FROM firing WHERE kind IN (SELECT kind FROM kinds WHERE source = ? AND alert = ?) LIMIT 1';
    return (await valueIn(this.#db, sql, source, alertName)) !== undefined;
  }

  async silenced(afterKey: string, limit: number): Promise<Message[]> {
    const sql = `SELECT body FROM firing JOIN notifications ON seq = notification
      WHERE firing.silenced = 1 AND key > ? ORDER BY key LIMIT ?`;
    return (await this.#db.all<{ body: string }>(sql, afterKey, limit)).map(({ body }) => JSON.parse(body));
  }

  release(outgoing: Pick<Outgoing, 'message' | 'endpoints'>[], now: number): Promise<void> {
    const held = 'notification FROM firing WHERE key = ? AND silenced = 1';
    const address = `UPDATE notifications SET silenced = 0, endpoints = ? WHERE seq = (SELECT ${held})`;
    const statements = outgoing.flatMap(({ message, endpoints }): Statement[] => [
      [address, JSON.stringify(endpoints), message.key],
      ...endpoints.map((endpoint) => addingDelivery(endpoint, message, now, [held, message.key])),
      ['UPDATE firing SET silenced = 0 WHERE key = ?', message.key],
    ]);
    return this.#db.write([...this.#db.dialect.inOrder, ...statements]);
  }

  async addOverview(id: string, aiOverview: string): Promise<void> {
    const sql = 'SELECT seq, body FROM notifications WHERE id = ? ORDER BY seq DESC LIMIT 1';
    const [row] = await this.#db.all<{ seq: number; body: string }>(sql, id);
    if (!row) return;
    const body = JSON.stringify({ ...JSON.parse(row.body), aiOverview });
    await this.#db.write([['UPDATE notifications SET body = ? WHERE seq = ?', body, row.seq]]);
  }

  async prune(before: number, most: { notifications: number; deadLetters: number }): Promise<boolean> {
    const db = this.#db;
    const oldest = <Row>(sql: string, lastOverLimit: number) => {
      const due = `SELECT * FROM (${sql} ORDER BY 1 LIMIT ${PRUNED_AT_ONCE}) AS oldest WHERE created_at < ? OR id <= ?`;
      return db.all<Row & { id: number }>(due, before, lastOverLimit);
    };
    const dead = "FROM deliveries WHERE state = 'dead'";
    const notifications = await oldest<{ kind: number; time: number }>(
      `SELECT seq AS id, created_at, kind, time FROM notifications WHERE NOT ${IS_FIRING}`,
      (await this.end()) - most.notifications,
    );
    const letters = await oldest(
      `SELECT id, created_at ${dead}`,
      (await valueIn<number>(db, `SELECT id ${dead} ORDER BY id DESC LIMIT 1 OFFSET ?`, most.deadLetters)) ?? 0,
    );
    if (notifications.length + letters.length === 0) return false;
    const seqs = notifications.map(({ id }) => id);
    const statements: Statement[] = [
      ...db.dialect.inOrder,
      ["DELETE FROM deliveries WHERE state <> 'pending' AND id IN ?", letters.map(({ id }) => id)],
      [
        `UPDATE deliveries SET body = (SELECT body FROM notifications WHERE seq = notification), notification = NULL
         WHERE body IS NULL AND notification IN ?`,
        seqs,
      ],
      ...forgettingTallies(notifications),
      ['DELETE FROM receipts WHERE notification IN ?', seqs],
      ['DELETE FROM notifications WHERE seq IN ?', seqs],
      ...db.dialect.reclaim,
    ];
    await db.write(statements, { lease: DELIVERY_LEASE });
    return true;
  }
}
