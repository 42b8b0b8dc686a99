import { joinIn, type Room } from '../arena.ts';

/** Whole messages, each with an LF after it at its index in `ends`. */
export interface Messages {
  bytes: Buffer;
  ends: readonly number[];
  oneLineEach?: boolean;
}

const [LF, SPACE, ZERO] = [10, 32, 48];
/** Larger than any index: `-1 & NOWHERE` turns a failed search into it. Infinity would slow the loop with floats. */
const NOWHERE = 2 ** 30 - 1;
const NONE: Messages = { bytes: Buffer.alloc(0), ends: [] };
const MOST_DIGITS = 9;
/** The first bytes of a message, while more input could still make them its length prefix. */
const UNDECIDED = /^[1-9]\d{0,8} ?$/;
/** A message over the limit keeps this much more, so that the decoder sees that it is cut. */
const MARGIN = 8;

/** Splits one connection's bytes into messages. Each ends at an LF or a NUL, or begins with its length (RFC 6587). */
export class MessageSplitter {
  /** An unfinished message, in a buffer that doubles: one that comes byte by byte costs no more than it is long. */
  #tail = NONE.bytes;
  #length = 0;
  /** The tail is split again once it has this size or, unless its message is `#counted`, once a line end comes. */
  #enough = 0;
  #counted = false;
  /** How many bytes of an over-long message are still to be dropped. Infinity means all up to its line end. */
  #dropping = 0;
  #room: Room;

  constructor(room: Room) {
    this.#room = room;
  }

  /** The memory that an unfinished message takes. */
  get held(): number {
    return this.#tail.length;
  }

  /** The messages that `chunk` completes, in memory from `room`. */
  push(chunk: Buffer, limit: number): Messages {
    const bytes = this.#afterDropped(chunk);
    if (this.#length > 0 && this.#length + bytes.length < this.#enough && (this.#counted || endOfLine(bytes) < 0)) {
      this.#keep(bytes);
      return NONE;
    }
    return this.#split(joinIn(this.#room, [this.#takeTail(), bytes]), limit + MARGIN);
  }

  /** The connection has closed, which ends its last message. */
  end(): Messages {
    const tail = this.#takeTail();
    const bytes = Buffer.concat([tail.subarray(this.#counted ? tail.indexOf(' ') + 1 : 0), Buffer.of(LF)]);
    return bytes.length > 1 ? { bytes, ends: [bytes.length - 1] } : NONE;
  }

  #split(bytes: Buffer, most: number): Messages {
    const { length } = bytes;
    const ends: number[] = [];
    let [at, out, lf, nul] = [0, 0, -1, -1];
    let oneLineEach = true;
    while (at < length) {
      const start = bytes[at]! <= ZERO + 9 ? afterCount(bytes, at) : at;
      const counted = start > at;
      let end = 0;
      if (counted) {
        for (let digit = at; digit < start - 1; digit++) end = 10 * end + bytes[digit]! - ZERO;
        end += start;
      } else {
        if (lf < at) lf = bytes.indexOf(LF, at) & NOWHERE;
        if (nul < at) nul = bytes.indexOf(0, at) & NOWHERE;
        end = Math.min(lf, nul);
      }
      const kept = Math.min(end, start + most);
      // Each message gets an LF after it. That replaces a line's own end, and a length prefix frees the room for one.
      const enough = counted ? kept : kept + 1;
      if (enough > length) {
        this.#counted = counted;
        this.#enough = UNDECIDED.test(bytes.toString('latin1', at, at + MOST_DIGITS + 2)) ? 0 : enough - at;
        this.#keep(bytes.subarray(at));
        break;
      }
      if (kept > start) {
        if (out !== start) bytes.copyWithin(out, start, kept);
        out += kept - start;
        ends.push(out);
        bytes[out++] = LF;
        if (counted) oneLineEach = false;
      }
      at = counted ? end : end + 1;
      if (at > length) this.#dropping = counted ? at - length : Infinity;
    }
    return { bytes: bytes.subarray(0, out), ends, oneLineEach };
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

/**
 * Where the message begins whose count is at `from`; `from` where there is none. A number alone does not make a count,
 * since a line may begin with one too. What follows must be `<` or `{`.
 */
function afterCount(bytes: Buffer, from: number): number {
  const last = Math.min(from + MOST_DIGITS, bytes.length - 2);
  let at = from;
  while (at < last && bytes[at]! >= ZERO && bytes[at]! <= ZERO + 9) at++;
  if (at === from || bytes[from] === ZERO || bytes[at] !== SPACE) return from;
  return bytes[at + 1] === 0x3c || bytes[at + 1] === 0x7b ? at + 1 : from;
}

function endOfLine(bytes: Buffer): number {
  const [lf, nul] = [bytes.indexOf(LF), bytes.indexOf(0)];
  return lf < 0 || nul < 0 ? Math.max(lf, nul) : Math.min(lf, nul);
}
