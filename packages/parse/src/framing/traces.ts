// `joinTraces`: a stack trace becomes part of the entry before it, and a crash becomes an entry of its own.
import { detach, type Json } from '@logbuddy/base';
import { withoutColours } from '../fields/colours.ts';
import { Batch } from './batch.ts';
import {
  type Block,
  isBlank,
  lineAt,
  nextLineWhere,
  STREAMS,
  type Stage,
  savedWrapper,
  type Wrapper,
} from './block.ts';
import { LINES, levelOfTrace, mayBeginTrace, mayBeginTraceInSyslog, splitSyslog } from './trace-lines.ts';

type Line = {
  /** What the program wrote, in raw text. */
  text: string;
  wrapper?: Wrapper;
  /** In syslog: the line with its header, and that header. A trace keeps only the header of its first line. */
  whole?: string;
  header?: string;
};

type Trace = Line & {
  /** It has frames since its last heading, so another heading begins another trace. */
  hasFrames?: boolean;
  /** Its next line with no indent is its message, as after Python's frames or Rust's `panicked at …:`. */
  awaitsMessage?: boolean;
  /** Its message may have more lines. That can be told only in a log whose entries are known by how they start. */
  inMessage?: boolean;
};

/** What one stream holds. */
type Open = {
  /** The last entry, which a trace may still follow. */
  entry?: Line;
  /** Its text is empty until a line shows that it is a trace. */
  trace?: Trace;
  /** The lines since then, which are part of the trace only if more of it follows. */
  doubtful: Line[];
  /** What the envelope says of the last line. */
  last?: Wrapper;
  /** In syslog, the host and program of the last line. */
  sender?: string;
};

/** A message between a heading and its first frame may have this many lines. */
const MOST_DOUBTFUL = 30;
/** A logger writes an entry and its trace together, so an entry waits only briefly. */
const ENTRY_MILLIS = 250;

/** An envelope's time up to its second. Times are parsed only where these differ. */
const secondOf = (wrapper: Wrapper | undefined) => wrapper?.time.slice(0, 19);

interface Options {
  limit: number;
  flushMillis: number;
  /** A later stage needs the blank lines. */
  keepBlank: boolean;
  /** Each line of a trace may have a syslog header. */
  isSyslog: boolean;
}

/** Joins the lines of stack traces, for each stream apart. Other lines pass with no copy. */
export class TraceStage implements Stage {
  #options: Options;
  #open: Record<Wrapper['stream'], Open>;
  /** That of a table's rows. */
  #header: string | undefined;
  #out: Batch;

  constructor(options: Options, saved: Json | undefined) {
    const { header, ...open } = structuredClone((saved ?? {}) as { header?: string });
    this.#options = options;
    this.#header = header;
    this.#open = { stdout: { doubtful: [] }, stderr: { doubtful: [] }, ...open };
    this.#out = new Batch(options.limit);
  }

