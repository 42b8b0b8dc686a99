// Lookups: CSV files whose columns become fields of the entries that have a row's key.
import { FieldTable } from '../fields/table.ts';
import type { Settings } from '../settings.ts';
import { lookupOf } from './fields.ts';

export { heldTable, type Table, tableOf } from './table.ts';
export { lookupOf };

/** The names of the lookups on which these fields depend. */
export function lookupsBehind(fields: readonly string[], settings: Settings): string[] {
  const inputs = new FieldTable(settings).withInputs(fields);
  return [...new Set(inputs.flatMap((field) => lookupOf(field, settings)?.[0] ?? []))];
}
