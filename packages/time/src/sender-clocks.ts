import { assignOffsets, type BacklogOffsets } from './backlog-offsets.ts';
import { MAX_AHEAD, MAX_DELAY, MINUTE, roundOffset, SECOND } from './limits.ts';
import type { Timed, TimeReport } from './report.ts';
import { runsOf, type Span, spanOf, widen } from './spans.ts';

/** One clock among a part's senders: the offset for its entries, and its newest entry's time without that offset. */
export type SenderClock = [offset: number, newest: number];

/** A run of old entries that may come from a clock that is steadily behind. */
interface Suspect extends Span {
  /** When the run was first seen: how old its newest entry was, and that entry's time. */
  age: number;
  firstNewest: number;
}

interface PartClocks {
  clocks: SenderClock[];
  suspects: Suspect[];
}

/** When a batch of entries arrived. */
export interface Arrival {
  now: number;
  /** The source was last read to its end at this wall time. Undefined in a reader's first backlog. */
  since: number | undefined;
  /** False where the entries' ages say nothing of a sender's clock: a table's rows, or the lines of a file that turned up. */
  mayBeSteady: boolean;
  /** The address of the sender of an entry with this time, where the part has several. */
  senderAt?(time: number): string | undefined;
}

/** The ages of entries are exact enough to compare only where the source was at its end this recently. */
const FRESH_MILLIS = 3 * SECOND;
/** A clock is steadily behind once it has run for `STEADY_MILLIS` with the ages of its entries within the tolerance. */
const STEADY_MILLIS = 3 * SECOND;
const TOLERANCE = { least: 1.2 * SECOND, share: 0.05, most: MINUTE };
const MOST = { parts: 10_000, clocks: 32 };

const NO_CLOCKS: readonly SenderClock[] = [];

/**
 * Compares the times of a live source's entries with their arrival. A sender that is a little behind, or writes in
 * bursts, is reported as a lag, for which the watermark waits. One that is steadily far behind, or far ahead, as with a
 * wrong time zone, has its entries given an offset that brings them to the present and keeps their spacing.
 *
 * Senders are told apart by their clocks alone, so they may share a file or a port.
 */
export class SenderClocks {
  readonly #disorder: number;
  /** By a part's label, such as its path, which a rotation does not change. Empty while every clock is right. */
  readonly #parts = new Map<string, PartClocks>();
  /** Each offset that any part has had, with its newest time: a new part is likely to have the same senders. */
  readonly #knownOffsets = new Map<number, number>();

  constructor(disorderMillis: number) {
    this.#disorder = disorderMillis;
  }

  /** What must be committed with the part's position; undefined where all its senders' clocks are right. */
  save(part: string): SenderClock[] | undefined {
    const clocks = this.#parts.get(part)?.clocks;
    return clocks?.some(([offset]) => offset !== 0) ? clocks.map(([offset, newest]) => [offset, newest]) : undefined;
  }

  restore(part: string, clocks: SenderClock[]): void {
    for (const [offset, newest] of clocks) this.#advanceClock(this.#partOf(part), offset, newest);
  }

