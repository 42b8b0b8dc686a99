import { detach, type Json } from '@logbuddy/base';
import { Batch } from './batch.ts';
import { type Block, fromRaw, isBlank, type Stage, toRaw, type Wrapper } from './block.ts';

/** What a runtime's line carries: some of the program's output, in raw text, and whether that ends a line. */
interface Piece extends Wrapper {
  text: string;
  ends: boolean;
  /** Where the text starts in the block, if the block holds it as it is. */
  start: number | undefined;
}

/** The rest of a CRI tag after `P` or `F` is reserved for more flags. */
const CRI = /(\d{4}-\S{15,40}) std(?:(out)|err) (?:(F)|P)(?::\S*)?(?: |(?=\r?\n))/y;

function cri(text: string, start: number, end: number): Piece | undefined {
  CRI.lastIndex = start;
  const match = CRI.exec(text);
  if (!match) return undefined;
  const stream = match[2] ? 'stdout' : 'stderr';
  return {
    time: match[1]!,
    stream,
    text: text.slice(CRI.lastIndex, end),
    ends: match[3] !== undefined,
    start: CRI.lastIndex,
  };
}

/** How a line ends where Docker itself wrote it, with no labels. */
const DOCKER_END = /,"stream":"std(?:(out)|err)","time":"([\w:.+-]{1,40})"\}$/;
/** An escape for a character outside ASCII does not decode to raw text. */
const WIDE_ESCAPE = /\\u(?!00[0-7])/;

function docker(text: string, start: number, end: number): Piece | undefined {
  const line = text.slice(start, end);
  const tail = line.startsWith('{"log":"') ? DOCKER_END.exec(line) : null;
  try {
    if (tail && !WIDE_ESCAPE.test(line)) {
      return dockerPiece(JSON.parse(line.slice(7, tail.index)), tail[1] ? 'stdout' : 'stderr', tail[2]!);
    }
  } catch {
    // More keys lie between, or the line is broken.
  }
  try {
    const { log, stream, time } = JSON.parse(fromRaw(line));
    if (typeof log !== 'string') return undefined;
    return dockerPiece(toRaw(log), stream === 'stderr' ? stream : 'stdout', typeof time === 'string' ? time : '');
  } catch {
    return undefined;
  }
}

function dockerPiece(log: string, stream: Wrapper['stream'], time: string): Piece {
  const ends = log.charCodeAt(log.length - 1) === 10;
  return { time, stream, text: ends ? log.slice(0, -1) : log, ends, start: undefined };
}

export const ENVELOPES = { docker, cri };

/** By stream, the start of a line that the runtime has split. `cut` means that its rest is being dropped. */
type State = Partial<Record<Wrapper['stream'], { text: string; time: string; cut?: boolean }>>;

/** Unwraps a container runtime's lines, and joins the pieces of a long one. */
export class EnvelopeStage implements Stage {
  #name: keyof typeof ENVELOPES;
  #limit: number;
  #keepBlank: boolean;
  #open: State;
  #out: Batch;

  constructor(name: keyof typeof ENVELOPES, limit: number, keepBlank: boolean, saved: Json | undefined) {
    this.#name = name;
    this.#limit = limit;
    this.#keepBlank = keepBlank;
    this.#open = { ...(saved as State | undefined) };
    this.#out = new Batch(limit);
  }

  push(block: Block): Block[] {
    const { text, starts, ends, error } = block;
    const unwrap = ENVELOPES[this.#name];
    for (let i = 0; i < starts.length; i++) {
      const piece = unwrap(text, starts[i]!, ends[i]!);
      if (!piece) {
        const line = text.slice(starts[i], ends[i]);
        if (!isBlank(line)) this.#out.add(line, undefined, error ?? `not in the ${this.#name} envelope`);
      } else if (
        piece.start !== undefined &&
        piece.ends &&
        !this.#open[piece.stream] &&
        piece.text.charCodeAt(piece.text.length - 1) > 32
      ) {
        this.#out.share(block, piece.start, ends[i]!, piece);
      } else {
        this.#take(piece);
      }
    }
    return this.#out.take();
  }

  flush(): Block[] {
    for (const stream of ['stdout', 'stderr'] as const) {
      if (this.#open[stream]?.cut === false) this.#take({ stream, time: '', text: '', ends: true, start: undefined });
    }
    return this.#out.take();
  }

  flushAfter(partialLineMillis: number): number | undefined {
    return this.#open.stdout?.cut === false || this.#open.stderr?.cut === false ? partialLineMillis : undefined;
  }

  save(): Json {
    return { ...this.#open } as Json;
  }

  #take(piece: Piece): void {
    const { stream, ends } = piece;
    const open = this.#open[stream];
    if (open && ends) this.#open[stream] = undefined;
    if (open?.cut) return;
    const text = open ? open.text + piece.text : piece.text;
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
