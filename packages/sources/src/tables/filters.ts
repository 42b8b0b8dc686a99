import type { RowFilter } from './table.ts';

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
