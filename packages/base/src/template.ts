// The one template language, of summaries and endpoints alike: `{{name}}`, `{{table.name}}`, `{{name | truncate: 80}}`.
// A name is any text, such as `fields.@timestamp` or `fields.Event ID`. Liquid and Handlebars refuse such names.
import { TEMPLATE_FILTERS } from './template-filters.ts';

export { PRINTF_VERB } from './template-filters.ts';

const PLACEHOLDER = /\{\{([^{}]*)\}\}/g;
const TRUNCATE = /\|\s*truncate[\s:(]+([1-9]\d*)\)?\s*$/;
const STRING = String.raw`"(?:[^"\\\p{Cc}]|\\["\\nrtbf]|\\u[\da-f]{4})*"`;
const LAST_FILTER = new RegExp(
  String.raw`\|\s*(${Object.keys(TEMPLATE_FILTERS).join('|')})(?:[\s:]+(${STRING}))?\s*$`,
  'u',
);

export interface Placeholder {
  name: string;
  /** What is done to its value, in order. */
  filters: [name: string, argument: string][];
  /** The most characters that its value may take. */
  limit: number;
  /** As the template has it, with its braces. */
  typed: string;
}

function placeholderOf(typed: string, inner: string): Placeholder {
  const truncate = TRUNCATE.exec(inner);
  let name = inner.slice(0, truncate?.index);
  const filters: Placeholder['filters'] = [];
  for (let last = LAST_FILTER.exec(name); last; last = LAST_FILTER.exec(name)) {
    filters.unshift([last[1]!, JSON.parse(last[2] ?? '""')]);
    name = name.slice(0, last.index);
  }
  return { name: name.trim(), filters, limit: Number(truncate?.[1] ?? Infinity), typed };
}

/** A template that prints as this text. `{{""}}` prints nothing, and is put between two braces so that they open no placeholder. */
export function asLiteral(text: string): string {
  return text.replace(/\{(?=\{)/g, '{{{""}}');
}

/** The parts of a template: its text, with the placeholders between. Thousands of alerts may share one template. */
const parsedTemplates = new Map<string, (string | Placeholder)[]>();
const MOST_PARSED = 1000;

function partsOf(template: string): readonly (string | Placeholder)[] {
  let parts = parsedTemplates.get(template);
  if (!parts) {
    parts = template.split(PLACEHOLDER).map((part, i) => (i % 2 === 0 ? part : placeholderOf(`{{${part}}}`, part)));
    if (parsedTemplates.size >= MOST_PARSED) parsedTemplates.clear();
    parsedTemplates.set(template, parts);
  }
  return parts;
}

export function placeholdersIn(template: string): Readonly<Placeholder>[] {
  return partsOf(template).filter((part): part is Placeholder => typeof part !== 'string' && part.name !== '""');
}

/** What `replace` gives is not read again, so a value cannot bring placeholders of its own. */
export function replacePlaceholders(template: string, replace: (placeholder: Readonly<Placeholder>) => string): string {
  return partsOf(template)
    .map((part) => (typeof part === 'string' ? part : replace(part)))
    .join('');
}

/** `template` filled in from `values`. Each value is written by `textOf`, cut to its limit, and then given to `encode`. */
export function fillPlaceholders(
  template: string,
  values: object,
  textOf: (value: unknown) => string,
  encode = (text: string) => text,
): string {
  return replacePlaceholders(template, ({ name, filters, limit }) => {
    let value = name === '""' ? '' : partAt(values, name);
    for (const [filter, argument] of filters) value = TEMPLATE_FILTERS[filter]!(value, argument);
    return encode(cut(textOf(value), limit));
  });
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
