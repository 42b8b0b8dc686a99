import type { Json } from '@logbuddy/base';
import type { Cell, Cells, Rows } from './cells.ts';

/**
 * One format's answer to "which rows did this commit add". A cursor is the format's own JSON for a place in the
 * table's history.
 */
export interface Table<Cursor extends Json = Json> {
  /** The cursor that is past all that the table holds now. */
  end(): Promise<Cursor>;
  /**
   * What comes at `cursor`, or undefined where nothing has yet. With none, that is the current snapshot, or the commit
   * that the options name. Only a `thorough` look has to list folders that may be large.
   */
  next(cursor: Cursor | undefined, thorough: boolean): Promise<Commit<Cursor> | undefined>;
}

/** A snapshot, or the rows that one commit added. */
export interface Commit<Cursor extends Json = Json> {
  /** A cursor that leads to these same files again, however the table has grown since. */
  cursor: Cursor;
  after: Cursor;
  /** In an order that is the same each time. */
  files: DataFile[];
  /** How many commits are known to follow. */
  behind: number;
  /** Says which commit deleted or rewrote rows, so that any new ones cannot be told from the old. */
  skipped?: string;
  /** Says what expired before it was read. */
  lost?: string;
  /** The names of the files that the table has now. A missing file that is not among them will not come back. */
  liveFiles?(): Promise<string[]>;
}

export interface DataFile {
  /** Its path. No other file of the commit has the same. */
  name: string;
  /** Reads little more than a footer. */
  open(): Promise<OpenFile>;
  /** Loads what says which of its rows count. */
  filter?(): Promise<RowFilter | undefined>;
}

export interface OpenFile {
  /** By the table's names for them. */
  columns: string[];
  groups: RowGroup[];
}

export type CellsOf = (column: string) => Cells;

export interface RowGroup {
  /** The file's number for its first row. */
  first: number;
  size: number;
  /** No cell of the column is less than this. Undefined where only the cells themselves can tell. */
  least?(column: string): Cell | undefined;
  /** Fetches these columns. They are decoded as far as they are asked for. */
  load(columns: string[]): Promise<CellsOf>;
}

export interface RowFilter {
  columns: string[];
  keep(rows: Rows, group: RowGroup, cellsOf: CellsOf): Rows;
}
