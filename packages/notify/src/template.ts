import type { Json } from '@logbuddy/base';
import type { Message } from './message.ts';

const PLACEHOLDER = /\{\{\s*([^{}\s]+)\s*\}\}/g;
const NAMES = new Set(
  `id key status type alertName dataSource severity summary labels group timestamp suppressed data value previous
   from to total rows partial late backfill digest aiOverview url logs`.split(/\s+/),
);

/** `template` with `{{name}}` filled in within its strings. It is a JSON value, so no log text can change its shape. */
export function fillTemplate(template: Json, message: Message): Json {
  const values = { ...message, logs: message.data.flatMap(({ logs }) => logs).join('\n') };
  return JSON.parse(JSON.stringify(template), (_, value) =>
    typeof value === 'string' ? value.replace(PLACEHOLDER, (__, path) => textOf(partAt(values, path))) : value,
  );
}

/** The placeholders in `template` that no notification can fill. */
export function unknownPlaceholders(template: Json): string[] {
  const paths = [...JSON.stringify(template).matchAll(PLACEHOLDER)].map((match) => match[1]!);
  return paths.filter((path) => !NAMES.has(path.split('.')[0]!));
}

/** Unlike a log's field, a path may lead into a list, as `data.0.count` does. A group's field may have dots in its name. */
function partAt(value: unknown, path: string): unknown {
  if (typeof value !== 'object' || value === null) return undefined;
  const own = (name: string) => (Object.hasOwn(value, name) ? (value as Record<string, unknown>)[name] : undefined);
  const dot = path.indexOf('.');
  return own(path) ?? (dot < 0 ? undefined : partAt(own(path.slice(0, dot)), path.slice(dot + 1)));
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '?');
}
