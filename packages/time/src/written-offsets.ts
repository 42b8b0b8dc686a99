// The offsets of a file's senders, found before its backlog is read. A backlog has no arrival times to compare with, but
// the file's last lines can be compared with the time at which it was last written.
import { FURTHEST_ZONE, MAX_AHEAD, MAX_DELAY, roundOffset, SECOND, zoneNear } from './limits.ts';
import { runsOf, type Span, type Timed } from './report.ts';

/** The end of a file that is about to be read. */
export interface Tail {
  /** The times of its last entries, in the order in which they were written. */
  times: number[];
  createdAt: number;
  writtenAt: number;
}

/** A file that was written within this time of its creation is a copy, whose times say nothing of its senders. */
const COPY_MILLIS = 10 * SECOND;
/** A line is written within this time of its own, in whichever zone. */
const WRITE_MILLIS = 3 * SECOND;

/**
 * The offset of each sender among a file's last entries, with 0 for a right clock. Empty where they show none that is
 * wrong. A lone sender that is behind counts only with `mayBeBehind`, as old lines may also have been appended late.
 */
export function offsetsIn({ times, createdAt, writtenAt }: Tail, now: number, mayBeBehind: boolean): number[] {
  const senders = concurrentRuns(times);
  const offsets = senders.flatMap(({ to }) => {
    const age = writtenAt - to;
    if (Math.abs(age) > FURTHEST_ZONE) return [];
    if (age < -MAX_AHEAD) return roundOffset(age);
    if (age <= MAX_DELAY) return 0;
    if (senders.length > 1) return zoneNear(age, MAX_DELAY) ?? [];
    return (mayBeBehind && writtenAt - createdAt > COPY_MILLIS && zoneNear(age, WRITE_MILLIS)) || [];
  });
  // Lines from after the file's last write prove a clock wrong. Unless they are in the future, it may be the disk's.
  const isProven = offsets.every((offset) => offset >= 0) || senders.some(({ to }) => to > now + MAX_AHEAD);
  return isProven && offsets.some(Boolean) ? [...new Set(offsets)] : [];
}

/** The runs of times that are still going on at the end of the file, less those of a single stray entry. */
function concurrentRuns(times: number[]): Span[] {
  const runs = times.length === 0 ? [] : runsOf(times);
  const placed = runs.flatMap((run) => {
    const isIn = (time: number) => time >= run.from && time <= run.to;
    const [first, last] = [times.findIndex(isIn), times.findLastIndex(isIn)];
    return first < last || runs.length === 1 ? { ...run, first, last } : [];
  });
  const final = placed.toSorted((a, b) => b.last - a.last)[0];
  return placed.filter(({ last }) => last >= final!.first);
}

/**
 * Gives each entry the one of `offsets` that brings it nearest to the entry before it, since a file is in the order of
 * writing. `previous` is that entry's time with its offset, and the last one's is returned.
 */
export function assignOffsets(entries: readonly Timed[], offsets: readonly number[], previous?: number): number {
  let time = previous ?? entries[0]!.time + (offsets.includes(0) ? 0 : offsets[0]!);
  for (const entry of entries) {
    let best = offsets[0]!;
    for (const offset of offsets) {
      if (Math.abs(entry.time + offset - time) < Math.abs(entry.time + best - time)) best = offset;
    }
    entry.offset = best;
    time = entry.time + best;
  }
  return time;
}
