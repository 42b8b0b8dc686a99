import { type CapturingRegex, compileCaptures } from '@logbuddy/checks';
import type { Notification } from '@logbuddy/protocol';
import { isSecretName, MASK, maskSecrets } from './masks.ts';

// A shorter secret would blot out innocent text wherever it is looked for by its value.
const LEAST_TO_FOLLOW = 4;

export interface Redactor {
  text(text: string): string;
  /** Also masks the values of those of the line's `fields` that are named like secrets. */
  line(line: string, fields: [name: string, value: unknown][]): string;
  /** `valueField` names the field that `value` and `previous` come from. */
  notification<T extends Notification>(notification: T, valueField?: string): T;
}

/** Masks the default secrets, and whatever `patterns` match. */
export function createRedactor(patterns: string[]): Redactor {
  const regexes = patterns.map((pattern) => compileCaptures(pattern));
  const mask = (text: string, found: Set<string>) => maskSecrets(regexes.reduce(maskMatches, text), found);
  return {
    text: (text) => mask(text, new Set()),
    line: (line, fields) => without(secretsIn(fields), mask(line, new Set())),
    notification(notification, valueField = '') {
      const { group, rows, value, previous } = notification;
      // A field's value shows in the summary and the group without its name, so each secret is followed by value too.
      const found = new Set<string>();
      const named = secretsIn([...Object.entries(group), [valueField, value], [valueField, previous]]);
      const data = notification.data.map((item) => ({
        ...item,
        logs: item.logs.map((line) => without(named, mask(line, found))),
      }));
      for (const secret of named) found.add(secret);
      const loose = (text: string) => without(found, mask(text, new Set()));
      const field = (name: string, text: string) => {
        if (isSecretName(name) && text) return MASK;
        // A pattern such as `token=\w+` is meant for this field too.
        return regexes.some((regex) => regex.exec(`${name}=${text}`)?.[0] && !regex.exec(text)?.[0])
          ? MASK
          : loose(text);
      };
      const fields = (pairs: Record<string, string>) =>
        Object.fromEntries(Object.entries(pairs).map(([name, text]) => [name, field(name, text)]));
      const masked = {
        group: fields(group),
        ...(rows && { rows: rows.map((row) => ({ ...row, group: fields(row.group) })) }),
        ...(typeof value === 'string' && { value: field(valueField, value) }),
        ...(previous !== undefined && { previous: field(valueField, previous) }),
      };
      const shown = [
        ...Object.entries(group).map(([name, text]) => [text, masked.group[name]]),
        [value, masked.value],
        [previous, masked.previous],
      ];
      for (const [before, after] of shown) if (after === MASK) found.add(String(before));
      return {
        ...notification,
        ...masked,
        data,
        labels: fields(notification.labels),
        summary: loose(notification.summary),
      };
    },
  };
}

function secretsIn(fields: [name: string, value: unknown][]): Set<string> {
  return new Set(fields.flatMap(([name, value]) => (typeof value === 'string' && isSecretName(name) ? value : [])));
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
  const longestFirst = secrets.toSorted((a, b) => b.length - a.length);
  return longestFirst.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
}
