import { type Json, messageOf } from '@logbuddy/base';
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
  /** Gives these files again, however the table has grown since. */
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

/** A failure whose message already names the file or the feature. */
export class TableError extends Error {}

export class MissingFile extends TableError {
  constructor(path: string) {
    super(`${path} is missing`);
  }
}

/** There is no table at the location yet. */
export class NoTable extends TableError {}

/** A writer has begun the next commit and not finished it. */
export class Unfinished extends TableError {}

export function unsupported(where: string, feature: string): TableError {
  return new TableError(`${where} uses ${feature}, which LogBuddy cannot read`);
}

/** Gives a decoder's failure the name of the file. */
export function damaged(path: string, error: unknown): TableError {
  return error instanceof TableError ? error : new TableError(`${path} is damaged: ${messageOf(error)}`);
}

export function decoding<T>(path: string, decode: () => T): T {
  try {
    return decode();
  } catch (error) {
    throw damaged(path, error);
  }
}

/** Undefined where the file is not there. */
export function ifPresent<T>(reading: Promise<T>): Promise<T | undefined> {
  return reading.catch((error) => (error instanceof MissingFile ? undefined : Promise.reject(error)));
}

/** Keeps the rows whose cell in one column passes. */
export function where(column: string, passes: (text: string) => boolean): RowFilter {
  const test = { column, passes };
  return {
    columns: [column],
    keep(rows, _, cellsOf) {
      const hits = new Uint8Array(rows.length);
      cellsOf(column).mark(rows, test, hits);
      return rows.filter((_, i) => hits[i]);
    },
  };
}

/** Leaves out the rows whose number in the file is `deleted`. */
export function without(deleted: { has(row: number): boolean }): RowFilter {
  return { columns: [], keep: (rows, { first }) => rows.filter((row) => !deleted.has(first + row)) };
}

export function allOf(filters: RowFilter[]): RowFilter {
  return {
    columns: filters.flatMap(({ columns }) => columns),
    keep: (rows, group, cellsOf) => filters.reduce((left, filter) => filter.keep(left, group, cellsOf), rows),
  };
}
