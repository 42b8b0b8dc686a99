import { messageOf } from '@logbuddy/base';
import type { Audit, Change, Logger } from '@logbuddy/server';
import { conditionsOf, type Page, pageOf, type Sql } from './sql.ts';

/** Older entries are deleted. A count and no age decides, so that a rarely changed system keeps its whole past. */
const MOST_ENTRIES = 100_000;
const LONGEST_TARGET = 500;

/** Who changed what: in the store for the API, and in LogBuddy's own log. */
export class AuditLog {
  readonly #db: Sql;
  readonly #log: Logger;

  constructor(db: Sql, log: Logger) {
    this.#db = db;
    this.#log = log;
  }

  readonly record: Audit = async ({ by, action, target: whole }) => {
    // PostgreSQL takes no NUL in a text.
    const target = whole.slice(0, LONGEST_TARGET).toWellFormed().replaceAll('\0', '');
    this.#log.info({ by, action, target }, 'a change was made');
    await this.#db
      .write([
        ['INSERT INTO audit (at, actor, action, target) VALUES (?, ?, ?, ?)', Date.now(), by, action, target],
        ['DELETE FROM audit WHERE seq <= (SELECT max(seq) FROM audit) - ?', MOST_ENTRIES],
      ])
      .catch((error) => this.#log.error({ by, action, reason: messageOf(error) }, 'the audit log misses a change'));
  };

  /** Newest first. */
  async page(query: {
    by?: string;
    action?: string;
    cursor?: number;
    limit: number;
  }): Promise<Page<Change & { at: string }>> {
    const [where, parameters] = conditionsOf({ by: 'actor = ?', action: 'action = ?', cursor: 'seq < ?' }, query);
    const rows = await this.#db.all<{ id: number; at: number; actor: string; action: string; target: string }>(
      `SELECT seq AS id, at, actor, action, target FROM audit WHERE ${where} ORDER BY seq DESC LIMIT ?`,
      ...parameters,
      query.limit + 1,
    );
    return pageOf(rows, query.limit, ({ at, actor, action, target }) => ({
      at: new Date(at).toISOString(),
      by: actor,
      action,
      target,
    }));
  }
}
