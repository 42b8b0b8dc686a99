// The `lookups` of ds.conf and conf.d: reads their files, and gives every source their fields.
import { readFileSync, statSync } from 'node:fs';
import { type Fault, FilePath, reasonOf, type Static, Strict, suggestion, Type, UserError } from '@logbuddy/base';
import type { Rule } from '@logbuddy/checks';
import { type Alert, fieldsNamedBy } from '@logbuddy/engine';
import { type LogFormat, lookupOf, PREFIX, tableOf } from '@logbuddy/parse';

const MAX_FILE_BYTES = 512 << 20;

export const LookupSchema = Strict({
  file: FilePath({ description: 'A CSV file whose first line names its columns' }),
  key: Type.String({ minLength: 1, description: 'The column of keys: texts, or address ranges' }),
  field: Type.Optional(Type.String({ minLength: 1, description: "The entry's field. By default it is named as key" })),
});
export type LookupConfig = Static<typeof LookupSchema>;
type Lookups = NonNullable<LogFormat['lookups']>;

/** The faults have paths that start with a lookup's name. */
export function readLookups(configs: [name: string, config: LookupConfig][]): { lookups: Lookups; faults: Fault[] } {
  const lookups: Lookups = {};
  const faults: Fault[] = [];
  for (const [name, { file, key, field = key }] of configs) {
    if (!PREFIX.test(name)) {
      faults.push({ path: [name], message: 'needs a name of letters, digits, _ and -' });
      continue;
    }
    const path = [name, 'file'];
    try {
      const table = tableOf(readBytes(file), key);
      lookups[name] = { field, table };
      if (table.rows === 0) faults.push({ path, message: `${file} has no rows`, warning: true });
      if (!table.repeats) continue;
      const { count, line } = table.repeats;
      const more = count > 1 ? ` and ${count - 1} more` : '';
      faults.push({
        path,
        message: `${file}: line ${line}${more}: an earlier row has this key, and counts`,
        warning: true,
      });
    } catch (error) {
      faults.push({ path, message: `${file}: ${reasonOf(error)}` });
    }
  }
  return { lookups, faults };
}

function readBytes(file: string): ArrayBuffer {
  // Reading a pipe would wait for ever.
  const stats = statSync(file);
  if (!stats.isFile()) throw new UserError('it is not a plain file');
  if (stats.size > MAX_FILE_BYTES) throw new UserError('it is over 512 MiB');
  const bytes = readFileSync(file);
  // A small file lies in a pool that it shares with other buffers.
  return bytes.length === bytes.buffer.byteLength ? bytes.buffer : new Uint8Array(bytes).buffer;
}

/** A mistyped column is never present, and nobody would notice. */
export function columnFaults(alert: Alert, rules: Record<string, Rule | undefined>, format: LogFormat): Fault[] {
  if (!format.lookups) return [];
  return fieldsNamedBy(alert, rules).flatMap((field) => {
    const [name, column] = lookupOf(field, format) ?? [];
    const columns = name === undefined ? undefined : format.lookups![name]!.table.columns;
    if (!columns || columns.includes(column!) || column!.includes('\0')) return [];
    const message = `the lookup ${name} has no column "${column}"${suggestion(column!, columns)}`;
    return [{ path: [], message, warning: true }];
  });
}
