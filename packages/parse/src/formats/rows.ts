// The rows of a table source, which arrive as JSON objects.
import type { Fields, Format } from './format.ts';
import { plainJson } from './json.ts';

/** Which of `columns` a key is in, whatever its letter case. It may go on into the column, after a dot. */
export function columnOf(key: string, columns: readonly string[]): string | undefined {
  const holds = (name: string, column: string) => name === column || name.startsWith(`${column}.`);
  return (
    columns.find((column) => holds(key, column)) ??
    columns.find((column) => holds(key.toLowerCase(), column.toLowerCase()))
  );
}

/** Rows as JSON objects. As with a file's header, names match the columns in any letter case. */
export function rowFormat(columns: readonly string[]): Format {
  const { parse, salvage, learn, syntax } = plainJson;
  const spellings = new Map<string, string>();
  const spell = (key: string) => {
    if (!spellings.has(key)) {
      const column = columnOf(key, columns);
      spellings.set(key, column === undefined ? key : column + key.slice(column.length));
    }
    return spellings.get(key)!;
  };
  const inAnyCase = (fields: Fields): Fields => ({
    get: (key) => fields.get(spell(key)),
    leaves: () => fields.leaves(),
  });
  return {
    parse(text) {
      const fields = parse(text);
      return typeof fields === 'string' ? fields : inAnyCase(fields);
    },
    salvage(text) {
      const fields = salvage!(text);
      return fields && inAnyCase(fields);
    },
    learn: (text, wanted) =>
      learn!(
        text,
        wanted.map((keys) => keys.map(spell)),
      ),
    syntax: { ...syntax, before: (key) => syntax.before(spell(key)) },
  };
}
