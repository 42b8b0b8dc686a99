import {
  BLOCK_BYTES,
  type Block,
  BOM,
  blockOf,
  CR,
  endBefore,
  LF,
  overLimit,
  type Skim,
  startsPlainly,
  withoutMarks,
} from './block.ts';

const BLANK = /[ \t\r]*\n/y;
const LONE_CR = /\r(?=[^\n])/g;

/** This many CRs before a part's first LF show that its lines end with a CR alone. */
const TELLING_CRS = 8;

/** A length beyond that of any string, which V8 still keeps as a small integer. */
const NO_LIMIT = 2 ** 30 - 1;

export type LineState = {
  /** A half-written line in raw text. */
  tail?: string;
  /** The rest of an over-long line is being dropped. */
  cut?: true;
  /** An over-long line is being given out in pieces. */
  midLine?: true;
  /** The part's first line has not ended, so it is not known how its lines end. */
  first?: true;
  /** The part's lines end with a CR alone. */
  cr?: true;
};

interface Options {
  keepBlank: boolean;
  /** A CR with no LF ends a line too, as in the CSV that Excel saves for the Macintosh. */
  loneCr: boolean;
  skim?: Skim;
  /** A line over the limit is given out whole or in pieces, and not cut: it may hold many records. */
  inPieces?: boolean;
}

/**
 * Writes the bounds of lines into `starts` and `ends` from index `count` on, and returns the new count. It stops at a line
 * that may be blank, have a byte order mark or be too long. As a function of its own, V8 keeps this loop's values in registers.
 */
function addUsualLines(
  bytes: Buffer,
  text: string,
  from: number,
  limit: number,
  starts: number[],
  ends: number[],
  count: number,
): number {
  let added = count;
  for (let start = from; start < text.length; added++) {
    if (!startsPlainly(bytes[start]!)) break;
    const end = text.indexOf('\n', start);
    if (end - start > limit) break;
    starts[added] = start;
    ends[added] = endBefore(bytes, end);
    start = end + 1;
  }
  return added;
}

/** Splits one part's bytes into lines, wherever its chunks happen to end. */
export class LineSplitter {
  readonly limit: number;
  #keepBlank: boolean;
  #loneCr: boolean;
  #skim: Skim | undefined;
  #first: boolean;
  #cr: boolean;
  #tail: string;
  #cut: boolean;
  #inPieces: boolean;
  #midLine: boolean;
  #lastCount = 0;

  constructor(limit: number, { keepBlank, loneCr, skim, inPieces = false }: Options, saved: LineState = {}) {
    this.limit = limit;
    this.#keepBlank = keepBlank;
    this.#loneCr = loneCr;
    this.#skim = skim;
    this.#first = !loneCr && saved.first === true;
    this.#cr = saved.cr ?? false;
    this.#tail = saved.tail ?? '';
    this.#inPieces = inPieces;
    this.#midLine = inPieces && saved.midLine === true;
    this.#cut = saved.cut ?? (!inPieces && saved.midLine === true);
  }

