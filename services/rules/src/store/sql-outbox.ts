import type { Message } from '@logbuddy/notify';
import type { Change, Delivery, DeliveryFilter, DeliveryItem, Ending, Outbox } from './outbox.ts';
import {
  conditionsOf,
  DELIVERY_LEASE,
  manyRows,
  type Parameter,
  pageOf,
  type Sql,
  type Statement,
  valueIn,
} from './sql.ts';

const DELIVERY = `id, endpoint, message_id AS "messageId", key, source, alert, status, backfill, digest,
  created_at AS "createdAt", attempts, failing_since AS "failingSince", group_key AS "groupKey"`;
const BODY = 'coalesce(body, (SELECT body FROM notifications WHERE seq = notification)) AS body';
const OF_DELIVERY = 'seq = (SELECT notification FROM deliveries WHERE id = ?)';
const FILTERS = {
  id: 'id = ?',
  ids: 'id IN ?',
  state: 'state = ?',
  endpoint: 'endpoint = ?',
  cursor: 'id < ?',
  after: 'id > ?',
};
/** Whether it was ever tried is all that its next sender needs to know. */
const AT_MOST_ONE_ATTEMPT = 'CASE attempts WHEN 0 THEN 0 ELSE 1 END';

export const DESCRIBED = 'message_id, key, source, alert, status, backfill, digest';
const ADD = `INSERT INTO deliveries (endpoint, created_at, ${DESCRIBED}, body`;

/** The values of `DESCRIBED`. */
export function describe(message: Message): Parameter[] {
  const { id, key, dataSource, alertName, status, acknowledged, backfill = false, digest } = message;
  return [
    id,
    key,
    dataSource,
    alertName,
    acknowledged ? 'acknowledged' : status,
    Number(backfill),
    digest?.reason ?? null,
  ];
}

function removing(ending: Ending, ids: number[], into: number | null = null): Statement[] {
  // The plus signs keep SQLite from going through the whole index of notifications.
  const receipts = `INSERT INTO receipts
    SELECT +notification, endpoint, ?, ?, max(past_attempts + attempts),
      max(CASE WHEN digest IS NOT NULL THEN message_id END), (SELECT notification FROM deliveries WHERE id = ?)
    FROM deliveries WHERE id IN ? AND +notification IS NOT NULL GROUP BY 1, 2
    ON CONFLICT (notification, endpoint) DO UPDATE SET outcome = excluded.outcome, at = excluded.at,
      attempts = excluded.attempts, digest = excluded.digest, folded_into = excluded.folded_into`;
  return [
    [receipts, ending, Date.now(), into, ids],
    ['DELETE FROM deliveries WHERE id IN ?', ids],
  ];
}

function statementsOf(endpoint: string, change: Change): Statement[] {
  switch (change.kind) {
    case 'remove':
      return removing(change.ending, change.ids, change.into);
    case 'replace': {
      const { message, groupKey, createdAt, id } = change;
      const sql = `UPDATE deliveries SET (${DESCRIBED}, body, group_key, created_at) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        WHERE id = ?`;
      return [[sql, ...describe(message), JSON.stringify(message), groupKey, createdAt, id]];
    }
    case 'join':
      return [
        ['UPDATE deliveries SET key = ?, group_key = ? WHERE id = ?', change.groupKey, change.groupKey, change.id],
      ];
    case 'attempt':
      return [['UPDATE deliveries SET attempts = ? WHERE id = ?', change.attempts, change.id]];
    case 'fail':
      return [
        [
          'UPDATE deliveries SET failing_since = ?, reason = ? WHERE id = ?',
          change.failingSince,
          change.reason,
          change.id,
        ],
      ];
    case 'bury':
      return [["UPDATE deliveries SET state = 'dead', reason = ? WHERE id IN ?", change.reason, change.ids]];
    case 'lose': {
      const sql = `${ADD}, state, attempts, reason) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'dead', 1, ?)`;
      return [[sql, endpoint, change.now, ...describe(change.message), JSON.stringify(change.message), change.reason]];
    }
    case 'copy': {
      const sql = `${ADD}, notification, attempts, group_key)
        SELECT ?, ?, message_id, ?, source, alert, status, backfill, digest, body, notification, ${AT_MOST_ONE_ATTEMPT}, ?
        FROM deliveries WHERE id = ?`;
      return [[sql, change.to.endpoint, change.now, change.key, change.to.groupKey ?? null, change.id]];
    }
    case 'readdress':
      return [
        [`UPDATE notifications SET endpoints = ? WHERE ${OF_DELIVERY}`, JSON.stringify(change.endpoints), change.id],
      ];
    case 'logEntry': {
      const sql = `INSERT INTO notification_log VALUES (?, ?, ?, ?) ON CONFLICT (endpoint, key)
        DO UPDATE SET state = excluded.state, body = coalesce(excluded.body, notification_log.body)`;
      return [
        [sql, endpoint, change.logEntry.key, JSON.stringify(change.logEntry), JSON.stringify(change.message) ?? null],
      ];
    }
    case 'forget':
      return [['DELETE FROM notification_log WHERE endpoint = ? AND key = ?', endpoint, change.key]];
    case 'rateLimiter': {
      const sql = 'INSERT INTO rate_limiters VALUES (?, ?) ON CONFLICT (endpoint) DO UPDATE SET state = excluded.state';
      return [[sql, endpoint, JSON.stringify(change.state)]];
    }
  }
}

function withBoolean<Row extends Delivery>(row: Row): Row {
  row.backfill = Boolean(row.backfill);
  return row;
}

