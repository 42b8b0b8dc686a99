const SLAB_BYTES = 4 << 20;
/** Anything larger stays out of the slabs, so that each is at least half used. */
const MOST_BYTES = SLAB_BYTES / 2;
const MOST_SPARE = 5;

export interface Slab {
  memory: Buffer;
  used: number;
  /** How many stretches of it are not released. */
  kept: number;
}

/** Lends memory of a size, until its next call. */
export type Room = (size: number) => Buffer;

/** The pieces in a row, in memory from `room`. */
export function joinIn(room: Room, pieces: readonly Buffer[]): Buffer {
  const bytes = room(pieces.reduce((size, { length }) => size + length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

/**
 * Memory for bytes that wait and then leave in order. V8 answers every few megabytes of new buffers with a full
 * garbage collection, which costs many times more than a copy.
 */
export class Arena {
  #current: Slab | undefined;
  #spare: Slab[] = [];
  #large: WeakRef<Buffer> | undefined;

  /** What is built here is usually kept with no copy. It must be kept in order, and before anything else is. */
  room: Room = (size) => {
    if (size > MOST_BYTES) return this.#largeRoom(size);
    if (!this.#current || this.#current.used + size > SLAB_BYTES) {
      this.#current = this.#spare.pop() ?? { memory: Buffer.allocUnsafeSlow(SLAB_BYTES), used: 0, kept: 0 };
    }
    const { memory, used } = this.#current;
    return memory.subarray(used, used + size);
  };

  /** The same bytes, which stay as they are until their slab is released. */
  keep(given: Buffer): { bytes: Buffer; slab?: Slab } {
    if (given.length === 0 || given.length > MOST_BYTES) return { bytes: Buffer.from(given) };
    const bytes = given.buffer === this.#current?.memory.buffer ? given : joinIn(this.room, [given]);
    const slab = this.#current!;
    slab.used = bytes.byteOffset + bytes.length;
    slab.kept++;
    return { bytes, slab };
  }

  release(slab: Slab): void {
    if (--slab.kept > 0) return;
    slab.used = 0;
    if (slab !== this.#current && this.#spare.length < MOST_SPARE) this.#spare.push(slab);
  }

  #largeRoom(size: number): Buffer {
    let memory = this.#large?.deref();
    if (!memory || memory.length < size) {
      memory = Buffer.allocUnsafeSlow(size);
      this.#large = new WeakRef(memory);
    }
    return memory.subarray(0, size);
  }
}
