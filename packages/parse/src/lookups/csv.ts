// Steps through the bytes of a CSV file (RFC 4180). A lookup keeps its file's bytes as they are and reads a cell only
// when an entry asks for it, since a string for each cell would take several times the file's size.
import { UserError } from '@logbuddy/base';
import { guessDelimiter } from '../formats/delimited.ts';

const [TAB, LF, CR, SPACE, QUOTE] = [9, 10, 13, 32, 34];
const BOM = Buffer.from('\ufeff');

/** Reads a CSV file's bytes a cell at a time, giving each cell's bounds and copying nothing. */
export class CsvCursor {
  readonly bytes: Buffer;
  /** Where the next cell starts. */
  at = 0;
  /** The cell that was read last, without its quotes and the blanks around it. */
  start = 0;
  end = 0;
  /** That cell has `""` in it. */
  isEscaped = false;
  readonly #delimiter: number;

  /** It starts at the first line that is not blank. */
  constructor(bytes: Buffer) {
    this.bytes = bytes;
    if (bytes.subarray(0, BOM.length).equals(BOM)) this.at = BOM.length;
    while (bytes[this.at] === LF || bytes[this.at] === CR) this.at++;
    const [header] = bytes.toString('utf8', this.at, this.at + 65_536).split(/[\r\n]/, 1);
    this.#delimiter = guessDelimiter(header!).charCodeAt(0);
  }

  get text(): string {
    const text = this.bytes.toString('utf8', this.start, this.end);
    return this.isEscaped ? text.replaceAll('""', '"') : text;
  }

  /** Reads one cell. False where it is the last of its row. */
  next(): boolean {
    const { bytes } = this;
    const { length } = bytes;
    const delimiter = this.#delimiter;
    let at = this.#afterBlanks(this.at);
    this.isEscaped = false;
    if (at < length && bytes[at] === QUOTE) at = this.#quoted(at);
    else {
      this.start = at;
      for (; at < length; at++) {
        const byte = bytes[at]!;
        if (byte === delimiter || byte === LF || byte === CR) break;
      }
      let end = at;
      while (end > this.start && (bytes[end - 1] === SPACE || bytes[end - 1] === TAB)) end--;
      this.end = end;
    }
    this.at = at + (at + 1 < length && bytes[at] === CR && bytes[at + 1] === LF ? 2 : 1);
    return at < length && bytes[at] === delimiter;
  }

  /** Reads a cell of the row that starts at `row`. False where it is empty or missing. */
  seek(row: number, column: number): boolean {
    this.at = row;
    for (let i = 0; i < column; i++) if (!this.next()) return false;
    this.next();
    return this.end > this.start;
  }

  lineAt(offset: number): number {
    const { bytes } = this;
    let line = 1;
    for (let at = 0; at < offset; at++) if (bytes[at] === LF || (bytes[at] === CR && bytes[at + 1] !== LF)) line++;
    return line;
  }

  fault(offset: number, message: string): UserError {
    return new UserError(`line ${this.lineAt(offset)}: ${message}`);
  }

  #afterBlanks(from: number): number {
    const { bytes } = this;
    let at = from;
    while (at < bytes.length && (bytes[at] === SPACE || (bytes[at] === TAB && this.#delimiter !== TAB))) at++;
    return at;
  }

  /** Returns where the delimiter or the row's end is. */
  #quoted(open: number): number {
    const { bytes } = this;
    let close = open + 1;
    for (; bytes[close] !== QUOTE || bytes[close + 1] === QUOTE; close++) {
      if (close >= bytes.length) throw this.fault(open, 'a quote is never closed');
      if (bytes[close] !== QUOTE) continue;
      this.isEscaped = true;
      close++;
    }
    this.start = this.#afterBlanks(open + 1);
    for (this.end = close; this.end > this.start && bytes[this.end - 1] === SPACE; ) this.end--;
    const after = this.#afterBlanks(close + 1);
    if (after < bytes.length && bytes[after] !== this.#delimiter && bytes[after] !== LF && bytes[after] !== CR)
      throw this.fault(open, 'text follows a closing quote: write a quote inside a cell as ""');
    return after;
  }
}
