import { detach, Heap } from '@logbuddy/base';
import { traceJson } from './json.ts';
import { freeze, thaw } from './lines.ts';
import { isOutside, link, type Span, type TreeStats } from './tree.ts';

export interface Settings {
  /** How far past its root's end the clock goes before a trace does. */
  wait: number;
  /** How long spans with no root wait for one more span. */
  orphanAfter: number;
  pretty?: boolean;
}

interface Trace {
  id: string;
  /** Of all its spans; 0 once it is closed. */
  count: number;
  /** The newest spans are objects, each of which leads to the one before. The others are text: see `freeze`. */
  latest: Span | undefined;
  frozen: string;
  hasRoot: boolean;
  /** The clock at its latest span. */
  heardAt: number;
  /** What goes out, unless another span comes. */
  json: string | undefined;
  stats: TreeStats | undefined;
}

interface Due {
  trace: Trace;
  at: number;
  order: number;
}

/** Spans wait at least this long for their root before they are frozen, since thawing them costs a second parse. */
const GENERATION = { millis: 1000, spans: 50_000 };

const sooner = (a: Due, b: Due) => a.at < b.at || (a.at === b.at && a.order < b.order);

/** Gathers spans into traces. Its clock is the newest end time, and it holds nothing of a trace that has gone out. */
export class Assembler {
  /** All count spans, except `traces`. `depths` is the sum over the traces. */
  readonly totals = { traces: 0, spans: 0, depths: 0, orphans: 0, duplicates: 0, waiting: 0 };
  readonly #settings: Settings;
  readonly #emit: (json: string) => void;
  readonly #open = new Map<string, Trace>();
  readonly #rooted = new Heap(sooner);
  /** Those that were still without a root when they were first frozen. */
  readonly #rootless = new Heap(sooner);
  /** The traces whose root came since the last `tidy`. */
  readonly #whole: Trace[] = [];
  /** The traces that got a span which is not yet frozen: in this generation, and in the one before. */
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
      if (trace.frozen === '') this.#whole.push(trace);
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
  tidy(): void {
    for (const trace of this.#whole.splice(0)) this.#freeze(trace);
    if (this.#clock - this.#generation.from >= GENERATION.millis || this.#generation.spans >= GENERATION.spans) {
      for (const trace of this.#older) this.#freeze(trace);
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
      // A Map lets go of a deleted key only much later, and with it the batch that it was cut from.
      id: detach(id),
      count: 0,
      latest: undefined,
      frozen: '',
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

  #freeze(trace: Trace): void {
    const { latest, frozen } = trace;
    if (!latest) return;
    trace.frozen = freeze(latest) + frozen;
    trace.latest = undefined;
    if (frozen !== '') return;
    // A root is logged last, so most traces are now whole, and their spans are still in the processor's cache.
    if (trace.hasRoot) trace.json = detach(this.#write(trace, latest));
    else this.#watch(trace);
  }

  #write(trace: Trace, latest: Span): string {
    const [root, stats] = link(latest, trace.count);
    trace.stats = stats;
    return traceJson(trace.id, root, this.#settings.pretty === true);
  }

  #close(trace: Trace): void {
    const { totals } = this;
    const { frozen, latest, count } = trace;
    totals.waiting -= count;
    totals.orphans += count;
    if (trace.hasRoot) {
      const json = trace.json ?? this.#write(trace, frozen === '' ? latest! : thaw(frozen, latest));
      const { size, depth, duplicates } = trace.stats!;
      totals.traces++;
      totals.spans += size;
      totals.depths += depth;
      totals.duplicates += duplicates;
      totals.orphans -= size + duplicates;
      this.#emit(json);
    }
    this.#open.delete(trace.id);
    // The lists, the heap and the Map may still point at it.
    trace.count = 0;
    trace.frozen = '';
    trace.latest = trace.json = undefined;
  }
}
