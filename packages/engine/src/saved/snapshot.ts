// A snapshot is logical records: groups, matches and times, and nothing of how memory holds them.
//
// Each record is a line of JSON, `[kind, value]`. The first is the engine's. Each alert's records follow, beginning with
// one of kind `alert`: see `Runner.save`. A value may be a list that ends with a Buffer. Its line is then `[kind, the
// rest of the list, the Buffer's length]`, and the bytes follow it. The whole is cut into pieces anywhere, and each
// piece is compressed.
import { compress, decompress } from './compress.ts';

// biome-ignore lint/suspicious/noExplicitAny: each kind of record has a type of its own
export type SavedRecord = [kind: string, value: any];

/** With the byte that `compress` puts before it, a piece that is stored as it is takes 1 MiB. */
const [FIRST_BYTES, PIECE_BYTES] = [64 << 10, (1 << 20) - 1];
const BATCH = 128;
const NEWLINE = 10;

/** One call to JSON for many small items costs far less than one each. */
export function* inBatches(kind: string, items: Iterable<unknown>): Iterable<SavedRecord> {
  let batch: unknown[] = [];
  for (const item of items) {
    if (batch.push(item) < BATCH) continue;
    yield [kind, batch];
    batch = [];
  }
  if (batch.length > 0) yield [kind, batch];
}

/** A record's line, and any bytes. */
function partsOf([kind, value]: SavedRecord): (string | Buffer)[] {
  const last = Array.isArray(value) && value.at(-1);
  if (!Buffer.isBuffer(last)) return [`${JSON.stringify([kind, value])}\n`];
  return [`${JSON.stringify([kind, value.slice(0, -1), last.length])}\n`, last];
}

export function* toPieces(records: Iterable<SavedRecord>): Iterable<Buffer> {
  let piece = Buffer.allocUnsafe(FIRST_BYTES);
  let at = 0;
  for (const record of records) {
    for (const part of partsOf(record)) {
      if (typeof part === 'string' && at + 3 * part.length <= piece.length) {
        at += piece.write(part, at);
        continue;
      }
      for (let rest = typeof part === 'string' ? Buffer.from(part) : part; rest.length > 0; ) {
        const copied = rest.copy(piece, at);
        at += copied;
        rest = rest.subarray(copied);
        if (at < piece.length) break;
        yield compress(piece);
        [piece, at] = [piece.length < PIECE_BYTES ? Buffer.allocUnsafe(PIECE_BYTES) : piece, 0];
      }
    }
  }
  if (at > 0) yield compress(piece.subarray(0, at));
}

export function* fromPieces(pieces: Iterable<Buffer>, unpack = decompress): Iterable<SavedRecord> {
  const source = pieces[Symbol.iterator]();
  let piece: Buffer = Buffer.alloc(0);
  /** Whether there are bytes left, in `piece`. */
  const refill = () => {
    while (piece.length === 0) {
      const next = source.next();
      if (next.done) return false;
      piece = unpack(next.value);
    }
    return true;
  };
  /** The next bytes. `lastIn` is told how many are taken, and gives the place of the last in `piece`, or -1. */
  const take = (lastIn: (taken: number) => number) => {
    const parts: Buffer[] = [];
    for (let taken = 0, end = -1; end < 0; taken += parts.at(-1)!.length) {
      if (!refill()) throw new RangeError('the snapshot is cut short');
      end = lastIn(taken);
      parts.push(end < 0 ? piece : piece.subarray(0, end + 1));
      piece = piece.subarray(parts.at(-1)!.length);
    }
    return Buffer.concat(parts);
  };
  while (refill()) {
    const [kind, value, length] = JSON.parse(take(() => piece.indexOf(NEWLINE)).toString());
    if (length === 0) value.push(Buffer.alloc(0));
    if (length > 0) value.push(take((taken) => (length - taken > piece.length ? -1 : length - taken - 1)));
    yield [kind, value];
  }
}
