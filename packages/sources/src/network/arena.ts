const SLAB_BYTES = 1 << 20;
const MOST_SPARE = 20;

export interface Slab {
  memory: Buffer;
  used: number;
  /** How many copies in it are not released. */
  copies: number;
}

/**
 * Memory for bytes that wait and then leave in order. A socket's own buffers would live long enough to need full
 * garbage collections, which cost several times more than a copy.
 */
export class Arena {
  #current: Slab | undefined;
  #spare: Slab[] = [];

  copy(bytes: Buffer): { bytes: Buffer; slab?: Slab } {
    if (bytes.length === 0 || bytes.length > SLAB_BYTES / 4) return { bytes: Buffer.from(bytes) };
    if (!this.#current || this.#current.used + bytes.length > SLAB_BYTES) {
      this.#current = this.#spare.pop() ?? { memory: Buffer.allocUnsafe(SLAB_BYTES), used: 0, copies: 0 };
    }
    const slab = this.#current;
    const from = slab.used;
    slab.used += bytes.copy(slab.memory, from);
    slab.copies++;
    return { bytes: slab.memory.subarray(from, slab.used), slab };
  }

  release(slab: Slab): void {
    if (--slab.copies > 0) return;
    slab.used = 0;
    if (slab !== this.#current && this.#spare.length < MOST_SPARE) this.#spare.push(slab);
  }
}
