import type { Notification, ReadEpoch } from '@logbuddy/protocol';

const OLD_MILLIS = 3_600_000;

/** How far a source has come through the lines that were there at its first start. */
export interface Backlog {
  startedAt: number;
  /** As of the last epoch: still `reading` them; `read`, with nothing written since; or `over`. */
  phase: 'reading' | 'read' | 'over';
  /** The last epoch left some unread. */
  behind: boolean;
  /** The newest time among them. */
  newest: number;
}

export function advanceBacklog(
  backlog: Backlog | undefined,
  epoch: Pick<ReadEpoch, 'reach' | 'wallTime' | 'newestTime'>,
): Backlog {
  const { reach, wallTime, newestTime = 0 } = epoch;
  const { startedAt, phase, behind, newest } = backlog ?? {
    startedAt: wallTime,
    phase: 'reading',
    behind: true,
    newest: 0,
  };
  if (phase === 'over' || !reach || (!behind && reach !== 'still'))
    return { startedAt, phase: 'over', behind: false, newest };
  return {
    startedAt,
    phase: behind ? 'reading' : 'read',
    behind: reach === 'behind',
    newest: Math.max(newest, newestTime),
  };
}

/**
 * Age alone does not decide: a live line with a wrong time zone looks old too, and must still page. Nor does the
 * epoch alone, since the old lines' last windows close after those lines are read.
 */
export function isBackfill(
  { type, timestamp }: Notification,
  backlog: Backlog | undefined,
  windowMillis: number,
  now: number,
): boolean {
  const time = Date.parse(timestamp);
  if (!backlog || time >= Math.min(backlog.startedAt, now - OLD_MILLIS)) return false;
  if (backlog.phase === 'reading') return true;
  // Silence after the last old line is the present state of things.
  if (type === 'absence' || (type === 'count' && backlog.phase === 'over')) return false;
  return time <= backlog.newest + windowMillis;
}
