/**
 * A prefilter on the text of one column's cells. An absent cell fails it. It may pass cells that match no rule, but
 * never fails one that does.
 */
export interface CellTest {
  column: string;
  passes(text: string): boolean;
  /**
   * A global regex that matches every cell that a rule could match. It runs on the cell's UTF-8 bytes, read as latin1.
   */
  pattern?: RegExp;
  /** The same test, for a cell that is a number. */
  passesNumber?(value: number): boolean;
  /** No number, time or boolean passes. */
  onlyText?: boolean;
}

/** Which columns and rows of a table a plan needs, so that the rest is never decoded. */
export interface RowPlan {
  /** The columns that a row must have. */
  columns: string[];
  /** A row is only the text in its one column. */
  asText: boolean;
  /** A row that passes none of these tests matches no rule. Absent if any row may match. */
  tests?: CellTest[];
  /** The column that tells best how old a row is. */
  orderBy?: string;
  /**
   * Present if a row's time is simply its cell in the first of `columns` that has one. `read` returns NaN for an
   * unusable cell.
   */
  time?: { columns: string[]; read(text: string): number };
}
