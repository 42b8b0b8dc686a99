// The offsets of a file's senders, found before its backlog is read. A backlog has no arrival times to compare with, but
// the file's last lines can be compared with the time at which it was last written.
import { FURTHEST_ZONE, MAX_AHEAD, MAX_DELAY, roundOffset, SECOND, zoneNear } from './limits.ts';
import type { Timed } from './report.ts';
import { runsOf, type Span } from './spans.ts';

/** The end of a file that is about to be read. */
export interface Tail {
  /** The times of its last entries, in the order in which they were written. */
  times: number[];
  createdAt: number;
  writtenAt: number;
}

/** The offsets of one file's senders. `previous` is the time, with its offset, of the last entry that was given one. */
export interface BacklogOffsets {
  offsets: number[];
  previous?: number;
}

/** A file that was written within this time of its creation is a copy, whose times say nothing of its senders. */
const COPY_MILLIS = 10 * SECOND;
/** A line is written within this time of its own, in whichever zone. */
const WRITE_MILLIS = 3 * SECOND;

/** For each file with a sender whose clock is wrong: the offsets of all its senders, with 0 for a right clock. */
export function findOffsets(tails: ReadonlyMap<string, Tail>, now: number): Map<string, number[]> {
  const found = Array.from(tails, ([part, tail]) => ({ part, senders: sendersIn(tail, now) }));
  // What one file proves also holds for the others that hint at it, such as its rotated predecessors.
  const proven = new Set(found.flatMap(({ senders }) => senders.flatMap((one) => (one.isProven ? one.offset : []))));
  return new Map(
    found.flatMap(({ part, senders }) => {
      const offsets = new Set(senders.map(({ offset }) => offset).filter((offset) => proven.has(offset)));
      return [...offsets].some(Boolean) ? [[part, [...offsets]]] : [];
    }),
  );
}

function sendersIn({ times, createdAt, writtenAt }: Tail, now: number): { offset: number; isProven: boolean }[] {
  const runs = concurrentRuns(times);
  return runs.flatMap(({ to }) => {
    const age = writtenAt - to;
    if (Math.abs(age) > FURTHEST_ZONE) return [];
    // For lines from after the file's last write, the disk's clock may be the wrong one, unless they are in the future.
    if (age < -MAX_AHEAD) return { offset: roundOffset(age), isProven: to > now + MAX_AHEAD };
    if (age <= MAX_DELAY) return { offset: 0, isProven: true };
    const isAlone = runs.length === 1;
    const offset = zoneNear(age, isAlone ? WRITE_MILLIS : MAX_DELAY);
    return offset === undefined ? [] : { offset, isProven: !isAlone || writtenAt - createdAt > COPY_MILLIS };
  });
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

/** Gives each entry the offset that brings it nearest to the entry before it, since a file is in the order of writing. */
export function assignOffsets(entries: readonly Timed[], backlog: BacklogOffsets): void {
  const { offsets } = backlog;
  let time = backlog.previous ?? entries[0]!.time + (offsets.includes(0) ? 0 : offsets[0]!);
  for (const entry of entries) {
    let best = offsets[0]!;
    for (const offset of offsets) {
      if (Math.abs(entry.time + offset - time) < Math.abs(entry.time + best - time)) best = offset;
    }
    entry.offset = best;
    time = entry.time + best;
  }
  backlog.previous = time;
}
