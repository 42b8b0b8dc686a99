/** Whole messages, each with an LF after it at its index in `ends`. */
export interface Messages {
  bytes: Buffer;
  ends: readonly number[];
}

const LF = 10;
/** Past any index, and what the -1 of a failed search is masked to. Unlike Infinity, it keeps the hot loop in integers. */
const NOWHERE = 2 ** 30 - 1;
const NONE: Messages = { bytes: Buffer.alloc(0), ends: [] };
/** A number alone does not make a count, since a line may begin with one too. What follows must look like a message. */
const COUNT = /([1-9]\d{0,8}) (?=[<{])/y;
const UNDECIDED = /[1-9]\d{0,8} ?$/y;
/** A message over the limit keeps this much more, so that the decoder sees that it is cut. */
const MARGIN = 8;

/** Splits one connection's bytes into messages. Each ends at an LF or a NUL, or begins with its length (RFC 6587). */
export class MessageSplitter {
  /** An unfinished message, in a buffer that doubles: one that comes byte by byte costs no more than it is long. */
  #tail = NONE.bytes;
  #length = 0;
  /** The size at which the tail must be looked at again, and whether a line end is a reason too. */
  #enough = 0;
  #counted = false;
  /** How much is left of a message that has been cut. Infinity is up to its line end. */
  #dropping = 0;

  /** The memory that an unfinished message takes. */
  get held(): number {
    return this.#tail.length;
  }

  /** The messages that `chunk` completes. They lie in its memory, or in some that the next call of any splitter uses again. */
  push(chunk: Buffer, limit: number): Messages {
    let bytes = this.#afterDropped(chunk);
    if (this.#length > 0) {
      if (this.#length + bytes.length < this.#enough && (this.#counted || endOfLine(bytes) < 0)) {
        this.#keep(bytes);
        return NONE;
      }
      bytes = joined(this.#takeTail(), bytes);
    }
    return this.#split(bytes, limit + MARGIN);
  }

  /** The connection has closed, which ends its last message. */
  end(): Messages {
    const tail = this.#takeTail();
    const bytes = Buffer.concat([tail.subarray(this.#counted ? tail.indexOf(' ') + 1 : 0), Buffer.of(LF)]);
    return bytes.length > 1 ? { bytes, ends: [bytes.length - 1] } : NONE;
  }

  #split(bytes: Buffer, most: number): Messages {
    const text = bytes.toString('latin1');
    const ends: number[] = [];
    let [at, out, lf, nul] = [0, 0, -1, -1];
    while (at < text.length) {
      let start = at;
      let end: number;
      const isDigit = bytes[at]! <= 57 && bytes[at]! >= 49;
      const counted = isDigit && isAt(COUNT, text, at);
      if (counted) {
        start = COUNT.lastIndex;
        end = start + Number(text.slice(at, start - 1));
      } else {
        if (lf < at) lf = text.indexOf('\n', at) & NOWHERE;
        if (nul < at) nul = text.indexOf('\0', at) & NOWHERE;
        end = Math.min(lf, nul);
      }
      const kept = Math.min(end, start + most);
      // A line needs the byte after it, which becomes its LF. A count leaves room for one.
      const enough = counted ? kept : kept + 1;
      if (enough > text.length) {
        this.#counted = counted;
        this.#enough = isDigit && isAt(UNDECIDED, text, at) ? 0 : enough - at;
        this.#keep(bytes.subarray(at));
        break;
      }
      if (kept > start) {
        if (out !== start) bytes.copyWithin(out, start, kept);
        out += kept - start;
        ends.push(out);
        bytes[out++] = LF;
      }
      at = counted ? end : end + 1;
      if (at > text.length) this.#dropping = counted ? at - text.length : Infinity;
    }
    return { bytes: bytes.subarray(0, out), ends };
  }

  #afterDropped(chunk: Buffer): Buffer {
    if (this.#dropping === 0) return chunk;
    const count = this.#dropping === Infinity ? endOfLine(chunk) + 1 || Infinity : this.#dropping;
    this.#dropping = Math.max(0, count - chunk.length);
    return chunk.subarray(count);
  }

  #keep(bytes: Buffer): void {
    const length = this.#length + bytes.length;
    if (length > this.#tail.length) {
      const larger = Buffer.allocUnsafe(Math.max(length, Math.min(2 * this.#tail.length, this.#enough)));
      this.#tail.copy(larger, 0, 0, this.#length);
      this.#tail = larger;
    }
    bytes.copy(this.#tail, this.#length);
    this.#length = length;
  }

  #takeTail(): Buffer {
    const tail = this.#tail.subarray(0, this.#length);
    this.#tail = NONE.bytes;
    this.#length = 0;
    return tail;
  }
}

function isAt(sticky: RegExp, text: string, at: number): boolean {
  sticky.lastIndex = at;
  return sticky.test(text);
}

const scratch = Buffer.allocUnsafe(128 << 10);

function joined(first: Buffer, second: Buffer): Buffer {
  if (first.length + second.length > scratch.length) return Buffer.concat([first, second]);
  return scratch.subarray(0, first.copy(scratch) + second.copy(scratch, first.length));
}

function endOfLine(bytes: Buffer): number {
  const [lf, nul] = [bytes.indexOf(LF), bytes.indexOf(0)];
  return lf < 0 || nul < 0 ? Math.max(lf, nul) : Math.min(lf, nul);
}
