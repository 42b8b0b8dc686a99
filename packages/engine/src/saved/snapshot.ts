// A snapshot is lines of JSON, each `[kind, value]`, cut into pieces anywhere. The first line is the engine's. Each
// alert's lines follow, beginning with one of kind `alert`.

// biome-ignore lint/suspicious/noExplicitAny: each kind of record has a shape of its own
export type SavedRecord = [kind: string, value: any];

const [FIRST_BYTES, PIECE_BYTES] = [64 << 10, 1 << 20];
const BATCH = 128;
const NEWLINE = 10;

/** A value that is JSON already. To look for what needs escaping costs several times as much as to make base64. */
export class Verbatim {
  readonly json: string;

  constructor(json: string) {
    this.json = json;
  }
}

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
  let piece = Buffer.allocUnsafe(FIRST_BYTES);
  let at = 0;
  for (const [kind, value] of records) {
    const line = `["${kind}",${value instanceof Verbatim ? value.json : (JSON.stringify(value) ?? null)}]\n`;
    if (at + 3 * line.length <= piece.length) {
      at += piece.write(line, at);
      continue;
    }
    for (let rest = Buffer.from(line); rest.length > 0; ) {
      const copied = rest.copy(piece, at);
      at += copied;
      rest = rest.subarray(copied);
      if (at < piece.length) break;
      yield piece;
      [piece, at] = [Buffer.allocUnsafe(PIECE_BYTES), 0];
    }
  }
  if (at > 0) yield piece.subarray(0, at);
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
