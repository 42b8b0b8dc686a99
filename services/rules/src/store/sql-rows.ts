import type { Parameter, Statement } from './sql.ts';

/** Few sizes, because SQLite keeps a prepared statement for each. */
const ROWS_AT_ONCE = [32, 1];

/**
 * Makes the statements that write many rows, several in each: a call into the database costs more than a row does.
 * `row` is the SQL of one row's values, and `sqlOf` puts a list of those into a statement.
 */
export function inBatches(row: string, sqlOf: (rows: string) => string) {
  const batches = ROWS_AT_ONCE.map((size) => ({ size, sql: sqlOf(Array(size).fill(`(${row})`).join(', ')) }));
  return function* (rows: Parameter[][]): Generator<Statement> {
    let at = 0;
    for (const { size, sql } of batches) {
      for (; at + size <= rows.length; at += size) {
        const statement: Statement = [sql];
        for (let i = at; i < at + size; i++) statement.push(...rows[i]!);
        yield statement;
      }
    }
  };
}
