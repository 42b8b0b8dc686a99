import { type Static, Strict, Type } from '@logbuddy/base';
import type { Settings } from '../settings.ts';

/** The keys of `logFormat` that only `TABLE` takes. */
export const TABLE_KEYS = Strict({
  columns: Type.Optional(
    Type.Array(Type.String(), { minItems: 1, description: 'Names the cells of a file with no header' }),
  ),
  delimiter: Type.Optional(
    Type.String({ pattern: '^[\\t -!#-~]$', description: 'One character; a space means any blanks' }),
  ),
});

/** Settings that the ready-made jobs pass, and that no config has. */
interface JobSettings {
  /** A row that ends before this column does not parse. */
  reaches?: string;
  /** The columns of a file whose first row does not name `reaches`. */
  usualColumns?: string[];
}

export type TableSettings = Settings & Static<typeof TABLE_KEYS> & JobSettings;
