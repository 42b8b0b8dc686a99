import { compileMatcher, type Entry } from '@logbuddy/checks';
import { ORIGIN, type Plan, type Threshold } from '@logbuddy/protocol';

/**
 * Which of a source's entries this reader sees in time order. `all`: every one, as at a first start. `fromNow`: every one
 * after an earlier reader's. `some`: other readers have the rest, or they come in no order.
 */
export type Coverage = 'all' | 'fromNow' | 'some';

const CELLS = 1 << 19;
/** A count is one byte. */
const MOST_COUNT = 255;
/** A new period clears every cell, so in a sparse backlog a period lasts until it has had this many entries. */
const LEAST_ENTRIES_A_PERIOD = 8192;

/**
 * Counts each group's entries roughly, to tell which groups are still far below a threshold. Groups share cells by hash,
 * and the counts are kept for two periods of at least a window each, so it may count too many and never too few.
 */
class CountSketch {
  #slots: number[];
  #repeatsSlot: number;
  #linesFrom: number;
  #period: number;
  /** Two counts a cell: this period's at index `#current`, which is 0 or 1, and the last period's at the other index. */
  #counts = new Uint8Array(2 * CELLS);
  #current = 0;
  #endsAt = -Infinity;
  #entriesLeft = 0;
  /** Takes the values of the loop that fetches cells ahead, which V8 would otherwise remove. */
  #read = 0;

  constructor({ groupBy, linesFrom, windowMillis }: Threshold, fields: string[], disorder: number, seesAll: boolean) {
    this.#slots = groupBy.map((field) => fields.indexOf(field));
    this.#repeatsSlot = fields.indexOf('_repeats');
    this.#linesFrom = Math.min(linesFrom, MOST_COUNT);
    this.#period = windowMillis + 2 * disorder;
    // Until a window has passed, any group may have matches that an earlier reader sent.
    if (!seesAll) this.#counts.fill(MOST_COUNT);
  }

  /** Counts the entries, and sets `wanted` for each whose group may be near the threshold. */
  add(entries: Entry[], wanted: Uint8Array): void {
    const counts = this.#counts;
    const cells = entries.map((entry) => this.#cellOf(entry));
    // In a loop this tight, the processor waits for many cells' memory at once.
    for (let i = 0; i < cells.length; i++) this.#read |= counts[cells[i]!]!;
    for (let i = 0; i < entries.length; i++) {
      if (--this.#entriesLeft < 0 && entries[i]!.time >= this.#endsAt) this.#beginPeriod(entries[i]!.time);
      const at = cells[i]! + this.#current;
      const repeats = this.#repeatsSlot < 0 ? undefined : entries[i]!.values[this.#repeatsSlot];
      const count = Math.min(counts[at]! + (repeats === undefined ? 1 : Number(repeats)), MOST_COUNT);
      counts[at] = count;
      if (count + counts[at ^ 1]! >= this.#linesFrom) wanted[i] = 1;
    }
  }

  #beginPeriod(time: number): void {
    this.#endsAt = time + this.#period;
    this.#entriesLeft = LEAST_ENTRIES_A_PERIOD;
    this.#current ^= 1;
    for (let at = this.#current; at < this.#counts.length; at += 2) this.#counts[at] = 0;
  }

  #cellOf({ values }: Entry): number {
    let hash = 0x811c9dc5 | 0;
    for (const slot of this.#slots) {
      const text = values[slot] ?? '';
      for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
      hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
    }
    return 2 * (hash >>> 13);
  }
}

/** One threshold for each way of grouping, as low and as long as any of them, since a sketch counts every entry. */
function merged(thresholds: Threshold[]): Threshold[] {
  const byGrouping = new Map<string, Threshold>();
  for (const threshold of thresholds) {
    const key = JSON.stringify(threshold.groupBy);
    const { linesFrom, windowMillis } = byGrouping.get(key) ?? threshold;
    byGrouping.set(key, {
      ...threshold,
      linesFrom: Math.min(linesFrom, threshold.linesFrom),
      windowMillis: Math.max(windowMillis, threshold.windowMillis),
    });
  }
  return [...byGrouping.values()];
}

/** Takes the raw line out of entries that no notification can show. Lines are most of what would be sent. */
export function lineDropper(plan: Plan, disorder: number, coverage: Coverage): (entries: Entry[]) => void {
  if (!plan.lines || (coverage === 'some' && plan.lines.thresholds.length > 0)) return () => {};
  const slot = plan.fields.indexOf('plainText');
  const originSlot = plan.fields.indexOf(ORIGIN);
  const isShown = plan.lines.checks.length > 0 ? compileMatcher(plan.lines.checks, plan.fields) : undefined;
  const sketches = merged(plan.lines.thresholds).map(
    (threshold) => new CountSketch(threshold, plan.fields, disorder, coverage === 'all'),
  );
  return (entries) => {
    const wanted = new Uint8Array(entries.length);
    for (const sketch of sketches) sketch.add(entries, wanted);
    for (let i = 0; i < entries.length; i++) {
      if (wanted[i] || isShown?.(entries[i]!).length) continue;
      entries[i]!.values[slot] = undefined;
      if (originSlot >= 0) entries[i]!.values[originSlot] = undefined;
    }
  };
}
