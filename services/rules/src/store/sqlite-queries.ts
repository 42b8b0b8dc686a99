import type { Parameter } from './database.ts';
import type { Page } from './outbox.ts';

/** Takes a list as JSON. */
export const AMONG = 'IN (SELECT value FROM json_each(?))';

/** The `conditions` for which `given` has a value, as a WHERE clause and its parameters. */
export function conditionsOf<Name extends string>(
  conditions: Record<Name, string>,
  given: Partial<Record<NoInfer<Name>, Parameter>>,
): [string, Parameter[]] {
  const names = (Object.keys(conditions) as Name[]).filter((name) => given[name] !== undefined);
  return [names.map((name) => conditions[name]).join(' AND ') || '1', names.map((name) => given[name]!)];
}

/** `rows` were selected with a limit of one more than `limit`. */
export function pageOf<Row extends { id: number }, Item>(
  rows: Row[],
  limit: number,
  itemOf: (row: Row) => Item,
): Page<Item> {
  const page = rows.slice(0, limit);
  return { items: page.map(itemOf), next: rows.length > limit ? String(page.at(-1)!.id) : null };
}
