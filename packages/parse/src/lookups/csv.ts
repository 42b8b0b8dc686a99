// Steps through the bytes of a CSV file (RFC 4180). A lookup keeps its file's bytes as they are and reads a cell only
// when an entry asks for it, since a string for each cell would take several times the file's size.
import { UserError } from '@logbuddy/base';
import { guessDelimiter } from '../formats/delimited.ts';

const [TAB, LF, CR, SPACE, QUOTE] = [9, 10, 13, 32, 34];
const BOM = Buffer.from('\ufeff');
/** The two bytes of a no-break space, which comes along when a table is pasted from a web page. */
const [NO_BREAK_1, NO_BREAK_2] = [0xc2, 0xa0];
/** Blank lines, and what Excel and PowerShell may have before the header. */
const PREAMBLE = /^(?:[\r\n]|"?sep=[,;\t|]"?[\r\n]|#TYPE [\w.]+[\r\n])*/;

const isBlank = (byte: number | undefined) => byte === SPACE || byte === TAB || byte === LF || byte === CR;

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

  /** It starts at the header. */
  constructor(bytes: Buffer) {
    this.bytes = bytes;
    if (bytes.subarray(0, BOM.length).equals(BOM)) this.at = BOM.length;
    this.at += PREAMBLE.exec(bytes.toString('latin1', this.at, this.at + 4096))![0].length;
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
      this.end = at;
    }
    this.#trim();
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

  #trim(): void {
    const { bytes } = this;
    while (this.start < this.end) {
      const { start, end } = this;
      if (isBlank(bytes[start])) this.start++;
      else if (isBlank(bytes[end - 1])) this.end--;
      else if (bytes[start] === NO_BREAK_1 && bytes[start + 1] === NO_BREAK_2) this.start += 2;
      else if (bytes[end - 1] === NO_BREAK_2 && bytes[end - 2] === NO_BREAK_1) this.end -= 2;
      else break;
    }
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
    this.start = open + 1;
    this.end = close;
    const after = this.#afterBlanks(close + 1);
    if (after < bytes.length && bytes[after] !== this.#delimiter && bytes[after] !== LF && bytes[after] !== CR)
      throw this.fault(open, 'text follows a closing quote: write a quote inside a cell as ""');
    return after;
  }
}
