import type { Check, Entry } from '@logbuddy/checks';
import { CompiledPlan, type Item, type LogFormat, PartDecoder } from '@logbuddy/parse';
import type { Job } from '@logbuddy/protocol';
import type { Chunk } from '@logbuddy/sources';
import type { PartChunk } from './kept-chunks.ts';

/** Where one source's lines can be found again. */
export interface Log extends Pick<Job, 'logFormat' | 'maxOutOfOrderMillis'> {
  /** The paths of its plain files. No file is opened but these and their rotations. */
  files(): Promise<string[]>;
  /** What it has read from anything but plain files, oldest first. Each is valid until the next is taken, or the event loop turns. */
  chunks: Iterable<PartChunk>;
}

/** Gives the log of a source, where this process has it. */
export type Logs = (source: string) => Log | undefined;

export const lineOf = ({ values }: Entry) => values[0]!;

/** Decodes chunks of any parts, to the entries that match one check. An entry's values are its line, and then `fields`. */
export class ChunkDecoder {
  readonly #plan: CompiledPlan;
  readonly #parts = new Map<string, { decoder: PartDecoder; fields: Chunk['fields'] }>();

  constructor(format: LogFormat, check: Check, fields: string[] = []) {
    this.#plan = new CompiledPlan({ format, fields: ['plainText', ...fields], checks: [check] });
  }

  decode({ part, bytes, preamble, last, fields, records, columns, entries }: PartChunk): Item[] {
    const decoder = this.#parts.get(part)?.decoder ?? new PartDecoder(this.#plan);
    const flush = preamble === true || last === true;
    const { items } = decoder.decode(bytes, { fields, now: Date.now(), live: false, flush, records, columns, entries });
    // Of a file's first lines, only what the framing has learned is kept, such as a header.
    const next = preamble ? new PartDecoder(this.#plan, { held: decoder.save().held }) : decoder;
    this.#parts.set(part, { decoder: next, fields });
    return preamble ? [] : items.filter(({ wanted }) => wanted);
  }

  /** Gives the records that the parts still hold, and forgets the parts. */
  flush(): Item[] {
    const empty = { bytes: Buffer.alloc(0), position: undefined, last: true };
    const items = [...this.#parts].flatMap(([part, { fields }]) => this.decode({ ...empty, part, fields }));
    this.#parts.clear();
    return items;
  }
}
