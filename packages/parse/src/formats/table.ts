import { type Static, Strict, Type } from '@logbuddy/base';
import { NEVER } from '../filter/needles.ts';
import type { Settings } from '../settings.ts';
import { cellText, dialectOf, guessDelimiter, simpleCellText } from './delimited.ts';
import { type Format, type FormatKind, firstPresent, shapeOf } from './format.ts';
import { holdsTime } from './table-header.ts';
import { RowStage } from './table-rows.ts';

const Own = Strict({
  columns: Type.Optional(
    Type.Array(Type.String(), { minItems: 1, description: 'Names the cells of a file with no header' }),
  ),
  delimiter: Type.Optional(
    Type.String({ pattern: '^[\\t -!#-~]$', description: 'One character; a space means any blanks' }),
  ),
});

/** For a job, and no keys of a config. */
interface JobSettings {
  /** A row that ends before this column does not parse. */
  reaches?: string;
  /** The columns of a file whose first row does not name `reaches`. */
  usualColumns?: string[];
}
export type TableSettings = Settings & Static<typeof Own> & JobSettings;

function create(settings: TableSettings, header = ''): Format {
  const dialect = dialectOf(settings.delimiter ?? guessDelimiter(header));
  const top = dialect.cells(header);
  const isNamed = top.some((name) => name.trim().toLowerCase() === settings.reaches);
  const given = settings.columns ?? (isNamed ? undefined : settings.usualColumns);
  const names = given ?? top;
  const headless = !given && holdsTime(names);
  const places = new Map(names.map((name, i) => [name.trim().toLowerCase(), i]));
  const placeOf = (key: string) => places.get(key.trim().toLowerCase());
  const least = settings.reaches === undefined ? 0 : (placeOf(settings.reaches) ?? -1) + 1;
  return {
    parse(text) {
      if (headless) return 'the file has no header: name its cells in logFormat.columns';
      const cells = dialect.cells(text);
      if (cells.length < least || cells.slice(names.length).some(Boolean)) {
        return `${cells.length} cells for ${names.length} columns`;
      }
      const get = (key: string) => cells[placeOf(key) ?? names.length] || undefined;
      return { get, leaves: () => names.flatMap((name) => (name && get(name) ? [[name, get(name)!]] : [])) };
    },
    learn(text, wanted) {
      // An empty cell is absent, so which of two columns holds a value would differ from row to row.
      if (wanted.some((keys) => keys.filter((key) => placeOf(key) !== undefined).length > 1)) return undefined;
      const row = (cell: string) => names.flatMap((_, i) => [i === 0 ? dialect.lead : dialect.delimiter, cell]);
      const captured = wanted.map((keys) => firstPresent(keys, placeOf)).map((i) => (i === undefined ? i : 2 * i + 1));
      const simple = shapeOf(row(`(?:${dialect.quoted}|${dialect.bare})`), captured, simpleCellText);
      return simple?.regex.exec(text)
        ? simple
        : shapeOf(row(dialect.cell), captured, (cell) => cellText(cell) || undefined);
    },
    syntax: {
      before(key) {
        const place = placeOf(key);
        return place === undefined ? NEVER : `^${dialect.lead}(?:${dialect.cell}${dialect.delimiter}){${place}}`;
      },
      beforeLeads: true,
      // Whatever trimming takes off, ASCII or not, and the quotes of a cell.
      open: String.raw`[ \t\v\f\r"\x80-\xff]*?`,
      close: `"?(?:${dialect.delimiter}|$)`,
      escapes: false,
    },
  };
}

export const table: FormatKind = {
  settings: Own.properties,
  create,
  stage: (settings, saved) => new RowStage(settings, saved),
};
