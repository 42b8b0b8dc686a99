// Two small tables index the history of notifications. `kinds` numbers each combination of source, alert, status and
// severity. `tallies` counts each kind's notifications by the minute and by the hour (the `grain`), and has the first and
// last `seq` among them. Writing `kind + 0` in a query keeps the database from using the index on `kind`.
import type { Message } from '@logbuddy/notify';
import type { History, HistoryQuery, TimelineCount } from './history.ts';
import { conditionsOf, NEWEST_SEQ, type Parameter, type Sql, type Statement, valueIn } from './sql.ts';

const [MINUTE, HOUR] = [60_000, 3_600_000];
const KINDS = { source: 'source = ?', alertName: 'alert = ?', status: 'status = ?', severity: 'severity = ?' };
const LARGEST = Number.MAX_SAFE_INTEGER;
/** A list of more than `kinds` kinds first scans the newest `rows` notifications, which is cheaper than a query for each. */
const SCAN = { kinds: 100, rows: 2000 };

/** An incident whose alert is firing now. It must match the condition of the partial index `incidents_active` exactly. */
export const ACTIVE_INCIDENT = "lasting = 1 AND state <> 'resolved'";
const ACTIVE = `incidents WHERE ${ACTIVE_INCIDENT} AND time >= ? AND time < ?`;

/** A subquery for the number of a kind. Its parameters are the values that `kindOf` gives. */
export const KIND = `(SELECT kind FROM kinds WHERE ${Object.values(KINDS).join(' AND ')})`;
export const kindOf = ({ dataSource, alertName, status, severity }: Message) => [
  dataSource,
  alertName,
  status,
  severity,
];

/** Sums notifications into one row for each tally that they change. `first` and `last` are indexes into `notifications`. */
function tally<Kind extends number | string[]>(notifications: { kind: Kind; time: number }[]) {
  const rows = new Map<
    string,
    { grain: number; start: number; kind: Kind; count: number; first: number; last: number }
  >();
  for (const [index, { kind, time }] of notifications.entries()) {
    for (const grain of [MINUTE, HOUR]) {
      const start = Math.floor(time / grain) * grain;
      const name = `${grain} ${start} ${typeof kind === 'number' ? kind : kind.join('\n')}`;
      const { count = 0, first = index } = rows.get(name) ?? {};
      rows.set(name, { grain, start, kind, count: count + 1, first, last: index });
    }
  }
  return rows.values();
}

/** Adds the kinds that are new. It must run before the messages are added to history. */
export function* addingKinds(messages: Message[]): Generator<Statement> {
  const sql = 'INSERT INTO kinds (source, alert, status, severity) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING';
  for (const kind of new Map(messages.map(kindOf).map((kind) => [kind.join('\n'), kind])).values())
    yield [sql, ...kind];
}

/** Adds the messages to their tallies. It must run just after they are added to history, while their seqs are the newest. */
export function* addingTallies(messages: Message[]): Generator<Statement> {
  const sql = `INSERT INTO tallies VALUES (?, ?, ${KIND}, ?, ${NEWEST_SEQ} - ?, ${NEWEST_SEQ} - ?)
    ON CONFLICT (grain, start, kind) DO UPDATE SET count = tallies.count + excluded.count, last = excluded.last`;
  const end = messages.length - 1;
  const rows = tally(messages.map((message) => ({ kind: kindOf(message), time: Date.parse(message.timestamp) })));
  for (const { grain, start, kind, count, first, last } of rows)
    yield [sql, grain, start, ...kind, count, end - first, end - last];
}

/** Takes notifications out of their tallies, in the transaction that deletes them. */
export function* forgettingTallies(notifications: { kind: number; time: number }[]): Generator<Statement> {
  const one = 'WHERE grain = ? AND start = ? AND kind = ?';
  for (const { grain, start, kind, count } of tally(notifications)) {
    yield [`DELETE FROM tallies ${one} AND count <= ?`, grain, start, kind, count];
    yield [`UPDATE tallies SET count = count - ? ${one}`, count, grain, start, kind];
  }
}

