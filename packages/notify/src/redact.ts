import { type CapturingRegex, compileCaptures } from '@logbuddy/checks';
import type { Notification } from '@logbuddy/protocol';
import { MASK, Masks } from './masks.ts';

/** A secret that is found once is masked wherever else its value stands, unless it is so short that it may be any word. */
const LEAST_TO_FOLLOW = 4;
/** The most characters to search for the values of secrets, over all of them. Past it, the whole text is masked. */
const MOST_TO_SEARCH = 50_000_000;

type Fields = [name: string, value: unknown][];

/** Masks the default secrets, and whatever the user's `redact` patterns match. */
export interface Redactor {
  text(text: string): string;
  /** Also masks the values of those of the line's `fields` that are named like secrets. */
  line(line: string, fields: Fields): string;
  /** An entry's fields, as they may be shown. */
  fields(fields: [name: string, value: string][]): [name: string, value: string][];
  /** `valueField` names the field that `value` and `previous` come from. */
  notification<T extends Notification>(notification: T, valueField?: string): T;
}

/** The arguments are `redact` and `redactExcept` of app.conf. */
export function createRedactor(patterns: string[], exemptKeys: string[] = []): Redactor {
  const regexes = patterns.map((pattern) => compileCaptures(pattern));
  const masks = new Masks(exemptKeys);
  const mask = (text: string, found = new Set<string>()) => masks.apply(regexes.reduce(maskMatches, text), found);
  const secretsIn = (fields: Fields) =>
    new Set(fields.flatMap(([name, value]) => (typeof value === 'string' && masks.isSecretField(name) ? value : [])));

  function maskField(name: string, text: string, found: Set<string>): string {
    if (masks.isSecretField(name) && text) return MASK;
    // A pattern such as `pin=\d+` is meant for the field `pin` too.
    if (regexes.some((regex) => regex.exec(`${name}=${text}`)?.[0] && !regex.exec(text)?.[0])) return MASK;
    return masks.isExempt(name) ? regexes.reduce(maskMatches, text) : without(found, mask(text));
  }

  function notification<T extends Notification>(original: T, valueField = ''): T {
    const { group, rows, value, previous, context } = original;
    // A field's value shows in the summary and the group without its name, so each secret is followed by value too.
    const found = new Set<string>();
    const named = secretsIn([...Object.entries(group), [valueField, value], [valueField, previous]]);
    const withLogs = <Item extends { logs: string[] }>(item: Item) => ({
      ...item,
      logs: maskKeyLines(item.logs).map((line) => without(named, mask(line, found))),
    });
    const lines = { data: original.data.map(withLogs), ...(context && { context: context.map(withLogs) }) };
    for (const secret of named) found.add(secret);
    const fields = (pairs: Record<string, string>) =>
      Object.fromEntries(Object.entries(pairs).map(([name, text]) => [name, maskField(name, text, found)]));
    const masked = {
      group: fields(group),
      ...(rows && { rows: rows.map((row) => ({ ...row, group: fields(row.group) })) }),
      ...(typeof value === 'string' && { value: maskField(valueField, value, found) }),
      ...(previous !== undefined && { previous: maskField(valueField, previous, found) }),
    };
    const shown = [
      ...Object.entries(group).map(([name, text]) => [text, masked.group[name]]),
      [value, masked.value],
      [previous, masked.previous],
    ];
    for (const [before, after] of shown) if (after === MASK) found.add(String(before));
    const summary = without(found, mask(original.summary));
    const worded = (pairs: Record<string, string>) =>
      Object.fromEntries(Object.entries(fields(pairs)).map(([name, text]) => [name, without(found, text)]));
    const { labels, annotations } = original;
    const texts = { labels: worded(labels), ...(annotations && { annotations: worded(annotations) }), summary };
    return { ...original, ...masked, ...lines, ...texts };
  }

  return {
    text: (text) => mask(text),
    line: (line, fields) => without(secretsIn(fields), mask(line)),
    fields(fields) {
      const found = secretsIn(fields);
      for (const [name, text] of fields) if (!masks.isExempt(name)) mask(text, found);
      return fields.map(([name, text]) => [name, maskField(name, text, found)]);
    },
    notification,
  };
}

/** A private key that a program printed is many records. Among them, this masks the lines of its body. */
export function maskKeyLines(lines: string[]): string[] {
  if (!lines.some((line) => line.includes('PRIVATE KEY'))) return lines;
  const isOnlyBase64 = /^\s*[A-Za-z\d+/]+=*\s*$/;
  return lines.map((line) => (isOnlyBase64.test(line) ? MASK : line.replace(/[A-Za-z\d+/]{60,}=*/g, MASK)));
}

function without(secrets: Set<string>, text: string): string {
  return secrets.size === 0
    ? text
    : maskTexts(
        text,
        [...secrets].filter(({ length }) => length >= LEAST_TO_FOLLOW),
      );
}

function maskMatches(text: string, regex: CapturingRegex): string {
  const matches = regex.all(text)?.filter(([match]) => match);
  // Too many to find in time: none may show.
  if (!matches) return MASK;
  let rest = text;
  for (const match of matches.toReversed()) {
    const { index } = match as RegExpExecArray;
    // The linear-time engine gives no places, so there the same text is masked wherever it stands.
    if (index === undefined)
      return maskTexts(
        text,
        matches.map(([found]) => found!),
      );
    rest = rest.slice(0, index) + MASK + rest.slice(index + match[0]!.length);
  }
  return rest;
}

function maskTexts(text: string, secrets: string[]): string {
  if (secrets.length * text.length > MOST_TO_SEARCH) return MASK;
  const longestFirst = secrets.toSorted((a, b) => b.length - a.length);
  return longestFirst.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
}
