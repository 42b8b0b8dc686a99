import type { Parameter, Statement } from './sql.ts';

/** A statement has this many rows or one, because SQLite keeps a prepared statement for each size. */
const ROWS_AT_ONCE = 32;

/** A row's values: those that the rows next to it are likely to have too, and its own. */
export type Row = [shared: Parameter[], own: Parameter[]];

/**
 * Makes the statements that write many rows, in their order. Each call into SQLite and each parameter costs more than
 * the row itself, so neighbours with the same shared values go into one statement, which takes those values once.
 * `own` is the SQL of one row's own values, and `sqlOf` puts a list of those into a statement, after the shared ones.
 * It takes rows only as it needs them, so those that a generator makes are collected young.
 */
export function inBatches(own: string, sqlOf: (rows: string) => string) {
  const [sqlOfOne, sqlOfMany] = [1, ROWS_AT_ONCE].map((size) => sqlOf(Array(size).fill(`(${own})`).join(', ')));
  const singly = (rows: Row[]) => rows.map(([shared, values]): Statement => [sqlOfOne!, ...shared, ...values]);
  return function* (rows: Iterable<Row>): Generator<Statement> {
    const run: Row[] = [];
    for (const row of rows) {
      if (run[0]?.[0].some((value, i) => value !== row[0][i])) yield* singly(run.splice(0));
      if (run.push(row) < ROWS_AT_ONCE) continue;
      const statement: Statement = [sqlOfMany!, ...row[0]];
      for (const [, values] of run.splice(0)) statement.push(...values);
      yield statement;
    }
    yield* singly(run);
  };
}