/** Rows to count notifications from: tallies, incidents or the notifications themselves. Each row has a `kind`. */
interface Counted {
  /** What follows FROM, up to the end of the WHERE clause. */
  rows: Statement;
  /** The SQL expression for the number of notifications that one row stands for. */
  count: string;
}

/** Covers [start, end) with the tallies of whole hours and minutes. Only a part of a minute is counted one by one. */
function piecesOf(start: number, end: number, [grain, ...finer]: number[] = [HOUR, MINUTE]): Counted[] {
  if (start >= end) return [];
  if (grain === undefined) {
    const minutes = `FROM tallies WHERE grain = ${MINUTE} AND start > ? AND start < ?`;
    const sql = `notifications WHERE time >= ? AND time < ?
      AND seq BETWEEN (SELECT min(first) ${minutes}) AND (SELECT max(last) ${minutes})`;
    return [{ rows: [sql, start, end, start - MINUTE, end, start - MINUTE, end], count: '1' }];
  }
  const [first, last] = [Math.ceil(start / grain) * grain, Math.floor(end / grain) * grain];
  if (first >= last) return piecesOf(start, end, finer);
  const whole: Counted = {
    rows: ['tallies WHERE grain = ? AND start >= ? AND start < ?', grain, first, last],
    count: 'count',
  };
  return [...piecesOf(start, first, finer), whole, ...piecesOf(last, end, finer)];
}

/** Finds and counts notifications without reading them, so that the cost does not follow the size of history. */
export class Catalogue {
  #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  /** The seqs of the newest `limit` notifications that match the query, newest first. */
  async newest(query: HistoryQuery): Promise<number[]> {
    const db = this.#db;
    const { from = -LARGEST, to = LARGEST, cursor = LARGEST, limit } = query;
    const [where, parameters] = conditionsOf(KINDS, query);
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

    const spanned = `SELECT min(first) AS first, max(last) AS last FROM tallies WHERE grain = ${HOUR} AND start > ? AND start < ?`;
    const [span] = isTimed
      ? await db.all<{ first: number | null; last: number | null }>(spanned, from - HOUR, to)
      : [{ first: 0, last: LARGEST }];
    const end = Math.min(cursor, (span!.last ?? -1) + 1);
    const inSpan = `kind IN (SELECT kind FROM tallies WHERE grain = ${HOUR} AND start > ? AND start < ?)`;
    const [narrowed, ...bounds]: Statement = to - from <= 24 * HOUR ? [inSpan, from - HOUR, to] : ['TRUE'];
    const listed = `SELECT ${db.dialect.list('kind')} FROM kinds WHERE ${where} AND ${narrowed}`;
    const kinds: number[] = JSON.parse((await valueIn<string>(db, listed, ...parameters, ...bounds))!);
    if (kinds.length > SCAN.kinds) {
      const newest = Math.min(end, (await valueIn<number>(db, `SELECT ${NEWEST_SEQ}`))! + 1);
      const scan = `SELECT seq FROM notifications WHERE seq >= ? AND seq < ? AND time >= ? AND time < ? AND kind + 0 ${ofKind}`;
      const page = await seqs(scan, newest - limit - SCAN.rows, newest, from, to, ...parameters);
      if (page.length === limit) return page;
    }
    const sql = 'SELECT seq FROM notifications WHERE kind = ? AND seq >= ? AND seq < ? AND time >= ? AND time < ?';
    let found: number[] = [];
    for (const kind of kinds) {
      // Once the page is full, only notifications that are newer than its oldest can still get into it.
      const more = await seqs(sql, kind, found[limit - 1] ?? span!.first ?? 0, end, from, to);
      if (more.length > 0) found = [...found, ...more].sort((a, b) => b - a).slice(0, limit);
    }
    return found;
  }

