// The one template language, of summaries and endpoints alike: `{{name}}`, `{{table.name}}`, `{{name | truncate: 80}}`.
// A name is any text, such as `fields.@timestamp` or `fields.Event ID`. Liquid and Handlebars refuse such names.

const PLACEHOLDER = /\{\{([^{}]*)\}\}/g;
const TRUNCATE = /\|\s*truncate[\s:(]+([1-9]\d*)\)?\s*$/;

export interface Placeholder {
  name: string;
  /** The most characters that its value may take. */
  limit: number;
  /** As the template has it, with its braces. */
  typed: string;
}

function placeholderOf(typed: string, inner: string): Placeholder {
  const filter = TRUNCATE.exec(inner);
  return { name: inner.slice(0, filter?.index).trim(), limit: Number(filter?.[1] ?? Infinity), typed };
}

export function placeholdersIn(template: string): Placeholder[] {
  return Array.from(template.matchAll(PLACEHOLDER), ([typed, inner]) => placeholderOf(typed, inner!));
}

/** What `replace` gives is not read again, so a value cannot bring placeholders of its own. */
export function replacePlaceholders(template: string, replace: (placeholder: Placeholder) => string): string {
  return template.replace(PLACEHOLDER, (typed, inner: string) => replace(placeholderOf(typed, inner)));
}

/** `template` filled in from `values`. Each value is written by `textOf`, cut to its limit, and then given to `encode`. */
export function fillPlaceholders(
  template: string,
  values: object,
  textOf: (value: unknown) => string,
  encode = (text: string) => text,
): string {
  return replacePlaceholders(template, ({ name, limit }) => encode(cut(textOf(partAt(values, name)), limit)));
}

/** A path may lead into a list, as `data.0.count` does, and a key may have dots of its own, as in `group.http.status`. */
function partAt(value: unknown, path: string): unknown {
  if (typeof value !== 'object' || value === null) return undefined;
  const own = (name: string) => (Object.hasOwn(value, name) ? (value as Record<string, unknown>)[name] : undefined);
  const dot = path.indexOf('.');
  return own(path) ?? (dot < 0 ? undefined : partAt(own(path.slice(0, dot)), path.slice(dot + 1)));
}

/** At most `max` UTF-16 units of `text`, never ending inside a character. */
export function cut(text: string, max: number): string {
  if (text.length <= max) return text.toWellFormed();
  return `${text.slice(0, Math.max(0, max - 1)).replace(/[\ud800-\udbff]$/, '')}…`.toWellFormed();
}
