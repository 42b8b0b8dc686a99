import { hashOf } from '../functions/hash.ts';
import { release, type Sample } from '../sample.ts';
import type { History } from '../state/history.ts';
import type { Condition } from './metric-condition.ts';
import { LINES_SHOWN } from './metric-settings.ts';
import type { Context, Finding } from './type.ts';

/** What late matches may change of a group's live state. */
export interface LiveState extends Condition {
  /** When the firing that `status` shows began. */
  firedAt?: number;
  /** It fired on late matches of which more may come, so the live windows do not resolve it yet. */
  isLate?: boolean;
}

/** A time for which a group was firing, from one evaluation to another. It has no `end` where it still is. */
export interface Episode<Reading> {
  start: Reading;
  end?: Reading;
}

/** Late matches that come this near to the watermark have caught up with it. */
export const NEAR_MILLIS = 2000;
const MOST_SAMPLES = 40;

/** Adds a late match to those that are kept to be shown. Past a limit it thins them out, over their whole run. */
export function withSample(samples: Sample[], added: Sample): Sample[] {
  if (samples.push(added) <= MOST_SAMPLES) return samples;
  return samples.filter((sample, place) => place < LINES_SHOWN || place % 2 === 0 || release(sample));
}

/**
 * Remembers when each group of an alert has been firing. When late matches have past windows evaluated again, it sends
 * the firings that this finds and that have not been sent.
 */
export class PastFirings {
  readonly #context: Context<LiveState>;
  /** The firings that are over: each cell has its end as its time, and its start as its value. */
  readonly #over: History;
  readonly #openGroup: (key: string) => number;

  /** `openGroup` gives the id of a group, which it opens with a state if need be. */
  constructor(context: Context<LiveState>, openGroup: (key: string) => number) {
    this.#context = context;
    this.#over = context.history();
    this.#openGroup = openGroup;
  }

  /** A group's firing is over. Late matches of its time will not report it again. */
  noteOver(key: string, { firedAt }: LiveState, time: number): void {
    this.#over.add(hashOf(key), time, firedAt ?? -Infinity, 1);
  }

  /**
   * Sends those of a group's episodes that begin by `until` and overlap no firing that was sent, with their ends. An
   * episode with no end yet may turn out to overlap a later firing. It is then left for now, and its start is returned.
   */
  report<Reading extends { time: number }>(
    key: string,
    episodes: Episode<Reading>[],
    until: number,
    finding: (reading: Reading, isFiring: boolean) => Finding,
  ): number | undefined {
    if (episodes.length === 0) return undefined;
    const context = this.#context;
    const { groups } = context;
    const ended = this.#over
      .read(hashOf(key), episodes[0]!.start.time, Infinity)
      .map(({ value, time }) => ({ from: value, to: time }));
    for (const { start, end } of episodes) {
      const ends = end?.time ?? Infinity;
      let live = groups.states[groups.find(key) ?? -1];
      const isFiring = live !== undefined && live.status !== 'quiet';
      const startsOutsideFirings =
        ended.every(({ from, to }) => from > start.time || to <= start.time) &&
        !(isFiring && live!.firedAt! <= start.time);
      if (!end && startsOutsideFirings && (isFiring || ended.some(({ from }) => from > start.time))) return start.time;
      const overlapsLiveFiring = isFiring && (live!.firedAt ?? -Infinity) < ends;
      if (!overlapsLiveFiring) {
        if (start.time > until || ended.some(({ from, to }) => from < ends && to > start.time)) continue;
        const isSent = context.fire(key, start.time, () => finding(start, true));
        if (isFiring) {
          // No resolve is sent for this episode, since that would also close the group's later firing, which is still open.
          this.#over.add(hashOf(key), end?.time ?? context.now, start.time, 1);
          continue;
        }
        live = groups.states[this.#openGroup(key)]!;
        Object.assign(live, { status: isSent ? 'firing' : 'held', firedAt: start.time, isLate: true });
      }
      if (!end || !live!.isLate) continue;
      if (live!.status === 'firing') context.send('resolved', key, finding(end, false));
      this.noteOver(key, live!, end.time);
      Object.assign(live!, { status: 'quiet', isLate: undefined });
    }
    return undefined;
  }

  /** The past has been evaluated up to the present. Copies to the live group whether its condition holds, and since when. */
  carryOver(key: string, past: Condition): void {
    const { groups } = this.#context;
    const live = groups.states[past.holds ? this.#openGroup(key) : (groups.find(key) ?? -1)];
    if (!live || (live.status === 'quiet') !== (past.status === 'quiet')) return;
    live.holds = past.holds;
    live.since = past.since;
  }
}
