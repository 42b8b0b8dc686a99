import { type Block, blockOf, lineAt, overLimit, stretchOf, type Wrapper } from './block.ts';

/** Each block costs a few microseconds, so after this many blocks, further records are copied into one and not shared. */
const MOST_SHARED = 4;
/** A run of this many lines is worth a block of its own. Lines in an envelope gain less, since no skip pattern fits them. */
const [LONG_RUN, LONG_WRAPPED_RUN] = [16, 100];

/** Gathers the records that a stage makes into few blocks, and cuts any that is over the limit. */
export class Batch {
  #limit: number;
  #blocks: Block[] = [];
  /** The block being made is either `#records`, or stretches of `#shared`. */
  #records: string[] = [];
  #shared: Block | undefined;
  #starts: number[] = [];
  #ends: number[] = [];
  #wrappers: Wrapper[] = [];

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** `raw` is the record in raw text, and `marks` give its parse error or its level, where framing decides those. */
  add(raw: string, wrapper?: Wrapper, marks?: Pick<Block, 'error' | 'level'>): void {
    const alone = marks !== undefined || raw.length > this.#limit;
    if (alone || this.#shared || !this.#takes(wrapper)) this.#seal();
    if (alone) {
      const block = raw.length > this.#limit ? overLimit(raw, this.#limit) : blockOf([raw]);
      this.#blocks.push({ ...marks, ...block, wrappers: wrapper && [wrapper] });
      return;
    }
    this.#records.push(raw);
    if (wrapper) this.#wrappers.push(wrapper);
  }

  /** Adds a record that is a stretch of a block, up to a line end, with no copy where it can. */
  share(block: Block, start: number, end: number, wrapper?: Wrapper): void {
    if (this.#blocks.length >= MOST_SHARED || end - start > this.#limit) {
      this.add(block.text.slice(start, end), wrapper);
      return;
    }
    if (this.#shared !== block || !this.#takes(wrapper)) this.#seal();
    this.#shared = block;
    this.#starts.push(start);
    this.#ends.push(end);
    if (wrapper) this.#wrappers.push(wrapper);
  }

  /** Adds a block's records from `from` up to `to` as they are. None of them is over the limit. */
  pass(block: Block, from: number, to: number): void {
    if (to - from >= (block.wrappers ? LONG_WRAPPED_RUN : LONG_RUN)) {
      this.#seal();
      this.#blocks.push(stretchOf(block, from, to));
      return;
    }
    for (let i = from; i < to; i++) this.add(lineAt(block, i), block.wrappers?.[i]);
  }

  take(): Block[] {
    this.#seal();
    return this.#blocks.splice(0);
  }

  #takes(wrapper: Wrapper | undefined): boolean {
    return (wrapper === undefined) === (this.#wrappers.length === 0);
  }

  #seal(): void {
    if (!this.#shared && this.#records.length === 0) return;
    const { bytes, text, starts, ends } = this.#shared
      ? { ...this.#shared, starts: this.#starts, ends: this.#ends }
      : blockOf(this.#records);
    this.#blocks.push({ bytes, text, starts, ends, wrappers: this.#wrappers.length > 0 ? this.#wrappers : undefined });
    this.#shared = undefined;
    this.#records = [];
    this.#starts = [];
    this.#ends = [];
    this.#wrappers = [];
  }
}
