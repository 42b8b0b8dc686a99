import { type Static, Strict, Type } from '@logbuddy/base';
import { NEVER } from '../filter/needles.ts';
import type { Settings } from '../settings.ts';
import { cellText, dialectOf, guessDelimiter } from './delimited.ts';
import { type Format, type FormatKind, firstPresent, groupsOf, MAX_SHAPE_LENGTH } from './format.ts';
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

/** Where cells are quoted only as needed, each mix of the wanted ones is a shape. Past so many, one shape takes all. */
const MOST_PLAIN_SHAPES = 2;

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
  let plainShapes = 0;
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
      if (names.length * dialect.cell.length > MAX_SHAPE_LENGTH) return undefined;
      const captured = wanted.map((keys) => firstPresent(keys, placeOf));
      const rowOf = (cell: (place: number) => string) =>
        new RegExp(`^${dialect.lead}${names.map((_, place) => cell(place)).join(dialect.delimiter)}$`);
      const groups = groupsOf(captured);
      const seen = dialect.written(text);
      const regex = rowOf((place) => dialect.plainLike(seen[place] ?? '', captured.includes(place)));
      if (regex.test(text) && plainShapes++ < MOST_PLAIN_SHAPES)
        return { regex, groups, decode: (cell) => cell || undefined };
      const any = rowOf((place) => (captured.includes(place) ? `(${dialect.cell})` : dialect.cell));
      return { regex: any, groups, decode: (cell) => cellText(cell) || undefined, isLastResort: true };
    },
    syntax: {
      before(key) {
        const place = placeOf(key);
        return place === undefined ? NEVER : `^${dialect.lead}(?:${dialect.cell}${dialect.delimiter}){${place}}`;
      },
      beforeIsAnchored: true,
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
