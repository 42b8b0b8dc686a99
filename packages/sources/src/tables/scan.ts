import type { RowPlan } from '@logbuddy/base';
import { joinRecords } from '../records.ts';
import type { Chunk } from '../source.ts';
import { type Cells, type Rows, rowsFrom, textOf } from './cells.ts';
import { keysOf, Lines } from './lines.ts';
import type { CellsOf, RowFilter, RowGroup } from './table.ts';

/** How many rows are filtered in one step. */
const WINDOW_ROWS = 32_768;
/** The first piece has no more rows than this. Later ones follow the size of the rows before them. */
const FIRST_ROWS = 64;
const PIECE_BYTES = 128 << 10;

/** A stretch of a row group, as the reader takes it. */
export interface Piece {
  content: Pick<Chunk, 'bytes' | 'records' | 'columns'>;
  /** Rows that count as read, and are left out because they match no rule. */
  omitted: number;
  /** The group's number for the row after it. */
  end: number;
}

export function columnsToLoad(plan: RowPlan, filter: RowFilter | undefined): string[] {
  return [...plan.columns, ...(plan.time?.columns ?? []), ...(filter?.columns ?? [])];
}

/** Reads a row group from row `start`. Only the tested columns are decoded for every row, and the rest for candidates. */
export function* scan(
  group: RowGroup,
  cellsOf: CellsOf,
  start: number,
  plan: RowPlan,
  filter: RowFilter | undefined,
): Generator<Piece> {
  const lines = new Lines();
  let room = FIRST_ROWS;
  for (let from = start; from < group.size; from += WINDOW_ROWS) {
    const to = Math.min(from + WINDOW_ROWS, group.size);
    const all = rowsFrom(from, to);
    const live = filter?.keep(all, group, cellsOf) ?? all;
    const hits = new Uint8Array(live.length).fill(plan.tests ? 0 : 1);
    for (const test of plan.tests ?? []) cellsOf(test.column).mark(live, test, hits);
    let next = 0;
    do {
      const first = next;
      const candidates = new Int32Array(Math.min(room, live.length));
      let count = 0;
      while (count < room && next < live.length) {
        const hit = hits[next] ? next : hits.indexOf(1, next);
        if (hit >= 0) candidates[count++] = live[hit]!;
        next = hit >= 0 ? hit + 1 : live.length;
      }
      const rows = live.subarray(first, next);
      const { content, size } = plan.asText
        ? asText(cellsOf(plan.columns[0]!), rows)
        : asJson(cellsOf, plan, rows, candidates.subarray(0, count), lines);
      if (count > 0) room = Math.min(4 * room, Math.ceil((count * PIECE_BYTES) / content.bytes.length), WINDOW_ROWS);
      const end = live[next] ?? to;
      for (const column of columnsToLoad(plan, filter)) cellsOf(column).release?.(end);
      yield { content, omitted: rows.length - size, end };
    } while (next < live.length);
  }
}

function asText(cells: Cells, rows: Rows) {
  return { content: joinRecords(cells.bytes(rows)), size: rows.length };
}

/**
 * Writes the candidate rows in full. Between them it writes only the times of the other rows that event time depends
 * on.
 */
function asJson(cellsOf: CellsOf, plan: RowPlan, rows: Rows, candidates: Rows, lines: Lines) {
  const take = (columns: string[], some: Rows) => ({
    keys: keysOf(columns),
    cells: columns.map((column) => cellsOf(column).take(some)),
  });
  const whole = take(plan.columns, candidates);
  let next = 0;
  if (plan.time && candidates.length < rows.length) {
    const marks = timeMarks(cellsOf, plan.time, rows, candidates);
    const times = take(plan.time.columns, marks);
    for (const [i, mark] of marks.entries()) {
      while (candidates[next]! < mark) lines.add(whole, next++);
      if (candidates[next] !== mark) lines.add(times, i);
    }
  }
  while (next < candidates.length) lines.add(whole, next++);
  return { size: lines.count, content: { bytes: lines.take(), columns: plan.columns } };
}

/**
 * The rows whose times must be sent: the first, the last, the newest, and the last dated row before each undated one
 * that is sent.
 */
function timeMarks(cellsOf: CellsOf, time: NonNullable<RowPlan['time']>, rows: Rows, candidates: Rows): Rows {
  const columns = time.columns.map(cellsOf);
  const marks = new Set([rows[0]!, rows.at(-1)!, ...columns.flatMap((cells) => cells.extremes(rows, 1))]);
  const areDated = (some: Rows) => {
    const cells = columns.map((column) => column.take(some));
    return Array.from(some, (_, i) => {
      const cell = cells.find((column) => column[i] !== null)?.[i];
      return cell !== undefined && !Number.isNaN(time.read(textOf(cell)));
    });
  };
  const sent = Int32Array.from([...marks, ...candidates]).sort();
  if (columns.length > 0 && areDated(sent).includes(false)) {
    const dated = areDated(rows);
    const isSent = new Set(sent);
    let lastDated: number | undefined;
    for (const [i, row] of rows.entries()) {
      if (dated[i]) lastDated = row;
      else if (lastDated !== undefined && isSent.has(row)) marks.add(lastDated);
    }
  }
  return Int32Array.from(marks).sort();
}
