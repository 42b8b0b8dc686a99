import type { Step } from '@logbuddy/time';
import type { Match } from '../match.ts';
import type { Sample } from '../sample.ts';

/** In ticks of about a second: a run of late matches is over after this much quiet, and is judged at least this often. */
const [QUIET_TICKS, LONGEST_TICKS] = [2, 6];

/** Undefined where no run is open. */
type Run = { newest: number; quietTicks: number; waitedTicks: number } | undefined;

/** Gives a sample the offset that has been found for its time. False where none has. */
export function redate(sample: Sample, spans: NonNullable<Step['redated']>): boolean {
  const { time, offset = 0 } = sample;
  const span = spans.find(({ from, to }) => time >= from && time <= to);
  if (span) Object.assign(sample, { time: time + span.by, offset: offset + span.by, backfill: undefined });
  return span !== undefined;
}

/**
 * Follows an alert's run of late matches, such as a late file's or a drained queue's. The past windows that they fall in
 * are judged when the run is over, since a window with half of its late matches could fire falsely. Matches that are far
 * behind also wait here: they are sorted, and may turn out to be from a sender in a wrong zone.
 */
export class LateMatches {
  list: Match[] = [];
  run: Run;
  /** The index in `list` of the first match that `takeNew` has not returned. */
  #newFrom = 0;

  add(match: Match): void {
    this.list.push(match);
    this.note(match);
  }

  /** Counts a late match into the run. */
  note(match: Match): void {
    this.run ??= { newest: -Infinity, quietTicks: 0, waitedTicks: 0 };
    this.run.newest = Math.max(this.run.newest, match.time);
    this.run.quietTicks = 0;
  }

  /** The matches that were added since the last call, and are still here. */
  takeNew(): Match[] {
    const added = this.list.slice(this.#newFrom);
    this.#newFrom = this.list.length;
    return added;
  }

  /** Counts a tick. True where the run's past windows should be judged now: it has gone quiet, or has lasted long. */
  tick(): boolean {
    const { run } = this;
    return run !== undefined && (++run.quietTicks > QUIET_TICKS || ++run.waitedTicks >= LONGEST_TICKS);
  }

  /** Takes out the matches of a sender whose offset has become known, and gives them with their new times, in order. */
  redate(spans: NonNullable<Step['redated']>): Match[] {
    const all = this.list;
    const moved: Match[] = [];
    this.list = [];
    for (const match of all) (redate(match, spans) ? moved : this.list).push(match);
    this.#newFrom = this.list.length;
    return moved.sort((a, b) => a.time - b.time);
  }

  /** Gives the waiting matches in time order. */
  take(): Match[] {
    const matches = this.list.sort((a, b) => a.time - b.time);
    this.list = [];
    this.#newFrom = 0;
    return matches;
  }

  /** Whether no late match has come for a while. */
  get isQuiet(): boolean {
    return this.run!.quietTicks > QUIET_TICKS;
  }

  /** The run's windows have been judged. With `isOver`, for the last time. */
  noteJudged(isOver: boolean): void {
    this.run!.waitedTicks = 0;
    if (isOver) this.run = undefined;
  }
}
