import { MAX_DELAY, MINUTE } from '@logbuddy/time';
import type { Match } from './match.ts';
import type { SourceTime } from './source-time.ts';
import { LateMatches } from './state/late-matches.ts';
import type { Context, Detector } from './types/type.ts';

/** What `LateJudge` needs of its alert's `Runner`. */
interface Alert extends Pick<Context<unknown>, 'now' | 'limits'> {
  readonly detector: Detector<unknown>;
}

/**
 * Gives an alert's late matches to its detector, and decides when the past windows that they fall in are judged: once
 * they have stopped coming, or have caught up with the watermark.
 */
export class LateJudge {
  readonly matches = new LateMatches();
  readonly #alert: Alert;
  readonly #time: SourceTime;
  readonly #disorderMillis: number;
  readonly #onJudged: () => void;
  /** In this step, the detector has been given late matches whose past windows it has not judged yet. */
  #hasUnjudged = false;
  /** `judgeIfCaughtUp` has had past windows judged in this step. It does so at most once. */
  #hasCaughtUp = false;

  /** `onJudged` is called each time that the detector has judged all that it was given. */
  constructor(alert: Alert, time: SourceTime, disorderMillis: number, onJudged: () => void) {
    this.#alert = alert;
    this.#time = time;
    this.#disorderMillis = disorderMillis;
    this.#onJudged = onJudged;
  }

  /** Whether a run of late matches is open. Its end is counted in steps with `tick`, so those must not be skipped. */
  get isGathering(): boolean {
    return this.matches.run !== undefined;
  }

  /**
   * A detector with `onArrival` gets a late match at once, and judges it itself. For other detectors, a match that is over
   * `MAX_DELAY` late is held back to be sorted, and any other is given now. `judge` then has their past windows evaluated.
   */
  add(match: Match): void {
    const { backfill, lateAtOnce } = this.#time.step;
    const { detector, now, limits } = this.#alert;
    const { matches } = this;
    if (backfill && match.time >= backfill.from && match.time <= backfill.to) match.backfill = true;
    if (detector.onArrival || lateAtOnce) {
      this.#give(match);
      if (lateAtOnce) detector.on?.lateUntil?.(undefined, true);
    } else if (match.time < now - MAX_DELAY) {
      matches.add(match);
      if (matches.list.length >= limits.lateMatches) this.judge(false);
    } else {
      // The matches of a draining queue get less and less late. Its older ones, which were held back, must go first.
      const previous = matches.list.at(-1);
      if (previous && match.time - previous.time < MINUTE) for (const one of matches.take()) this.#give(one);
      matches.note(match);
      this.#give(match);
      this.#hasUnjudged = true;
    }
  }

  /** Call about once a second. */
  tick(): void {
    if (this.matches.tick()) this.judge(this.matches.isQuiet);
  }

  /** Has the open run's past windows judged. `isQuiet`: no more of its matches are expected. */
  judge(isQuiet: boolean): void {
    const { detector, now } = this.#alert;
    const until = Math.min(this.#time.step.lateUntil ?? Infinity, now);
    this.#hasUnjudged = false;
    for (const match of this.matches.take()) this.#give(match);
    detector.on?.lateUntil?.(until, isQuiet);
    this.matches.noteJudged(isQuiet && until >= now);
    this.#onJudged();
  }

  /** Call before the alert's time moves on. Late matches that have caught up with it are judged before any newer one. */
  judgeIfCaughtUp(): void {
    if (!this.#hasUnjudged) return;
    const { detector, now } = this.#alert;
    this.#hasUnjudged = false;
    if (this.#hasCaughtUp || this.matches.run!.newest < now - this.#disorderMillis) return;
    this.#hasCaughtUp = true;
    detector.on?.lateUntil?.(now, false);
  }

  endStep(): void {
    this.#hasUnjudged = this.#hasCaughtUp = false;
  }

  #give(match: Match): void {
    const { detector } = this.#alert;
    if (detector.arrive?.(match) !== false) detector.match(match);
  }
}
