// An endpoint's templates: what their placeholders may name, and where one would go out as it was typed.
import { type Fault, fillPlaceholders, type Json, placeholdersIn, suggestion } from '@logbuddy/base';
import type { Message } from './message.ts';

const NAMES =
  `id key status type alertName dataSource severity summary labels annotations group timestamp suppressed data value previous from to
   total rows partial late backfill digest aiOverview url logs context incident incidentUrl escalated`.split(/\s+/);

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '?');
}

/** `template` filled in from a notification. `encode` keeps each value from being read as anything but text. */
export function fillText(template: string, message: Message, encode?: (value: string) => string): string {
  if (!template.includes('{{')) return template;
  const values = { ...message, logs: message.data.flatMap(({ logs }) => logs).join('\n') };
  return fillPlaceholders(template, values, textOf, encode);
}

/** `template` with its strings filled in. It is a JSON value, so no log text can change its shape. */
export function fillJson(template: Json, message: Message): string {
  return JSON.stringify(template, (_, value) => (typeof value === 'string' ? fillText(value, message) : value));
}

export function isKnownName(name: string): boolean {
  return NAMES.includes(name.split('.')[0]!);
}

/** The faults that `judge` finds in each string within `value`. A key is never filled in, so it may have no placeholder. */
function faultsIn(value: unknown, path: Fault['path'], judge: (text: string) => string[]): Fault[] {
  if (typeof value === 'string') return judge(value).map((message) => ({ path, message }));
  return Object.entries(value ?? {}).flatMap(([key, item]) => [
    ...literalFaults(key, ...path),
    ...faultsIn(item, [...path, Array.isArray(value) ? Number(key) : key], judge),
  ]);
}

/** For a template, or a list or an object of them: the placeholders that no notification can fill. */
export function templateFaults(template: unknown, ...path: Fault['path']): Fault[] {
  return faultsIn(template, path, (text) =>
    placeholdersIn(text).flatMap(({ name, typed }) => {
      if (name.includes('|')) return `the only filter is as in {{logs | truncate: 500}}, and this is ${typed}`;
      return isKnownName(name) ? [] : `a notification has no {{${name}}}${suggestion(name, NAMES)}`;
    }),
  );
}

/** For a value that is no template. It may be a secret, so the message repeats none of it. */
export function literalFaults(value: unknown, ...path: Fault['path']): Fault[] {
  const message = 'takes no {{placeholder}}, which would be sent as it is typed';
  return faultsIn(value, path, (text) => (placeholdersIn(text).length > 0 ? [message] : []));
}
