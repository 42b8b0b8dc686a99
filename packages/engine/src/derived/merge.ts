import type { Entry } from '@logbuddy/checks';
import { type Gap, MAX_DELAY, SECOND, type Span, type Step, widen } from '@logbuddy/time';
import type { DerivedSource } from './links.ts';
import type { Batch, StreamHead } from './stream.ts';

/** How far one input has been taken. Times are those of the input's own engine. */
interface InputState {
  /** The batches up to this have been read. */
  seq: number;
  /** Their entries that are older than this have been released. */
  until?: number;
  /** Taken off the input's times, to give those of the derived source. */
  base?: number;
}

/** All that a merge remembers beside the batches that are not used up. It is plain JSON. */
export interface MergeState {
  stream: string;
  inputs: Record<string, InputState>;
  /** Absent until an input has had an entry. */
  watermark?: number;
  skew: number;
  /** A gap in which an input lost lines, until the watermark has passed it. */
  lost?: Span;
}

/** The entries of one step of the derived source's engine. */
export interface Release {
  entries: Entry[];
  step: Step;
}

/** A batch whose entries are sorted, and released up to `next`. */
interface HeldBatch {
  seq: number;
  entries: Entry[];
  next: number;
}

interface Input extends Readonly<DerivedSource['inputs'][number]> {
  readonly state: InputState;
  held: HeldBatch[];
  watermark: number;
  skew: number | undefined;
  /** That of its head, while it is read up to there. */
  wallTime: number | undefined;
  /** By the monotonic clock: when its watermark last moved. */
  movedAt: number;
}

/** With more entries waiting than this, the merge moves on without the slowest input, whose entries are then late. */
const MOST_HELD = 500_000;
/** Inputs whose last reports are this close have seen the same steps of the wall clock. */
const SAME_CLOCK_MILLIS = 30 * SECOND;

const timeOf = ({ time, offset = 0 }: Entry) => time + offset;
const byTime = (a: Entry, b: Entry) => timeOf(a) - timeOf(b);

/**
 * Puts the streams of a derived source in time order. Its watermark is the least of its inputs', and an entry waits
 * until that has passed it. Entries of one time go in the order of the inputs, so the result does not depend on which
 * was read first. It does no I/O, and is handed the monotonic clock as `now`.
 */
export class StreamMerge {
  readonly state: MergeState;
  readonly #fields: readonly string[];
  readonly #inputs: Map<string, Input>;
  #spent: [source: string, seq: number][] = [];
  /** What batches have said of sleep and gaps, which does not wait for the watermark. */
  #prompt: Release[] = [];
  #backfill: Step['backfill'];
  #tickedAt = -Infinity;

