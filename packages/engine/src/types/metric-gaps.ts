// Whether a gap in a source's lines may explain a `metric`'s value, so that it must not fire or resolve yet.
import type { AlertSpec } from './common.ts';
import { condition, growsWithMatches, type Own } from './metric-settings.ts';
import type { Context } from './type.ts';

/** `firesOnFew`: the alert fires on too few matches. */
export function gapDoubts(alert: AlertSpec<Own>, context: Pick<Context<unknown>, 'gaps'>, firesOnFew: boolean) {
  const { everyMillis: every, timeWindowMillis: window = every } = alert;
  const isSpike = alert.metric.fn === 'spike';
  const passes = condition(alert.metric);

  /** A value may pass only because a gap hides matches. Then this is when to look again, and otherwise `now`. */
  function doubtfulUntil(value: number, now: number): number {
    const { gaps } = context;
    if (gaps.list.length === 0 || !(firesOnFew || isSpike)) return now;
    const seen = gaps.coverage(now - window, now);
    const seenBefore = isSpike ? gaps.coverage(now - 2 * window, now - window) : 1;
    const isSure = Math.min(seen, seenBefore) >= 0.5 && passes((value * seenBefore) / seen);
    return isSure ? now : gaps.endAround(now) + every;
  }

  /** Whether a value may have stopped passing only because a gap hides matches. */
  function mayBeHidden(value: number | undefined, now: number): boolean {
    const seen = firesOnFew ? 1 : context.gaps.coverage(now - window, now);
    if (seen === 1) return false;
    return seen < 0.5 || value === undefined || (growsWithMatches(alert) && passes(value / seen));
  }

  return { doubtfulUntil, mayBeHidden };
}
