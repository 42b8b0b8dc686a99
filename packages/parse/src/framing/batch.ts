import { type Block, blockOf, overLimit, type Wrapper } from './block.ts';

/** Gathers the records that a stage makes into as few blocks as it can, and cuts any that is over the limit. */
export class Batch {
  #limit: number;
  #blocks: Block[] = [];
  #records: string[] = [];
  #wrappers: Wrapper[] = [];

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** `raw` is the record in raw text, and `error` its `parseError`. */
  add(raw: string, wrapper?: Wrapper, error?: string): void {
    const alone = error !== undefined || raw.length > this.#limit;
    if (alone || (wrapper === undefined) !== (this.#wrappers.length === 0)) this.#seal();
    if (alone) {
      const block = raw.length > this.#limit ? overLimit(raw, this.#limit) : { ...blockOf([raw]), error };
      this.#blocks.push({ ...block, wrappers: wrapper && [wrapper] });
      return;
    }
    this.#records.push(raw);
    if (wrapper) this.#wrappers.push(wrapper);
  }

  take(): Block[] {
    this.#seal();
    return this.#blocks.splice(0);
  }

  #seal(): void {
    if (this.#records.length === 0) return;
    const block = blockOf(this.#records);
    if (this.#wrappers.length > 0) block.wrappers = this.#wrappers;
    this.#blocks.push(block);
    this.#records = [];
    this.#wrappers = [];
  }
}
