import { detach } from '@logbuddy/base';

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
  return Object.fromEntries(groupValues(key, groupBy).map((value, i) => [groupBy[i]!, value]));
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
