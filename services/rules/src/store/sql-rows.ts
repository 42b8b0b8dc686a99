import type { Parameter, Statement } from './sql.ts';

/** Few sizes, because SQLite keeps a prepared statement for each. */
const ROWS_AT_ONCE = [32, 1];

/** A row's values: those that the rows next to it are likely to have too, and its own. */
export type Row = [shared: Parameter[], own: Parameter[]];

/**
 * Makes the statements that write many rows, in their order. Each call into SQLite and each parameter costs more than
 * the row itself, so neighbours with the same shared values go into one statement, which takes those values once.
 * `own` is the SQL of one row's own values, and `sqlOf` puts a list of those into a statement, after the shared ones.
 */
export function inBatches(own: string, sqlOf: (rows: string) => string) {
  const batches = ROWS_AT_ONCE.map((size) => ({ size, sql: sqlOf(Array(size).fill(`(${own})`).join(', ')) }));
  return function* (rows: Row[]): Generator<Statement> {
    for (let at = 0, end = 0; at < rows.length; ) {
      const [shared] = rows[at]!;
      while (end < rows.length && rows[end]![0].every((value, i) => value === shared[i])) end++;
      for (const { size, sql } of batches) {
        for (; at + size <= end; at += size) {
          const statement: Statement = [sql, ...shared];
          for (let i = at; i < at + size; i++) statement.push(...rows[i]![1]);
          yield statement;
        }
      }
    }
  };
}
