// Keeps the tallies: how many notifications have their event time in each minute and hour, and between which seqs they
// lie. `tallies` has them for each kind, which is one mix of source, alert, status and severity. `source_tallies` has
// them for all alerts of a source together.
import type { Message } from '@logbuddy/notify';
import { NEWEST_SEQ, type Statement } from './sql.ts';

export const [MINUTE, HOUR] = [60_000, 3_600_000];

/** What a notification's tallies go by. */
export type Tallied = Pick<Message, 'dataSource' | 'alertName' | 'status' | 'severity'> & { time: number };

/** The number of a kind, from the values of `kindOf`. */
export const KIND = '(SELECT kind FROM kinds WHERE source = ? AND alert = ? AND status = ? AND severity = ?)';
export function kindOf({ dataSource, alertName, status, severity }: Omit<Tallied, 'time'>): string[] {
  return [dataSource, alertName, status, severity];
}

/** `columns` are a table's key beside `grain` and `start`. `values` is their SQL, and `keyOf` gives its parameters. */
const TABLES = [
  { table: 'tallies', columns: 'kind', values: KIND, keyOf: kindOf },
  {
    table: 'source_tallies',
    columns: 'source, status, severity',
    values: '?, ?, ?',
    keyOf: ({ dataSource, status, severity }: Tallied) => [dataSource, status, severity],
  },
];

/** `first` and `last` are indexes into the notifications that were counted. */
interface Tally {
  grain: number;
  start: number;
  key: string[];
  count: number;
  first: number;
  last: number;
}

/** Counts notifications by key, minute and hour, so that each tally is written once. */
function tally(notifications: Tallied[], keyOf: (one: Tallied) => string[]): Iterable<Tally> {
  const rows = new Map<string, Tally>();
  let previous: { one: Tallied; tallies: Tally[] } | undefined;
  for (const [index, one] of notifications.entries()) {
    // In a storm, nearly every notification has the tallies of the one before it.
    if (!previous || !sharesTallies(previous.one, one)) {
      const key = keyOf(one);
      const tallies = [MINUTE, HOUR].map((grain) => {
        const start = Math.floor(one.time / grain) * grain;
        const name = `${grain} ${start} ${key.join('\n')}`;
        if (!rows.has(name)) rows.set(name, { grain, start, key, count: 0, first: index, last: index });
        return rows.get(name)!;
      });
      previous = { one, tallies };
    }
    for (const row of previous.tallies) {
      row.count++;
      row.last = index;
    }
  }
  return rows.values();
}

function sharesTallies(a: Tallied, b: Tallied): boolean {
  return (
    Math.floor(a.time / MINUTE) === Math.floor(b.time / MINUTE) &&
    a.dataSource === b.dataSource &&
    a.alertName === b.alertName &&
    a.status === b.status &&
    a.severity === b.severity
  );
}

/** Goes before the statements that add these messages to history. */
export function* addingKinds(messages: Message[]): Generator<Statement> {
  const sql = 'INSERT INTO kinds (source, alert, status, severity) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING';
  for (const kind of new Map(messages.map(kindOf).map((kind) => [kind.join('\n'), kind])).values())
    yield [sql, ...kind];
}

/** Goes just after the statements that add these messages to history, while they have the newest seqs. */
export function* addingTallies(messages: Message[]): Generator<Statement> {
  const tallied = messages.map(({ dataSource, alertName, status, severity, timestamp }) => ({
    dataSource,
    alertName,
    status,
    severity,
    time: Date.parse(timestamp),
  }));
  const end = messages.length - 1;
  for (const { table, columns, values, keyOf } of TABLES) {
    const sql = `INSERT INTO ${table} VALUES (?, ?, ${values}, ?, ${NEWEST_SEQ} - ?, ${NEWEST_SEQ} - ?)
      ON CONFLICT (grain, start, ${columns}) DO UPDATE SET count = ${table}.count + excluded.count, last = excluded.last`;
    for (const { grain, start, key, count, first, last } of tally(tallied, keyOf))
      yield [sql, grain, start, ...key, count, end - first, end - last];
  }
}

/** Goes in the transaction that deletes these notifications. */
export function* forgettingTallies(notifications: Tallied[]): Generator<Statement> {
  for (const { table, columns, values, keyOf } of TABLES) {
    const where = `WHERE (grain, start, ${columns}) = (?, ?, ${values})`;
    for (const { grain, start, key, count } of tally(notifications, keyOf)) {
      yield [`DELETE FROM ${table} ${where} AND count <= ?`, grain, start, ...key, count];
      yield [`UPDATE ${table} SET count = count - ? ${where}`, count, grain, start, ...key];
    }
  }
}
