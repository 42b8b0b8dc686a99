import { HOUR, MAX_DELAY, MINUTE, SECOND } from './limits.ts';
import type { Lag, TimeReport } from './report.ts';

/** How far one part is behind, or with negative `millis` ahead, and what is done about it. */
export interface PartLag {
  part: string;
  millis: number;
  /** `wait`: the watermark waits for it. `offset`: its entries are judged with an offset. `late`: they are judged late. */
  handling: 'wait' | 'offset' | 'late';
  /** When this lag or offset was last seen. */
  at: number;
  /** The largest smaller lag since `at`. It replaces this one when this one expires. */
  next?: { millis: number; at: number };
}

export interface LagsState {
  parts: PartLag[];
  /** When an epoch last had only prompt entries, and when one last had lagging ones. */
  promptAt?: number;
  laggedAt?: number;
  /** After a small step forward of the wall clock: its size, and until when it is waited for. */
  step?: { millis: number; until: number };
}

const FORGET_MILLIS = HOUR;
/** Only the worst parts are kept, for each way of handling. */
const MOST_PARTS = 20;
/** A writer that pauses for longer is not waited for. */
const LONGEST_PAUSE = HOUR + MAX_DELAY;

/** Whether a lag is that of a few entries from far in the past, and not of a slow sender or a burst that was held back. */
export function isStray({ millis, spanMillis }: Lag): boolean {
  return millis - spanMillis > MAX_DELAY && spanMillis < MINUTE;
}

/** How far the watermark stays behind for the slowest sender: at most `MAX_DELAY` if there are prompt senders too. */
export function lagToWaitFor({ parts, promptAt = -Infinity, step }: LagsState, now: number, wallTime: number): number {
  let longest = step && wallTime < step.until ? step.millis : 0;
  for (const { handling, millis } of parts) if (handling === 'wait' && millis > longest) longest = millis;
  return now - promptAt < FORGET_MILLIS ? Math.min(longest, MAX_DELAY) : longest;
}

/** Records an epoch's lags and offsets, and expires old ones. Only for epochs with entries: none expires during silence. */
export function learnLags(state: LagsState, { lags = [], offsets = [] }: Partial<TimeReport>, now: number): void {
  if (lags.length > 0) state.laggedAt = now;
  // An epoch with no lag right after a lagging one may be the end of the same burst, so it shows no prompt sender.
  else if (now - (state.laggedAt ?? -Infinity) > 5 * SECOND) state.promptAt = now;
  if (state.parts.length + lags.length + offsets.length === 0) return;

  for (const lag of lags) {
    const { part, millis } = lag;
    note(state.parts, { part, millis, handling: isStray(lag) || millis > LONGEST_PAUSE ? 'late' : 'wait', at: now });
  }
  for (const { part, millis, earlier } of offsets) {
    // The part's first entries looked like a lag, until their offset was known.
    const isExplained = (one: PartLag) => one.part === part && one.handling !== 'offset' && one.millis > MAX_DELAY;
    if (earlier) state.parts = state.parts.filter((one) => !isExplained(one));
    note(state.parts, { part, millis, handling: 'offset', at: now });
  }
  const counts = { wait: 0, offset: 0, late: 0 };
  state.parts = state.parts
    .flatMap(({ next, ...one }): PartLag[] => {
      if (now - one.at < FORGET_MILLIS) return [{ ...one, next }];
      return next && now - next.at < FORGET_MILLIS ? [{ ...one, ...next }] : [];
    })
    .sort((a, b) => Math.abs(b.millis) - Math.abs(a.millis))
    .filter(({ handling }) => ++counts[handling] <= MOST_PARTS);
}

/**
 * The wall clock has stepped by `millis`. After a step forward, the senders whose clocks did not step are that far behind.
 * The watermark waits for them for a minute, by when their own lags are known.
 */
export function waitOutStep(state: LagsState, millis: number, now: number): void {
  state.step = millis > 0 ? { millis, until: now + MINUTE } : undefined;
}

function note(parts: PartLag[], seen: PartLag): void {
  const { part, handling, millis, at } = seen;
  const known = parts.find(
    (one) => one.part === part && one.handling === handling && (handling !== 'offset' || one.millis === millis),
  );
  if (!known) parts.push(seen);
  // A steady lag varies a little, and should not be forgotten for that.
  else if (millis >= known.millis - SECOND)
    Object.assign(known, { millis: Math.max(millis, known.millis), at, next: undefined });
  else if (millis >= (known.next?.millis ?? 0) - SECOND)
    known.next = { millis: Math.max(millis, known.next?.millis ?? 0), at };
}
