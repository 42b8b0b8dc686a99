// Joins checks that a compiler has made, such as those of a query's terms, into as few as say the same.
import { append, groupBy } from '@logbuddy/base';
import type { Check } from './schema.ts';

/** The operators that hold for any item of their list. */
const LISTS = ['in', 'contains', 'startsWith', 'endsWith', 'wildcard', 'cidr'] as const;
type ListOperator = (typeof LISTS)[number];
const isListOperator = (key: string): key is ListOperator => LISTS.includes(key as ListOperator);

/** The items that `check` is to have under `operator`. */
interface List {
  check: Check;
  field: string | undefined;
  operator: ListOperator;
  ignoreCase: boolean | undefined;
  items: unknown[];
}

const FEW_LISTS = 8;
const NONE: never[] = [];

export function allOf(checks: Check[]): Check {
  if (checks.length === 1) return checks[0]!;
  const all: Check[] = [];
  for (const check of checks) {
    if (check.all) for (const part of check.all) all.push(part);
    else all.push(check);
  }
  return { all: all.slice() };
}

export function anyOf(checks: Check[]): Check {
  if (checks.length === 1) return checks[0]!;
  const alternatives = new Alternatives();
  for (const check of checks) alternatives.add(check);
  return alternatives.joined();
}

/** Checks of which any may hold. Those that make the same test of one field become one with a list, which is searched for in one pass. */
export class Alternatives {
  readonly #any: Check[] = [];
  readonly #lists: List[] = [];
  /** By field. Most alternatives have a list or two, and need none. */
  #byField: Map<string | undefined, List[]> | undefined;

  add(check: Check): void {
    if (check.any) for (const one of check.any) this.#addOne(one);
    else this.#addOne(check);
  }

  /** Adds `{ field, [operator]: [text], ignoreCase }`. */
  addText(field: string, operator: ListOperator, text: string, ignoreCase: boolean): void {
    const list =
      this.#find(field, operator, ignoreCase) ?? this.#open({ field, [operator]: NONE, ignoreCase }, operator);
    list.items.push(text);
  }

  joined(): Check {
    // An array that has grown has room for 17 items or more, and a copy has none to spare.
    for (const { check, operator, items } of this.#lists) check[operator] = items.slice() as string[];
    return this.#any.length === 1 ? this.#any[0]! : { any: this.#any.slice() };
  }

  #addOne(check: Check): void {
    const keys = Object.keys(check);
    const operator = keys.length > (keys.includes('ignoreCase') ? 3 : 2) ? undefined : keys.find(isListOperator);
    if (!operator || !check[operator]) {
      this.#any.push(check);
      return;
    }
    const { items } = this.#find(check.field, operator, check.ignoreCase) ?? this.#open({ ...check }, operator);
    for (const item of check[operator]) items.push(item);
  }

  #find(field: string | undefined, operator: ListOperator, ignoreCase: boolean | undefined): List | undefined {
    const lists = this.#byField ? (this.#byField.get(field) ?? NONE) : this.#lists;
    for (let i = 0; i < lists.length; i++) {
      const list = lists[i]!;
      if (list.operator === operator && list.field === field && list.ignoreCase === ignoreCase) return list;
    }
    return undefined;
  }

  #open(check: Check, operator: ListOperator): List {
    const list = { check, field: check.field, operator, ignoreCase: check.ignoreCase, items: [] };
    this.#any.push(check);
    this.#lists.push(list);
    if (this.#byField) append(this.#byField, list.field, list);
    else if (this.#lists.length > FEW_LISTS) this.#byField = groupBy(this.#lists, ({ field }) => field);
    return list;
  }
}
