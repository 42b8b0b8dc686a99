// Finds and counts notifications by their tallies and indexes. sql-tallies.ts says what tallies and kinds are.
import type { History, HistoryQuery, TimelineCount } from './history.ts';
import { conditionsOf, type Parameter, type Sql, type Statement, valueIn } from './sql.ts';
import { HOUR, MINUTE } from './sql-tallies.ts';

/** Conditions on `kinds`. All but `alertName` also fit `source_tallies`. */
const FILTERS = { source: 'source = ?', alertName: 'alert = ?', status: 'status = ?', severity: 'severity = ?' };
const LARGEST = Number.MAX_SAFE_INTEGER;

/** An incident whose alert is firing now. SQLite uses the index `incidents_active` only for exactly this text. */
export const ACTIVE_INCIDENT = "lasting = 1 AND state <> 'resolved'";
const ACTIVE = `incidents WHERE ${ACTIVE_INCIDENT} AND time >= ? AND time < ?`;

type CountQuery = Parameters<History['count']>[0];

/** Rows that stand for some notifications. They have the columns that `FILTERS` test. */
interface Piece {
  /** What follows FROM, up to the end of a WHERE clause. */
  rows: Statement;
  /** The SQL for a row's event time, and for the number of notifications that it stands for. */
  time: string;
  count: string;
}

/** The fewest tallies of one grain that cover [first, last) for a query. */
function wholeSteps({ alertName }: CountQuery, grain: number, first: number, last: number): Piece {
  // SQLite reads the tables of a CROSS JOIN in their written order, and compares whole rows by `tallies_by_kind`.
  const sql =
    alertName === undefined
      ? 'source_tallies WHERE (grain, start) >= (?, ?) AND (grain, start) < (?, ?)'
      : `kinds CROSS JOIN tallies WHERE (tallies.kind, grain, start) >= (kinds.kind, ?, ?)
          AND (tallies.kind, grain, start) < (kinds.kind, ?, ?)`;
  return { rows: [sql, grain, first, grain, last], time: 'start', count: 'count' };
}

/** The single notifications of a period that holds no whole minute. */
function partOfMinute(from: number, to: number): Piece {
  const sql = `tallies CROSS JOIN kinds CROSS JOIN notifications
    WHERE grain = ${MINUTE} AND start > ? AND start < ? AND kinds.kind = tallies.kind AND notifications.kind = tallies.kind
    AND seq BETWEEN first AND last AND time >= start AND time < start + ${MINUTE} AND time >= ? AND time < ?`;
  return { rows: [sql, from - MINUTE, to, from, to], time: 'time', count: '1' };
}

/** Covers a query's period with tallies of the coarsest of `grains` that fit, and its edges with finer ones. */
function piecesOf(query: CountQuery, grains: number[]): Piece[] {
  const { from = -LARGEST, to = LARGEST, active } = query;
  if (from >= to) return [];
  if (active) {
    const sql = `(SELECT kind, time FROM ${ACTIVE}) AS active CROSS JOIN kinds WHERE kinds.kind = active.kind`;
    return [{ rows: [sql, from, to], time: 'time', count: '1' }];
  }
  const [grain, ...finer] = grains;
  if (grain === undefined) return [partOfMinute(from, to)];
  const [first, last] = [Math.ceil(from / grain) * grain, Math.floor(to / grain) * grain];
  if (first >= last) return piecesOf(query, finer);
  return [
    ...piecesOf({ ...query, to: first }, finer),
    wholeSteps(query, grain, first, last),
    ...piecesOf({ ...query, from: last }, finer),
  ];
}

