// Most fields repeat a few values, such as a program's path. A value that is found here by its bytes is not decoded again.
import { type Backoff, dataViewOf, detachKey } from '@logbuddy/base';
import type { RecordBytes } from './format.ts';
import { OVERREAD, sameLength } from './json-bytes.ts';
import { scalarText } from './json-values.ts';

/** In bytes: the longest scalar that is kept. */
export const LONGEST_KEPT = 128;
const SLOT_BITS = 12;

// A hash table with one scalar in each slot, shared by all fields of all sources.
const spellings = Buffer.alloc((LONGEST_KEPT << SLOT_BITS) + OVERREAD);
const spellingsView = dataViewOf(spellings);
const lengths = new Uint8Array(1 << SLOT_BITS);
const texts = new Array<string>(1 << SLOT_BITS).fill('');

/** The text of the scalar from `from` to `to`. `backoff` is told whether it was known. */
export function recentScalar({ bytes, view }: RecordBytes, from: number, to: number, backoff: Backoff): string {
  const length = to - from;
  let hash = view.getInt32(from, true) << (8 * Math.max(4 - length, 0));
  for (let at = to - 4; at > from; at -= 4) hash = (Math.imul(hash, 0x2c1b3c6d) >>> 3) ^ view.getInt32(at, true);
  const slot = Math.imul(hash, 0x2c1b3c6d) >>> (32 - SLOT_BITS);
  const place = slot * LONGEST_KEPT;
  if (lengths[slot] === length && sameLength(view, from, spellingsView, place, length) === length) backoff.worked();
  else {
    backoff.failed();
    lengths[slot] = bytes.copy(spellings, place, from, to);
    texts[slot] = detachKey(scalarText(bytes.toString('utf8', from, to)));
  }
  return texts[slot]!;
}
