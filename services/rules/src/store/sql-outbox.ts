import type { Message } from '@logbuddy/notify';
import type { Change, Delivery, DeliveryFilter, DeliveryItem, Ending, Outbox } from './outbox.ts';
import { conditionsOf, DELIVERY_LEASE, pageOf, type Sql, type Statement, valueIn } from './sql.ts';

const DELIVERY = `id, message_id AS "messageId", key, source, alert, status, backfill, digest, created_at AS "createdAt",
  attempts, failing_since AS "failingSince"`;
const BODY = 'coalesce(body, (SELECT body FROM notifications WHERE seq = notification)) AS body';
const OF_DELIVERY = 'seq = (SELECT notification FROM deliveries WHERE id = ?)';
const FILTERS = { id: 'id = ?', state: 'state = ?', endpoint: 'endpoint = ?', cursor: 'id < ?' };
const AT_MOST_ONE_ATTEMPT = 'CASE attempts WHEN 0 THEN 0 ELSE 1 END';

const DESCRIBED = 'message_id, key, source, alert, status, backfill, digest, body';
const ADD = `INSERT INTO deliveries (endpoint, created_at, ${DESCRIBED}`;

/** The values of `DESCRIBED`. A message that is in history is not stored a second time. */
function describe(message: Message, isInHistory: boolean) {
  const { id, key, dataSource, alertName, status, backfill = false, digest } = message;
  const body = isInHistory ? null : JSON.stringify(message);
  return [id, key, dataSource, alertName, status, Number(backfill), digest?.reason ?? null, body];
}

/** The last argument ends a SELECT that gives the message's place in history. */
export function addingDelivery(endpoint: string, message: Message, now: number, [seq, ...more]: Statement): Statement {
  const sql = `${ADD}, notification) SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ${seq}`;
  return [sql, endpoint, now, ...describe(message, true), ...more];
}

/** The plus keeps SQLite from going through the whole index of notifications. */
function addingReceipts(ending: Ending, ids: number[]): Statement {
  const sql = `INSERT INTO receipts SELECT +notification, endpoint, ?, ?, max(attempts) FROM deliveries
    WHERE id IN ? AND +notification IS NOT NULL GROUP BY 1, 2 ON CONFLICT (notification, endpoint)
    DO UPDATE SET outcome = excluded.outcome, at = excluded.at, attempts = excluded.attempts`;
  return [sql, ending, Date.now(), ids];
}

function removing(ending: Ending, ids: number[]): Statement[] {
  return [addingReceipts(ending, ids), ['DELETE FROM deliveries WHERE id IN ?', ids]];
}

function statementsOf(endpoint: string, change: Change): Statement[] {
  switch (change.kind) {
    case 'remove':
      return removing(change.ending, change.ids);
    case 'replace': {
      const sql = `UPDATE deliveries SET (${DESCRIBED}) = (?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?`;
      return [addingReceipts('folded', [change.id]), [sql, ...describe(change.message, false), change.id]];
    }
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
      return [[sql, endpoint, change.now, ...describe(change.message, false), change.reason]];
    }
    case 'copy': {
      const sql = `${ADD}, notification, attempts)
        SELECT ?, ?, ${DESCRIBED}, notification, ${AT_MOST_ONE_ATTEMPT} FROM deliveries WHERE id = ?`;
      return [[sql, change.endpoint, change.now, change.id]];
    }
    case 'readdress':
      return [
        [`UPDATE notifications SET endpoints = ? WHERE ${OF_DELIVERY}`, JSON.stringify(change.endpoints), change.id],
      ];
    case 'logEntry': {
      const sql = `INSERT INTO threads VALUES (?, ?, ?, ?) ON CONFLICT (endpoint, key)
        DO UPDATE SET state = excluded.state, body = coalesce(excluded.body, threads.body)`;
      return [
        [sql, endpoint, change.logEntry.key, JSON.stringify(change.logEntry), JSON.stringify(change.message) ?? null],
      ];
    }
    case 'forget':
      return [['DELETE FROM threads WHERE endpoint = ? AND key = ?', endpoint, change.key]];
    case 'rateLimiter': {
      const sql = 'INSERT INTO paces VALUES (?, ?) ON CONFLICT (endpoint) DO UPDATE SET state = excluded.state';
      return [[sql, endpoint, JSON.stringify(change.state)]];
    }
  }
}

function withBoolean<Row extends Delivery>(row: Row): Row {
  row.backfill = Boolean(row.backfill);
  return row;
}

export class SqlOutbox implements Outbox {
  #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async endpoints(): Promise<string[]> {
    const sql = "SELECT endpoint FROM deliveries WHERE state = 'pending' UNION SELECT endpoint FROM threads ORDER BY 1";
    return (await this.#db.all<{ endpoint: string }>(sql)).map(({ endpoint }) => endpoint);
  }

  async waiting(endpoint: string, after: number, limit: number): Promise<Delivery[]> {
    const sql = `SELECT ${DELIVERY} FROM deliveries WHERE state = 'pending' AND endpoint = ? AND id > ? ORDER BY id LIMIT ?`;
    return (await this.#db.all<Delivery>(sql, endpoint, after, limit)).map(withBoolean);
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

  async memory(endpoint: string): ReturnType<Outbox['memory']> {
    return {
      notificationLog: await this.#parsed(
        'SELECT state AS body FROM threads WHERE endpoint = ? ORDER BY key',
        endpoint,
      ),
      rateLimiter: (await this.#parsed<never>('SELECT state AS body FROM paces WHERE endpoint = ?', endpoint))[0],
    };
  }

  loggedMessages(endpoint: string, keys: string[]): Promise<Message[]> {
    return this.#parsed(
      'SELECT body FROM threads WHERE endpoint = ? AND key IN ? AND body IS NOT NULL',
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

  async page(query: Parameters<Outbox['page']>[0]) {
    const [where, parameters] = conditionsOf(FILTERS, query);
    type Row = Omit<DeliveryItem, 'id' | 'createdAt' | 'notification'> & {
      id: number;
      createdAt: number;
      body: string;
    };
    const rows = await this.#db.all<Row>(
      `SELECT id, state, endpoint, created_at AS "createdAt", attempts, reason, ${BODY} FROM deliveries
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
    const rows = await this.#db.all<Delivery & { endpoint: string }>(
      `SELECT endpoint, ${DELIVERY} FROM deliveries WHERE ${where} ORDER BY id`,
      ...parameters,
    );
    const sql = `UPDATE deliveries SET state = 'pending', created_at = ?, attempts = ${AT_MOST_ONE_ATTEMPT}, failing_since = NULL
      WHERE id IN ?`;
    await this.#db.write([[sql, now, rows.map(({ id }) => id)]], { lease: DELIVERY_LEASE });
    return rows.map((row) =>
      withBoolean({ ...row, createdAt: now, attempts: Math.min(row.attempts, 1), failingSince: null }),
    );
  }

  async purge(filter: DeliveryFilter): Promise<number> {
    const [where, parameters] = conditionsOf(FILTERS, filter);
    const sql = `SELECT ${this.#db.dialect.list('id')} AS body FROM deliveries WHERE ${where}`;
    const [ids = []] = await this.#parsed<number[]>(sql, ...parameters);
    await this.#db.write(removing('purged', ids), { lease: DELIVERY_LEASE });
    return ids.length;
  }

  async counts(): Promise<{ pending: number; dead: number }> {
    const count = (state: string) =>
      valueIn<number>(this.#db, 'SELECT count(*) FROM deliveries WHERE state = ?', state);
    return { pending: (await count('pending'))!, dead: (await count('dead'))! };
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