/** Finds and counts notifications without reading them, so that the cost does not follow the size of history. */
export class Catalogue {
  #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  /** The highest `limit` seqs that fit. */
  async newest(query: HistoryQuery): Promise<number[]> {
    const db = this.#db;
    const { from = -LARGEST, to = LARGEST, cursor = LARGEST, limit } = query;
    const [where, parameters] = conditionsOf(FILTERS, query);
    const ofKind = `IN (SELECT kind FROM kinds WHERE ${where})`;
    const seqs = async (sql: string, ...values: Parameter[]): Promise<number[]> => {
      const list = `SELECT ${db.dialect.list('seq')} FROM (${sql} ORDER BY 1 DESC LIMIT ?) AS page`;
      return JSON.parse((await valueIn<string>(db, list, ...values, limit))!);
    };
    if (query.active) {
      const sql = `SELECT notification AS seq FROM ${ACTIVE} AND notification < ? AND kind ${ofKind}`;
      return seqs(sql, from, to, cursor, ...parameters);
    }
    const isTimed = query.from !== undefined || query.to !== undefined;
    if (!isTimed && parameters.length === 0) return seqs('SELECT seq FROM notifications WHERE seq < ?', cursor);

    // SQLite reads each kind's index entries from the newest, and leaves a kind once it cannot add to the page.
    if (!isTimed) return seqs(`SELECT seq FROM notifications WHERE seq < ? AND kind ${ofKind}`, cursor, ...parameters);

    // The tallies of the period's hours say between which seqs to look: for a short period, within each kind.
    const hours = `grain = ${HOUR} AND start > ? AND start < ?`;
    const bounds = 'min(first) AS first, max(last) AS last';
    if (to - from <= 24 * HOUR) {
      const sql = `SELECT seq FROM (SELECT kind, ${bounds} FROM tallies WHERE ${hours} GROUP BY kind) AS spans
        CROSS JOIN kinds CROSS JOIN notifications WHERE kinds.kind = spans.kind AND notifications.kind = spans.kind
        AND seq BETWEEN first AND last AND seq < ? AND time >= ? AND time < ? AND ${where}`;
      return seqs(sql, from - HOUR, to, cursor, from, to, ...parameters);
    }
    const spanned = `SELECT ${bounds} FROM source_tallies WHERE ${hours}`;
    const [span] = await db.all<{ first: number | null; last: number }>(spanned, from - HOUR, to);
    if (span!.first === null) return [];
    const sql = `SELECT seq FROM notifications WHERE seq >= ? AND seq < ? AND time >= ? AND time < ? AND kind ${ofKind}`;
    return seqs(sql, span!.first, Math.min(cursor, span!.last + 1), from, to, ...parameters);
  }

  async count(query: CountQuery): Promise<number> {
    const [where, parameters] = conditionsOf(FILTERS, query);
    let total = 0;
    for (const { rows, count } of piecesOf(query, [HOUR, MINUTE])) {
      const sql = `SELECT coalesce(sum(${count}), 0) FROM ${rows[0]} AND ${where}`;
      total += Number(await valueIn(this.#db, sql, ...rows.slice(1), ...parameters));
    }
    return total;
  }

  async timelineCounts(query: Parameters<History['timelineCounts']>[0]): Promise<TimelineCount[]> {
    const { from, stepMillis } = query;
    const [where, parameters] = conditionsOf(FILTERS, query);
    const origin = Math.floor(from / stepMillis) * stepMillis;
    const sums = new Map<string, TimelineCount>();
    for (const { rows, time, count } of piecesOf(query, stepMillis % HOUR === 0 ? [HOUR, MINUTE] : [MINUTE])) {
      const sql = `SELECT CAST(${time} - ? AS BIGINT) / CAST(? AS BIGINT) AS step, status, severity, sum(${count}) AS count
        FROM ${rows[0]} AND ${where} GROUP BY 1, 2, 3`;
      const values = [origin, stepMillis, ...rows.slice(1), ...parameters];
      for (const { step, status, severity, count } of await this.#db.all<TimelineCount & { step: number }>(
        sql,
        ...values,
      )) {
        const name = `${step} ${status} ${severity}`;
        const before = sums.get(name)?.count ?? 0;
        sums.set(name, { start: origin + step * stepMillis, status, severity, count: before + Number(count) });
      }
    }
    return [...sums.values()];
  }

  async span(): ReturnType<History['span']> {
    const hour = (which: string) =>
      valueIn<number | null>(this.#db, `SELECT ${which}(start) FROM source_tallies WHERE grain = ${HOUR}`);
    const [first, last] = await Promise.all([hour('min'), hour('max')]);
    return typeof first === 'number' && typeof last === 'number' ? { from: first, to: last + HOUR } : undefined;
  }
}
