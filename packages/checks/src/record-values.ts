/** As a check's `field`, it stands for each of the record's values. */
export const ANY_FIELD = '*';
/** As a check's `field`, it stands for the record's text, in which a text is also found where JSON has escaped it. */
export const ANY_TEXT = '**';

/** How JSON starts to escape a character that needs no escape. */
export const UNICODE_ESCAPE = '\\u00';

/** A string, with the colon that makes it a key; or a number, `true` or `false`. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[-\dtf][^\s"{}[\],]*/gs;
/** Several checks search the same record in turn. */
let last: { record: string; values: string[] } = { record: '', values: [''] };

/**
 * What to look for in a record's JSON, where one of its values must hold one of `texts`: each text's longest part that
 * JSON never needs to escape, and the start of an escape that could hide such a part.
 */
export function tracesOf(texts: readonly string[]): string[] {
  return [...texts.map((text) => longest(text.split(/[^ !#-.0-[\]-~]/))), UNICODE_ESCAPE];
}

/** A character that some JSON writer escapes, with the plain text after it. Go, Gson and .NET escape those of HTML. */
const ESCAPABLE = /(["\\/<>&'+=`]|[^ -~])([\w .:-]*)/gu;

/** JSON that has `text` with any of its characters escaped holds one of these, in some letter case. */
export function escapesIn(text: string): string[] {
  const escapes = [...text.matchAll(ESCAPABLE)].flatMap(([, character = '', rest]) => {
    const short = character === '/' ? '\\/' : JSON.stringify(character).slice(1, -1);
    const inHex = [character, character.toLowerCase(), character.toUpperCase()].map((one) =>
      one.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    );
    return (short === character ? inHex : [short, ...inHex]).map((escaped) => escaped + rest);
  });
  return [...new Set(escapes)];
}

export function longest(texts: string[]): string {
  return texts.reduce((a, b) => (b.length > a.length ? b : a), '');
}

/** The values of a JSON record at any depth, without its keys and escapes. Any other record is one value. */
export function valuesOf(record: string): readonly string[] {
  if (record !== last.record) last = { record, values: jsonValuesOf(record) ?? [record] };
  return last.values;
}

function jsonValuesOf(record: string): string[] | undefined {
  if (!/^\s*\{/.test(record)) return undefined;
  try {
    JSON.parse(record);
  } catch {
    return undefined;
  }
  const values: string[] = [];
  for (const [token, string, colon] of record.matchAll(TOKEN))
    if (!colon) values.push(string ? JSON.parse(string) : token);
  return values;
}
