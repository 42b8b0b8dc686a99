import type { Json } from '@logbuddy/base';
import type { Job, ShareEpoch } from '@logbuddy/protocol';
import { AHEAD, aheadIn, MergeBuffer } from './held.ts';

/** A reader that is this far ahead waits. */
const ROOM = { batches: 64, bytes: 4 << 20 };
/** A broker's answer that is older than this moves no horizon. */
const HISTORY_MILLIS = 10_000;

/** How far one reader has come. */
interface Stream {
  /** The newest time in its last epoch that had any. */
  frontier: number;
  /** What it sends from now on is no older than this, but for the source's own disorder. */
  horizon: number;
  /** All that was written to its share before this moment has come. */
  clearAt: number;
  behind: boolean;
}

/**
 * Merges by time the epochs of readers that share a source, as one reader merges its parts. An entry is held until each
 * other reader has read past its time, or has been at its end since it came.
 *
 * The clock goes only by what a broker has confirmed. With each epoch a reader says: "of all that had been written at that moment,
 * I have sent everything up to this time". What is written later is newer than any entry that had come by that moment.
 * The lower of the two is its horizon, and the clock follows the lowest horizon.
 */
export class Merge {
  /** Some partition has no reader. */
  hasOrphans = true;
  #held!: MergeBuffer;
  /** The engine has had entries up to `time` before their turn, and the merge has come to `reached` since. */
  #ahead: { time: number; reached: number } | undefined;
  #streams = new Map<string, Stream>();
  /** Each moment at which entries came, and the newest time until then. */
  #history: { at: number; newest: number }[] = [];
  #behindAt = -Infinity;
  #idleFrom = -Infinity;

  /** Goes on from what the store holds. After a failed commit, this object is ahead of that. */
  load(positions: Record<string, Json>, job: Job, now: number): void {
    this.#held = new MergeBuffer(positions, job, job.plan.fields, now);
    const time = aheadIn(positions);
    this.#ahead = time === undefined ? undefined : { time, reached: 0 };
  }

  /** `stream` names a reader from its opening of the source to its next. */
  join(stream: string): void {
    this.#streams.set(stream, { frontier: -Infinity, horizon: -Infinity, clearAt: -Infinity, behind: true });
  }

  leave(stream: string): void {
    this.#streams.delete(stream);
  }

  hasRoom(stream: string): boolean {
    const { batches = 0, bytes = 0, head = -Infinity } = this.#held.of(stream) ?? {};
    // A reader that waits says nothing more, so it should first have vouched for the time that the others must reach.
    const rooms = this.#streams.get(stream)!.horizon < head ? 4 : 1;
    return batches < rooms * ROOM.batches && bytes < rooms * ROOM.bytes;
  }

  /** Streams that have ended hold a whole `ROOM` between them. Each rebalance would otherwise add another. */
  get isFull(): boolean {
    const left = this.#held.streams.flatMap((stream) => (this.#streams.has(stream) ? [] : this.#held.of(stream)!));
    return (['batches', 'bytes'] as const).some((what) => left.reduce((sum, one) => sum + one[what], 0) >= ROOM[what]);
  }

  /** `knownAt` is the moment that the epoch speaks of. Returns the epoch to commit. */
  add(stream: string, epoch: ShareEpoch, knownAt: number, now: number): ShareEpoch {
    const own = this.#streams.get(stream)!;
    const { newestTime, wallTime, drained } = epoch;
    if (own.behind || !drained) this.#behindAt = now;
    if (own.behind || epoch.idleMillis === 0) this.#idleFrom = now;
    own.behind = !drained;
    const then = this.#history.findLast(({ at }) => at <= knownAt);
    if (then)
      own.horizon = Math.max(own.horizon, Math.min(then.newest, drained ? Infinity : (newestTime ?? -Infinity)));
    if (drained) own.clearAt = Math.max(own.clearAt, knownAt);

    const isAlone = this.#streams.size === 1 && !this.hasOrphans && this.#held.isEmpty;
    if (newestTime !== undefined) {
      own.frontier = newestTime;
      // An entry that is dated ahead says nothing of what is written next.
      const newest = Math.max(Math.min(newestTime, wallTime), this.#history.at(-1)?.newest ?? -Infinity);
      this.#history.push({ at: now, newest });
      if (!isAlone) this.#held.add(stream, epoch, now);
      while (this.#history[1] && this.#history[1].at < now - HISTORY_MILLIS) this.#history.shift();
    }
    const merged = isAlone ? epoch : this.#held.release(epoch, (at) => this.#limitFor(at));
    return this.#catchUp({ ...merged, ...this.#times(epoch, now) });
  }

  /** An engine that is ahead would move its clock to the horizon at once, past the very entries of this epoch. */
  #catchUp(epoch: ShareEpoch): ShareEpoch {
    const ahead = this.#ahead;
    if (!ahead) return epoch;
    if (ahead.reached >= ahead.time || (this.#isSettled && epoch.newestTime === undefined)) {
      this.#ahead = undefined;
      return { ...epoch, positions: { ...epoch.positions, [AHEAD]: null } };
    }
    const horizon = Math.min(epoch.horizon!, ahead.reached);
    ahead.reached = Math.max(ahead.reached, epoch.newestTime ?? 0);
    return { ...epoch, horizon };
  }

  /** Every reader has been at its end since the last entry came. */
  get #isSettled(): boolean {
    return this.#held.isEmpty && this.#least('clearAt') > (this.#history.at(-1)?.at ?? -Infinity);
  }

  #limitFor(at: number): number {
    if (this.hasOrphans) return -Infinity;
    const silent = [...this.#streams].filter(([stream, { clearAt }]) => clearAt < at && !this.#held.of(stream));
    return Math.min(...silent.map(([, { frontier }]) => frontier));
  }

  #times({ reach, wallTime }: ShareEpoch, now: number): Pick<ShareEpoch, 'reach' | 'idleMillis' | 'horizon'> {
    const clearAt = this.#least('clearAt');
    if (clearAt < this.#behindAt) reach = 'behind';
    if (!this.#isSettled) return { reach, idleMillis: 0, horizon: Math.max(0, this.#least('horizon')) };
    const idleMillis = Math.max(0, Math.floor(clearAt - this.#idleFrom));
    this.#idleFrom += idleMillis;
    return { reach, idleMillis, horizon: Math.floor(wallTime - (now - clearAt)) };
  }

  #least(what: 'horizon' | 'clearAt'): number {
    return this.hasOrphans ? -Infinity : Math.min(...[...this.#streams.values()].map((one) => one[what]));
  }
}
