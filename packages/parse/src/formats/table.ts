// Delimited text, with its columns named by the config or by each file's header.
import { NEVER } from '../filter/needles.ts';
import { cellText, dialectOf, guessDelimiter } from './delimited.ts';
import { type Format, type FormatKind, firstPresent, groupsOf, MAX_SHAPE_LENGTH } from './format.ts';
import { fieldsDirective, holdsTime } from './table-header.ts';
import { TABLE_KEYS, type TableSettings } from './table-settings.ts';

/** Where cells are quoted only as needed, each mix of quoted and bare cells needs a shape. After this many, one slower shape takes all. */
const MOST_PLAIN_SHAPES = 2;

function create(settings: TableSettings, header = ''): Format {
  const directive = fieldsDirective(header);
  const dialect = dialectOf(settings.delimiter ?? directive?.delimiter ?? guessDelimiter(header));
  const top = dialect.cells(header);
  const isNamed = top.some((name) => name.trim().toLowerCase() === settings.reaches);
  const given = directive?.names ?? settings.columns ?? (isNamed ? undefined : settings.usualColumns);
  const names = given ?? top;
  const headless = !given && holdsTime(names);
  const places = new Map(names.map((name, i) => [name.trim().toLowerCase(), i]));
  const placeOf = (key: string) => places.get(key.trim().toLowerCase());
  const least = settings.reaches === undefined ? 0 : (placeOf(settings.reaches) ?? -1) + 1;
  const lastTakesRest = given === settings.columns && given !== undefined && settings.reaches === undefined;
  const lastStart = new RegExp(`^${dialect.lead}(?:${dialect.cell}${dialect.delimiter}){${names.length - 1}}`);
  // Logs with a `#Fields` directive write a dash where they have no value.
  const present = (cell: string | undefined) => (directive && cell === '-' ? undefined : cell || undefined);
  let plainShapes = 0;
  return {
    parse(text) {
      if (headless) return 'the file has no header: name its cells in logFormat.columns';
      const cells = dialect.cells(text);
      const hasSurplus = cells.slice(names.length).some(Boolean);
      if (cells.length < least || (hasSurplus && !lastTakesRest))
        return `${cells.length} cells for ${names.length} columns`;
      if (hasSurplus) cells.splice(names.length - 1, Infinity, text.replace(lastStart, '').trim());
      const get = (key: string) => present(cells[placeOf(key) ?? names.length]);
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
      if (regex.test(text) && plainShapes++ < MOST_PLAIN_SHAPES) return { pattern: regex, groups, decode: present };
      const any = rowOf((place) => (captured.includes(place) ? `(${dialect.cell})` : dialect.cell));
      return { pattern: any, groups, decode: (cell) => present(cellText(cell)), isLastResort: true };
    },
    isWhole: (text) => !dialect.isOpen(text),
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

export const table: FormatKind = { settings: TABLE_KEYS.properties, create };
