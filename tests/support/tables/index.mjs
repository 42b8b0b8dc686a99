import { DeltaWriter } from './delta.mjs';
import { HudiWriter } from './hudi.mjs';
import { IcebergWriter } from './iceberg.mjs';

export * from './delta.mjs';
export * from './files.mjs';
export * from './hudi.mjs';
export * from './iceberg.mjs';

/** Each makes an empty table of `(root, columns)`, and has `append(files)` and `compact(rows)`. */
export const WRITERS = { DELTA: DeltaWriter, ICEBERG: IcebergWriter, HUDI: HudiWriter };
