import { Arena, type Chunk, type Slab } from '@logbuddy/sources';

export type PartChunk = Chunk & {
  part: string;
  /** The part's earlier bytes are not at hand, so its first record here may lack its start. */
  isCut?: boolean;
};

/** How much is kept of a source whose lines an alert may want as context. */
export const CONTEXT_BYTES = 16 << 20;
/** A chunk counts as this large at least, for what it takes beside its bytes. */
const LEAST_CHUNK_BYTES = 512;

const weightOf = ({ bytes }: Chunk) => Math.max(bytes.length, LEAST_CHUNK_BYTES);

/** A copy of a source's latest chunks, for a source that cannot be read again at will. */
export class KeptChunks implements Iterable<PartChunk> {
  mostBytes: number;
  readonly #arena = new Arena();
  /** A set keeps its order, and can be iterated while it changes. */
  readonly #chunks = new Set<PartChunk & { slab?: Slab }>();
  #bytes = 0;
  #hasForgotten = false;

  constructor(mostBytes: number) {
    this.mostBytes = mostBytes;
  }

  add(part: string, chunk: Chunk): void {
    this.#chunks.add({ ...chunk, part, ...this.#arena.keep(chunk.bytes) });
    this.#bytes += weightOf(chunk);
    if (this.#bytes < 1.1 * this.mostBytes) return;
    for (const oldest of this.#chunks) {
      if (this.#bytes - weightOf(oldest) < this.mostBytes) break;
      this.#forget(oldest);
    }
  }

  /** The fewest of the newest chunks that weigh `bytes`, or all. */
  latest(bytes: number): PartChunk[] {
    const chunks = [...this.#chunks];
    let first = chunks.length;
    for (let left = bytes; first > 0 && left > 0; ) left -= weightOf(chunks[--first]!);
    return chunks.slice(first);
  }

  clear(): void {
    for (const chunk of this.#chunks) this.#forget(chunk);
  }

  *[Symbol.iterator](): Iterator<PartChunk> {
    const seen = new Set<string>();
    for (const chunk of this.#chunks) {
      const isStream = !(chunk.records || chunk.columns || chunk.entries);
      yield this.#hasForgotten && isStream && !seen.has(chunk.part) ? { ...chunk, isCut: true } : chunk;
      seen.add(chunk.part);
    }
  }

  #forget(chunk: PartChunk & { slab?: Slab }): void {
    this.#chunks.delete(chunk);
    this.#bytes -= weightOf(chunk);
    this.#hasForgotten = true;
    if (chunk.slab) this.#arena.release(chunk.slab);
  }
}
