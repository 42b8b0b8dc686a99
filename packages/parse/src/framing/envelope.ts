import { detach, type Json } from '@logbuddy/base';
import type { Envelope } from '../settings.ts';
import { Batch } from './batch.ts';
import { type Block, isBlank, type Stage, type Wrapper } from './block.ts';
import { type Unwrap, unwrapperOf } from './envelope-lines.ts';

/** By stream, the start of a line that the runtime has split. `cut` means that its rest is being dropped. */
type State = Partial<Record<Wrapper['stream'], { text: string; time: string; cut?: boolean }>>;

/** Takes lines out of their envelope, and joins the pieces of one that a container runtime has split. */
export class EnvelopeStage implements Stage {
  #unwrap: Unwrap;
  #error: string;
  #limit: number;
  #keepBlank: boolean;
  #open: State;
  #out: Batch;

  constructor(envelope: Envelope, limit: number, keepBlank: boolean, saved: Json | undefined) {
    this.#unwrap = unwrapperOf(envelope);
    this.#error =
      typeof envelope === 'string' ? `not in the ${envelope} envelope` : `not a shipper's record: no JSON object`;
    this.#limit = limit;
    this.#keepBlank = keepBlank;
    this.#open = { ...(saved as State | undefined) };
    this.#out = new Batch(limit);
  }

  push(block: Block): Block[] {
    const { inner, pieces } = this.#unwrap(block);
    pieces.forEach((piece, i) => {
      if (!piece) {
        const line = block.text.slice(block.starts[i], block.ends[i]);
        if (!isBlank(line)) this.#out.add(line, undefined, { error: block.error ?? this.#error });
        return;
      }
      const { start, end, ends } = piece;
      const asItIs = ends && !this.#open[piece.stream] && end > start && inner.bytes[end - 1]! > 32;
      if (asItIs) this.#out.share(inner, start, end, piece);
      else this.#take(piece, inner.text.slice(start, end), ends);
    });
    return this.#out.take();
  }

  flush(): Block[] {
    for (const stream of ['stdout', 'stderr'] as const) {
      if (this.#open[stream]?.cut === false) this.#take({ stream, time: '' }, '', true);
    }
    return this.#out.take();
  }

  flushAfter(partialLineMillis: number): number | undefined {
    return this.#open.stdout?.cut === false || this.#open.stderr?.cut === false ? partialLineMillis : undefined;
  }

  save(): Json {
    return { ...this.#open } as Json;
  }

  #take(piece: Wrapper, more: string, ends: boolean): void {
    const { stream } = piece;
    const open = this.#open[stream];
    if (open && ends) this.#open[stream] = undefined;
    if (open?.cut) return;
    const text = open ? open.text + more : more;
    const wrapper = open ? { stream, time: open.time } : piece;
    if (ends) {
      const line = text.charCodeAt(text.length - 1) === 13 ? text.slice(0, -1) : text;
      if (this.#keepBlank || !isBlank(line)) this.#out.add(line, wrapper);
      return;
    }
    // The margin is for a CR, which is no part of the record.
    const cut = text.length > this.#limit + 1;
    if (cut) this.#out.add(text, wrapper);
    this.#open[stream] = { text: cut ? '' : open ? text : detach(text), time: detach(wrapper.time), cut };
  }
}
