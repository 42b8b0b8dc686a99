import type { Entry } from '@logbuddy/checks';
import { maskKeyLines, type Redactor } from '@logbuddy/notify';
import { ALL_FIELDS, type LogFormat } from '@logbuddy/parse';

const MOST_CHARACTERS = 2000;

/** The fields that `shownLines` needs. In a table's row no key stands beside a secret, so it needs the columns' names. */
export function fieldsToShow({ logType }: LogFormat): string[] {
  return logType === 'TABLE' ? ['plainText', ALL_FIELDS] : ['plainText'];
}

/** The entries' lines, with secrets masked as in delivery. */
export function maskedLines(entries: Entry[], fields: string[], redactor: Redactor): string[] {
  const lines = entries.map(({ values }) => {
    const columns = Object.entries(JSON.parse(values[fields.indexOf(ALL_FIELDS)] ?? '{}'));
    const named = fields.map((name, at): [string, unknown] => [name, values[at]]);
    return { text: values[fields.indexOf('plainText')]!, pairs: [...named, ...columns] };
  });
  return maskKeyLines(lines.map(({ text }) => text)).map((text, i) => redactor.line(text, lines[i]!.pairs));
}

/** The masked lines, cut to a length that a page can show. */
export function shownLines(entries: Entry[], fields: string[], redactor: Redactor): string[] {
  return maskedLines(entries, fields, redactor).map((line) =>
    line.length > MOST_CHARACTERS ? `${line.slice(0, MOST_CHARACTERS).toWellFormed()}…` : line,
  );
}
