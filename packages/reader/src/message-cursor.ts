import type { Json } from '@logbuddy/base';
import type { DecoderState, PartDecoder } from '@logbuddy/parse';
import type { Chunk } from '@logbuddy/sources';

type Messages = NonNullable<Chunk['records']>;

/** Finds the message at which a given number of a chunk's records end. */
export interface MessageCursor {
  /**
   * Moves forward to the end of the chunk's first `records` records. `state` is what the decoder holds there. `skip` is
   * above 0 only where that end lies inside the message at `at`.
   */
  advanceTo(records: number): { at: Json; state: DecoderState | undefined; skip: number };
}

/** For a chunk in which each message gave one record, and so left the decoder's `state` as it was. It keeps no bytes. */
export function indexingCursor({ records, position }: Chunk, state: DecoderState): MessageCursor {
  const positions = records!.positions!;
  return { advanceTo: (index) => ({ at: positions[index] ?? position!, state, skip: 0 }) };
}

/**
 * For any chunk. A message may give no record, as a blank one or a line of a longer entry does, or several. So this
 * cursor keeps a copy of the messages, and frames them a second time without parsing them.
 */
export class FramingCursor implements MessageCursor {
  readonly #chunk: Chunk;
  readonly #messages: Messages;
  readonly #decoderFrom: (state?: DecoderState) => PartDecoder;
  /** The next message, how many records those before it gave, and what the decoder holds after them. */
  #index = 0;
  #records = 0;
  #state: DecoderState | undefined;

  /** `state` is what the part's decoder held before this chunk. */
  constructor(chunk: Chunk, state: DecoderState | undefined, decoderFrom: (state?: DecoderState) => PartDecoder) {
    this.#chunk = { ...chunk, bytes: Buffer.from(chunk.bytes) };
    this.#messages = chunk.records!;
    this.#decoderFrom = decoderFrom;
    this.#state = state;
  }

  advanceTo(records: number) {
    const { ends, positions } = this.#messages;
    for (let most = Infinity; ; ) {
      const step = Math.min(most, records - this.#records, ends.length - this.#index);
      if (step === 0) break;
      const decoder = this.#decoderFrom(this.#state);
      const count = this.#countNext(step, decoder);
      if (this.#records + count > records) {
        most = step >> 1;
      } else {
        this.#index += step;
        this.#records += count;
        this.#state = decoder.save();
      }
    }
    return { at: positions![this.#index] ?? this.#chunk.position!, state: this.#state, skip: records - this.#records };
  }

  #countNext(count: number, decoder: PartDecoder): number {
    const { ends, fieldsOf, oneLineEach, utf8 } = this.#messages;
    const first = this.#index;
    const start = (ends[first - 1] ?? -1) + 1;
    return decoder.countRecords(this.#chunk.bytes.subarray(start, ends[first + count - 1]! + 1), {
      ends: ends.slice(first, first + count).map((end) => end - start),
      fieldsOf: fieldsOf && ((index) => fieldsOf(first + index)),
      oneLineEach,
      utf8,
    });
  }
}
