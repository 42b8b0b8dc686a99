import type { Span } from './spans.ts';

/** A time in which LogBuddy was asleep, or was not listening to a source that cannot be read again. */
export interface Gap extends Span {
  /** Lines may have been lost in it, so an open wait cannot tell whether its end came. */
  lossy?: boolean;
}

const MOST_GAPS = 100;

/** A source's latest gaps, oldest first. A lack of matches during one means nothing. */
export class Gaps {
  readonly list: Span[];

  constructor(saved: Span[] = []) {
    this.list = saved;
  }

  add({ from, to }: Span): void {
    let merged = { from, to };
    while (this.list.length > 0 && this.list.at(-1)!.to >= merged.from) {
      const last = this.list.pop()!;
      merged = { from: Math.min(last.from, merged.from), to: Math.max(last.to, merged.to) };
    }
    if (this.list.push(merged) > MOST_GAPS) this.list.shift();
  }

  /** When a wait of `millis` that began at `since` is over, not counting the time in gaps. */
  endOfWait(since: number, millis: number): number {
    let end = since + millis;
    for (const { from, to } of this.list) if (to > since && from <= end) end += to - Math.max(from, since);
    return end;
  }

  /** The share of the time between `from` and `to` that is outside gaps, from 0 to 1. */
  coverage(from: number, to: number): number {
    let missed = 0;
    for (const gap of this.list) missed += Math.max(0, Math.min(gap.to, to) - Math.max(gap.from, from));
    return 1 - missed / (to - from);
  }

  /** The end of the gap that `time` is in; `time` itself where it is in none. */
  endAround(time: number): number {
    return this.list.find(({ from, to }) => from <= time && time < to)?.to ?? time;
  }
}
