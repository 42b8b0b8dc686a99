// The clocks of a file's senders, found before its backlog is read. A backlog has no arrival times to compare with, but
// the file's last lines can be compared with the time at which it was last written.
import { FURTHEST_ZONE, HOUR, MAX_AHEAD, MAX_DELAY, roundOffset, SECOND, zoneNear } from './limits.ts';
import type { Timed } from './report.ts';
import { runsOf, type Span } from './spans.ts';

/** The end of a file that is about to be read. */
export interface Tail {
  /** The times of its last dated entries, in the order in which they were written. */
  times: number[];
  /** Its very last entry is dated. */
  endsDated: boolean;
  createdAt: number;
  writtenAt: number;
  /** For a file that was partly read before a restart: what was known of its senders then. */
  known?: BacklogOffsets;
}

/** What is known of the senders in one file's backlog. */
export interface BacklogOffsets {
  /** One for each sender, with 0 for a right clock. */
  offsets: number[];
  /** The time, with its offset, of the last entry that was read. */
  previous?: number;
  /** How old the last line of a sender with no offset was when it was written. */
  lagMillis?: number;
}

/** The entries of a tail that are near each other in time. `first` and `last` are places in the tail. */
interface Run extends Span {
  first: number;
  last: number;
  count: number;
  /** About how old its newest entry was when it was written. */
  age: number;
}

/** A file that was written within this time of its creation is a copy, whose times say nothing of its senders. */
const COPY_MILLIS = 10 * SECOND;
/**
 * A file's last write is at most this long after its last line's time, once the zone is allowed for. With a wider limit,
 * a file that was touched would more often pass for one in a wrong zone.
 */
const WRITE_MILLIS = 10 * SECOND;
/** A run with fewer entries, or a shorter one, may be strays. */
const SENDER = { entries: 3, millis: 3 * SECOND };

/** By part, for each file with a sender whose clock is wrong or has changed, or that lags. */
export function findOffsets(tails: ReadonlyMap<string, Tail>, now: number): Map<string, BacklogOffsets> {
  const known = [...new Set([...tails.values()].flatMap((tail) => tail.known?.offsets ?? []))];
  const found = Array.from(tails, ([part, tail]) => ({ part, tail, senders: sendersIn(tail, known, now) }));
  // What one file proves also holds for the others that hint at it, such as its rotated predecessors.
  const proven = new Set(found.flatMap(({ senders }) => senders.flatMap((one) => (one.isProven ? one.offset : []))));
  const all = new Map<string, BacklogOffsets>();
  for (const { part, tail, senders } of found) {
    const own = senders.map(({ offset }) => offset).filter((offset) => proven.has(offset));
    const offsets = [...new Set([...(tail.known?.offsets ?? []), ...own])];
    const lagMillis = lagIn(tail, now);
    if (own.length > 0 && (offsets.some(Boolean) || lagMillis > 0))
      all.set(part, { offsets, previous: tail.known?.previous, lagMillis });
  }
  return all;
}

/**
 * Gives each entry the offset that brings it nearest to the entry before it, since a file is in the order of writing.
 * An offset that would put it in the future is passed over, and if all would, it gets none.
 */
export function assignOffsets(entries: readonly Timed[], backlog: BacklogOffsets, now: number): void {
  const { offsets } = backlog;
  let previous = backlog.previous ?? entries[0]!.time + (offsets.includes(0) ? 0 : offsets[0]!);
  for (const entry of entries) {
    let nearest = Infinity;
    entry.offset = 0;
    for (const offset of offsets) {
      const distance = Math.abs(entry.time + offset - previous);
      if (distance >= nearest || entry.time + offset > now + MAX_AHEAD) continue;
      nearest = distance;
      entry.offset = offset;
    }
    if (nearest < Infinity) previous = entry.time + entry.offset;
  }
  backlog.previous = previous;
}