  /** After `saved`, each batch that it has read and not spent must be added again before the next `release`. */
  constructor({ stream, inputs, fields }: DerivedSource, now: number, saved?: MergeState) {
    const fresh = () => Object.fromEntries(inputs.map(({ source }) => [source, { seq: 0 }]));
    this.state = saved?.stream === stream ? saved : { stream, inputs: fresh(), skew: saved?.skew ?? 0 };
    this.#fields = fields;
    const unread = { watermark: -Infinity, skew: undefined, wallTime: undefined, movedAt: now };
    this.#inputs = new Map(
      inputs.map((one) => [one.source, { ...one, ...unread, state: this.state.inputs[one.source]!, held: [] }]),
    );
  }

  /** The inputs that hold the watermark back, or are left behind. Reading any other would only fill memory. */
  wanted(now: number): string[] {
    const least = this.#least(now);
    return [...this.#inputs.values()].filter((one) => watermarkOf(one) <= least).map(({ source }) => source);
  }

  /** Whether an input's watermark has stood for so long that the others no longer wait for it. */
  isStalled(source: string, now: number): boolean {
    const { movedAt, idleMillis } = this.#inputs.get(source)!;
    return now - movedAt > MAX_DELAY + idleMillis;
  }

  /** An input has batches that are not read yet, so it has not stalled, however long they wait. */
  noteUnread(source: string, now: number): void {
    this.#inputs.get(source)!.movedAt = now;
  }

  /** The batch's entries become the merge's own, and are changed in place. */
  add(source: string, batch: Batch, now: number): void {
    const input = this.#inputs.get(source)!;
    const { state } = input;
    const { seq, asleep, gap, backfill } = batch;
    const slots = this.#fields.map((name) => batch.fields.indexOf(name));
    const isNew = seq > state.seq;
    const entries = isNew
      ? batch.entries
      : batch.entries.filter((entry) => timeOf(entry) >= (state.until ?? -Infinity));
    for (const entry of entries) entry.values = slots.map((slot) => entry.values[slot]);
    entries.sort(byTime);
    this.#move(input, batch, now);
    input.wallTime = undefined;
    input.held.push({ seq, entries: asleep ? [] : entries, next: 0 });
    if (!isNew) return;
    state.seq = seq;
    const base = state.base!;
    if (gap && input.isIndispensable) this.#addGap({ ...gap, from: gap.from - base, to: gap.to - base });
    if (asleep)
      this.#prompt.push({
        entries: entries.map((entry) => this.#rebased(entry, input)),
        step: { asleep, skew: this.state.skew },
      });
    if (backfill) this.#backfill = { from: backfill.from - base, to: backfill.to - base };
  }

  /** All of an input's batches up to its head have been added. */
  reach(source: string, head: Pick<StreamHead, 'seq' | 'watermark' | 'skew' | 'wallTime'>, now: number): void {
    const input = this.#inputs.get(source)!;
    input.state.seq = Math.max(input.state.seq, head.seq);
    input.wallTime = head.wallTime;
    this.#move(input, head, now);
  }

  /** The steps for all that no longer has to wait. With `isLast`, nothing waits. */
  release(now: number, isLast = false): Release[] {
    const { state } = this;
    const inputs = [...this.#inputs.values()];
    const releases = this.#prompt.splice(0);
    this.#alignSkews(inputs);
    // Before a source's first entry its watermark only stands in, and may yet go back.
    const hasBegun =
      state.watermark !== undefined || inputs.some(({ held }) => held.some((one) => one.entries.length > 0));
    const watermark = hasBegun ? Math.max(this.#least(now), this.#overflow(inputs)) : -Infinity;
    const { lost } = state;
    if (lost && lost.to <= watermark) {
      releases.push(this.#advance(lost.to), { entries: [], step: { gap: { ...lost, lossy: true }, skew: state.skew } });
      state.lost = undefined;
    }
    const last = this.#advance(watermark, isLast);
    if (now - this.#tickedAt >= 0.9 * SECOND) {
      last.step.tick = true;
      this.#tickedAt = now;
    }
    this.#backfill = undefined;
    return [...releases, last];
  }

  /** The batches that have been used up since the last call. */
  takeSpent(): [source: string, seq: number][] {
    return this.#spent.splice(0);
  }

  /** Waits are extended at once. Where lines were lost they are dropped later, once those opened in the gap are known. */
  #addGap({ lossy, ...gap }: Gap): void {
    this.#prompt.push({ entries: [], step: { gap, skew: this.state.skew } });
    if (lossy) this.state.lost = widen(this.state.lost, gap);
  }

  /** Moves the watermark on to `time`, and releases what is older. */
  #advance(time: number, takesAll = false): Release {
    const { state } = this;
    if (time > (state.watermark ?? -Infinity)) state.watermark = time;
    const { watermark, skew } = state;
    const taken = [...this.#inputs.values()].map((input) =>
      this.#take(input, takesAll ? Infinity : (watermark ?? -Infinity)),
    );
    const entries = ([] as Entry[]).concat(...taken).sort(byTime);
    const step: Step = { watermark, skew, backfill: this.#backfill };
    if (entries.length === 0) return { entries, step };
    return {
      entries,
      step: {
        ...step,
        disorderMillis: 0,
        firstTime: timeOf(entries[0]!) + skew,
        newestTime: timeOf(entries.at(-1)!) + skew,
      },
    };
  }

  #move(input: Input, { watermark = -Infinity, skew }: Pick<Batch, 'watermark' | 'skew'>, now: number): void {
    input.state.base ??= skew - this.state.skew;
    input.skew = skew;
    if (watermark !== input.watermark) input.movedAt = now;
    input.watermark = watermark;
  }

  /** The least watermark of the inputs that are waited for. If all have stalled, that is all of them. */
  #least(now: number): number {
    const inputs = [...this.#inputs.values()];
    const isMoving = ({ source }: Input) => !this.isStalled(source, now);
    const awaited = inputs.some(isMoving) ? inputs.filter((one) => one.isIndispensable || isMoving(one)) : inputs;
    return Math.min(...awaited.map(watermarkOf));
  }

  /** Where too many entries wait: a watermark that releases about half of them. */
  #overflow(inputs: Input[]): number {
    let count = 0;
    for (const { held } of inputs) for (const { entries, next } of held) count += entries.length - next;
    if (count <= MOST_HELD) return -Infinity;
    const times = inputs.flatMap(({ held, state }) =>
      held.flatMap(({ entries, next }) => entries.slice(next).map((entry) => timeOf(entry) - state.base!)),
    );
    return Float64Array.from(times).sort()[count >> 1]! + 1;
  }

  /**
   * Each input takes up a step of the wall clock in its skew when it notices the step, and meanwhile their times go on
   * evenly. Once all have, a skew that only some took up, as for a wrong time zone, moves the others' times forward.
   */
  #alignSkews(inputs: Input[]): void {
    const wallTimes = inputs.map(({ wallTime }) => wallTime ?? Number.NaN);
    if (!(Math.max(...wallTimes) - Math.min(...wallTimes) <= SAME_CLOCK_MILLIS)) return;
    const skew = Math.max(...inputs.map((input) => input.skew! - input.state.base!));
    for (const input of inputs) input.state.base = input.skew! - skew;
    this.state.skew = skew;
  }

  /** Removes an input's entries that are older than `until`. */
  #take(input: Input, until: number): Entry[] {
    const { state, source } = input;
    const bound = Math.max(state.until ?? -Infinity, until + (state.base ?? -Infinity));
    if (Number.isFinite(bound)) state.until = bound;
    const taken: Entry[] = [];
    input.held = input.held.filter((batch) => {
      const { entries } = batch;
      while (batch.next < entries.length && timeOf(entries[batch.next]!) < bound)
        taken.push(this.#rebased(entries[batch.next++]!, input));
      if (batch.next === entries.length) this.#spent.push([source, batch.seq]);
      return batch.next < entries.length;
    });
    return taken;
  }

  /** The derived source's engine adds its own skew to an entry's offset. */
  #rebased(entry: Entry, { state }: Input): Entry {
    entry.offset = (entry.offset ?? 0) - state.base! - this.state.skew;
    return entry;
  }
}

/** By the derived source's time. */
function watermarkOf({ watermark, state }: Input): number {
  return watermark - (state.base ?? 0);
}
