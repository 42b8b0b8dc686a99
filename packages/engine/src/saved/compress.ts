import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

// Brotli at its quickest takes less time over log lines than a store takes to write the four fifths that it saves.

const PLAIN = Buffer.of(0);
const BROTLI = Buffer.of(1);
/** Fewer bytes are not worth the call. */
const LEAST = 16 << 10;

function brotli(bytes: Buffer): Buffer {
  return brotliCompressSync(bytes, { chunkSize: bytes.length >> 2, params: { [constants.BROTLI_PARAM_QUALITY]: 0 } });
}

/** Long bytes are worth it only if a sample from their end halves. Random keys and groups that are compressed already do not. */
function isWorthCompressing(bytes: Buffer): boolean {
  if (bytes.length < LEAST) return false;
  return bytes.length < 16 * LEAST || brotli(bytes.subarray(-LEAST)).length < LEAST / 2;
}

/** A byte that says whether the rest is compressed, and the rest. */
export function compress(bytes: Buffer): Buffer {
  return Buffer.concat(isWorthCompressing(bytes) ? [BROTLI, brotli(bytes)] : [PLAIN, bytes]);
}

export function decompress(bytes: Buffer): Buffer {
  return bytes[0] === PLAIN[0] ? bytes.subarray(1) : brotliDecompressSync(bytes.subarray(1));
}
