import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

// Brotli at its quickest takes less time over log lines than a store takes to write the four fifths that it saves.

const PLAIN = Buffer.of(0);
const BROTLI = Buffer.of(1);
/** Fewer bytes are not worth the call. */
const LEAST = 16 << 10;

/** A byte that says whether the rest is compressed, and the rest. */
export function compress(bytes: Buffer): Buffer {
  if (bytes.length < LEAST) return Buffer.concat([PLAIN, bytes]);
  const options = { chunkSize: bytes.length >> 2, params: { [constants.BROTLI_PARAM_QUALITY]: 0 } };
  return Buffer.concat([BROTLI, brotliCompressSync(bytes, options)]);
}

export function decompress(bytes: Buffer): Buffer {
  return bytes[0] === PLAIN[0] ? bytes.subarray(1) : brotliDecompressSync(bytes.subarray(1));
}
