const SLAB_BYTES = 4 << 20;
/** Larger batches get memory of their own, so that each slab is at least half used. */
const MOST_BYTES = SLAB_BYTES / 2;
const MOST_SPARE = 5;

/** One large buffer of an arena, filled from its start. */
export interface Slab {
  memory: Buffer;
  used: number;
  /** How many stretches of it are not released. */
  kept: number;
}

/** Gives a buffer of this size, which is valid until the next call. */
export type Room = (size: number) => Buffer;

/** The pieces joined, in memory from `room`. */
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
 * Reusable memory for bytes that are queued and then released in order. V8 runs a full garbage collection after every
 * few megabytes of new buffers, which costs many times more than a copy.
 */
export class Arena {
  #current: Slab | undefined;
  #spare: Slab[] = [];
  #large: WeakRef<Buffer> | undefined;

  /** Bytes that are built here need no copy in `keep`, provided that they are kept in order, and before any others. */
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
