import { createHash } from 'node:crypto';

/** A short name for `text` that gives nothing of it away. */
export function fingerprint(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}
