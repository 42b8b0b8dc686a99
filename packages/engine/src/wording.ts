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

/** A reader of a notification does not know the fields that stand for a feeding alert and its group. */
export function nameOfValues(field: string): string {
  return field === '_alert' ? 'rules' : field === '_group' ? 'values' : field;
}

type Worded = Pick<Common, 'summary' | 'labels' | 'annotations'>;

/** An alert's templates, each with its place in the alert. */
export function templatesOf({ summary, labels, annotations }: Worded): [path: string[], template: string][] {
  const templates: [string[], string][] = isTemplate(summary) ? [[['summary'], summary]] : [];
  const addAll = (key: string, texts: Record<string, unknown>) => {
    for (const name in texts) if (isTemplate(texts[name])) templates.push([[key, name], texts[name]]);
  };
  addAll('labels', labels);
  if (annotations) addAll('annotations', annotations);
  return templates;
}

const isTemplate = (text: unknown): text is string => typeof text === 'string' && text.includes('{{');

/** The entry's fields that an alert's templates name. */
export function templateFields(alert: Worded): string[] {
  const fields: string[] = [];
  for (const [, template] of templatesOf(alert)) {
    for (const { name } of template.includes('fields.') ? placeholdersIn(template) : []) {
      if (name.startsWith('fields.')) fields.push(name.slice('fields.'.length));
    }
  }
  return fields.length > 1 ? [...new Set(fields)] : fields;
}

export function render(template: string, values: object): string {
  return fillPlaceholders(template, values, (value) => {
    if (typeof value === 'number') return figure(value);
    return typeof value === 'string' ? shown(value) : '?';
  });
}

export const oneLine = (template: string) => template.trim().replace(/\s*\n\s*/g, ' ');
