import { escapeRegex } from '@logbuddy/base';

/** RFC 4180 with one delimiter, as regexes. Blanks around a cell are not part of it. */
export interface Dialect {
  /** Regex sources: what may come before a row's first cell, a cell, and what separates two. */
  lead: string;
  cell: string;
  delimiter: string;
  /** Narrower and quicker than `cell`: one in quotes with none inside, and one with no quote. */
  quoted: string;
  bare: string;
  cells(row: string): string[];
  /** Whether the text ends inside a quoted cell. */
  isOpen(text: string): boolean;
  /** A quick look at a line's bytes, which is true wherever `isOpen` is. */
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

/** `cellText` for a cell that is `quoted` or `bare`, and undefined for an empty one. */
export function simpleCellText(cell: string): string | undefined {
  if (cell === '') return undefined;
  const first = cell.charCodeAt(0);
  if (first === 34) return cell.slice(1, -1) || undefined;
  const last = cell.charCodeAt(cell.length - 1);
  return first > 32 && first < 127 && last > 32 && last < 127 ? cell : cell.trim() || undefined;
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
  const rest = String.raw`[^${blanks ? ' \\t' : character.replace(/[\\\]^-]/, '\\$&')}\n]*`;
  // Each text has one reading, so a row that does not fit a longer regex fails at once.
  const cell = `(?:${pad}"${INSIDE}"(?!")|(?!${pad}"))${rest}`;
  const next = new RegExp(`(${cell}|[^]*)(${delimiter})?`, 'y');
  const separators = blanks ? ' \t' : character;
  const separator = (blanks ? '\t' : character).charCodeAt(0);
  const badClose = new RegExp(`^${INSIDE}"(?!"| *(?:${delimiter}|$))`);
  return {
    closesBadly: (line) => badClose.test(line),
    lead,
    cell,
    delimiter,
    quoted: '"[^"]*"',
    bare: rest.replace('[^', '[^"'),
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
    cells(row) {
      const text = blanks ? row.replace(/^[ \t]+/, '') : row;
      const cells: string[] = [];
      for (next.lastIndex = 0; ; ) {
        const match = next.exec(text)!;
        cells.push(cellText(match[1]!));
        if (match[2] === undefined || (blanks && next.lastIndex === text.length)) return cells;
      }
    },
  };
}

/** The delimiter that cuts a header into the most cells. */
export function guessDelimiter(header: string): string {
  const bare = header.replace(/"[^"]*"/g, '');
  return [',', ';', '\t', '|'].reduce((best, other) =>
    bare.split(other).length > bare.split(best).length ? other : best,
  );
}
