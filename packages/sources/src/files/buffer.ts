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

/** Where the last whole line ends, or 0. `bytes` starts at an even offset, since in UTF-16LE a line ends with 0A 00. */
export function afterLastLine(bytes: Buffer): number {
  const end = bytes.lastIndexOf(10) + 1;
  return end % 2 === 1 && bytes[end] === 0 ? end + 1 : end;
}
