import { createHash } from 'node:crypto';

/** A short hash of `text`, which is safe to store and show. */
export function fingerprint(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}
