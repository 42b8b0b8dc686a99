// What an engine reports of its alerts.
import type { RuleStats } from './rule-counts.ts';
import type { Runner } from './runner.ts';

/** What alerts had to leave out. */
export interface Drops {
  /** Groups dropped past `maxGroups`. */
  droppedGroups: number;
  /** `follow_up` waits dropped where lines may have been lost. */
  droppedWaits: number;
  /** Times of an `absence` alert's `by` that were not judged, as gaps covered most of their window. */
  skippedChecks: number;
  /** Late matches that could not be judged with the others of their time. */
  unjudged: number;
}

export interface AlertStats extends Drops {
  groups: number;
  notifications: number;
}

/** All but `clock` and `groups` count from the engine's first start. */
export interface EngineStats extends Omit<AlertStats, 'notifications'> {
  /** The watermark, by the wall clock's time. */
  clock?: number;
  late: number;
  rules: Record<string, RuleStats>;
  /** By `inlineKeyOf`, for those that have matched. */
  inlineChecks: Record<string, RuleStats>;
  /** By key, for today's alerts. */
  alerts: Record<string, AlertStats>;
}

export const DROPS = ['droppedGroups', 'droppedWaits', 'skippedChecks', 'unjudged'] as const;

/** A source's stats with those of its derived sources' alerts. */
export function withDerived(own: EngineStats, derived: EngineStats[]): EngineStats {
  const total = { ...own, alerts: Object.assign({}, own.alerts, ...derived.map(({ alerts }) => alerts)) };
  for (const stats of derived) for (const name of ['groups', ...DROPS] as const) total[name] += stats[name];
  return total;
}

/** Each runner's stats, and their totals. `earlier` are the drops of alerts that no longer run. */
export function statsOf(runners: readonly Runner[], earlier: Drops) {
  const total = { groups: 0, ...earlier };
  const alerts: EngineStats['alerts'] = {};
  for (const { alert, groups, counts } of runners) {
    const { droppedGroups, droppedWaits, skippedChecks, unjudged, sent: notifications } = counts;
    alerts[alert.key] = { groups: groups.size, droppedGroups, droppedWaits, skippedChecks, unjudged, notifications };
    total.groups += groups.size;
    for (const drop of DROPS) total[drop] += counts[drop];
  }
  return { total, alerts };
}
