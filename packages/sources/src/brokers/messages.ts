import { hasOneLineEach } from '../records.ts';
import type { Chunk } from '../source.ts';

export type Fields = Readonly<Record<string, string>>;

const LF = 10;
const NO_BYTES = Buffer.alloc(0);
/** Larger memory serves one chunk only. */
const MOST_REUSED_BYTES = 4 << 20;

/** Where a message's key and value lie in its batch. A start of -1 stands for null. */
export interface BatchedMessage {
  offset: number;
  keyStart: number;
  keyEnd: number;
  valueStart: number;
  valueEnd: number;
}

/**
 * Lays messages out as one chunk after another, in the same memory and with no object for each message. Both spare the
 * garbage collector, which would otherwise cost more than reading them.
 */
export class Messages {
  #memory = NO_BYTES;
  #ends: number[] = [];
  /** From a broker that may remove messages from the middle of a partition. */
  #offsets: number[] = [];
  /** For each message: its own fields, or the batch that holds its key. */
  #own: (Fields | Uint8Array | undefined)[] = [];
  /** For each message of a batch: the start and the end of its key. */
  #keyBounds: number[] = [];

  get count(): number {
    return this.#ends.length;
  }

  /** In bytes, with an LF after each message. */
  get size(): number {
    return (this.#ends[this.#ends.length - 1] ?? -1) + 1;
  }

  add(value: Uint8Array, fields: Fields | undefined): void {
    const end = this.#append(value) + value.length;
    this.#memory[end] = LF;
    this.#ends.push(end);
    this.#own.push(fields);
  }

  /**
   * Returns a function that adds one of the batch's messages. They must come in order, with at least a byte between two
   * values. The batch is copied whole, and each value is then moved into place: a copy of one value would need a view of it.
   */
  addFrom(batch: Uint8Array): (message: BatchedMessage) => void {
    const base = this.#append(batch);
    const [memory, ends, offsets, own, keyBounds] = [
      this.#memory,
      this.#ends,
      this.#offsets,
      this.#own,
      this.#keyBounds,
    ];
    let at = base;
    return ({ offset, keyStart, keyEnd, valueStart, valueEnd }) => {
      if (valueStart >= 0) {
        memory.copyWithin(at, base + valueStart, base + valueEnd);
        at += valueEnd - valueStart;
      }
      ends.push(at);
      memory[at++] = LF;
      offsets.push(offset);
      own.push(keyStart < 0 ? undefined : batch);
      keyBounds.push(keyStart, keyEnd);
    };
  }

  /** Drops all but the first `count` messages. */
  truncate(count: number): void {
    for (const list of [this.#ends, this.#offsets, this.#own]) list.length = Math.min(list.length, count);
    this.#keyBounds.length = 2 * this.#offsets.length;
  }

  /** The messages so far, whose `bytes` are valid until the next is added. A null one gives no record. */
  take(withPositions: boolean): Pick<Chunk, 'bytes' | 'records'> {
    if (this.count === 0) return { bytes: NO_BYTES };
    const bytes = this.#memory.subarray(0, this.size);
    const records = {
      ends: this.#ends,
      oneLineEach: hasOneLineEach(bytes, this.#ends),
      fieldsOf: ownFields(this.#own, this.#keyBounds),
      positions: withPositions && this.#offsets.length > 0 ? this.#offsets : undefined,
    };
    [this.#ends, this.#offsets, this.#own, this.#keyBounds] = [[], [], [], []];
    if (this.#memory.length > MOST_REUSED_BYTES) this.#memory = NO_BYTES;
    return { bytes, records };
  }

  /** Copies bytes past the last message, with room for an LF after them. Returns where they start. */
  #append(bytes: Uint8Array): number {
    const { size } = this;
    const needed = size + bytes.length + 1;
    if (needed > this.#memory.length) {
      const larger = Buffer.allocUnsafeSlow(Math.max(needed, 2 * this.#memory.length));
      this.#memory.copy(larger, 0, 0, size);
      this.#memory = larger;
    }
    this.#memory.set(bytes, size);
    return size;
  }
}

/** Keys become text only for the few records that are parsed. */
function ownFields(own: (Fields | Uint8Array | undefined)[], keyBounds: number[]) {
  if (!own.some(Boolean)) return undefined;
  return (index: number): Fields | undefined => {
    const item = own[index];
    if (!(item instanceof Uint8Array)) return item;
    const [start, end] = [keyBounds[2 * index]!, keyBounds[2 * index + 1]!];
    return { _key: Buffer.from(item.buffer, item.byteOffset + start, end - start).toString() };
  };
}
