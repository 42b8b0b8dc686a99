import type { ReadEpoch } from '@logbuddy/protocol';
import { SenderClocks, spanOf, type TimeReport } from '@logbuddy/time';

/** Does for the entries that gRPC clients push what a reader's `Timing` does for those that it reads. */
export class PushTiming {
  readonly #senders: SenderClocks;
  /** The wall clock less `performance.now()`, as of the last report of the source's reader. */
  #difference = Date.now() - performance.now();

  constructor(disorderMillis: number) {
    this.#senders = new SenderClocks(disorderMillis);
  }

  /** The wall clock of the source's reader. The watermark goes by that one, and hears of its steps from the reader. */
  now(): number {
    return Math.round(performance.now() + this.#difference);
  }

  noteReaderEpoch({ stepMillis, wallTime }: TimeReport): void {
    this.#difference = wallTime - performance.now();
    if (stepMillis) this.#senders.step(stepMillis, wallTime);
  }

  /** Gives the epoch's entries their offsets, and completes its report. */
  observe(epoch: ReadEpoch): ReadEpoch {
    const { entries, firstTime, newestTime, wallTime: now } = epoch;
    epoch.pushed = true;
    if (firstTime === undefined) return epoch;
    const all = [{ time: firstTime, offset: 0 }, ...entries, { time: newestTime!, offset: 0 }];
    this.#senders.observe('gRPC clients', all, { now, since: now, mayBeSteady: true }, epoch);
    const { from, to } = spanOf(all.map(({ time, offset = 0 }) => ({ time: time + offset })));
    return Object.assign(epoch, { firstTime: from, newestTime: to });
  }
}