  /** The blocks may share `chunk`'s memory. */
  *push(chunk: Buffer): Generator<Block> {
    let bytes = chunk.includes(0) ? Buffer.from(chunk.toString('latin1').replace(/\0+/g, ''), 'latin1') : chunk;
    if (this.#first && this.#showsCr(bytes)) bytes = this.#turnToCr(bytes);
    if ((this.#loneCr || this.#cr) && bytes.length > 0) bytes = this.#withLineFeeds(bytes);
    const whole = bytes[bytes.length - 1] === LF ? bytes.length : bytes.lastIndexOf(LF) + 1;
    let at = 0;
    if (whole > 0 && (this.#cut || this.#tail)) {
      at = bytes.indexOf(LF) + 1;
      if (!this.#cut) yield* this.#endTail(bytes.toString('latin1', 0, at));
      this.#cut = false;
    }
    while (at < whole) {
      const end = whole - at <= BLOCK_BYTES ? whole : bytes.indexOf(LF, at + BLOCK_BYTES - 1) + 1;
      yield* this.#split(end - at === bytes.length ? bytes : bytes.subarray(at, end));
      at = end;
    }
    if (this.#cut || whole === bytes.length) return;
    this.#tail += bytes.toString('latin1', whole);
    // The margin is for a byte order mark and a CR, which are no part of the record.
    if (this.#tail.length <= this.limit + BOM.length + 1) return;
    if (this.#inPieces) {
      const piece = !this.#midLine && this.#tail.startsWith(BOM) ? this.#tail.slice(BOM.length) : this.#tail;
      // The last character stays, so that a CR is seen together with its LF.
      [this.#tail, this.#midLine] = [piece.slice(-1), true];
      yield { ...blockOf([piece.slice(0, -1)]), unfinished: true };
    } else {
      yield* this.flush();
      this.#cut = true;
    }
  }

  /** Ends the half-written line. */
  flush(): Block[] {
    this.#cut = false;
    const lines = this.#first && /\r[^\r]/.test(this.#tail) ? [...this.push(this.#turnToCr(Buffer.alloc(0)))] : [];
    return this.#tail ? [...lines, ...this.#endTail('\n')] : lines;
  }

  /** The half-written line in raw text, which is empty where there is none. */
  get halfLine(): string {
    return this.#tail;
  }

  save(): LineState | undefined {
    if (!(this.#tail || this.#cut || this.#midLine || this.#first || this.#cr)) return undefined;
    const state = { tail: this.#tail, cut: this.#cut, midLine: this.#midLine, first: this.#first, cr: this.#cr };
    const set = Object.entries(state).filter(([, value]) => value);
    return set.length > 0 ? Object.fromEntries(set) : undefined;
  }

  /** Looks at the first line up to the limit, so that the answer does not depend on where chunks end. */
  #showsCr(bytes: Buffer): boolean {
    const lineEnd = bytes.indexOf(LF);
    const more = bytes.toString('latin1', 0, lineEnd < 0 ? bytes.length : lineEnd);
    const line = (this.#tail + more).slice(0, this.limit + 2);
    const isLong = line.length > this.limit + 1;
    this.#first = lineEnd < 0 && !isLong;
    const crs = line.split(/\r(?=[^\r])/, TELLING_CRS + 1).length - 1;
    return crs >= (isLong ? 1 : TELLING_CRS);
  }

  /** Switches to lines that end with a CR. Returns the held bytes and `bytes` together, to be split again. */
  #turnToCr(bytes: Buffer): Buffer {
    const all = Buffer.concat([Buffer.from(this.#tail, 'latin1'), bytes]);
    [this.#tail, this.#first, this.#cr] = ['', false, true];
    return all;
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
    const [line, isLastPiece] = [this.#tail + rest, this.#midLine];
    [this.#tail, this.#midLine] = ['', false];
    return isLastPiece
      ? [blockOf([line.slice(0, line.endsWith('\r\n') ? -2 : -1)])]
      : this.#split(Buffer.from(line, 'latin1'));
  }

  /** `bytes` ends with a line end. */
  #split(bytes: Buffer): Block[] {
    let text = bytes.toString('latin1');
    const limit = this.#inPieces ? NO_LIMIT : this.limit;
    const skimmed = bytes.length <= this.limit && this.#skim?.(bytes, text);
    if (skimmed) return [skimmed];
    const blocks: Block[] = [];
    // Growing these a line at a time would cost as much as finding the lines.
    const room = Math.min(this.#lastCount + 64, bytes.length);
    const starts: number[] = new Array(room);
    const ends: number[] = new Array(room);
    let count = 0;
    for (let start = 0, next = 0; start < text.length; start = next) {
      const usual = addUsualLines(bytes, text, start, limit, starts, ends, count);
      if (usual > count) start = text.indexOf('\n', ends[usual - 1]) + 1;
      count = usual;
      if (start === text.length) break;
      let end = text.indexOf('\n', start);
      next = end + 1;
      if (bytes[start] === 0xef) [text, start] = withoutMarks(text, start);
      if (bytes[start]! <= 32 && !this.#keepBlank) {
        BLANK.lastIndex = start;
        if (BLANK.test(text)) continue;
      }
      end = endBefore(bytes, end);
      if (end - start > limit) {
        const before = { bytes, text, starts: starts.slice(0, count), ends: ends.slice(0, count), oneLineEach: true };
        blocks.push(before, overLimit(text.slice(start, end), limit));
        count = 0;
      } else {
        starts[count] = start;
        ends[count++] = end;
      }
    }
    this.#lastCount = starts.length = ends.length = count;
    blocks.push({ bytes, text, starts, ends, oneLineEach: true });
    return blocks.filter((block) => block.starts.length > 0);
  }
}
