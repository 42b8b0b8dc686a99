/** Labels as a JSON object, sorted by name and without the empty ones, so that equal sets are equal texts. */
export function labelSetOf(labels: Iterable<[name: string, value: string]>): string {
  const pairs = [...labels].filter(([, value]) => value !== '').sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${pairs.map(([name, value]) => `${JSON.stringify(name)}:${JSON.stringify(value)}`).join(',')}}`;
}

/** In `groupBy`, a field such as `_labels.*` stands for every key of an object. */
export function isSpread(field: string): boolean {
  return field.endsWith('.*');
}

/** Whether an alert with this `groupBy` can have a group field of this name. */
export function mayGroupBy(groupBy: readonly string[], name: string): boolean {
  return groupBy.includes(name) || groupBy.some(isSpread);
}
