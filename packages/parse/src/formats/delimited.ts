// Splits a row of delimited text into cells.
import { escapeRegex } from '@logbuddy/base';

/** RFC 4180 with one delimiter, as regexes. Blanks around a cell are not part of it. */
export interface Dialect {
  /** Regex sources: what may come before a row's first cell, a cell, and what separates two. */
  lead: string;
  cell: string;
  delimiter: string;
  /** A quicker regex source than `cell`, for simple cells. With `captures`, it takes only cells that are quoted as `seen` is. */
  plainLike(seen: string, captures: boolean): string;
  /** A row's cells as they are written, and their texts. */
  written(row: string): string[];
  cells(row: string): string[];
  /** Whether the text ends inside a quoted cell. */
  isOpen(text: string): boolean;
  /** A quick test of a line's bytes. It is true wherever `isOpen` is, and sometimes elsewhere. */
  mayBeOpen(bytes: Buffer, start: number, end: number): boolean;
  /** For a line that starts inside a quoted cell: whether more of the cell follows the quote that closes it. */
  closesBadly(line: string): boolean;
}

const INSIDE = '[^"]*(?:""[^"]*)*';
const QUOTED_CELL = new RegExp(`^"(${INSIDE})"$`);

export function cellText(cell: string): string {
  const text = cell.trim();
  const quoted = text[0] === '"' ? QUOTED_CELL.exec(text) : null;
  return quoted ? quoted[1]!.replaceAll('""', '"') : text;
}

const dialects = new Map<string, Dialect>();

export function dialectOf(character: string): Dialect {
  if (!dialects.has(character)) dialects.set(character, compileDialect(character));
  return dialects.get(character)!;
}

function compileDialect(character: string): Dialect {
  const blanks = character === ' ';
  const lead = blanks ? String.raw`[ \t]*(?![ \t])` : '';
  const delimiter = blanks ? String.raw`[ \t]+(?![ \t])` : escapeRegex(character);
  const pad = blanks ? '' : ' *';
  const escaped = blanks ? ' \\t' : character.replace(/[\\\]^-]/, '\\$&');
  const rest = String.raw`[^${escaped}\n]*`;
  // A cell can match in only one way, so a row's regex that is built from this never backtracks far.
  const cell = `(?:${pad}"${INSIDE}"(?!")|(?!${pad}"))${rest}`;
  const next = new RegExp(`(${cell}|[^]*)(${delimiter})?`, 'y');
  const separators = blanks ? ' \t' : character;
  const separator = (blanks ? '\t' : character).charCodeAt(0);
  const badClose = new RegExp(`^${INSIDE}"(?!"| *(?:${delimiter}|$))`);

  function written(row: string): string[] {
    const text = blanks ? row.replace(/^[ \t]+/, '') : row;
    const cells: string[] = [];
    for (next.lastIndex = 0; ; ) {
      const match = next.exec(text)!;
      cells.push(match[1]!);
      if (match[2] === undefined || (blanks && next.lastIndex === text.length)) return cells;
    }
  }

  return {
    closesBadly: (line) => badClose.test(line),
    lead,
    cell,
    delimiter,
    plainLike(seen, captures) {
      const bare = `[^"${escaped}\\n]`;
      // Where blanks are the delimiter, no cell is empty.
      if (!captures) return `(?:"[^"]*"|${bare}${blanks ? '+' : '*'})`;
      if (seen[0] === '"') return '"([^"]*)"';
      const visible = String.raw`[^\x00- "\x7f-\uffff${escaped}]`;
      if (!/[^!-~]/.test(seen)) return `(${visible}${blanks ? '+' : '*'})`;
      return String.raw`((?!\s)${bare}+(?<!\s))`;
    },
    mayBeOpen(bytes, start, end) {
      let last = end - 1;
      while (last >= start && bytes[last] !== 34) last--;
      if (last <= start) return last === start;
      // In an open row, the last quote starts a cell or is one of a pair.
      const before = bytes[last - 1];
      return before === separator || before === 32 || before === 34;
    },
    isOpen(text) {
      for (let quote = text.indexOf('"'); quote >= 0; quote = text.indexOf('"', quote + 1)) {
        let start = quote;
        while (!blanks && start > 0 && text.charCodeAt(start - 1) === 32) start--;
        if (start > 0 && !separators.includes(text[start - 1]!)) continue;
        quote = text.indexOf('"', quote + 1);
        while (quote >= 0 && text.startsWith('"', quote + 1)) quote = text.indexOf('"', quote + 2);
        if (quote < 0) return true;
      }
      return false;
    },
    written,
    cells: (row) => written(row).map(cellText),
  };
}

/** The delimiter that cuts a header into the most cells. */
export function guessDelimiter(header: string): string {
  const bare = header.replace(/"[^"]*"/g, '');
  return [',', ';', '\t', '|'].reduce((best, other) =>
    bare.split(other).length > bare.split(best).length ? other : best,
  );
}
