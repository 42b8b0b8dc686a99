import type { RowPlan } from '@logbuddy/base';
import { type Cell, type Cells, rowsFrom } from './cells.ts';
import { decoding } from './errors.ts';
import type { DataFile, RowGroup } from './table.ts';

/** The least cell of a column in some rows; null where there is none. */
export type Least = string | number | null;

export interface Surveyed {
  file: DataFile;
  /** The least cell of each row group, and of the whole file. */
  groups: Least[];
  least: Least;
}

const STEP_ROWS = 4096;
/** Text in this form sorts as its times do, to within a second. */
const SORTS_AS_TIME = /^\d{4}-\d\d-\d\d(?:[T ][\d:.]+(?:Z|\+00:00)?)?$/;

function compare(a: Least, b: Least): number {
  if (a === null || b === null) return Number(b === null) - Number(a === null);
  // A column's type may have been widened, from a date to a time say, but then both sort alike as text.
  const [first, second] = typeof a === typeof b ? [a, b] : [String(a), String(b)];
  return first < second ? -1 : Number(first > second);
}

function leastOf(all: Least[]): Least {
  return all.reduce((least, one) => (one !== null && (least === null || compare(one, least) < 0) ? one : least), null);
}

function asLeast(cell: Cell): Least {
  if (typeof cell === 'bigint') return Number(cell);
  return typeof cell === 'string' || typeof cell === 'number' ? cell : null;
}

/** For each step of rows from `start` on, the least cell in it and in all after it. */
export function leastsFrom(cells: Cells, start: number, end: number): (row: number) => Least {
  const leasts: Least[] = [];
  for (let from = start; from < end; from += STEP_ROWS) {
    const rows = rowsFrom(from, Math.min(from + STEP_ROWS, end));
    leasts.push(leastOf(cells.take(Int32Array.from(cells.extremes(rows, -1))).map(asLeast)));
    cells.release?.(from + rows.length);
  }
  return (row) => leastOf(leasts.slice(Math.floor((row - start) / STEP_ROWS)));
}

async function leastIn(group: RowGroup, column: string, path: string): Promise<Least> {
  const known = group.least?.(column);
  if (known !== undefined) return asLeast(known);
  const cells = (await group.load([column]))(column);
  return decoding(path, () => leastsFrom(cells, 0, group.size)(0));
}

/** Finds how old a file's rows are: from its footer where that tells, and otherwise from that one column. */
export async function survey(file: DataFile, column: string | undefined): Promise<Surveyed> {
  const groups: Least[] = [];
  if (column !== undefined) {
    for (const group of (await file.open()).groups) groups.push(await leastIn(group, column, file.name));
  }
  return { file, groups, least: leastOf(groups) };
}

/** Oldest first, and otherwise in the commit's own order. It depends on no setting but the column. */
export function oldestFirst(files: Surveyed[]): Surveyed[] {
  return files.sort((a, b) => compare(a.least, b.least));
}

/** The least cell in the groups of file `index` after this one, and in all later files. */
export function leastAfter(files: Surveyed[], index: number, group: number): Least {
  return leastOf([...files[index]!.groups.slice(group + 1), files[index + 1]?.least ?? null]);
}

/** A lower bound for the times of rows whose cell is at least one of these; null where none is known. */
export function timeBefore(here: Least, later: Least, time: RowPlan['time']): number | null {
  // Files with no time at all come first, and say nothing of those after them.
  const least = here === null ? null : leastOf([here, later]);
  if (!time || least === null || (typeof least === 'string' && !SORTS_AS_TIME.test(least))) return null;
  const found = time.read(String(least));
  return Number.isNaN(found) ? null : found - 1000;
}
