import { endianness } from 'node:os';

/** Matches of one group at one time, which `value` sums up in a way that the alert type chooses. */
export interface Cell {
  time: number;
  value: number;
  count: number;
}

export type SavedBlock = [writtenAt: number, cells: Buffer];

/** The places of a cell's numbers. */
const [TIME, HASH, VALUE, COUNT, WIDTH] = [0, 1, 2, 3, 4];
const [FIRST_CELLS, BLOCK_CELLS] = [16, 1024];
const MOST_SPARE = 32;

class CellBlock {
  cells = new Float64Array(FIRST_CELLS * WIDTH);
  length = 0;
  from = Infinity;
  to = -Infinity;
  /** The watermark when it was last written to. */
  writtenAt = -Infinity;
  /** The places of each group's cells, among the first `#indexed`. Only a late match has them looked up. */
  #index: Map<number, number[]> | undefined;
  #indexed = 0;

  placesOf(hash: number): readonly number[] | undefined {
    this.#index ??= new Map();
    for (; this.#indexed < this.length; this.#indexed++) {
      const at = this.#indexed * WIDTH;
      const places = this.#index.get(this.cells[at + HASH]!);
      if (places) places.push(at);
      else this.#index.set(this.cells[at + HASH]!, [at]);
    }
    return this.#index.get(hash);
  }

  dropIndex(): void {
    this.#index = undefined;
    this.#indexed = 0;
  }
}

/**
 * An alert's recent matches, as numbers with no text, so that a late match can be judged with the others of its time.
 * Adding one is a few writes. Groups are known by a hash of their key, and so may have been closed since.
 */
export class History {
  /** Cells up to this time may have been forgotten. */
  forgottenUntil = -Infinity;
  readonly #blocks: CellBlock[] = [];
  /** The number of blocks that have been forgotten, which makes the address of a cell its own for good. */
  #firstBlock = 0;
  #isIndexed = false;
  /** The newest time of a cell, and the address of the first cell that has it. */
  #newest = -Infinity;
  #newestFrom = 0;
  /** The memory of forgotten blocks, for the next ones. */
  readonly #spare: CellBlock['cells'][] = [];
  readonly #clock: { readonly now: number };
  readonly #mostBlocks: number;
  readonly #keepMillis: number;

  constructor(clock: { readonly now: number }, mostCells: number, keepMillis: number) {
    this.#clock = clock;
    this.#mostBlocks = Math.ceil(mostCells / BLOCK_CELLS);
    this.#keepMillis = keepMillis;
  }

