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

/** Where the last whole line ends, or 0. `offset` is where `bytes` starts in its file: in UTF-16LE a line ends with 0A 00. */
export function afterLastLine(bytes: Buffer, offset = 0): number {
  const end = bytes.lastIndexOf(10) + 1;
  return end > 0 && (offset + end) % 2 === 1 && bytes[end] === 0 ? end + 1 : end;
}

export function isAllZeros(bytes: Buffer): boolean {
  return bytes[0] === 0 && bytes.subarray(1).equals(bytes.subarray(0, -1));
}

/** Whether a file's first bytes are not text in any encoding: control characters, or records padded with zeros. */
export function looksBinary(head: Buffer): boolean {
  const text = head.toString('latin1');
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is counted
  const controls = text.match(/[\x01-\x08\x0e-\x1a]/g)?.length ?? 0;
  const isUtf16 = /^(?:\xff\xfe|\xfe\xff)|\n\0|\0\n/.test(text);
  return (!isUtf16 && controls > 16 + head.length / 20) || (text.match(/[^\0]\0{8}/g)?.length ?? 0) >= 4;
}
