import { randomInt } from 'node:crypto';
import { mix } from '../functions/hash.ts';

/** Log text cannot be chosen to collide. The seed moves keys within the table, and changes no result. */
const SEED = randomInt(2 ** 32) | 0;
/** A slot is two words of a key's fingerprint, and its id plus 1, or 0 where the slot is empty. */
const WORDS = 3;
/** The table of every index that has had no key. The first key finds it too small, so it stays empty. */
const NO_SLOTS = new Int32Array(2 * WORDS);

// The fingerprint of the key in hand, kept here so that computing one allocates nothing.
let low = 0;
let high = 0;
/** Room for `getAll`: each key's fingerprint and its first slot. */
let prints = new Int32Array(0);

/** Up to 8 ASCII characters are their own fingerprint. Any other key has a hash, with the top bit of `high` set. */
function fingerprint(key: string): void {
  let a = 0;
  let b = 0;
  let i = 0;
  for (; key.length <= 8 && i < key.length; i++) {
    const code = key.charCodeAt(i);
    if (code === 0 || code > 127) break;
    b = (b << 8) | (a >>> 24);
    a = (a << 8) | code;
  }
  if (i < key.length) {
    a = b = SEED;
    for (i = 0; i < key.length; i++) {
      a = Math.imul(a ^ key.charCodeAt(i), 0xcc9e2d51);
      a ^= a >>> 15;
      b = (Math.imul(b, 5) + a) | 0;
    }
    b |= 1 << 31;
  }
  low = a;
  high = b;
}

/**
 * Finds the id of a key, by linear probing in one typed array. With many groups, the cost of a lookup is its cache
 * misses: a `Map` follows four or five pointers, and this reads one slot and, for a long key, the key.
 */
export class KeyIndex {
  size = 0;
  #slots = NO_SLOTS;
  #mask = 1;
  readonly #keys: readonly (string | undefined)[];

  /** `keys` holds the key of each id that is in the index. */
  constructor(keys: readonly (string | undefined)[]) {
    this.#keys = keys;
  }

  /** -1 where there is none. */
  get(key: string): number {
    return this.#slots[this.#seek(key) * WORDS + 2]! - 1;
  }

  /** `get` for each item's key. The slots are first read in a loop where the cache misses overlap. */
  getAll(items: readonly { key: string }[]): number[] {
    const slots = this.#slots;
    const { length } = items;
    const ids = new Array<number>(length);
    if (prints.length < 3 * length) prints = new Int32Array(3 * length);
    for (let i = 0; i < length; i++) {
      fingerprint(items[i]!.key);
      prints[3 * i] = low;
      prints[3 * i + 1] = high;
      prints[3 * i + 2] = this.#home(low, high);
    }
    // This loop only brings the slots into the cache. The next one overwrites what it stores.
    for (let i = 0; i < length; i++) ids[i] = slots[prints[3 * i + 2]! * WORDS + 2]!;
    for (let i = 0; i < length; i++) {
      const slot = this.#probe(items[i]!.key, prints[3 * i]!, prints[3 * i + 1]!, prints[3 * i + 2]!);
      ids[i] = slots[slot * WORDS + 2]! - 1;
    }
    return ids;
  }

  /** For a key that is not in the index. */
  add(key: string, id: number): void {
    if (++this.size > 0.7 * this.#mask) this.#grow();
    const at = this.#seek(key) * WORDS;
    this.#slots[at] = low;
    this.#slots[at + 1] = high;
    this.#slots[at + 2] = id + 1;
  }

  /** For a key that is in the index. Later keys of its run move up, so that no probe stops short of them. */
  delete(key: string): void {
    const slots = this.#slots;
    const mask = this.#mask;
    let hole = this.#seek(key);
    for (let slot = (hole + 1) & mask; slots[slot * WORDS + 2] !== 0; slot = (slot + 1) & mask) {
      const home = this.#home(slots[slot * WORDS]!, slots[slot * WORDS + 1]!);
      if (((slot - home) & mask) < ((slot - hole) & mask)) continue;
      for (let word = 0; word < WORDS; word++) slots[hole * WORDS + word] = slots[slot * WORDS + word]!;
      hole = slot;
    }
    slots[hole * WORDS + 2] = 0;
    this.size--;
  }

  #home(a: number, b: number): number {
    return mix(mix(a ^ SEED) ^ b) & this.#mask;
  }

  /** The key's slot, or the empty one where it belongs. */
  #seek(key: string): number {
    fingerprint(key);
    return this.#probe(key, low, high, this.#home(low, high));
  }

  /** `#seek`, given the two halves of the key's fingerprint and its first slot. */
  #probe(key: string, a: number, b: number, home: number): number {
    const slots = this.#slots;
    for (let slot = home; ; slot = (slot + 1) & this.#mask) {
      const at = slot * WORDS;
      const id = slots[at + 2]! - 1;
      if (id < 0 || (slots[at] === a && slots[at + 1] === b && (b >= 0 || this.#keys[id] === key))) return slot;
    }
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(2 * old.length);
    this.#slots = slots;
    this.#mask = 2 * this.#mask + 1;
    for (let at = 0; at < old.length; at += WORDS) {
      if (old[at + 2] === 0) continue;
      let slot = this.#home(old[at]!, old[at + 1]!);
      while (slots[slot * WORDS + 2] !== 0) slot = (slot + 1) & this.#mask;
      for (let word = 0; word < WORDS; word++) slots[slot * WORDS + word] = old[at + word]!;
    }
  }
}