/** Whether a file's last write may have been that of its last line, by the program that logs. A copy grows much faster. */
function isWrittenLive({ endsDated, createdAt, writtenAt }: Tail, { from, to }: Span): boolean {
  const lifeMillis = writtenAt - createdAt;
  return endsDated && lifeMillis > COPY_MILLIS && to - from < lifeMillis + MAX_DELAY;
}

/** How old the file's last line was when it was written; 0 where that does not show a lag. */
function lagIn(tail: Tail, now: number): number {
  const [final] = tail.known || now - tail.writtenAt > HOUR ? [] : runsIn(tail);
  return final && isWrittenLive(tail, final) && final.age <= MAX_DELAY ? Math.max(final.age, 0) : 0;
}

/** The offset of each sender that a file's end shows. One that is not `isProven` is used only if another proves it. */
function sendersIn(tail: Tail, known: number[], now: number): { offset: number; isProven: boolean }[] {
  const runs = runsIn(tail);
  const [final, before] = runs;
  const isPrompt = ({ age }: Run) => age >= -MAX_AHEAD && age <= MAX_DELAY;
  const isSender = ({ count, from, to }: Run) => count >= SENDER.entries && to - from >= SENDER.millis;
  /** Its entries alternate with others up to the end of the file. A drained queue's come in one block. */
  const isConcurrent = (run: Run) => isSender(run) && run.last >= final!.first && run.last - run.first >= run.count;
  const isAlone = !runs.some((run) => run !== final && isConcurrent(run)) && !(before && isPrompt(before));
  /** An age is only an estimate. A sender keeps an offset that it would keep while live, or its lines would lose their spacing. */
  const keptBy = ({ age, to }: Run) =>
    [...(tail.known?.offsets ?? []), ...known].find(
      (offset) => to + offset <= tail.writtenAt + MAX_AHEAD && Math.abs(age - offset) <= MAX_DELAY,
    );

  return runs.flatMap((run) => {
    const { age, to } = run;
    if (isPrompt(run)) return run === final || run === before || isConcurrent(run) ? { offset: 0, isProven: true } : [];
    const isCurrent = run === final ? isAlone || isSender(run) : isConcurrent(run);
    if (!isCurrent || Math.abs(age) > FURTHEST_ZONE) return [];
    const kept = keptBy(run);
    // For lines from after the file's last write, the disk's clock may be the wrong one, unless they are in the future.
    if (age < 0) return { offset: kept ?? roundOffset(age), isProven: to > now + MAX_AHEAD };
    if (isConcurrent(run)) return { offset: kept ?? roundOffset(age), isProven: true };
    // The file may also have been touched, or a queue drained into it. So only an age that equals a zone's offset counts.
    const offset = zoneNear(age, WRITE_MILLIS);
    return offset === undefined ? [] : { offset: kept ?? offset, isProven: isWrittenLive(tail, run) };
  });
}

/** A tail's runs, ordered by the place of their last entries: the run that ends the file comes first. */
function runsIn({ times, writtenAt }: Tail): Run[] {
  const runs = (times.length === 0 ? [] : runsOf(times)).map((span) => {
    const places = times.flatMap((time, place) => (time >= span.from && time <= span.to ? place : []));
    return { ...span, first: places[0]!, last: places.at(-1)!, count: places.length, age: writtenAt - span.to };
  });
  const [final, ...others] = runs.sort((a, b) => b.last - a.last);
  // The last entry of another run may have been written well before the file's last write.
  for (const run of others) if (run.last > final!.first) run.age -= millisSince(run.last, times, final!);
  return runs;
}

/**
 * How long the final run went on after this place in the tail. It may hold several senders whose clocks are minutes apart,
 * so it is measured by one clock: the furthest ahead of those that wrote after that place.
 */
function millisSince(place: number, times: number[], { from, to }: Span): number {
  const ownAmong = (some: number[]) => some.filter((time) => time >= from && time <= to);
  const after = ownAmong(times.slice(place + 1));
  const newest = after.reduce((a, b) => Math.max(a, b));
  const before = ownAmong(times.slice(0, place)).filter((time) => time <= newest);
  return newest - before.reduce((a, b) => Math.max(a, b), after[0]!);
}
