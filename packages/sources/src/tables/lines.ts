import { type Cell, jsonOf } from './cells.ts';

const [QUOTE, BACKSLASH, OPEN, CLOSE, LF] = [34, 92, 123, 125, 10];
/** Past this length, the native encoder is quicker than a loop. */
const SHORT = 64;

/** Some rows' cells, column by column, with each column's name as it begins a member of a JSON object. */
export interface Taken {
  keys: string[];
  cells: Cell[][];
}

export function keysOf(columns: string[]): string[] {
  return columns.map((column, place) => `${place > 0 ? ',' : ''}${JSON.stringify(column)}:`);
}

/** Writes rows as lines of JSON straight into bytes: joining strings would make several objects for each cell. */
export class Lines {
  count = 0;
  #bytes = Buffer.allocUnsafe(1 << 16);
  #at = 0;

  add({ keys, cells }: Taken, row: number): void {
    this.#byte(OPEN);
    for (let place = 0; place < keys.length; place++) {
      const cell = cells[place]![row]!;
      this.#text(keys[place]!);
      if (typeof cell !== 'string' || !this.#plainString(cell)) this.#text(jsonOf(cell));
    }
    this.#byte(CLOSE);
    this.#byte(LF);
    this.count++;
  }

  /** The lines so far, valid until the next `add`. */
  take(): Buffer {
    const bytes = this.#bytes.subarray(0, this.#at);
    this.#at = this.count = 0;
    return bytes;
  }

  #byte(byte: number): void {
    this.#reserve(1)[this.#at++] = byte;
  }

  #text(text: string): void {
    const bytes = this.#reserve(3 * text.length);
    let i = 0;
    for (; i < text.length && i < SHORT && text.charCodeAt(i) < 128; i++) bytes[this.#at + i] = text.charCodeAt(i);
    this.#at += i === text.length ? i : bytes.write(text, this.#at);
  }

  /** Writes a short text in quotes. Returns false, with nothing written, for one that is long or needs escapes. */
  #plainString(text: string): boolean {
    if (text.length > SHORT) return false;
    const bytes = this.#reserve(text.length + 2);
    let at = this.#at;
    bytes[at++] = QUOTE;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code < 32 || code > 126 || code === QUOTE || code === BACKSLASH) return false;
      bytes[at++] = code;
    }
    bytes[at++] = QUOTE;
    this.#at = at;
    return true;
  }

  #reserve(size: number): Buffer {
    const needed = this.#at + size;
    if (needed > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes.subarray(0, this.#at)], 2 * needed);
    return this.#bytes;
  }
}
