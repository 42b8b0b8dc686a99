import { isAscii } from 'node:buffer';
import { detach, type Json } from '@logbuddy/base';
import type { Regex } from '@logbuddy/checks';
import { withoutColours } from '../fields/colours.ts';
import { Batch } from './batch.ts';
import { type Block, fromRaw, isBlank, type SourceFields, STREAMS, type Stage, type Wrapper } from './block.ts';

/** A record that may go on. */
type Open = {
  /** In raw text; undefined once it has been cut and sent, while its remaining lines are dropped. */
  text?: string;
  /** Blank lines since its last line. They are part of it only if another line follows. */
  blanks: number;
  /** The envelope's times of its first and last line. */
  time?: string;
  lastTime?: string;
  /** What else the envelope says of its first line. */
  sender?: string;
  fields?: SourceFields;
};

/** By stream. A file with no envelope has only `stdout`. */
type State = Partial<Record<Wrapper['stream'], Open>>;

/** Joins each line that does not start a record to the record before it in its stream. */
export class MultilineStage implements Stage {
  #start: Regex;
  #limit: number;
  #flushMillis: number;
  #open: State;
  #out: Batch;
  /** Where the open record lies in the current block, while it needs no copy: no CR, blank line or envelope is in it. */
  #span: { block: Block; start: number; end: number } | undefined;

  constructor(start: Regex, limit: number, flushMillis: number, saved: Json | undefined) {
    this.#start = start;
    this.#limit = limit;
    this.#flushMillis = flushMillis;
    this.#open = structuredClone((saved ?? {}) as State);
    this.#out = new Batch(limit);
  }

  push(block: Block): Block[] {
    const { bytes, text, starts, ends, error, wrappers } = block;
    const ascii = isAscii(bytes);
    for (let i = 0; i < starts.length; i++) {
      const line = text.slice(starts[i], ends[i]);
      const wrapper = wrappers?.[i];
      const stream = wrapper?.stream ?? 'stdout';
      if (wrapper) this.#endIfQuiet(stream === 'stdout' ? 'stderr' : 'stdout', wrapper.time);
      const open = this.#open[stream];
      if (isBlank(line)) {
        if (open) open.blanks++;
      } else if (error !== undefined) {
        this.#end(stream);
        this.#out.add(line, wrapper, { error });
      } else if (!open || open.sender !== wrapper?.sender || this.#starts(ascii ? line : fromRaw(line))) {
        this.#end(stream);
        this.#open[stream] = {
          text: line,
          blanks: 0,
          time: wrapper?.time,
          lastTime: wrapper?.time,
          sender: wrapper?.sender,
          fields: wrapper?.fields,
        };
        if (!wrappers) this.#span = { block, start: starts[i]!, end: ends[i]! };
      } else if (open.text !== undefined) {
        open.text += '\n'.repeat(Math.min(open.blanks + 1, this.#limit)) + line;
        if (this.#span?.end === starts[i]! - 1 && open.blanks === 0) this.#span.end = ends[i]!;
        else this.#span = undefined;
        open.blanks = 0;
        open.lastTime = wrapper?.time;
        if (open.text.length <= this.#limit) continue;
        this.#end(stream);
        this.#open[stream] = { blanks: 0, lastTime: open.lastTime, sender: open.sender };
      }
    }
    this.#span = undefined;
    return this.#out.take();
  }

  flush(): Block[] {
    const [out, err] = STREAMS.map((stream) => this.#open[stream]?.time ?? '');
    for (const stream of err! < out! ? STREAMS.toReversed() : STREAMS) this.#end(stream);
    return this.#out.take();
  }

  flushAfter(): number | undefined {
    return this.#open.stdout || this.#open.stderr ? this.#flushMillis : undefined;
  }

  save(): Json {
    // A held record would otherwise keep its whole block in memory, for each of thousands of files.
    for (const open of Object.values(this.#open)) {
      for (const key of ['text', 'time', 'lastTime'] as const) if (open?.[key]) open[key] = detach(open[key]);
    }
    const { stdout, stderr } = this.#open;
    return { stdout: stdout && { ...stdout }, stderr: stderr && { ...stderr } } as Json;
  }

  #starts(line: string): boolean {
    return this.#start.test(line) || (line.charCodeAt(0) === 0x1b && this.#start.test(withoutColours(line)));
  }

  #end(stream: Wrapper['stream']): void {
    const open = this.#open[stream];
    const span = this.#span;
    if (span) {
      this.#out.share(span.block, span.start, span.end);
    } else if (open?.text !== undefined) {
      const { text, time, sender, fields } = open;
      this.#out.add(text, time === undefined ? undefined : { stream, time, sender, fields });
    }
    this.#span = undefined;
    this.#open[stream] = undefined;
  }

  /** A busy stream keeps the file from ever being quiet, so the envelope's times tell when the other stream is. */
  #endIfQuiet(stream: Wrapper['stream'], time: string): void {
    const lastTime = this.#open[stream]?.lastTime;
    if (lastTime && Date.parse(time) - Date.parse(lastTime) > this.#flushMillis) this.#end(stream);
  }
}
