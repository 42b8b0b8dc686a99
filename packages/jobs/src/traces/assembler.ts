import { detach, Heap } from '@logbuddy/base';
import { link, OUTSIDE, type Span } from './tree.ts';

export interface Patience {
  /** How far past its root's end the clock goes before a trace does. */
  wait: number;
  /** How long spans with no root wait for one more span. */
  orphanAfter: number;
}

interface Trace {
  id: string;
  root: Span | undefined;
  /** It leads to the `count` spans that are not the root. */
  latest: Span | undefined;
  count: number;
  /** The clock at its latest span. */
  heardAt: number;
  /** So many of its spans hold copies of their text. */
  copied: number;
}

interface Due {
  trace: Trace;
  at: number;
  order: number;
}

const sooner = (a: Due, b: Due) => a.at < b.at || (a.at === b.at && a.order < b.order);

/** Gathers spans into traces. Its clock is the newest end time, and it holds nothing of a trace that has gone out. */
export class Assembler {
  /** All count spans, except `traces`. `depths` is the sum over the traces. */
  readonly totals = { traces: 0, spans: 0, depths: 0, orphans: 0, duplicates: 0, waiting: 0 };
  readonly #patience: Patience;
  readonly #emit: (id: string, root: Span) => void;
  readonly #open = new Map<string, Trace>();
  readonly #rooted = new Heap(sooner);
  /** Those that were still without a root after a `tidy`. */
  readonly #rootless = new Heap(sooner);
  /** The traces that got a span which is not yet copied: since the last `tidy`, and before it. */
  #fresh: Trace[] = [];
  #older: Trace[] = [];
  #clock = -Infinity;
  #order = 0;

  constructor(patience: Patience, emit: (id: string, root: Span) => void) {
    this.#patience = patience;
    this.#emit = emit;
  }

  get openTraces(): number {
    return this.#open.size;
  }

  add(id: string, span: Span, endTime: number): void {
    let trace = this.#open.get(id);
    if (!trace || (!trace.root && this.#giveUpAt(trace) <= this.#clock)) {
      if (trace) this.#close(trace);
      // A Map lets go of a deleted key only much later, and with it the batch that it was cut from.
      trace = { id: detach(id), root: undefined, latest: undefined, count: 0, heardAt: 0, copied: 0 };
      this.#open.set(trace.id, trace);
    }
    if (span.caller === OUTSIDE && !trace.root) {
      trace.root = span;
      this.#rooted.push({ trace, at: endTime + this.#patience.wait, order: this.#order++ });
    } else {
      if (trace.copied === trace.count) this.#fresh.push(trace);
      span.earlier = trace.latest;
      trace.latest = span;
      trace.count++;
    }
    this.totals.waiting++;
    if (endTime > this.#clock) this.#clock = endTime;
    trace.heardAt = this.#clock;
    this.#release(this.#clock);
  }

  /**
   * Call between batches, to free memory; it changes no trace. A span's text pins the whole batch that it was cut from,
   * so what is likely to wait long is copied.
   */
  tidy(): void {
    for (const trace of this.#older) if (this.#isRootless(trace)) this.#copy(trace);
    this.#older = this.#fresh;
    this.#fresh = [];
    while ((this.#rootless.peek()?.at ?? Infinity) <= this.#clock) {
      const { trace } = this.#rootless.pop()!;
      if (!this.#isRootless(trace)) continue;
      if (this.#giveUpAt(trace) <= this.#clock) this.#close(trace);
      else this.#watch(trace);
    }
  }

  /** The input has ended. */
  finish(): void {
    this.#release(Number.MAX_VALUE);
    for (const trace of this.#open.values()) this.#close(trace);
  }

  #release(clock: number): void {
    while ((this.#rooted.peek()?.at ?? Infinity) <= clock) this.#close(this.#rooted.pop()!.trace);
  }

  #isRootless({ root, count }: Trace): boolean {
    return !root && count > 0;
  }

  #giveUpAt({ heardAt }: Trace): number {
    return heardAt + this.#patience.orphanAfter;
  }

  #watch(trace: Trace): void {
    this.#rootless.push({ trace, at: this.#giveUpAt(trace), order: 0 });
  }

  #copy(trace: Trace): void {
    if (trace.copied === 0) this.#watch(trace);
    for (let span = trace.latest!; trace.copied < trace.count; trace.copied++, span = span.earlier!) {
      for (const key of ['id', 'caller', 'service', 'start', 'end'] as const) span[key] = detach(span[key]);
    }
  }

  #close(trace: Trace): void {
    const { totals } = this;
    const { root, latest, count } = trace;
    const held = count + (root ? 1 : 0);
    totals.waiting -= held;
    totals.orphans += held;
    if (root) {
      const { size, depth, duplicates } = link(root, latest, count);
      totals.traces++;
      totals.spans += size;
      totals.depths += depth;
      totals.duplicates += duplicates;
      totals.orphans -= size + duplicates;
      this.#emit(trace.id, root);
    }
    this.#open.delete(trace.id);
    // The lists and the heap may still point at it.
    trace.root = undefined;
    trace.latest = undefined;
    trace.count = 0;
  }
}