  /** A new part starts with the clocks of the others, as a file does after a rotation. */
  inherit(part: string): void {
    if (!this.#parts.has(part) && [...this.#knownOffsets.keys()].some(Boolean))
      this.restore(part, [...this.#knownOffsets]);
  }

  /** The wall clock has stepped to `now`. Each sender's clock has either stepped with it, or is now off by that much. */
  step(millis: number, now: number): void {
    // A sender whose clock has not stepped needs an offset that is larger by the step.
    for (const [offset] of [[0], ...this.#knownOffsets]) {
      if (Math.abs(offset! + millis) > MAX_AHEAD) this.#knownOffsets.set(offset! + millis, now - millis - offset!);
    }
    if (Math.abs(millis) <= MAX_DELAY) return;
    // Which senders have stepped is not known yet, so each clock becomes two.
    for (const part of this.#parts.values()) {
      for (const [offset, newest] of part.clocks.splice(0)) {
        this.#advanceClock(part, offset, newest + millis);
        this.#advanceClock(part, Math.abs(offset + millis) > MAX_AHEAD ? offset + millis : 0, newest);
      }
    }
  }

  /**
   * Sets the offsets of a batch of a file's backlog, from those that `findOffsets` has found for it. The live entries
   * that follow carry on with the same clocks.
   */
  observeBacklog(
    part: string,
    entries: readonly Timed[],
    backlog: BacklogOffsets,
    now: number,
    report: TimeReport,
  ): void {
    const { offsets, lagMillis = 0 } = backlog;
    if (lagMillis > this.#disorder) report.lags = [...(report.lags ?? []), { part, millis: lagMillis, spanMillis: 0 }];
    if (!offsets.some(Boolean)) return;
    assignOffsets(entries, backlog, now);
    for (const offset of offsets) {
      const { to } = spanOf(entries.filter((entry) => entry.offset === offset));
      if (to > -Infinity && to + offset <= now + MAX_AHEAD) this.#noteOffset(part, part, offset, to, report);
    }
  }

  /** Sets the offsets of a batch of one part's entries, and adds what they show to `report`. */
  observe(part: string, entries: readonly Timed[], arrival: Arrival, report: TimeReport): void {
    const { now, since } = arrival;
    if (entries.length === 0 || (since === undefined && !this.#parts.has(part))) return;
    const all = spanOf(entries);
    const isPrompt = since !== undefined && all.from >= since - MAX_DELAY && all.to <= now + MAX_AHEAD;
    const isFresh = since !== undefined && now - since <= FRESH_MILLIS;
    if (isPrompt && (isFresh || !this.#parts.has(part))) {
      this.#notePrompt(part, all, arrival, report);
      return;
    }
    const runs = runsOf(entries.map(({ time }) => time));
    const offsets = runs.map((run) => ({ ...run, offset: this.#offsetOf(part, run, arrival, report) }));
    if (offsets.every(({ offset }) => offset === 0)) return;
    for (const entry of entries) {
      entry.offset = offsets.find(({ from, to }) => entry.time >= from && entry.time <= to)!.offset;
    }
  }

  /** Finds the offset of one run of entries, 0 where it has none, and reports the run's offset or lag. */
  #offsetOf(part: string, run: Span, arrival: Arrival, report: TimeReport): number {
    const { now, since } = arrival;
    const age = now - run.to;
    const isFresh = since !== undefined && now - since <= FRESH_MILLIS;
    const fits = (offset: number) => fitsAge(offset, age);
    // The first of these that fits the run is taken: a right clock, a clock that this part has, one that another part has,
    // and a new clock that is ahead.
    let offset = isFresh && fits(0) ? 0 : this.#continuedOffset(part, run, now);
    if (offset === undefined && isFresh) offset = [...this.#knownOffsets.keys()].find(fits);
    if (offset === undefined && since !== undefined && age < -MAX_AHEAD) offset = roundOffset(age);
    // Last, a new clock that is behind. That may be a known one which has fallen back, as when its machine was paused.
    if (isFresh && arrival.mayBeSteady && (offset === undefined || !fits(offset)))
      offset = this.#steadyOffset(part, { ...run, offset }, arrival, report) ?? offset;

    if (offset) {
      this.#noteOffset(part, nameOf(part, run, arrival), offset, run.to, report);
      this.#noteLag(part, run, arrival, report, offset);
    } else if (offset === 0 || fits(0)) this.#notePrompt(part, run, arrival, report);
    else this.#noteLag(part, run, arrival, report);
    return offset ?? 0;
  }

  /** The offset of the part's clock that this run carries on from, if any. */
  #continuedOffset(part: string, { from, to }: Span, now: number): number | undefined {
    let best: SenderClock | undefined;
    for (const clock of this.#parts.get(part)?.clocks ?? NO_CLOCKS) {
      const [offset, newest] = clock;
      if (from < newest - MAX_DELAY || to + offset > now + MAX_AHEAD) continue;
      if (!best || Math.abs(from - newest) < Math.abs(from - best[1])) best = clock;
    }
    return best?.[0];
  }

  /**
   * Tells a clock that is behind from a queue that drains: the clock's entries keep the same age as they come, while the
   * queue's get younger. Returns the offset once the age has stayed the same for `STEADY_MILLIS`.
   */
  #steadyOffset(
    part: string,
    run: Span & { offset?: number },
    arrival: Arrival,
    report: TimeReport,
  ): number | undefined {
    const age = arrival.now - run.to;
    const { suspects } = this.#partOf(part);
    const suspect = suspects.find((one) => {
      const tolerance = Math.max(TOLERANCE.least, TOLERANCE.share * (run.to - one.firstNewest));
      return Math.abs(age - one.age) <= Math.min(tolerance, TOLERANCE.most);
    });
    if (!suspect) {
      if (suspects.push({ from: run.from, to: run.to, age, firstNewest: run.to }) > MOST.clocks) suspects.shift();
      return undefined;
    }
    if (run.to - suspect.firstNewest < STEADY_MILLIS) {
      suspect.from = Math.min(suspect.from, run.from);
      suspect.to = Math.max(suspect.to, run.to);
      return undefined;
    }
    suspects.splice(suspects.indexOf(suspect), 1);
    const millis = roundOffset(Math.min(age, suspect.age));
    report.offsets ??= [];
    const earlier = run.offset ? undefined : this.#spanWithout(millis, suspect);
    report.offsets.push({ part: nameOf(part, run, arrival), millis, earlier });
    return millis;
  }

  /**
   * The times of the entries that went out before this offset was found. From now on every part takes it where it fits, so
   * their recent runs that it fits belong to the span too.
   */
  #spanWithout(offset: number, { from, to }: Suspect): Span {
    let span = { from, to };
    for (const { suspects } of this.#parts.values()) {
      for (const other of suspects) {
        if (fitsAge(offset, other.age) && other.to >= to - MAX_DELAY) span = widen(span, other);
      }
    }
    return span;
  }

  /** Advances one of a part's clocks to `newest`, and reports its offset under the sender's `name`. */
  #noteOffset(part: string, name: string, offset: number, newest: number, report: TimeReport): void {
    this.#advanceClock(this.#partOf(part), offset, newest);
    if (offset === 0 || report.offsets?.some((one) => one.part === name && one.millis === offset)) return;
    report.offsets ??= [];
    report.offsets.push({ part: name, millis: offset });
  }

  #notePrompt(part: string, run: Span, arrival: Arrival, report: TimeReport): void {
    if (this.#knownOffsets.size > 0) this.#advanceClock(this.#partOf(part), 0, run.to);
    this.#noteLag(part, run, arrival, report);
  }

  #noteLag(part: string, run: Span, arrival: Arrival, report: TimeReport, offset = 0): void {
    // The age is taken at `since`, because the time for which the reader was away or behind is not the sender's lag.
    const millis = (arrival.since ?? -Infinity) - run.from - offset;
    if (millis <= this.#disorder) return;
    report.lags ??= [];
    report.lags.push({ part: nameOf(part, run, arrival), millis, spanMillis: run.to - run.from });
  }

  #advanceClock({ clocks }: PartClocks, offset: number, newest: number): void {
    const clock = clocks.find((one) => one[0] === offset);
    if (clock) clock[1] = Math.max(clock[1], newest);
    else if (clocks.push([offset, newest]) > MOST.clocks) clocks.shift();
    this.#knownOffsets.set(offset, Math.max(newest, this.#knownOffsets.get(offset) ?? newest));
    if (this.#knownOffsets.size > MOST.clocks) this.#knownOffsets.delete(this.#knownOffsets.keys().next().value!);
  }

  #partOf(part: string): PartClocks {
    if (!this.#parts.has(part)) {
      if (this.#parts.size >= MOST.parts) this.#parts.delete(this.#parts.keys().next().value!);
      this.#parts.set(part, { clocks: [], suspects: [] });
    }
    return this.#parts.get(part)!;
  }
}

const fitsAge = (offset: number, age: number) => age - offset >= -MAX_AHEAD && age - offset <= MAX_DELAY;
const nameOf = (part: string, { from }: Span, { senderAt }: Arrival) => senderAt?.(from) ?? part;
