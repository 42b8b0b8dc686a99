// Which of a file's first rows is its header. People and spreadsheets put titles, notes and comments above it.
import { keysOf, MAPPED_FIELDS } from '../settings.ts';
import { isReadableTime } from '../time/index.ts';
import { dialectOf, guessDelimiter } from './delimited.ts';
import type { TableSettings } from './table-settings.ts';

/** The header is among this many rows, comments and empty ones apart. */
const HEADER_ROWS = 12;

/** Excel's own way to name the delimiter, on a line above the header. */
const SEPARATOR_LINE = /^"?sep=.?"?[,;\t]*$/i;

/** The directive that names the columns of a W3C extended log, as IIS and CloudFront write it, or of a Zeek log. */
const FIELDS_LINE = /^#Fields(?:: *|\t)(?=\S)/i;

/** The names after a `#Fields` directive, and the delimiter of the rows below; undefined for any other row. */
export function fieldsDirective(row: string): { names: string[]; delimiter: string } | undefined {
  const start = FIELDS_LINE.exec(row)?.[0].length;
  if (start === undefined) return undefined;
  const list = row.slice(start).trim();
  const delimiter = [',', '\t'].find((character) => list.includes(character)) ?? ' ';
  return { names: dialectOf(delimiter).cells(list), delimiter };
}

/** A first column may be named `#`. */
export function isComment(row: string): boolean {
  return /^"?#(?!"?[,;\t|])/.test(row) || SEPARATOR_LINE.test(row);
}

/** No column is named by a time, so a row with one is data. */
export function holdsTime(cells: string[]): boolean {
  return cells.some((cell) => cell.length >= 10 && isReadableTime(cell) && /:|^[\d.]+$/.test(cell));
}

function cellsOf(row: string, settings: TableSettings, like = row): string[] {
  const cells = dialectOf(settings.delimiter ?? guessDelimiter(like)).cells(row);
  return cells.slice(0, cells.findLastIndex(Boolean) + 1);
}

/** Whether a row is made of names that the config knows: at least two of them. */
function namesFields(row: string, settings: TableSettings): boolean {
  const known = [...MAPPED_FIELDS.flatMap((field) => keysOf(field, settings)), ...Object.keys(settings.customFields)];
  const cells = new Set(cellsOf(row, settings).map((cell) => cell.toLowerCase()));
  return new Set(known.map((key) => key.toLowerCase()).filter((key) => cells.has(key))).size >= 2;
}

const isNumber = (cell: string) => /^\d/.test(cell);

/** A header has several cells, and most rows below it are no wider and have several too. */
function headsRows(row: string, below: string[], settings: TableSettings): boolean {
  const names = cellsOf(row, settings);
  const delimiter = settings.delimiter ?? guessDelimiter(row);
  const fitting = below.filter(
    (other) => other.includes(delimiter) && cellsOf(other, settings, row).length <= names.length,
  );
  // A note such as `Exported,2026-03-01` may be as wide as a narrow table.
  const isNote = names.length === 2 && /^\d[\d\WTZ]*$/.test(names[1]!);
  // A title such as `Errors, March, 2026` may be as wide too. It holds a number, while the row below it holds only names.
  const next = cellsOf(below[0] ?? '', settings, row);
  const isTitle =
    below.length > 1 &&
    names.some(isNumber) &&
    next.length >= names.length &&
    next.every((cell) => cell && !isNumber(cell)) &&
    cellsOf(below[1]!, settings, row).some(isNumber);
  return names.length >= 2 && !isNote && !isTitle && 2 * fitting.length >= below.length;
}

/**
 * The index of the header among a file's first rows; undefined where more rows may still tell.
 * With `final`, none are coming for now.
 */
export function findHeader(rows: string[], settings: TableSettings, final: boolean): number | undefined {
  const last = rows.length - 1;
  const width = (row: string) => cellsOf(row, settings).length;
  const widest = Math.max(0, ...rows.slice(0, last).map(width));
  // A row of data may hold known names too, but it has no more names than the header above it. A row that labels groups
  // of columns has fewer, since it repeats each label or leaves cells empty.
  const names = (row: string) => new Set(cellsOf(row, settings).filter(Boolean)).size;
  const hasMostNames = rows.slice(0, last).every((row) => names(row) < names(rows[last]!));
  if (hasMostNames && namesFields(rows[last]!, settings)) return last;
  if (!final && rows.length < HEADER_ROWS) return undefined;

  const message = keysOf('message', settings).map((key) => key.toLowerCase());
  const isOnlyColumn = (row: string) => width(row) === 1 && message.includes(cellsOf(row, settings)[0]!.toLowerCase());
  const found = rows.findIndex(
    (row, i) =>
      isOnlyColumn(row) || ((i < last || last === 0 || widest < 2) && headsRows(row, rows.slice(i + 1), settings)),
  );
  if (found >= 0) return found;
  // One cell on its own may be a title whose table is still to come.
  return last > 0
    ? Math.max(
        0,
        rows.findIndex((row) => width(row) > 1),
      )
    : undefined;
}
