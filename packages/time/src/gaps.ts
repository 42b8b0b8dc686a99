import { type Span, widen } from './spans.ts';

/** A time in which LogBuddy was asleep, or was not listening to a source that cannot be read again. */
export interface Gap extends Span {
  /** The longest lag at that time. A sender that lags missed the same length of lines, from up to this much earlier. */
  lagMillis?: number;
  /** Lines may have been lost in it, so an open wait cannot tell whether its end came. */
  lossy?: boolean;
}

const MOST_GAPS = 100;

/** A source's latest gaps, oldest first. A lack of matches during one means nothing. */
export class Gaps {
  readonly list: Gap[];

  constructor(saved: Gap[] = []) {
    this.list = saved;
  }

  add({ from, to, lagMillis }: Gap): void {
    const merged: Gap = { from, to, lagMillis };
    while (this.list.length > 0 && this.list.at(-1)!.to >= merged.from) {
      const last = this.list.pop()!;
      Object.assign(merged, widen(last, merged));
      merged.lagMillis = Math.max(last.lagMillis ?? 0, merged.lagMillis ?? 0) || undefined;
    }
    if (this.list.push(merged) > MOST_GAPS) this.list.shift();
  }

  /** When a wait of `millis` that began at `since` is over, not counting the time in gaps. */
  endOfWait(since: number, millis: number): number {
    let end = since + millis;
    for (const { from, to } of this.list) if (to > since && from <= end) end += to - Math.max(from, since);
    return end;
  }

  /** The least share of any sender's lines between `from` and `to` that gaps have left to be seen, from 0 to 1. */
  coverage(from: number, to: number): number {
    let missed = 0;
    for (const gap of this.list) {
      const overlap = Math.min(gap.to, to) - Math.max(gap.from - (gap.lagMillis ?? 0), from);
      missed += Math.max(0, Math.min(overlap, gap.to - gap.from));
    }
    return Math.max(0, 1 - missed / (to - from));
  }

  /** The end of the gap that `time` is in; `time` itself where it is in none. */
  endAround(time: number): number {
    return this.list.find(({ from, to }) => from <= time && time < to)?.to ?? time;
  }
}
