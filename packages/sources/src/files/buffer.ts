export const NO_BYTES = Buffer.alloc(0);

/** One buffer for all the chunks of a source, as each is done with before the next is read. */
export class ChunkBuffer {
  #bytes = NO_BYTES;

  take(length: number): Buffer {
    if (this.#bytes.length < length) this.#bytes = Buffer.allocUnsafeSlow(length);
    return this.#bytes.subarray(0, length);
  }
}

/** Ends a full buffer at its last LF, which saves the reader joining a line from two chunks. */
export function wholeLines(bytes: Buffer): Buffer {
  const end = bytes.lastIndexOf(10) + 1;
  return end > bytes.length / 2 ? bytes.subarray(0, end) : bytes;
}
