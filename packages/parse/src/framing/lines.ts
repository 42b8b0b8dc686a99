import { BLOCK_BYTES, type Block, overLimit } from './block.ts';

const BOM = '\xef\xbb\xbf';
const BLANK = /[ \t\r]*\n/y;
const LONE_CR = /\r(?=[^\n])/g;
const [LF, CR] = [10, 13];

/** `tail` is a half-written line in raw text. `cut` means that the rest of an over-long line is being dropped. */
export type LineState = { tail?: string; cut?: boolean };

interface Options {
  keepBlank: boolean;
  /** A CR with no LF ends a line too, as in the CSV that Excel saves for the Macintosh. */
  loneCr: boolean;
}

/** Splits one part's bytes into lines, wherever its chunks happen to end. */
export class LineSplitter {
  readonly limit: number;
  #keepBlank: boolean;
  #loneCr: boolean;
  #tail: string;
  #cut: boolean;
  #lastCount = 0;

  constructor(limit: number, { keepBlank, loneCr }: Options, saved: LineState = {}) {
    this.limit = limit;
    this.#keepBlank = keepBlank;
    this.#loneCr = loneCr;
    this.#tail = saved.tail ?? '';
    this.#cut = saved.cut ?? false;
  }

  /** The blocks may share `chunk`'s memory. */
  *push(chunk: Buffer): Generator<Block> {
    let bytes = chunk.includes(0) ? Buffer.from(chunk.toString('latin1').replace(/\0+/g, ''), 'latin1') : chunk;
    if (this.#loneCr && bytes.length > 0) bytes = this.#withLineFeeds(bytes);
    const whole = bytes.lastIndexOf(LF) + 1;
    let at = 0;
    if (whole > 0 && (this.#cut || this.#tail)) {
      at = bytes.indexOf(LF) + 1;
      if (!this.#cut) yield* this.#endTail(bytes.toString('latin1', 0, at));
      this.#cut = false;
    }
    while (at < whole) {
      const end = bytes.indexOf(LF, Math.min(at + BLOCK_BYTES, whole) - 1) + 1;
      yield* this.#split(bytes.subarray(at, end));
      at = end;
    }
    if (this.#cut || whole === bytes.length) return;
    this.#tail += bytes.toString('latin1', whole);
    // The margin is for a byte order mark and a CR, which are no part of the record.
    if (this.#tail.length > this.limit + BOM.length + 1) {
      yield* this.flush();
      this.#cut = true;
    }
  }

  /** Ends the half-written line. */
  flush(): Block[] {
    this.#cut = false;
    return this.#tail ? this.#endTail('\n') : [];
  }

  get holding(): boolean {
    return this.#tail !== '';
  }

  save(): LineState | undefined {
    return this.#cut ? { cut: true } : this.#tail ? { tail: this.#tail } : undefined;
  }

  #withLineFeeds(bytes: Buffer): Buffer {
    // Whether a CR at the end of a chunk stands alone shows only in the next.
    const head = bytes[0] !== LF && this.#tail.endsWith('\r') ? '\n' : '';
    const text = head || bytes.includes(CR) ? bytes.toString('latin1') : '';
    let at = text.indexOf('\r');
    while (at >= 0 && bytes[at + 1] === LF) at = text.indexOf('\r', at + 2);
    const lone = at >= 0 && at < text.length - 1;
    return head || lone ? Buffer.from(head + text.replace(LONE_CR, '\n'), 'latin1') : bytes;
  }

  #endTail(rest: string): Block[] {
    const line = Buffer.from(this.#tail + rest, 'latin1');
    this.#tail = '';
    return this.#split(line);
  }

  /** `bytes` ends with a line end. */
  #split(bytes: Buffer): Block[] {
    let text = bytes.toString('latin1');
    // The filter must see a line start where the record starts.
    if (text.includes(BOM)) text = text.replace(/(?<![^\n])\xef\xbb\xbf/g, '\r\r\r');
    const blocks: Block[] = [];
    const limit = this.limit;
    // Blank lines are kept for stages, which may join lines.
    const oneLineEach = !this.#keepBlank;
    // Growing these a line at a time would cost as much as finding the lines.
    const room = Math.min(this.#lastCount + 64, bytes.length);
    const starts: number[] = new Array(room);
    const ends: number[] = new Array(room);
    let count = 0;
    for (let start = 0, next = 0; start < text.length; start = next) {
      let end = text.indexOf('\n', start);
      next = end + 1;
      if (bytes[start] === 0xef && text[start] === '\r') start += BOM.length;
      if (bytes[start]! <= 32 && !this.#keepBlank) {
        BLANK.lastIndex = start;
        if (BLANK.test(text)) continue;
      }
      if (end > start && bytes[end - 1] === CR) end--;
      if (end - start > limit) {
        const before = { bytes, text, starts: starts.slice(0, count), ends: ends.slice(0, count), oneLineEach };
        blocks.push(before, overLimit(text.slice(start, end), limit));
        count = 0;
      } else {
        starts[count] = start;
        ends[count++] = end;
      }
    }
    this.#lastCount = starts.length = ends.length = count;
    blocks.push({ bytes, text, starts, ends, oneLineEach });
    return blocks.filter((block) => block.starts.length > 0);
  }
}
