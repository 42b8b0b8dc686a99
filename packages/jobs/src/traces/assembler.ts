import { detach, Heap } from '@logbuddy/base';
import { traceJson } from './json.ts';
import { deserialize, serialize } from './lines.ts';
import { isOutside, link, type Span, type TreeStats } from './tree.ts';

export interface Settings {
  /** How long after its root span's end a trace is written out, by the assembler's clock. */
  wait: number;
  /** How long spans with no root wait for one more span. */
  orphanAfter: number;
  pretty?: boolean;
}

interface Trace {
  id: string;
  /** The number of its spans; 0 once it is closed. */
  count: number;
  /** The newest spans, as a linked list from the latest back. Older spans are kept as text in `serialized`. */
  latest: Span | undefined;
  serialized: string;
  hasRoot: boolean;
  /** The assembler's clock when its latest span came. */
  heardAt: number;
  /** The trace's output, made in advance. Another span discards it. */
  json: string | undefined;
  stats: TreeStats | undefined;
}

interface Due {
  trace: Trace;
  at: number;
  order: number;
}

/**
 * Spans wait at least this long for their root before they are serialized, since getting them back costs a second
 * parse.
 */
const GENERATION = { millis: 1000, spans: 50_000 };

const sooner = (a: Due, b: Due) => a.at < b.at || (a.at === b.at && a.order < b.order);

/** Gathers spans into traces. Its clock is the newest end time, and it holds nothing of a trace that has gone out. */
export class Assembler {
  /** Each is a number of spans, except `traces`. `depths` is the sum of the traces' depths. */
  readonly totals = { traces: 0, spans: 0, depths: 0, orphans: 0, duplicates: 0, waiting: 0 };
  readonly #settings: Settings;
  readonly #emit: (json: string) => void;
  readonly #open = new Map<string, Trace>();
  readonly #rooted = new Heap(sooner);
  /** The traces that had no root yet when they were first serialized. */
  readonly #rootless = new Heap(sooner);
  /** The traces whose root came since the last `compact`. */
  readonly #whole: Trace[] = [];
  /** The traces that got a span which is not yet serialized: in this generation, and in the one before. */
  #fresh: Trace[] = [];
  #older: Trace[] = [];
  #generation = { from: -Infinity, spans: 0 };
  #clock = -Infinity;
  #order = 0;

  constructor(settings: Settings, emit: (json: string) => void) {
    this.#settings = settings;
    this.#emit = emit;
  }

  get openTraces(): number {
    return this.#open.size;
  }

  add(id: string, span: Span, endTime: number): void {
    let trace = this.#open.get(id);
    if (!trace || (!trace.hasRoot && this.#giveUpAt(trace) <= this.#clock)) {
      if (trace) this.#close(trace);
      trace = this.#begin(id);
    }
    if (!trace.hasRoot && isOutside(span)) {
      trace.hasRoot = true;
      if (trace.serialized === '') this.#whole.push(trace);
      this.#rooted.push({ trace, at: endTime + this.#settings.wait, order: this.#order++ });
    }
    if (!trace.latest) this.#fresh.push(trace);
    span.earlier = trace.latest;
    trace.latest = span;
    trace.count++;
    trace.json = undefined;
    this.totals.waiting++;
    this.#generation.spans++;
    if (endTime > this.#clock) this.#clock = endTime;
    trace.heardAt = this.#clock;
    this.#release(this.#clock);
  }

  /** Call between batches, to free memory; it changes no trace. */
  compact(): void {
    for (const trace of this.#whole.splice(0)) this.#serialize(trace);
    if (this.#clock - this.#generation.from >= GENERATION.millis || this.#generation.spans >= GENERATION.spans) {
      for (const trace of this.#older) this.#serialize(trace);
      this.#older = this.#fresh;
      this.#fresh = [];
      this.#generation = { from: this.#clock, spans: 0 };
    }
    while ((this.#rootless.peek()?.at ?? Infinity) <= this.#clock) {
      const { trace } = this.#rootless.pop()!;
      if (trace.hasRoot || trace.count === 0) continue;
      if (this.#giveUpAt(trace) <= this.#clock) this.#close(trace);
      else this.#watch(trace);
    }
  }

  /** The input has ended. */
  finish(): void {
    this.#release(Number.MAX_VALUE);
    for (const trace of this.#open.values()) this.#close(trace);
  }

  #begin(id: string): Trace {
    const trace = {
      // The id is copied, because a Map holds on to a deleted key for long, and a substring keeps its whole batch in
      // memory.
      id: detach(id),
      count: 0,
      latest: undefined,
      serialized: '',
      hasRoot: false,
      heardAt: this.#clock,
      json: undefined,
      stats: undefined,
    };
    this.#open.set(trace.id, trace);
    return trace;
  }

  #release(clock: number): void {
    while ((this.#rooted.peek()?.at ?? Infinity) <= clock) this.#close(this.#rooted.pop()!.trace);
  }

  #giveUpAt({ heardAt }: Trace): number {
    return heardAt + this.#settings.orphanAfter;
  }

  #watch(trace: Trace): void {
    this.#rootless.push({ trace, at: this.#giveUpAt(trace), order: 0 });
  }

  #serialize(trace: Trace): void {
    const { latest, serialized } = trace;
    if (!latest) return;
    trace.serialized = serialize(latest) + serialized;
    trace.latest = undefined;
    if (serialized !== '') return;
    // A root is logged last, so most traces are now whole, and their spans are still in the processor's cache.
    if (trace.hasRoot) trace.json = detach(this.#write(trace, latest));
    else this.#watch(trace);
  }

  #write(trace: Trace, latest: Span): string {
    const [root, stats] = link(latest);
    trace.stats = stats;
    return traceJson(trace.id, root, this.#settings.pretty === true);
  }

  #close(trace: Trace): void {
    const { totals } = this;
    const { serialized, latest, count } = trace;
    totals.waiting -= count;
    totals.orphans += count;
    if (trace.hasRoot) {
      const json = trace.json ?? this.#write(trace, serialized === '' ? latest! : deserialize(serialized, latest));
      const { size, depth, duplicates } = trace.stats!;
      totals.traces++;
      totals.spans += size;
      totals.depths += depth;
      totals.duplicates += duplicates;
      totals.orphans -= size + duplicates;
      this.#emit(json);
    }
    this.#open.delete(trace.id);
    // The lists, the heap and the Map may still refer to the trace, so its content is released here.
    trace.count = 0;
    trace.serialized = '';
    trace.latest = trace.json = undefined;
  }
}
