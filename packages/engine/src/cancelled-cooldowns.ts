// Finds and ends the cooldowns that delivery asks to be ended early.
import type { Notification } from '@logbuddy/protocol';
import { alertFinder, notificationKeyOf } from './compose.ts';
import { groupOf, keyOf } from './group-key.ts';
import type { Runner } from './runner.ts';
import type { CancelledCooldown } from './saved/journal.ts';
import type { EngineSpec } from './spec.ts';

/** See `Engine.cancelCooldowns`. */
export function cooldownsOfFirings(
  { alerts }: EngineSpec,
  firings: Notification[],
  backfill: Notification[],
  wallTime: number,
  skew: number,
): CancelledCooldown[] {
  const coolingAlertOf = alertFinder(alerts.filter((one) => one.cooldownMillis > 0));
  const cancelled: CancelledCooldown[] = [];
  for (const firing of firings) {
    const alert = coolingAlertOf(firing);
    if (alert) cancelled.push([alert.key, keyOf(firing.group, alert.groupBy)]);
  }
  for (const firing of backfill) {
    const { group, timestamp } = firing;
    const alert = coolingAlertOf(firing);
    if (alert && Date.parse(timestamp) + alert.cooldownMillis > wallTime)
      cancelled.push([alert.key, keyOf(group, alert.groupBy), wallTime + skew]);
  }
  return cancelled;
}

/** See `Engine.endCooldowns`. */
export function cooldownsOfKeys(
  { source }: EngineSpec,
  runners: readonly Runner[],
  notificationKeys: ReadonlySet<string>,
): CancelledCooldown[] {
  const cancelled: CancelledCooldown[] = [];
  for (const { alert, cooldowns } of runners) {
    for (const id of cooldowns.groups.ids()) {
      const key = cooldowns.groups.keys[id]!;
      if (notificationKeys.has(notificationKeyOf(source, alert, groupOf(key, alert.groupBy))))
        cancelled.push([alert.key, key]);
    }
  }
  return cancelled;
}

export function cancel(runners: readonly Runner[], cancelled: CancelledCooldown[]): void {
  const byKey = new Map(runners.map((runner) => [runner.alert.key, runner]));
  for (const [alert, group, at] of cancelled) {
    const cooldowns = byKey.get(alert)?.cooldowns;
    if (at === undefined) cooldowns?.cancel(group);
    else cooldowns?.endBackfillAt(group, at);
  }
}
