// A snapshot is lines of JSON, each `[kind, value]`, cut into pieces anywhere. The first line is the engine's. Each
// alert's lines follow, beginning with one of kind `alert`.

// biome-ignore lint/suspicious/noExplicitAny: each kind of record has a shape of its own
export type SavedRecord = [kind: string, value: any];

const PIECE_BYTES = 1 << 20;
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

export function* toPieces(records: Iterable<SavedRecord>): Iterable<Buffer> {
  let text = '';
  function* flush() {
    const bytes = Buffer.from(text);
    text = '';
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield bytes.subarray(at, at + PIECE_BYTES);
  }
  for (const record of records) {
    const line = `${JSON.stringify(record)}\n`;
    if (text.length + line.length > PIECE_BYTES) yield* flush();
    text += line;
  }
  yield* flush();
}

export function* fromPieces(pieces: Iterable<Buffer>): Iterable<SavedRecord> {
  let begun: Buffer[] = [];
  for (const piece of pieces) {
    let at = 0;
    for (let end = piece.indexOf(NEWLINE); end >= 0; end = piece.indexOf(NEWLINE, at)) {
      yield JSON.parse(Buffer.concat([...begun, piece.subarray(at, end)]).toString());
      begun = [];
      at = end + 1;
    }
    if (at < piece.length) begun.push(piece.subarray(at));
  }
  if (begun.length > 0) throw new RangeError('the snapshot is cut short');
}
