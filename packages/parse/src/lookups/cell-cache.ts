/** A longer key is not cached. An IPv6 address or a UUID fits. */
const LONGEST_KEY = 39;
const MOST_WORDS = (LONGEST_KEY + 1) / 4;
/** How many keys are looked for together. */
const BATCH = 256;
const FIRST_SLOTS = 1 << 8;
/** With the longest keys this is 11 MiB, beside the cells' own strings. */
const MOST_SLOTS = 1 << 18;

/**
 * One column's cells for the keys that entries have had lately. In a large table a search waits for main memory twice,
 * for the index and for the row. Here the keys that are in use lie close together, each beside its cell's number.
 */
export class CellCache {
  /** How many words a packed key takes: its length and its characters, four bytes to a word. */
  #words = 1;
  /** The keys that are being looked for, packed. */
  #keys = new Int32Array(BATCH * MOST_WORDS);
  /** For each of those keys, the slot where its search starts, and that slot's cell number. */
  #homes = new Int32Array(BATCH);
  #firsts = new Int32Array(BATCH);
  /** An open-addressing hash table. A slot is a cell's number, which is 0 in a free slot, and then a packed key. */
  #slots = new Int32Array(2 * FIRST_SLOTS);
  #size = FIRST_SLOTS;
  #used = 0;
  #cells: (string | undefined)[] = [undefined];
  readonly #numbers = new Map<string, number>();
  /** Finds a key's cell in the table itself: undefined where no row has the key. */
  readonly #read: (key: string) => string | undefined;

  constructor(read: (key: string) => string | undefined) {
    this.#read = read;
  }

  /** Undefined where no row has the key, or its cell is empty. */
  get(key: string): string | undefined {
    const home = this.#pack(key, 0);
    const known = home < 0 ? undefined : this.#cells[this.#slots[this.#find(home, 0)]!];
    if (known !== undefined) return known || undefined;
    const cell = this.#read(key);
    if (cell !== undefined) this.#add(key, cell);
    return cell || undefined;
  }

  /** `get` for each key. The keys that are not cached come last, since adding one may replace the slots. */
  getAll(keys: (string | undefined)[]): (string | undefined)[] {
    const cells = new Array<string | undefined>(keys.length);
    const homes = this.#homes;
    const firsts = this.#firsts;
    const slots = this.#slots;
    for (let from = 0; from < keys.length; from += BATCH) {
      const count = Math.min(BATCH, keys.length - from);
      for (let i = 0; i < count; i++) homes[i] = keys[from + i] === undefined ? -1 : this.#pack(keys[from + i]!, i);
      // In a loop this tight, the processor waits for many slots' memory at once.
      for (let i = 0; i < count; i++) firsts[i] = homes[i]! < 0 ? 0 : slots[homes[i]!]!;
      for (let i = 0; i < count; i++)
        cells[from + i] = this.#cells[firsts[i] === 0 ? 0 : slots[this.#find(homes[i]!, i)]!];
    }
    for (let i = 0; i < keys.length; i++) if (!cells[i] && keys[i] !== undefined) cells[i] = this.get(keys[i]!);
    return cells;
  }

  #add(key: string, cell: string): void {
    if (key.length > LONGEST_KEY) return;
    const words = Math.max(this.#words, (key.length >> 2) + 1);
    const isFull = 3 * this.#used > 2 * this.#size;
    if (isFull || words > this.#words) this.#clear(Math.min(this.#size * (isFull ? 4 : 1), MOST_SLOTS), words);
    const home = this.#pack(key, 0);
    if (home < 0) return;
    if (!this.#numbers.has(cell)) this.#numbers.set(cell, this.#cells.push(cell) - 1);
    const slot = this.#find(home, 0);
    this.#slots[slot] = this.#numbers.get(cell)!;
    for (let i = 0; i < words; i++) this.#slots[slot + 1 + i] = this.#keys[i]!;
    this.#used++;
  }

  #clear(size: number, words: number): void {
    this.#words = words;
    this.#slots = new Int32Array(size * (words + 1));
    this.#size = size;
    this.#used = 0;
    this.#cells = [undefined];
    this.#numbers.clear();
  }

  /**
   * Packs a key as the one at `index`, and returns the slot where its search starts. That is -1 where the key is too long
   * for a slot, or has a character that is no single byte.
   */
  #pack(key: string, index: number): number {
    const words = this.#words;
    const { length } = key;
    if (length >= 4 * words) return -1;
    let hash = 0;
    let bits = 0;
    let at = 0;
    for (let i = 0; i < words; i++) {
      let word = 0;
      for (const end = Math.min(length, 4 * i + 3); at < end; at++) {
        const code = key.charCodeAt(at);
        bits |= code;
        word = (word << 8) | code;
      }
      if (i === 0) word |= length << 24;
      this.#keys[index * words + i] = word;
      hash = Math.imul(hash ^ word, 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    return bits < 256 ? (hash & (this.#size - 1)) * (words + 1) : -1;
  }

  /** The slot of the packed key at `index`, or else the free slot where it belongs. */
  #find(home: number, index: number): number {
    const slots = this.#slots;
    const keys = this.#keys;
    const words = this.#words;
    for (let slot = home; ; slot = slot + words + 1 === slots.length ? 0 : slot + words + 1) {
      let same = 0;
      while (same < words && slots[slot + 1 + same] === keys[index * words + same]) same++;
      if (same === words || slots[slot] === 0) return slot;
    }
  }
}