  /** Returns the cell's address, for `merge`. */
  add(hash: number, time: number, value: number, count: number): number {
    const blocks = this.#blocks;
    if (blocks.length === 0 || blocks[blocks.length - 1]!.length === BLOCK_CELLS) blocks.push(this.#newBlock());
    const block = blocks[blocks.length - 1]!;
    const at = block.length * WIDTH;
    if (at === block.cells.length) {
      const larger = new Float64Array(Math.min(4 * at, BLOCK_CELLS * WIDTH));
      larger.set(block.cells);
      block.cells = larger;
    }
    const { cells } = block;
    cells[at + TIME] = time;
    cells[at + HASH] = hash;
    cells[at + VALUE] = value;
    cells[at + COUNT] = count;
    if (time < block.from) block.from = time;
    if (time > block.to) block.to = time;
    block.writtenAt = this.#clock.now;
    const address = (this.#firstBlock + blocks.length - 1) * BLOCK_CELLS + block.length++;
    if (time > this.#newest) [this.#newest, this.#newestFrom] = [time, address];
    return address;
  }

  /**
   * Adds matches to the cell at `address`. False where that is not the group's cell of this time, or where `combine`
   * gives undefined for the two values.
   */
  merge(address: number, hash: number, time: number, value: number, count: number, combine: Combine): boolean {
    // Among many groups, a look at an older cell is a miss of the processor's cache.
    if (time >= this.#newest && address < this.#newestFrom) return false;
    const cells = this.#blocks[Math.floor(address / BLOCK_CELLS) - this.#firstBlock]?.cells;
    const at = (address % BLOCK_CELLS) * WIDTH;
    if (!cells || cells[at + TIME] !== time || cells[at + HASH] !== hash) return false;
    const combined = combine(cells[at + VALUE]!, value);
    if (combined === undefined) return false;
    cells[at + VALUE] = combined;
    cells[at + COUNT]! += count;
    return true;
  }

  /** A group's cells from one time to another, both included, oldest first. */
  read(hash: number, from: number, to: number): Cell[] {
    const found: Cell[] = [];
    this.#isIndexed = true;
    for (const block of this.#blocks) {
      if (block.to < from || block.from > to) continue;
      const { cells } = block;
      for (const at of block.placesOf(hash) ?? []) {
        const time = cells[at + TIME]!;
        if (time >= from && time <= to) found.push({ time, value: cells[at + VALUE]!, count: cells[at + COUNT]! });
      }
    }
    return found.sort((a, b) => a.time - b.time);
  }

  /** Forgets the cells that were written longest ago, past its bounds. */
  prune(): void {
    const blocks = this.#blocks;
    const { now } = this.#clock;
    // A feeder's firings reach an alert in its first step, before it has been given a time.
    for (let i = 0; blocks[i]?.writtenAt === -Infinity; i++) blocks[i]!.writtenAt = now;
    const oldest = now - this.#keepMillis;
    while (blocks.length > this.#mostBlocks || (blocks.length > 0 && blocks[0]!.writtenAt < oldest)) {
      const { to, writtenAt, cells } = blocks.shift()!;
      if (blocks.length >= this.#mostBlocks && this.#spare.length < MOST_SPARE) this.#spare.push(cells);
      this.forgottenUntil = Math.max(this.forgottenUntil, Math.min(to, Number.isFinite(writtenAt) ? writtenAt : to));
      this.#firstBlock++;
    }
  }

  /** Until about this time, `prune` and `dropIndexes` have nothing to do. */
  get restsUntil(): number {
    return this.#isIndexed ? -Infinity : (this.#blocks[0]?.writtenAt ?? Infinity) + this.#keepMillis - 1;
  }

  /** Frees the memory that reading took. */
  dropIndexes(): void {
    if (this.#isIndexed) for (const block of this.#blocks) block.dropIndex();
    this.#isIndexed = false;
  }

  /** The first record is `forgottenUntil`. In the others, a cell is its time, hash, value and count as f64, little-endian. */
  *save(): Iterable<number | SavedBlock> {
    yield this.forgottenUntil;
    for (const { cells, length, writtenAt } of this.#blocks) {
      const bytes = Buffer.from(cells.buffer, 0, 8 * WIDTH * length);
      yield [writtenAt, endianness() === 'LE' ? bytes : Buffer.from(bytes).swap64()];
    }
  }

  load(saved: number | null | SavedBlock): void {
    if (!Array.isArray(saved)) {
      this.forgottenUntil = saved ?? -Infinity;
      return;
    }
    const [writtenAt, bytes] = saved;
    for (let at = 0; at < bytes.length; at += 8 * WIDTH) {
      const number = (place: number) => bytes.readDoubleLE(at + 8 * place);
      this.add(number(HASH), number(TIME), number(VALUE), number(COUNT));
    }
    this.#blocks.at(-1)!.writtenAt = writtenAt ?? -Infinity;
  }

  #newBlock(): CellBlock {
    const block = new CellBlock();
    if (this.#blocks.length > 0) block.cells = this.#spare.pop() ?? new Float64Array(BLOCK_CELLS * WIDTH);
    return block;
  }
}

/** The value of a cell that stands for two others; undefined where they must stay apart. */
export type Combine = (a: number, b: number) => number | undefined;
