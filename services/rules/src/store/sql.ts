// What the store's queries need of a database. Each is written once, in the SQL that SQLite and PostgreSQL share.

import { homeOf } from '@logbuddy/engine';

/** A list goes with `IN ?`. There are no booleans and no undefined. */
export type Parameter = string | number | Buffer | null | readonly (string | number)[];

export type Statement = [sql: string, ...parameters: Parameter[]];

/** After `inOrder`, a transaction's own last notification. */
export const NEWEST_SEQ = '(SELECT max(seq) FROM notifications)';

/** The lease of the one member that sends, prunes and raises health alerts. */
export const DELIVERY_LEASE = 'delivery';
/** A derived source is under the lease of the source that its alert belongs to, which also fences its incidents. */
export const leaseOf = (source: string) => `source ${homeOf(source)}`;

export interface WriteOptions {
  /** In a cluster, the write is refused unless this process still has the lease, or all of these. */
  lease?: string | string[];
  /** False allows it to wait for no disk. It then survives a crash, and a power cut once a later one has waited. */
  synced?: boolean;
}

export interface Sql {
  readonly dialect: {
    /** Comes before the first statement that adds to history or the outbox, so that ids become visible in order. */
    inOrder: Statement[];
    /** Gives the room of deleted rows back. */
    reclaim: Statement[];
    /** The aggregate that gives a column as the text of a JSON list. */
    list(column: string): string;
    /** The name of the function that makes a JSON object of its arguments, which are keys and values in turn. */
    object: string;
  };
  /** A blob comes as an ArrayBuffer or a Buffer. */
  all<Row>(sql: string, ...parameters: Parameter[]): Promise<Row[]>;
  /** One transaction. If this throws, none of it is stored, now or later. */
  write(statements: Iterable<Statement>, options?: WriteOptions): Promise<void>;
  /** Throws unless this process still has the lease. */
  confirm(lease: string): Promise<void>;
  close(): Promise<void>;
}

/** The first column of the first row. */
export async function valueIn<T>(db: Sql, ...[sql, ...parameters]: Statement): Promise<T | undefined> {
  return Object.values((await db.all<object>(sql, ...parameters))[0] ?? {})[0];
}

/**
 * Like `Sql.all`, for a query with many rows. `columns` is the query's select list, of plain or renamed columns and no blob.
 * The rows come as one JSON text, which is parsed several times faster than the SQLite driver builds an object for each.
 */
export async function manyRows<Row>(db: Sql, columns: string, ...[sql, ...parameters]: Statement): Promise<Row[]> {
  const { list, object } = db.dialect;
  const names = columns.split(',').map((column) => /(\w+)"?$/.exec(column)![1]);
  const row = `${object}(${names.map((name) => `'${name}', "${name}"`).join(', ')})`;
  return JSON.parse((await valueIn<string>(db, `SELECT ${list(row)} FROM (${sql}) AS found`, ...parameters))!);
}

/** The `conditions` for which `given` has a value, as a WHERE clause and its parameters. */
export function conditionsOf<Name extends string>(
  conditions: Record<Name, string>,
  given: Partial<Record<NoInfer<Name>, Parameter>>,
): [string, Parameter[]] {
  const names = (Object.keys(conditions) as Name[]).filter((name) => given[name] !== undefined);
  return [names.map((name) => conditions[name]).join(' AND ') || 'TRUE', names.map((name) => given[name]!)];
}

export interface Page<T> {
  items: T[];
  next: string | null;
  /** Gives this page again, without the items that have come since. Absent for an empty page. */
  cursor?: string;
}

/** `rows` were selected with a limit of one more than `limit`. */
export function pageOf<Row extends { id: number }, Item>(
  rows: Row[],
  limit: number,
  itemOf: (row: Row) => Item,
): Page<Item> {
  const page = rows.slice(0, limit);
  const next = rows.length > limit ? String(page.at(-1)!.id) : null;
  return { items: page.map(itemOf), next, cursor: page[0] && String(page[0].id + 1) };
}
