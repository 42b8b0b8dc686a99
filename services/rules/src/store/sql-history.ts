import type { Addition, Detail, History, HistoryQuery, Outgoing, Recorded } from './history.ts';
import { DELIVERY_LEASE, NEWEST_SEQ, pageOf, type Sql, type Statement, valueIn } from './sql.ts';
import { ACTIVE_INCIDENT, Catalogue } from './sql-catalogue.ts';
import { receiptsOf } from './sql-receipts.ts';
import { MUTED, recording } from './sql-recording.ts';
import { forgettingTallies, type Tallied } from './sql-tallies.ts';

/** One pruning holds up commits for some tens of milliseconds at most. */
const PRUNED_AT_ONCE = 2000;

interface Row {
  id: number;
  muted: number;
  body: string;
}

const ROW = 'seq AS id, muted, body';
const isNewestFiringOf = (incident: string) =>
  `EXISTS (SELECT 1 FROM incidents WHERE notification = seq AND ${incident})`;

function recorded({ body, muted }: Row): Recorded {
  const notification: Recorded = JSON.parse(body);
  if (muted === MUTED.silenced) notification.silenced = true;
  if (muted === MUTED.inhibited) notification.inhibited = true;
  return notification;
}

/** The history of notifications, on either database. */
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

  count(query: Parameters<History['count']>[0]): Promise<number> {
    return this.#catalogue.count(query);
  }

  async find(id: string): Promise<Detail | undefined> {
    const [row] = await this.#db.all<Row & { createdAt: number; active: number | boolean }>(
      `SELECT ${ROW}, created_at AS "createdAt", ${isNewestFiringOf(ACTIVE_INCIDENT)} AS active
       FROM notifications WHERE notifications.id = ? ORDER BY seq DESC LIMIT 1`,
      id,
    );
    if (!row) return undefined;
    return {
      notification: recorded(row),
      active: Boolean(row.active),
      recordedAt: new Date(row.createdAt).toISOString(),
      deliveries: await receiptsOf(this.#db, row.id),
    };
  }

  timelineCounts(query: Parameters<History['timelineCounts']>[0]) {
    return this.#catalogue.timelineCounts(query);
  }

  span() {
    return this.#catalogue.span();
  }

  async end(): Promise<number> {
    return (await valueIn<number>(this.#db, `SELECT ${NEWEST_SEQ}`)) ?? 0;
  }

  async after(place: number, limit: number) {
    const sql = `SELECT ${ROW} FROM notifications WHERE seq > ? ORDER BY seq LIMIT ?`;
    return (await this.#db.all<Row>(sql, place, limit)).map((row) => ({ place: row.id, notification: recorded(row) }));
  }

  async add(additions: Addition[]): Promise<void> {
    if (additions.length === 0) return;
    const sql = 'SELECT id, seq, body FROM notifications WHERE id IN ? ORDER BY seq';
    const ids = additions.map(({ id }) => id);
    const rows = await this.#db.all<{ id: string; seq: number; body: string }>(sql, ids);
    const newest = new Map(rows.map((row) => [row.id, row]));
    const updates = additions.flatMap((addition): Statement[] => {
      const row = newest.get(addition.id);
      const body = row && JSON.stringify({ ...JSON.parse(row.body), ...addition });
      return body ? [['UPDATE notifications SET body = ? WHERE seq = ?', body, row.seq]] : [];
    });
    if (updates.length > 0) await this.#db.write(updates);
  }

  async prune(before: number, most: { notifications: number; deadLetters: number }): Promise<boolean> {
    const db = this.#db;
    const oldest = <Row>(sql: string, lastOverLimit: number) => {
      const due = `SELECT * FROM (${sql} ORDER BY 1 LIMIT ${PRUNED_AT_ONCE}) AS oldest WHERE created_at < ? OR id <= ?`;
      return db.all<Row & { id: number }>(due, before, lastOverLimit);
    };
    const dead = "FROM deliveries WHERE state = 'dead'";
    const notifications = await oldest<Tallied>(
      `SELECT seq AS id, created_at, time, source AS "dataSource", alert AS "alertName", status, severity
       FROM notifications CROSS JOIN kinds WHERE kinds.kind = notifications.kind AND NOT ${isNewestFiringOf('current = 1')}`,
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
      ['DELETE FROM incidents WHERE notification IN ?', seqs],
      ['DELETE FROM notifications WHERE seq IN ?', seqs],
      ...db.dialect.reclaim,
    ];
    await db.write(statements, { lease: DELIVERY_LEASE });
    return true;
  }
}
