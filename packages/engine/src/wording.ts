import { fillPlaceholders, placeholdersIn, printable } from '@logbuddy/base';
import { type Check, describeCheck } from '@logbuddy/checks';
import type { Common } from './types/common.ts';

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

/** A name for an inline rule, such as `level ERROR` or `status >= 500`. */
export function nameOfCheck(check: Check): string {
  return shown(check.name ?? describeCheck(check));
}

type Worded = Pick<Common, 'summary' | 'labels' | 'annotations'>;

/** An alert's templates, each with its place in the alert. */
export function templatesOf({ summary, labels, annotations = {} }: Worded): [path: string[], template: string][] {
  const all = [
    [['summary'], summary],
    ...Object.entries(labels).map(([name, text]) => [['labels', name], text]),
    ...Object.entries(annotations).map(([name, text]) => [['annotations', name], text]),
  ];
  return all.filter((pair): pair is [string[], string] => typeof pair[1] === 'string' && pair[1].includes('{{'));
}

/** The entry's fields that an alert's templates name. */
export function templateFields(alert: Worded): string[] {
  const names = templatesOf(alert).flatMap(([, template]) => placeholdersIn(template).map(({ name }) => name));
  return [...new Set(names.flatMap((name) => (name.startsWith('fields.') ? name.slice('fields.'.length) : [])))];
}

export function render(template: string, values: object): string {
  return fillPlaceholders(template, values, (value) => {
    if (typeof value === 'number') return figure(value);
    return typeof value === 'string' ? shown(value) : '?';
  });
}

export const oneLine = (template: string) => template.trim().replace(/\s*\n\s*/g, ' ');
