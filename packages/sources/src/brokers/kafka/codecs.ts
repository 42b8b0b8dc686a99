import { gunzipSync } from 'node:zlib';
import { Decompress } from 'fzstd';
import lz4js from 'lz4js';
import { snappyUncompressor } from '../../snappy.ts';

/** A producer's default limit for a batch is 1 MB. */
const MAX_BYTES = 128 << 20;
const TOO_LARGE = `it unpacks to more than ${MAX_BYTES >> 20} MiB`;
const XERIAL = Buffer.from('\x82SNAPPY\0', 'latin1');
const LZ4_MAGIC = 0x184d2204;
const ZSTD_MAGIC = 0xfd2fb528;

/** Gathers what a codec gives, up to the limit. */
class Output {
  #pieces: Uint8Array[] = [];
  #size = 0;

  expect(bytes: number): void {
    if (this.#size + bytes > MAX_BYTES) throw new Error(TOO_LARGE);
  }

  add(piece: Uint8Array): void {
    this.expect(piece.length);
    this.#size += piece.length;
    if (piece.length > 0) this.#pieces.push(piece);
  }

  get whole(): Uint8Array {
    return this.#pieces.length === 1 ? this.#pieces[0]! : Buffer.concat(this.#pieces);
  }
}

function gzip(bytes: Buffer): Uint8Array {
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_BYTES, chunkSize: 128 << 10 });
  } catch (error) {
    throw error instanceof RangeError ? new Error(TOO_LARGE) : error;
  }
}

let unsnap: ReturnType<typeof snappyUncompressor> | undefined;

/** librdkafka writes one bare block. The Java client writes several, each after its length, under xerial's header. */
function snappy(bytes: Buffer): Uint8Array {
  const output = new Output();
  const add = (block: Buffer) => {
    let size = 0;
    for (let at = 0; at < 5 && (at === 0 || block[at - 1]! & 0x80); at++) size += (block[at]! & 0x7f) * 128 ** at;
    output.expect(size);
    unsnap ??= snappyUncompressor();
    output.add(unsnap(block, size));
  };
  if (!XERIAL.equals(bytes.subarray(0, XERIAL.length))) add(bytes);
  else {
    for (let at = 16, next = 0; at < bytes.length; at = next) {
      next = at + 4 + bytes.readUInt32BE(at);
      add(bytes.subarray(at + 4, next));
    }
  }
  return output.whole;
}

/** lz4js's own reading of a frame looks for a block's checksum on the wrong side of it. */
function lz4(bytes: Buffer): Uint8Array {
  if (bytes.readUInt32LE(0) !== LZ4_MAGIC) throw new Error('it is not an LZ4 frame');
  const flags = bytes[4]!;
  const blockLimit = 1 << (8 + 2 * ((bytes[5]! >> 4) & 7));
  let output = Buffer.allocUnsafe(0);
  let size = 0;
  for (let at = flags & 0x08 ? 15 : 7; ; ) {
    const header = bytes.readUInt32LE(at);
    if (header === 0) return output.subarray(0, size);
    const [start, length] = [at + 4, header & 0x7fffffff];
    if (start + length > bytes.length) throw new Error('an LZ4 block is cut short');
    // One byte of LZ4 stands for 255 at most.
    const most = size + Math.min(blockLimit, length * 255);
    if (most > output.length) output = Buffer.concat([output.subarray(0, size)], Math.max(most, 2 * size));
    if (header >>> 31) size += bytes.copy(output, size, start, start + length);
    else size = lz4js.decompressBlock(bytes, output, start, length, size);
    if (size > most) throw new Error('an LZ4 block is larger than its frame allows');
    if (size > MAX_BYTES) throw new Error(TOO_LARGE);
    at = start + length + (flags & 0x10 ? 4 : 0);
  }
}

/**
 * Producers declare a window of megabytes, which fzstd allocates and moves for each batch. A frame cannot reach back
 * further than its blocks hold, at 128 KiB each, so its header is changed to say no more than that.
 */
function narrowWindow(frame: Buffer): void {
  // Any other has a dictionary, or a size and no window.
  if (frame.readUInt32LE(0) !== ZSTD_MAGIC || frame[4]! & 0xe3) return;
  let blocks = 0;
  for (let at = 6, header = 0; !(header & 1); at += 3 + ((header & 6) === 2 ? 1 : header >> 3)) {
    header = frame.readUIntLE(at, 3);
    if (header >> 3) blocks++;
  }
  frame[5] = Math.min(frame[5]!, (7 + Math.ceil(Math.log2(blocks || 1))) << 3);
}

function zstd(bytes: Buffer): Uint8Array {
  narrowWindow(bytes);
  const output = new Output();
  new Decompress((piece) => output.add(piece)).push(bytes, true);
  return output.whole;
}

/** In the order of their numbers in a batch's attributes. */
const CODECS = [(bytes: Buffer): Uint8Array => bytes, gzip, snappy, lz4, zstd];

export function decompress(codec: number, bytes: Buffer): Uint8Array {
  if (!CODECS[codec]) throw new Error(`compression codec ${codec} is not known`);
  return CODECS[codec](bytes);
}
