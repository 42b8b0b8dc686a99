import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The path of a file that ships with LogBuddy, whether this code runs from its source or from the bundle. */
export function shippedFile(name: string): string {
  for (let dir = dirname(fileURLToPath(import.meta.url)); dir !== dirname(dir); dir = dirname(dir)) {
    if (existsSync(join(dir, 'proto/ingest.proto'))) return join(dir, name);
  }
  throw new Error('this installation has no proto/ingest.proto');
}
