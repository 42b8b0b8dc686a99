import type { RowPlan } from '@logbuddy/base';
import type { Check } from '@logbuddy/checks';
import { ALL_FIELDS, isDated } from './fields/entry-parser.ts';
import type { Getters } from './fields/getters.ts';
import { compileCellTests } from './filter/columns.ts';
import { columnOf } from './formats/rows.ts';
import type { LogFormat } from './log-format.ts';
import { DEFAULT_SETTINGS, keysOf } from './settings.ts';

interface Plan {
  format: LogFormat;
  fields: readonly string[];
  checks: readonly Check[];
  plain?: boolean;
}

/** What a plan needs of a table with these columns. `getters` are those of its rows. */
export function planRows(
  { format: settings, fields, checks, plain }: Plan,
  columns: readonly string[],
  getters: () => Getters,
  now: () => number,
): RowPlan {
  const holding = (keys: string[]) => [...new Set(keys.flatMap((key) => columnOf(key, columns) ?? []))];
  if (settings.logType !== 'TABLE') {
    const value = columnOf('value', columns);
    // A dump of a topic has the broker's time beside each message.
    const [orderBy] = holding(keysOf('timestamp', DEFAULT_SETTINGS));
    return { columns: value === undefined ? [...columns] : [value], asText: value !== undefined, orderBy };
  }

  const { wanted, table, readTime } = getters();
  const asked = table.withInputs([...fields, 'timestamp']);
  const whole = plain || asked.some((field) => field.endsWith('plainText') || field === ALL_FIELDS);
  const needed = columns.filter(
    (column) => whole || wanted.flat().some((key) => columnOf(key, [column]) !== undefined),
  );

  const timeKeys = keysOf('timestamp', settings);
  const isInside = (key: string) => columns.some((column) => columnOf(key, [column]) && column.length < key.length);
  if (timeKeys.some(isInside) || table.originsOf('timestamp').some(({ kind }) => kind === 'capture')) {
    return { columns: needed, asText: false };
  }
  const read = (text: string) => {
    const context = { now: now(), previous: () => undefined };
    const time = readTime(text, context);
    return isDated({ time }, context.now) ? time : Number.NaN;
  };
  const time = { columns: holding(timeKeys), read };
  const tests = plain ? undefined : compileCellTests(checks, columns, table);
  return { columns: needed, asText: false, tests, orderBy: time.columns[0], time };
}
