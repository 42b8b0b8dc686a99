/** A test of one column's cells, by their text. An absent cell fails it. It may pass too much, and never too little. */
export interface CellTest {
  column: string;
  passes(text: string): boolean;
  /** A global regex that is found in the UTF-8 bytes, read as latin1, of every cell that matters. */
  pattern?: RegExp;
  /** The same test, for a cell that is a number. */
  passesNumber?(value: number): boolean;
  /** No number, time or boolean passes. */
  onlyText?: boolean;
}

/** What a plan needs of a table with certain columns, so that the rest is never decoded. */
export interface RowPlan {
  /** The columns that a row must have. */
  columns: string[];
  /** A row is only the text in its one column. */
  asText: boolean;
  /** A row that passes none of these matches no rule. Absent where any row may. */
  tests?: CellTest[];
  /** The column that tells best how old a row is. */
  orderBy?: string;
  /** Where a row's time is just its cell in the first of `columns` that has one. `read` gives NaN for an unusable one. */
  time?: { columns: string[]; read(text: string): number };
}
