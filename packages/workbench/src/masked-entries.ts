// A query or a draft that is matched against a secret reveals it, one character at a time, even if every line of the
// answer is masked. So entries are masked first, and only then matched.
import type { Entry } from '@logbuddy/checks';
import { MASK, type Redactor } from '@logbuddy/notify';
import { maskedLines } from './shown-lines.ts';

const WORDS = /[\p{L}\p{N}]+/gu;

/**
 * Masks the secrets in all of the entries' values, in place, and returns how many entries had one. `fields` must include
 * `fieldsToShow`. Give it a whole log at once, as a private key spans many records.
 */
export function maskEntries(entries: Entry[], fields: string[], redactor: Redactor): number {
  const lineAt = fields.indexOf('plainText');
  const lines = maskedLines(entries, fields, redactor);
  let count = 0;
  for (const [i, entry] of entries.entries()) {
    const { values } = entry;
    const shown = redactor.fields(fields.map((name, at) => [name, at === lineAt ? '' : (values[at] ?? '')]));
    // Some secrets are known only by what stands around them in the line, which a field's value does not have.
    const hidden = wordsHidden(values[lineAt]!, lines[i]!);
    const masked = values.map((value, at) => {
      if (at === lineAt) return lines[i];
      const text = value && shown[at]![1];
      return hidden ? text?.replace(WORDS, (word) => (hidden.has(word) ? MASK : word)) : text;
    });
    if (masked.some((value, at) => value !== values[at])) count++;
    entry.values = masked;
  }
  return count;
}

/** The words of a line that masking has taken out of it; undefined if it has changed nothing. */
function wordsHidden(line: string, maskedLine: string): Set<string> | undefined {
  if (line === maskedLine) return undefined;
  const words = wordsOf(line);
  for (const word of wordsOf(maskedLine)) words.delete(word);
  return words;
}

/** Both as they are written, and as they read once JSON's escapes are undone. */
function wordsOf(line: string): Set<string> {
  const unescaped = line.replace(/\\(?:u[\da-fA-F]{4}|[bfnrt])/g, (one) => JSON.parse(`"${one}"`));
  return new Set(`${line} ${unescaped}`.match(WORDS));
}
