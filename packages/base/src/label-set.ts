/** `JSON.stringify` is slow to find that nothing needs an escape. */
const quoted = (text: string) => (/[^ !#-[\]-~]/.test(text) ? JSON.stringify(text) : `"${text}"`);

/** Labels as a JSON object, sorted by name and without the empty ones, so that equal sets are equal texts. */
export function labelSetOf(labels: Iterable<[name: string, value: string]>): string {
  const pairs = [...labels];
  if (pairs.length > 1) pairs.sort((a, b) => (a[0] < b[0] ? -1 : 1));
  let text = '';
  for (const [name, value] of pairs) if (value !== '') text += `${text && ','}${quoted(name)}:${quoted(value)}`;
  return `{${text}}`;
}

/** In `groupBy`, a field such as `_labels.*` stands for every key of an object. */
export function isSpread(field: string): boolean {
  return field.endsWith('.*');
}

/** Whether an alert with this `groupBy` can have a group field of this name. */
export function mayGroupBy(groupBy: readonly string[], name: string): boolean {
  return groupBy.includes(name) || groupBy.some(isSpread);
}