  async count(query: Parameters<History['count']>[0]): Promise<number> {
    const { from = -LARGEST, to = LARGEST, active } = query;
    const [where, parameters] = conditionsOf(KINDS, query);
    const ofKind = parameters.length > 0 ? `kind + 0 IN (SELECT kind FROM kinds WHERE ${where})` : 'TRUE';
    const pieces: Counted[] = active ? [{ rows: [ACTIVE, from, to], count: '1' }] : piecesOf(from, to);
    let total = 0;
    for (const { rows, count } of pieces) {
      const sql = `SELECT coalesce(sum(${count}), 0) FROM ${rows[0]} AND ${ofKind}`;
      total += Number(await valueIn(this.#db, sql, ...rows.slice(1), ...parameters));
    }
    return total;
  }

  async timelineCounts(query: Parameters<History['timelineCounts']>[0]): Promise<TimelineCount[]> {
    const { from, to, stepMillis, active } = query;
    const [where, parameters] = conditionsOf(KINDS, query);
    const { list } = this.#db.dialect;
    const classes = await this.#db.all<Pick<TimelineCount, 'status' | 'severity'> & { kinds: string }>(
      `SELECT status, severity, ${list('kind')} AS kinds FROM kinds WHERE ${where} GROUP BY status, severity`,
      ...parameters,
    );
    if (classes.length === 0) return [];
    const classOf: number[] = [];
    for (const [place, { kinds }] of classes.entries()) for (const kind of JSON.parse(kinds)) classOf[kind] = place;
    const stepOf = (time: number) => Math.floor(time / stepMillis) * stepMillis;
    const sums = new Map<number, number[]>();
    for (let start = stepOf(from); start < to; start += stepMillis) sums.set(start, Array(classes.length).fill(0));
    const add = (step: number[], kind: number, count: number) => {
      if (classOf[kind] !== undefined) step[classOf[kind]]! += count;
    };
    if (active) {
      const [kinds, times] = await this.#kindsAnd('time', [ACTIVE, from, to]);
      for (let i = 0; i < kinds.length; i++) add(sums.get(stepOf(times[i]!))!, kinds[i]!, 1);
    }
    // One alert has few kinds, so the database filters them. Otherwise `add` drops the unwanted kinds, which is faster.
    const [only, ...values]: Statement =
      query.alertName === undefined ? ['TRUE'] : ['kind + 0 IN ?', Object.keys(classOf).map(Number)];
    // A query for each step reads the tallies once and in their own order, where a GROUP BY would sort them.
    for (const [start, step] of active ? [] : sums) {
      for (const { rows, count } of piecesOf(Math.max(from, start), Math.min(to, start + stepMillis))) {
        const [kinds, counts] = await this.#kindsAnd(count, [`${rows[0]} AND ${only}`, ...rows.slice(1), ...values]);
        for (let i = 0; i < kinds.length; i++) add(step, kinds[i]!, counts[i]!);
      }
    }
    return [...sums].flatMap(([start, step]) =>
      classes.flatMap(({ status, severity }, place) =>
        step[place] ? { start, status, severity, count: step[place] } : [],
      ),
    );
  }

  async span(): ReturnType<History['span']> {
    const hour = (which: string) =>
      valueIn<number | null>(this.#db, `SELECT ${which}(start) FROM tallies WHERE grain = ${HOUR}`);
    const [first, last] = await Promise.all([hour('min'), hour('max')]);
    return typeof first === 'number' && typeof last === 'number' ? { from: first, to: last + HOUR } : undefined;
  }

  /** Two columns of some rows. They come as two JSON lists, which is far faster than an object for each row. */
  async #kindsAnd(column: string, [rows, ...parameters]: Statement): Promise<[kinds: number[], values: number[]]> {
    const { list } = this.#db.dialect;
    const sql = `SELECT ${list('kind')} AS kinds, ${list(column)} AS numbers FROM ${rows}`;
    const [row] = await this.#db.all<{ kinds: string; numbers: string }>(sql, ...parameters);
    return [JSON.parse(row!.kinds), JSON.parse(row!.numbers)];
  }
}