  push(block: Block): Block[] {
    const earlier = block.header === this.#header ? [] : this.flush();
    this.#header = block.header;
    const { starts, wrappers, error } = block;
    for (let i = 0; i < starts.length; i++) {
      if (error === undefined) i = this.#passEntries(block, i);
      const line = { text: lineAt(block, i), wrapper: wrappers?.[i] };
      const open = this.#openFor(line.wrapper);
      if (error === undefined) {
        this.#take(open, this.#options.isSyslog ? this.#withoutHeader(open, line) : line);
      } else {
        this.#end(open);
        this.#out.add(line.text, line.wrapper, { error });
      }
    }
    return [...earlier, ...this.#blocks()];
  }

  flush(): Block[] {
    const [out, err] = STREAMS.map((stream) => this.#open[stream].last?.time ?? '');
    for (const stream of err! < out! ? STREAMS.toReversed() : STREAMS) this.#end(this.#open[stream]);
    return this.#blocks();
  }

  flushAfter(): number | undefined {
    const waits = STREAMS.flatMap((stream) => this.#waitOf(this.#open[stream]) ?? []);
    return waits.length > 0 ? Math.max(...waits) : undefined;
  }

  save(): Json {
    for (const open of Object.values(this.#open)) {
      open.last = savedWrapper(open.last);
      // A held line would otherwise keep its whole block in memory.
      for (const line of [open.entry, open.trace, ...open.doubtful]) {
        if (line) Object.assign(line, { text: detach(line.text), wrapper: savedWrapper(line.wrapper) });
        if (line?.whole) Object.assign(line, { whole: detach(line.whole), header: detach(line.header!) });
      }
    }
    const holding = Object.entries(this.#open).filter(([, open]) => this.#waitOf(open) !== undefined);
    return structuredClone({ ...Object.fromEntries(holding), header: this.#header }) as Json;
  }

  #waitOf({ entry, trace, doubtful }: Open): number | undefined {
    const { flushMillis } = this.#options;
    if (trace) return flushMillis;
    return entry || doubtful.length > 0 ? Math.min(ENTRY_MILLIS, flushMillis) : undefined;
  }

  /** Passes on the lines from `from` that a plain entry of their stream follows. Returns the index of the next line. */
  #passEntries(block: Block, from: number): number {
    const { text, starts, wrappers } = block;
    const first = wrappers?.[from];
    const { stdout, stderr } = this.#open;
    const [own, other] = first?.stream === 'stderr' ? [stderr, stdout] : [stdout, stderr];
    if (own.trace || other.trace) return from;
    const heldSecond = other.entry && secondOf(other.last);
    const mayBegin = this.#options.isSyslog ? mayBeginTraceInSyslog : mayBeginTrace;
    const isElsewhere = ({ stream, sender, time }: Wrapper) =>
      stream !== first!.stream ||
      (heldSecond !== undefined && (sender !== other.last!.sender || !time.startsWith(heldSecond)));
    const isOdd = (i: number) =>
      (text.charCodeAt(starts[i]!) <= 32 && isBlank(lineAt(block, i))) ||
      mayBegin(text, starts[i]!) ||
      (wrappers !== undefined && isElsewhere(wrappers[i]!));
    const last = nextLineWhere(block, from, isOdd) - 1;
    if (last <= from) return from;
    this.#end(own);
    this.#out.pass(block, from, last);
    return last;
  }

  /** Ends what a line with this envelope shows to be over, and gives its stream. */
  #openFor(wrapper: Wrapper | undefined): Open {
    const own = this.#open[wrapper?.stream ?? 'stdout'];
    if (!wrapper) return own;
    for (const open of Object.values(this.#open)) {
      const wait = this.#waitOf(open);
      if (wait === undefined || !open.last) continue;
      // A busy stream keeps the file from ever being quiet, so the envelope's times tell when the other one is.
      const isLater = open !== own && !wrapper.time.startsWith(secondOf(open.last)!);
      const isQuiet = isLater && !(Date.parse(wrapper.time) - Date.parse(open.last.time) <= wait);
      if (isQuiet || open.last.sender !== wrapper.sender) this.#end(open);
    }
    own.last = wrapper;
    return own;
  }

  /** What another program has written ends all that is held. A line with no header goes on from the one before. */
  #withoutHeader(open: Open, line: Line): Line {
    const parts = splitSyslog(line.text);
    if (!parts && !open.trace) open.sender = undefined;
    if (!parts) return line;
    if (parts.sender !== open.sender) this.#end(open);
    open.sender = parts.sender;
    return { text: parts.body, wrapper: line.wrapper, whole: line.text, header: parts.header };
  }

  #take(open: Open, line: Line): void {
    if (open.doubtful.length >= MOST_DOUBTFUL) this.#end(open);
    const text = withoutColours(line.text);
    if (isBlank(line.text)) {
      open.doubtful.push({ ...line, text: '' });
    } else if (!open.trace && !mayBeginTrace(line.text, 0)) {
      this.#takeEntry(open, line);
    } else if (LINES.crash.test(text)) {
      const trace = this.#begin(open, line);
      this.#confirm(open, trace, line);
      trace.awaitsMessage = /^thread .*: *$/.test(text);
    } else if (LINES.frame.test(text)) {
      const trace = open.trace ?? this.#begin(open, line);
      this.#confirm(open, trace, line);
      trace.hasFrames = true;
      trace.inMessage = false;
      trace.awaitsMessage = /^ +File "/.test(text);
    } else if (!open.trace || !this.#continues(open, open.trace, line, text)) {
      this.#takeOutsideTrace(open, line, text);
    }
  }

  /** Takes a line that is no frame into the open trace, for certain or in doubt. False where the line ends that trace. */
  #continues(open: Open, trace: Trace, line: Line, text: string): boolean {
    if (LINES.cause.test(text)) {
      trace.hasFrames = false;
    } else if (trace.awaitsMessage && /^(?![\s{]|\W?\d)/.test(text)) {
      trace.awaitsMessage = false;
      trace.inMessage = open.entry !== undefined && LINES.entry.test(open.entry.text);
    } else if (LINES.heading.test(text)) {
      if (trace.hasFrames || !trace.text) return false;
    } else if (LINES.entry.test(text)) {
      return false;
    } else if (!this.#isSure(open, trace, text)) {
      open.doubtful.push(line);
      return true;
    }
    this.#confirm(open, trace, line);
    return true;
  }

  /** Whether a line is surely part of the trace. An indent shows little, so it does not count once other text has followed the frames. */
  #isSure({ doubtful }: Open, trace: Trace, text: string): boolean {
    if (trace.inMessage && doubtful.length === 0) return true;
    if (!LINES.part.test(text)) return false;
    if (!trace.text) return /^\s*\^+ *$/.test(text) && doubtful.some((line) => LINES.nodePlace.test(line.text));
    return !trace.hasFrames || doubtful.every((line) => line.text === '');
  }

  #takeOutsideTrace(open: Open, line: Line, text: string): void {
    if (LINES.heading.test(text) || LINES.goFunction.test(text)) {
      this.#begin(open, line);
      open.doubtful.push(line);
    } else this.#takeEntry(open, line);
  }

  #takeEntry(open: Open, line: Line): void {
    this.#end(open);
    open.entry = line;
  }

