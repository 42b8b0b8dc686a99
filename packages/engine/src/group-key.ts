import { detach, isObject, isSpread, labelSetOf } from '@logbuddy/base';

// A group's key is the value of its one `groupBy` field or, for several, their values as JSON.

export function groupKey(values: readonly (string | undefined)[], slots: readonly number[]): string {
  if (slots.length > 1) return JSON.stringify(slots.map((slot) => values[slot] ?? ''));
  return slots.length === 0 ? '' : (values[slots[0]!] ?? '');
}

export function groupValues(key: string, groupBy: readonly string[]): string[] {
  if (groupBy.length > 1) return JSON.parse(key);
  return groupBy.length === 0 ? [] : [detach(key)];
}

export function groupOf(key: string, groupBy: readonly string[]): Record<string, string> {
  const pairs = groupValues(key, groupBy).map((value, i): [string, string] => [groupBy[i]!, value]);
  return Object.fromEntries(groupBy.some(isSpread) ? pairs.flatMap(spread) : pairs);
}

/** A field such as `_labels.*` gives the keys of its object. */
function spread([field, text]: [string, string]): [string, string][] {
  if (!isSpread(field)) return [[field, text]];
  try {
    const object = JSON.parse(text || '{}');
    if (isObject(object))
      return Object.entries(object).map(([name, value]) => [
        name,
        typeof value === 'string' ? value : JSON.stringify(value),
      ]);
  } catch {
    // Text that is no object is shown as it is.
  }
  return [[field.slice(0, -2), text]];
}

/** The inverse of `groupOf`. */
export function keyOf(group: Readonly<Record<string, string>>, groupBy: readonly string[]): string {
  const values = groupBy.map((field) => {
    if (isSpread(field)) return labelSetOf(Object.entries(group).filter(([name]) => !groupBy.includes(name)));
    return Object.hasOwn(group, field) ? group[field] : undefined;
  });
  return groupKey(values, [...values.keys()]);
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
