// Joins checks that a compiler has made, such as those of a query's terms, into as few as say the same.
import type { Check } from './schema.ts';

/** The operators that hold for any item of their list. */
const LISTS = ['in', 'contains', 'startsWith', 'endsWith', 'wildcard', 'cidr'] as const;

export function allOf(checks: Check[]): Check {
  return checks.length === 1 ? checks[0]! : { all: checks.flatMap((check) => check.all ?? check) };
}

/** Checks that make the same test of one field become one with a list, which is searched for in one pass. */
export function anyOf(checks: Check[]): Check {
  if (checks.length === 1) return checks[0]!;
  const any: Check[] = [];
  const lists = new Map<string, unknown[]>();
  for (const check of checks.flatMap((one) => one.any ?? one)) {
    const { field, ignoreCase } = check;
    const operator = LISTS.find((key) => check[key]);
    if (!operator || Object.keys(check).length > ('ignoreCase' in check ? 3 : 2)) {
      any.push(check);
      continue;
    }
    const key = `${operator} ${ignoreCase} ${field}`;
    if (!lists.has(key)) any.push({ ...check, [operator]: lists.set(key, []).get(key) });
    for (const item of check[operator]!) lists.get(key)!.push(item);
  }
  return any.length === 1 ? any[0]! : { any };
}
