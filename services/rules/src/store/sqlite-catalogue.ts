import type { Message } from '@logbuddy/notify';
import type { Database, Parameter } from './database.ts';
import type { History, HistoryQuery, Tally } from './outbox.ts';
import { AMONG, conditionsOf } from './sqlite-queries.ts';

const [MINUTE, HOUR] = [60_000, 3_600_000];
const KINDS = { source: 'source = ?', alertName: 'alert = ?', status: 'status = ?', severity: 'severity = ?' };
const LARGEST = Number.MAX_SAFE_INTEGER;

const floor = (time: number, grain: number) => Math.floor(time / grain) * grain;

/** Counts notifications by kind, minute and hour, for one write of each tally. */
class Counter {
  readonly rows = new Map<
    string,
    [grain: number, start: number, kind: number, count: number, first: number, last: number]
  >();

  /** In order of `seq`. */
  count(kind: number, time: number, seq: number): void {
    for (const grain of [MINUTE, HOUR]) {
      const start = floor(time, grain);
      const name = `${grain} ${start} ${kind}`;
      const [, , , count = 0, first = seq] = this.rows.get(name) ?? [];
      this.rows.set(name, [grain, start, kind, count + 1, first, seq]);
    }
  }
}

/** Finds and counts notifications without reading them, so that the cost does not follow the size of history. */
export class Catalogue {
  #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** For the notifications of one transaction. No kind is remembered longer, since a rollback may undo it. */
  entering() {
    const db = this.#db;
    const kinds = new Map<string, number>();
    const counter = new Counter();
    return {
      kindOf({ dataSource, alertName, status, severity }: Message): number {
        const values = [dataSource, alertName, status, severity];
        const name = values.join('\n');
        const kind =
          kinds.get(name) ??
          db.value<number>(`SELECT kind FROM kinds WHERE ${Object.values(KINDS).join(' AND ')}`, ...values) ??
          db.run('INSERT INTO kinds VALUES (NULL, ?, ?, ?, ?)', ...values).id;
        kinds.set(name, kind);
        return kind;
      },
      count: counter.count.bind(counter),
      finish(): void {
        const sql = `INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?)
          ON CONFLICT DO UPDATE SET count = count + excluded.count, last = excluded.last`;
        for (const row of counter.rows.values()) db.run(sql, ...row);
      },
    };
  }

  /** Within the transaction that deletes these notifications, and before it does. */
  forget(seqs: number[]): void {
    const db = this.#db;
    const counter = new Counter();
    const sql = `SELECT kind, time FROM notifications WHERE seq ${AMONG}`;
    for (const { kind, time } of db.all<{ kind: number; time: number }>(sql, JSON.stringify(seqs)))
      counter.count(kind, time, 0);
    const one = 'WHERE grain = ? AND start = ? AND kind = ?';
    for (const [grain, start, kind, count] of counter.rows.values()) {
      if (db.run(`DELETE FROM tallies ${one} AND count <= ?`, grain, start, kind, count).changes === 0)
        db.run(`UPDATE tallies SET count = count - ? ${one}`, count, grain, start, kind);
    }
  }

  /** The highest `limit` seqs that fit. */
  newest(query: HistoryQuery): number[] {
    const db = this.#db;
    const { from = -LARGEST, to = LARGEST, cursor = LARGEST, limit } = query;
    const [where, parameters] = conditionsOf(KINDS, query);
    const ofKind = `IN (SELECT kind FROM kinds WHERE ${where})`;
    const seqs = (sql: string, ...values: Parameter[]) =>
      JSON.parse(
        db.value<string>(`SELECT json_group_array(seq) FROM (${sql} ORDER BY 1 DESC LIMIT ?)`, ...values, limit)!,
      ) as number[];
    if (query.active) {
      const sql = `SELECT notification AS seq FROM firing WHERE notification < ? AND time >= ? AND time < ? AND kind ${ofKind}`;
      return seqs(sql, cursor, from, to, ...parameters);
    }
    const isTimed = query.from !== undefined || query.to !== undefined;
    if (!isTimed && parameters.length === 0) return seqs('SELECT seq FROM notifications WHERE seq < ?', cursor);

    const [span] = db.all<{ first: number | null; last: number | null }>(
      isTimed
        ? `SELECT min(first) AS first, max(last) AS last FROM tallies WHERE grain = ${HOUR} AND start > ? AND start < ?`
        : 'SELECT ? AS first, ? AS last',
      ...[isTimed ? from - HOUR : 0, to],
    );
    const end = Math.min(cursor, (span!.last ?? -1) + 1);
    const sql = 'SELECT seq FROM notifications WHERE kind = ? AND seq >= ? AND seq < ? AND time >= ? AND time < ?';
    let found: number[] = [];
    for (const { kind } of db.all<{ kind: number }>(`SELECT kind FROM kinds WHERE ${where}`, ...parameters)) {
      // Once the page is full, each further kind need only beat its oldest.
      const more = seqs(sql, kind, found[limit - 1] ?? span!.first ?? 0, end, from, to);
      if (more.length > 0) found = [...found, ...more].sort((a, b) => b - a).slice(0, limit);
    }
    return found;
  }

  tallies({ from, to, stepMillis, ...filter }: Parameters<History['tallies']>[0]): Tally[] {
    const [where, parameters] = conditionsOf(KINDS, filter);
    const db = this.#db;
    const classes = db.all<Pick<Tally, 'status' | 'severity'> & { kinds: string }>(
      `SELECT status, severity, json_group_array(kind) AS kinds FROM kinds WHERE ${where} GROUP BY status, severity`,
      ...parameters,
    );
    if (classes.length === 0) return [];
    const classOf = new Map(classes.flatMap((one) => (JSON.parse(one.kinds) as number[]).map((kind) => [kind, one])));
    // A sum for each step reads the table once and in its own order, where a GROUP BY would sort it.
    const sql = `SELECT json_group_array(kind) AS kinds, json_group_array(count) AS counts FROM tallies
      WHERE grain = ? AND start >= ? AND start < ?`;
    const found: Tally[] = [];
    for (let start = from; start < to; start += stepMillis) {
      const [row] = db.all<{ kinds: string; counts: string }>(
        sql,
        stepMillis % HOUR ? MINUTE : HOUR,
        start,
        start + stepMillis,
      );
      const counts: number[] = JSON.parse(row!.counts);
      const sums = new Map<(typeof classes)[number], number>();
      for (const [i, kind] of (JSON.parse(row!.kinds) as number[]).entries()) {
        const one = classOf.get(kind);
        if (one) sums.set(one, (sums.get(one) ?? 0) + counts[i]!);
      }
      for (const [{ status, severity }, count] of sums) found.push({ start, status, severity, count });
    }
    return found;
  }
}