  #begin(open: Open, { wrapper, header }: Line): Trace {
    this.#endTrace(open);
    open.trace = { text: '', wrapper, header };
    return open.trace;
  }

  /** Adds a line to the trace, and with it the doubtful lines before it. Lines past the limit are dropped. */
  #confirm(open: Open, trace: Trace, line: Line): void {
    for (const { text } of [...open.doubtful.splice(0), line]) {
      if (trace.text.length <= this.#options.limit + MOST_DOUBTFUL) trace.text += `\n${text}`;
    }
  }

  /** Gives the trace to its entry or sends it as one, and makes entries of the doubtful lines but for blank ones at the end. */
  #endTrace(open: Open): void {
    const { trace, entry, doubtful } = open;
    open.trace = undefined;
    if (trace?.text) {
      const text = trace.text.replace(/^\n+/, '');
      const level = levelOfTrace(text, entry?.text);
      if (level) {
        this.#replaceEntry(open, undefined);
        this.#out.add((trace.header ?? '') + text, trace.wrapper, { level });
      } else if (entry!.text.length <= this.#options.limit) {
        entry!.text += trace.text;
        if (entry!.whole) entry!.whole += trace.text;
      }
    }
    for (const line of doubtful.splice(0, doubtful.findLastIndex(({ text }) => text) + 1))
      this.#replaceEntry(open, line);
  }

  #end(open: Open): void {
    if (open.trace) this.#endTrace(open);
    if (open.doubtful.length > 0) for (const blank of open.doubtful.splice(0)) this.#replaceEntry(open, blank);
    this.#replaceEntry(open, undefined);
  }

  #replaceEntry(open: Open, next: Line | undefined): void {
    const { entry } = open;
    const text = entry?.whole ?? entry?.text;
    if (text || (text === '' && this.#options.keepBlank)) this.#out.add(text, entry!.wrapper);
    open.entry = next;
  }

  #blocks(): Block[] {
    const header = this.#header;
    const blocks = this.#out.take();
    return header === undefined ? blocks : blocks.map((block) => ({ ...block, header }));
  }
}
