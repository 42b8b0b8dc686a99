/**
 * Parquet's hybrid of run-length and bit-packed encoding. hyparquet would decode every number; this looks up single
 * ones, which is all that most pages need.
 */
export class Runs {
  #bytes: Uint8Array;
  #width: number;
  #mask: number;
  /** For each run, the index of its first number. One more ends the last. */
  #firsts = [0];
  /** For a repeated run, its number. For a bit-packed run, the bitwise complement of its bits' offset. */
  #contents: number[] = [];
  #run = 0;

  constructor(bytes: Uint8Array, width: number, count: number) {
    if (width > 32) throw new RangeError(`a page has numbers of ${width} bits`);
    this.#bytes = bytes;
    this.#width = width;
    this.#mask = 2 ** Math.min(width, 31) - 1;
    for (let at = 0, seen = 0; seen < count; this.#firsts.push(Math.min(seen, count))) {
      let header = width === 0 ? 2 * count : 0;
      for (let scale = 1, more = width > 0; more; scale *= 128) {
        if (at >= bytes.length) throw new RangeError('a page is cut short');
        header += (bytes[at]! & 127) * scale;
        more = bytes[at++]! > 127;
      }
      const isPacked = header % 2 === 1;
      const length = isPacked ? 4 * (header - 1) : header / 2;
      const used = Math.ceil(((isPacked ? Math.min(length, count - seen) : 1) * width) / 8);
      if (at + used > bytes.length) throw new RangeError('a page is cut short');
      this.#contents.push(isPacked ? ~at : this.#bitsAt(8 * at));
      at += used;
      seen += length;
    }
  }

  /** The one number that is repeated throughout, where a single run shows that. */
  get only(): number | undefined {
    return this.#contents.length === 1 && this.#contents[0]! >= 0 ? this.#contents[0] : undefined;
  }

  /** Quickest for indexes that rise. */
  at(index: number): number {
    const firsts = this.#firsts;
    let run = this.#run;
    if (index < firsts[run]! || index >= firsts[run + 1]!) {
      run = 0;
      for (let high = firsts.length - 1; high - run > 1; ) {
        const middle = (run + high) >> 1;
        if (firsts[middle]! <= index) run = middle;
        else high = middle;
      }
      this.#run = run;
    }
    const content = this.#contents[run]!;
    return content >= 0 ? content : this.#bitsAt(8 * ~content + (index - firsts[run]!) * this.#width);
  }

  /** Each number's entry in `table`. Throws for one that is past its end. */
  lookUp(table: Uint8Array): Uint8Array {
    const [firsts, width] = [this.#firsts, this.#width];
    const found = new Uint8Array(firsts.at(-1)!);
    let greatest = -1;
    for (const [run, content] of this.#contents.entries()) {
      const end = firsts[run + 1]!;
      if (content >= 0) {
        if (content > greatest) greatest = content;
        if (table[content]) found.fill(table[content], firsts[run], end);
        continue;
      }
      for (let i = firsts[run]!, bit = 8 * ~content; i < end; i++, bit += width) {
        const number = this.#bitsAt(bit);
        if (number > greatest) greatest = number;
        found[i] = table[number]!;
      }
    }
    if (greatest >= table.length) throw new RangeError('a page has a number that stands for nothing');
    return found;
  }

  #bitsAt(bit: number): number {
    const [bytes, width] = [this.#bytes, this.#width];
    let at = bit >>> 3;
    let have = 8 - (bit & 7);
    let number = (bytes[at] ?? 0) >> (bit & 7);
    for (; have < width; have += 8) number |= bytes[++at]! << have;
    return number & this.#mask;
  }
}
