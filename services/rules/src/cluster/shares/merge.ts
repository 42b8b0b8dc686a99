import type { SentEpoch } from '@logbuddy/protocol';
import { NO_TIME } from '@logbuddy/time';

/** How far one reader may run ahead of the slowest before it must wait. */
const ROOM = { epochs: 64, bytes: 4 << 20 };
/** How far all readers together may run ahead of the slowest. */
const TOTAL_BYTES = 32 << 20;
/** How long arrivals are remembered. A broker's answer that is older than this cannot move the watermark. */
const HISTORY_MILLIS = 10_000;

/** How far one reader has come. Moments are by this process's monotonic clock. */
interface Reader {
  /** An event time. Of what its partitions held when it read them, it has sent every entry that is older. */
  sentUntil: number;
  /** An event time. It will send no older entry, except for the source's own disorder. */
  readUntil: number;
  /** All that was written to its partitions before this moment has arrived. Undefined while it is behind. */
  caughtUpAt: number | undefined;
}

/**
 * Merges the time reports of the readers that share a source, as one reader merges those of its parts. The entries
 * themselves are passed on at once, and wait in the engine for the watermark.
 *
 * The watermark goes only by what a broker has confirmed. With each epoch a reader says: "of all that had been written at
 * that moment, I have sent everything up to this time". What is written after that moment is newer than any entry that had
 * come by then. The lower of the two times is how far that reader has come, and the source has come as far as the slowest.
 */
export class ShareMerge {
  /** Some partition has no reader. */
  hasOrphans = true;
  /** By token. */
  readonly #readers = new Map<string, Reader>();
  /** Each moment at which entries arrived, with the newest event time seen until then. */
  readonly #history: { at: number; newest: number }[] = [];
  /** The epochs with entries that are ahead of the slowest reader. */
  #ahead: { token: string; newest: number; bytes: number }[] = [];

  join(token: string): void {
    this.#readers.set(token, { sentUntil: NO_TIME, readUntil: NO_TIME, caughtUpAt: undefined });
  }

  leave(token: string): void {
    this.#readers.delete(token);
  }

  /** Whether a reader may send more entries. The slowest always may, since all the others wait for it. */
  hasRoom(token: string): boolean {
    if (!this.hasOrphans && completeUntilOf(this.#readers.get(token)!) <= this.#least(completeUntilOf)) return true;
    // The epochs of readers that have left count against every reader, so that rebalances cannot grow the backlog.
    const own = this.#ahead.filter((epoch) => epoch.token === token || !this.#readers.has(epoch.token));
    const bytesOf = (epochs: typeof own) => epochs.reduce((sum, { bytes }) => sum + bytes, 0);
    return own.length < ROOM.epochs && bytesOf(own) < ROOM.bytes && bytesOf(this.#ahead) < TOTAL_BYTES;
  }

  /**
   * Returns the epoch with the whole source's time report in place of its reader's. `knownAt` is the moment at which the
   * broker confirmed the reader's progress, `now` is the present moment, and `wallTime` is the present on the wall clock.
   */
  add(
    token: string,
    epoch: SentEpoch,
    bytes: number,
    { knownAt, now, wallTime }: Record<'knownAt' | 'now' | 'wallTime', number>,
  ): SentEpoch {
    const reader = this.#readers.get(token)!;
    const { newestTime, drained } = epoch;
    reader.sentUntil = Math.max(reader.sentUntil, (drained ? newestTime : epoch.readUntil) ?? NO_TIME);
    const then = this.#history.findLast(({ at }) => at <= knownAt);
    if (then)
      reader.readUntil = Math.max(reader.readUntil, Math.min(then.newest, drained ? Infinity : reader.sentUntil));
    const isCaughtUp = drained && epoch.caughtUpAt !== undefined && knownAt > -Infinity;
    // A partition with an open transaction leaves the reader caught up only as of a while ago.
    reader.caughtUpAt = isCaughtUp ? Math.min(knownAt, now - (epoch.wallTime - epoch.caughtUpAt!)) : undefined;

    if (newestTime !== undefined) {
      // An entry that is dated ahead says nothing of what is written next.
      this.#history.push({
        at: now,
        newest: Math.max(Math.min(newestTime, wallTime), this.#history.at(-1)?.newest ?? NO_TIME),
      });
      while (this.#history[1] && this.#history[1].at < now - HISTORY_MILLIS) this.#history.shift();
      if (bytes > 0) this.#ahead.push({ token, newest: newestTime, bytes });
    }
    const completeUntil = this.#least(completeUntilOf);
    const caughtUpAt = this.#least((one) => one.caughtUpAt ?? NO_TIME);
    const isAlone = this.#readers.size === 1 && !this.hasOrphans;
    this.#ahead = this.#ahead.filter(({ newest }) => newest > completeUntil);
    return {
      ...epoch,
      wallTime,
      readUntil: this.#least((one) => one.readUntil),
      completeUntil: isAlone && this.#ahead.every((one) => one.token === token) && drained ? undefined : completeUntil,
      caughtUpAt: caughtUpAt === NO_TIME ? undefined : Math.floor(wallTime - (now - caughtUpAt)),
    };
  }

  #least(timeOf: (reader: Reader) => number): number {
    return this.hasOrphans ? NO_TIME : Math.min(...[...this.#readers.values()].map(timeOf));
  }
}

/** An alert that decides on arrival need not wait for a broker to confirm the entries that a reader has itself sent. */
function completeUntilOf({ sentUntil, readUntil }: Reader): number {
  return Math.max(sentUntil, readUntil);
}
