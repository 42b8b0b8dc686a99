import { escapeJson } from '@logbuddy/base';

const [QUOTE, BACKSLASH] = [0x22, 0x5c];
/** In UTF-8, with or without a backslash before it, one UTF-16 unit takes at most so many bytes. */
const MOST_BYTES_A_UNIT = 3;
const PIECE_BYTES = 256 << 10;
const MAX_SCRATCH_LENGTH = 16 << 10;

/** By byte: whether a backslash goes before it, or it is no printable ASCII and so is left to `escapeJson`. */
const [NEEDS_BACKSLASH, IS_UNUSUAL] = [1, 2];
const KINDS = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte === QUOTE || byte === BACKSLASH ? NEEDS_BACKSLASH : byte < 0x20 || byte > 0x7e ? IS_UNUSUAL : 0,
);

/** Builds JSON output as bytes. It escapes text with many quotes, such as a line of JSON, in a third of `escapeJson`'s time. */
export class JsonBytes {
  readonly #scratch = Buffer.allocUnsafe(MOST_BYTES_A_UNIT * MAX_SCRATCH_LENGTH);
  readonly #pieces: Buffer[] = [];
  #bytes = Buffer.allocUnsafe(PIECE_BYTES);
  #start = 0;
  #length = 0;

  /** Adds text that is JSON already, and safe for a terminal. */
  raw(json: string): void {
    this.#makeRoomFor(json);
    this.#length += this.#bytes.write(json, this.#length);
  }

  /** Adds what goes between the quotes of a JSON string, as `escapeJson` gives it. */
  escaped(text: string): void {
    if (text.length > MAX_SCRATCH_LENGTH || !this.#addAscii(text)) this.raw(escapeJson(text));
  }

  /** All that has been added since the last call. */
  take(): Buffer[] {
    this.#endPiece();
    return this.#pieces.splice(0);
  }

  /** Adds nothing and returns false unless the text is all printable ASCII. */
  #addAscii(text: string): boolean {
    this.#makeRoomFor(text);
    const from = this.#scratch;
    const bytes = this.#bytes;
    let length = this.#length;
    let kinds = 0;
    // A branch at each quote would double the time. So a backslash is always written, and kept only where it is needed.
    for (let at = 0, end = from.write(text); at < end; at++) {
      const byte = from[at]!;
      const kind = KINDS[byte]!;
      kinds |= kind;
      bytes[length] = BACKSLASH;
      length += kind & NEEDS_BACKSLASH;
      bytes[length++] = byte;
    }
    if (kinds & IS_UNUSUAL) return false;
    this.#length = length;
    return true;
  }

  #makeRoomFor(text: string): void {
    const most = MOST_BYTES_A_UNIT * text.length;
    if (this.#length + most <= this.#bytes.length) return;
    this.#endPiece();
    this.#bytes = Buffer.allocUnsafe(Math.max(most, PIECE_BYTES));
    this.#start = this.#length = 0;
  }

  #endPiece(): void {
    this.#pieces.push(this.#bytes.subarray(this.#start, this.#length));
    this.#start = this.#length;
  }
}
