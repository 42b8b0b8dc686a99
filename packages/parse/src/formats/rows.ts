import { DEFAULT_SETTINGS } from '../settings.ts';
import type { Format } from './format.ts';
import { json } from './json.ts';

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
  const { parse, learn, syntax } = json.create(DEFAULT_SETTINGS, undefined);
  const spellings = new Map<string, string>();
  const spell = (key: string) => {
    if (!spellings.has(key)) {
      const column = columnOf(key, columns);
      spellings.set(key, column === undefined ? key : column + key.slice(column.length));
    }
    return spellings.get(key)!;
  };
  return {
    parse(text) {
      const fields = parse(text);
      if (typeof fields === 'string') return fields;
      return { get: (key) => fields.get(spell(key)), leaves: () => fields.leaves() };
    },
    learn: (text, wanted) =>
      learn!(
        text,
        wanted.map((keys) => keys.map(spell)),
      ),
    syntax: { ...syntax, before: (key) => syntax.before(spell(key)) },
  };
}
