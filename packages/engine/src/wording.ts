import { fillPlaceholders, placeholdersIn, printable } from '@logbuddy/base';
import type { Check } from '@logbuddy/checks';

const MAX_SHOWN = 200;

/** Log text as part of a one-line summary. */
export function shown(text: string): string {
  return printable(text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN).toWellFormed()}…` : text);
}

/** A number with no more digits than a person reads: 0.3333333 as 0.3333, 12345.678 as 12346. */
export function figure(value: number): string {
  return String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4)));
}

export function describeGroup(group: Record<string, string>): string {
  return Object.entries(group)
    .map(([name, value]) => `${name}=${shown(value) || '""'}`)
    .join(', ');
}

/** A name for an inline rule: `level ERROR`, `status gte 500`. */
export function describeCheck({ name, type: _, ignoreCase: __, field, all, any, not, ...rest }: Check): string {
  if (name !== undefined) return shown(name);
  const inner = (check: Check) => (check.all || check.any ? `(${describeCheck(check)})` : describeCheck(check));
  if (not) return `not ${inner(not)}`;
  if (all ?? any) return (all ?? any)!.map(inner).join(all ? ' and ' : ' or ');
  const terms = Object.entries(rest).map(([key, value]) => `${key} ${[value].flat().join('|')}`);
  return shown([field ?? [], terms].flat().join(' '));
}

export function placeholders(template = ''): string[] {
  return placeholdersIn(template).map(({ name }) => name);
}

/** The entry's fields that a template names. */
export function templateFields(template: string | undefined): string[] {
  return placeholders(template).flatMap((name) => (name.startsWith('fields.') ? name.slice('fields.'.length) : []));
}

/** A summary's template, filled in as one line. */
export function render(template: string, values: Record<string, unknown>): string {
  return fillPlaceholders(template.trim().replace(/\s*\n\s*/g, ' '), values, (value) => {
    if (typeof value === 'number') return figure(value);
    return typeof value === 'string' ? shown(value) : '?';
  });
}
