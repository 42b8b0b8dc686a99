/** A longer key is not cached. An IPv6 address or a UUID fits. */
const LONGEST_KEY = 39;
const FIRST_SLOTS = 1 << 8;
/** With the longest keys this is 11 MiB, beside the cells' own strings. */
const MOST_SLOTS = 1 << 18;

/**
 * One column's cells for the keys that entries have had lately. In a large table a search waits for main memory twice,
 * for the index and for the row. Here the keys that are in use lie close together, each beside its cell's number.
 */
export class CellCache {
  /** The key that was packed last: its length and its characters, four bytes to a word. */
  #key = new Int32Array(1);
  #hash = 0;
  /** An open-addressing hash table. A slot is a cell's number, which is 0 in a free slot, and then a packed key. */
  #slots = new Int32Array(2 * FIRST_SLOTS);
  #size = FIRST_SLOTS;
  #used = 0;
  #cells: (string | undefined)[] = [undefined];
  readonly #numbers = new Map<string, number>();

  get(key: string): string | undefined {
    return this.#pack(key) ? this.#cells[this.#slots[this.#find()]!] : undefined;
  }

  /** For a key that `get` has not found. */
  set(key: string, cell: string): void {
    if (key.length > LONGEST_KEY) return;
    const words = Math.max(this.#key.length, (key.length >> 2) + 1);
    const isFull = 3 * this.#used > 2 * this.#size;
    if (isFull || words > this.#key.length) this.#clear(Math.min(this.#size * (isFull ? 4 : 1), MOST_SLOTS), words);
    if (!this.#pack(key)) return;
    if (!this.#numbers.has(cell)) this.#numbers.set(cell, this.#cells.push(cell) - 1);
    const slot = this.#find();
    this.#slots[slot] = this.#numbers.get(cell)!;
    this.#slots.set(this.#key, slot + 1);
    this.#used++;
  }

  #clear(size: number, words: number): void {
    this.#key = new Int32Array(words);
    this.#slots = new Int32Array(size * (words + 1));
    this.#size = size;
    this.#used = 0;
    this.#cells = [undefined];
    this.#numbers.clear();
  }

  /** False where the key is too long for a slot, or has a character that is no single byte. */
  #pack(key: string): boolean {
    const packed = this.#key;
    const { length } = key;
    if (length >= 4 * packed.length) return false;
    let hash = 0;
    let bits = 0;
    let at = 0;
    for (let i = 0; i < packed.length; i++) {
      let word = 0;
      for (const end = Math.min(length, 4 * i + 3); at < end; at++) {
        const code = key.charCodeAt(at);
        bits |= code;
        word = (word << 8) | code;
      }
      if (i === 0) word |= length << 24;
      packed[i] = word;
      hash = Math.imul(hash ^ word, 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    this.#hash = hash;
    return bits < 256;
  }

  /** The slot of the packed key, or else the free slot where it belongs. */
  #find(): number {
    const slots = this.#slots;
    const packed = this.#key;
    const mask = this.#size - 1;
    for (let place = this.#hash & mask; ; place = (place + 1) & mask) {
      const slot = place * (packed.length + 1);
      let same = 0;
      while (same < packed.length && slots[slot + 1 + same] === packed[same]) same++;
      if (same === packed.length || slots[slot] === 0) return slot;
    }
  }
}
