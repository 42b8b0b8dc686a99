// Reads the values of a rule's document, and says which key is wrong where one has another form.
import { isObject } from '@logbuddy/base';
import { RuleFault } from '@logbuddy/rule-files';

export type Mapping = Readonly<Record<string, unknown>>;

export function mappingAt(parent: Mapping, key: string): Mapping {
  const value = parent[key];
  if (isObject(value)) return value;
  throw new RuleFault(value === undefined ? `it needs "${key}"` : `"${key}" must be keys and values`);
}

export function optionalTextAt(parent: Mapping, key: string): string | undefined {
  const value = parent[key] ?? undefined;
  if (value === undefined || typeof value === 'string') return value;
  throw new RuleFault(`"${key}" must be one value`);
}

export function textAt(parent: Mapping, key: string): string {
  const text = optionalTextAt(parent, key);
  if (!text) throw new RuleFault(`it needs "${key}"`);
  return text;
}

/** One text stands for a list of one, and a missing key for an empty list. */
export function textsAt(parent: Mapping, key: string): string[] {
  const value = parent[key] ?? [];
  const texts: unknown[] = Array.isArray(value) ? value : [value];
  if (texts.every((text) => typeof text === 'string')) return texts;
  throw new RuleFault(`"${key}" must be a list of values`);
}

export function booleanOf(value: unknown, what: string): boolean {
  if (typeof value === 'string' && /^(?:true|false|yes|no)$/i.test(value)) return /^[ty]/i.test(value);
  throw new RuleFault(`${what} must be true or false`);
}