/** The outbox, on either database. */
export class SqlOutbox implements Outbox {
  #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async endpoints(): Promise<string[]> {
    const sql =
      "SELECT endpoint FROM deliveries WHERE state = 'pending' UNION SELECT endpoint FROM notification_log ORDER BY 1";
    return (await this.#db.all<{ endpoint: string }>(sql)).map(({ endpoint }) => endpoint);
  }

  waiting(endpoint: string, after: number, limit: number): Promise<Delivery[]> {
    return this.list({ state: 'pending', endpoint, after }, limit);
  }

  async list(filter: Parameters<Outbox['list']>[0], limit: number) {
    const [where, parameters] = conditionsOf(FILTERS, filter);
    const sql = `SELECT ${DELIVERY} FROM deliveries WHERE ${where} ORDER BY id LIMIT ?`;
    return (await manyRows<Delivery & { endpoint: string }>(this.#db, DELIVERY, sql, ...parameters, limit)).map(
      withBoolean,
    );
  }

  async messages(ids: number[]): Promise<Message[]> {
    const messages = await this.#parsed<Message>(`SELECT ${BODY} FROM deliveries WHERE id IN ? ORDER BY id`, ids);
    if (messages.length < ids.length) throw new Error('a delivery is no longer in the outbox');
    return messages;
  }

  async addressees(id: number): Promise<string[]> {
    return (
      (await this.#parsed<string[]>(`SELECT endpoints AS body FROM notifications WHERE ${OF_DELIVERY}`, id))[0] ?? []
    );
  }

  async memory(endpoint: string, keys?: string[]): ReturnType<Outbox['memory']> {
    const [where, parameters] = conditionsOf({ endpoint: 'endpoint = ?', keys: 'key IN ?' }, { endpoint, keys });
    const entries = `SELECT state AS body FROM notification_log WHERE ${where} ORDER BY key`;
    return {
      notificationLog: await this.#parsed(entries, ...parameters),
      rateLimiter: (
        await this.#parsed<never>('SELECT state AS body FROM rate_limiters WHERE endpoint = ?', endpoint)
      )[0],
    };
  }

  loggedMessages(endpoint: string, keys: string[]): Promise<Message[]> {
    return this.#parsed(
      'SELECT body FROM notification_log WHERE endpoint = ? AND key IN ? AND body IS NOT NULL',
      endpoint,
      keys,
    );
  }

  change(endpoint: string, changes: Change[]): Promise<void> {
    const adds = changes.some(({ kind }) => kind === 'copy' || kind === 'lose');
    const statements = changes.flatMap((change) => statementsOf(endpoint, change));
    const all = adds ? [...this.#db.dialect.inOrder, ...statements] : statements;
    return this.#db.write(all, { lease: DELIVERY_LEASE, synced: false });
  }

  confirmLease(): Promise<void> {
    return this.#db.confirm(DELIVERY_LEASE);
  }

  async page(query: Parameters<Outbox['page']>[0]) {
    const [where, parameters] = conditionsOf(FILTERS, query);
    type Row = Omit<DeliveryItem, 'id' | 'createdAt' | 'notification'> & {
      id: number;
      createdAt: number;
      body: string;
    };
    const rows = await this.#db.all<Row>(
      `SELECT id, state, endpoint, created_at AS "createdAt", past_attempts + attempts AS attempts, reason, ${BODY}
       FROM deliveries WHERE id IN (SELECT id FROM deliveries WHERE ${where} ORDER BY id DESC LIMIT ?) ORDER BY id DESC`,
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

  async count(filter: DeliveryFilter): Promise<number> {
    const [where, parameters] = conditionsOf(FILTERS, filter);
    return (await valueIn<number>(this.#db, `SELECT count(*) FROM deliveries WHERE ${where}`, ...parameters))!;
  }

  revive(ids: number[], outdated: number[], now: number): Promise<void> {
    const sql = `UPDATE deliveries SET state = 'pending', created_at = ?, failing_since = NULL,
      attempts = ${AT_MOST_ONE_ATTEMPT}, past_attempts = past_attempts + attempts - ${AT_MOST_ONE_ATTEMPT}
      WHERE id IN ?`;
    return this.#db.write([[sql, now, ids], ...removing('outdated', outdated)], { lease: DELIVERY_LEASE });
  }

  async purge(filter: DeliveryFilter): Promise<number> {
    const [where, parameters] = conditionsOf(FILTERS, filter);
    const sql = `SELECT ${this.#db.dialect.list('id')} AS body FROM deliveries WHERE ${where}`;
    const [ids = []] = await this.#parsed<number[]>(sql, ...parameters);
    await this.#db.write(removing('purged', ids), { lease: DELIVERY_LEASE });
    return ids.length;
  }

  async counts(): Promise<{ pending: number; dead: number }> {
    return { pending: await this.count({ state: 'pending' }), dead: await this.count({ state: 'dead' }) };
  }

  deadLetters(): ReturnType<Outbox['deadLetters']> {
    return this.#db.all(
      `SELECT source, alert, endpoint, count, reason FROM deliveries JOIN (
         SELECT count(*) AS count, max(id) AS newest FROM deliveries WHERE state = 'dead' GROUP BY source, alert, endpoint
       ) AS letters ON id = newest ORDER BY id`,
    );
  }

  async #parsed<T>(...[sql, ...parameters]: Statement): Promise<T[]> {
    return (await this.#db.all<{ body: string }>(sql, ...parameters)).map(({ body }) => JSON.parse(body));
  }
}
