import { Backoff } from '@logbuddy/base';
import type { MatchCounter } from '@logbuddy/parse';
import type { Chunk, Source } from '@logbuddy/sources';

const LF = 10;
/** What is held of one part, and of all parts together, before it is decoded. One read takes up to as much again. */
const MOST_BYTES = { part: 128 << 10, all: 4 << 20 };
const LONGEST_BACKOFF = 64;

/** What has been read of one part. Chunks of whole lines are joined in `buffer`. */
interface Held {
  /** The lines are its first `length` bytes. */
  buffer: Buffer;
  length: number;
  /** The last of the joined chunks. */
  lines: Chunk | undefined;
  /** A later chunk that cannot be joined to them, such as one that ends in half a line. */
  other: Chunk | undefined;
}

/**
 * Holds a live source's new lines, undecoded, while too few of them may match to fire an alert. A busy file gives a few
 * lines at each poll, and decoding those costs several times as much as asking the filter whether any of them matters.
 */
export class ReadAhead {
  readonly #source: Source;
  readonly #countMatches: MatchCounter;
  /** By a part's name. */
  readonly #held = new Map<string, Held>();
  readonly #backoff = new Backoff(0, LONGEST_BACKOFF);
  /** Of what is held: its size, the lines that may match, and the polls that brought it. */
  #bytes = 0;
  #matches = 0;
  #polls = 0;

  constructor(source: Source, countMatches: MatchCounter) {
    this.#source = source;
    this.#countMatches = countMatches;
  }

  get isEmpty(): boolean {
    return this.#polls === 0;
  }

  /** Reads the parts that a poll has named. True if all that is held can wait, as at most `headroom` lines may match. */
  async read(parts: string[], headroom: number): Promise<boolean> {
    if (this.isEmpty && (parts.length === 0 || this.#backoff.shouldSkip())) return false;
    let canWait = true;
    for (let i = 0; i < parts.length && canWait; i++) {
      const chunk = await this.#source.read(parts[i]!, MOST_BYTES.part);
      if (chunk) canWait = this.#hold(parts[i]!, chunk) && this.#matches <= headroom;
    }
    if (this.#bytes === 0 && canWait) return false;
    // Lines that are decoded at the poll that brought them have been searched twice for nothing.
    if (this.#polls++ > 0 || canWait) this.#backoff.worked();
    else this.#backoff.failed();
    return canWait;
  }

  /** Ends the wait, and names the parts whose chunks must all be taken before the next `read`. */
  release(): string[] {
    this.#bytes = this.#matches = this.#polls = 0;
    for (const [name, { lines, other }] of this.#held) if (!lines && !other) this.#held.delete(name);
    return [...this.#held.keys()];
  }

  /** The next chunk that is held of a part. Its bytes are valid until the next `read`. */
  take(part: string): Chunk | undefined {
    const held = this.#held.get(part);
    if (!held) return undefined;
    const { buffer, length, lines, other } = held;
    if (!lines) {
      held.other = undefined;
      return other;
    }
    held.lines = undefined;
    held.length = 0;
    return { ...lines, bytes: buffer.subarray(0, length) };
  }

  /** False if the chunk must be decoded now. */
  #hold(part: string, chunk: Chunk): boolean {
    let held = this.#held.get(part);
    if (!held) {
      held = { buffer: Buffer.alloc(0), length: 0, lines: undefined, other: undefined };
      this.#held.set(part, held);
    }
    const { bytes, fields } = chunk;
    if (!isWholeLines(chunk) || (held.lines && held.lines.fields !== fields)) {
      held.other = { ...chunk, bytes: Buffer.from(bytes) };
      return false;
    }
    const length = held.length + bytes.length;
    if (length > held.buffer.length)
      held.buffer = Buffer.concat([held.buffer], Math.min(2 * length, MOST_BYTES.part + length));
    held.buffer.set(bytes, held.length);
    held.length = length;
    held.lines = chunk;
    this.#bytes += bytes.length;
    // A read that gives more than half of what was asked for may have left lines behind.
    if (2 * bytes.length > MOST_BYTES.part || length > MOST_BYTES.part || this.#bytes > MOST_BYTES.all) return false;
    this.#matches += this.#countMatches(bytes, fields);
    return true;
  }
}

function isWholeLines({ bytes, position, last, preamble }: Chunk): boolean {
  return bytes[bytes.length - 1] === LF && position !== undefined && !last && !preamble;
}
