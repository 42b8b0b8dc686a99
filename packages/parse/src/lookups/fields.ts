// Lookups in the table of fields: `NAME.COLUMN` is a cell of the row whose key the entry has.
import { type Check, type Condition, mayBeArray } from '@logbuddy/checks';
import type { Computed } from '../fields/origins.ts';
import type { Settings } from '../settings.ts';
import type { CellCache } from './cell-cache.ts';
import { TableReader } from './table.ts';

/** In a table of at most so many rows, the filter looks for the keys that can meet a condition, if those are few. */
const MOST_ROWS_SEARCHED = 5000;
const MOST_KEYS = 64;

/** The name of the lookup that a field is of, and the column that it asks for. */
export function lookupOf(field: string, { lookups }: Settings): [name: string, column: string] | undefined {
  const dot = field.indexOf('.');
  const name = field.slice(0, dot);
  return lookups && dot > 0 && Object.hasOwn(lookups, name) ? [name, field.slice(dot + 1)] : undefined;
}

export function lookupOrigin(wanted: string, settings: Settings): Computed | undefined {
  const [name, columnName] = lookupOf(wanted, settings) ?? [];
  if (name === undefined) return undefined;
  const { field, table } = settings.lookups![name]!;
  const column = table.columns.indexOf(columnName!);
  let reader: CellCache | undefined;
  const cells = () => (reader ??= new TableReader(table).column(column));
  const compute = (key: string | undefined) => (column < 0 ? undefined : cells().get(key!));
  const computeAll = column < 0 ? undefined : (keys: (string | undefined)[]) => cells().getAll(keys);

  function requires(condition: Condition): Check {
    if (table.ranges || table.rows > MOST_ROWS_SEARCHED) return { field, exists: true };
    const keys = [...new TableReader(table).keys()].filter((key) => mayMeet(compute(key), condition));
    if (keys.length === 0) return { any: [] };
    return keys.length > MOST_KEYS ? { field, exists: true } : { field, in: keys };
  }

  return { kind: 'computed', from: [field], compute, computeAll, requires };
}

/** False only where a field with this value cannot meet the condition. */
export function mayMeet(value: string | undefined, condition: Condition): boolean {
  if (value === undefined) return false;
  if (!('texts' in condition) || condition.ignoreCase || mayBeArray(value)) return true;
  return condition.texts.some((text) => (condition.kind === 'equals' ? value === text : value.includes(text)));
}
