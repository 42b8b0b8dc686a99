import { HOUR } from './limits.ts';
import type { TimeReport } from './report.ts';

/** Lines that are older than this when they are found are backfill. */
export const BACKFILL_AGE = HOUR;

/** How far a source has come through the lines that were there at its first start. */
export interface Backlog {
  startedAt: number;
  /** As of the last epoch: still `reading` them; `read`, with nothing written since; or `over`. */
  phase: 'reading' | 'read' | 'over';
  /** Some of those lines were still unread after the last epoch. */
  behind: boolean;
  /** The newest time among those lines. */
  newest: number;
}

export function advanceBacklog(backlog: Backlog | undefined, report: TimeReport): Backlog {
  if (backlog?.phase === 'over') return backlog;
  const { wallTime, newestTime, caughtUpAt, pushed } = report;
  const { startedAt = wallTime, behind = true, newest = 0 } = backlog ?? {};
  if (pushed || (!behind && newestTime !== undefined)) return { startedAt, phase: 'over', behind: false, newest };
  return {
    startedAt,
    phase: behind ? 'reading' : 'read',
    behind: behind && caughtUpAt === undefined,
    newest: Math.max(newest, newestTime ?? 0),
  };
}

/**
 * Whether a notification comes of the lines that were there at the first start. Age alone does not decide: a live line
 * with a wrong time zone looks old too, and must still page. Nor does the epoch alone, since the old lines' last
 * windows close after those lines are read. `waits`: it is of a `count` that fires some time after its matches.
 */
export function isBackfill(
  backlog: Backlog | undefined,
  { type, time, windowMillis, waits }: { type: string; time: number; windowMillis: number; waits?: boolean },
  now: number,
): boolean {
  if (!backlog || time >= Math.min(backlog.startedAt, now - BACKFILL_AGE)) return false;
  if (backlog.phase === 'reading') return true;
  // An `absence` after the last old line is still true now. Once new lines have come, a `count` is taken to be theirs.
  if (type === 'absence' || (type === 'count' && !waits && backlog.phase === 'over')) return false;
  return time <= backlog.newest + windowMillis;
}
