import { iso } from '@logbuddy/base';
import { groupKey, groupOf } from './group-key.ts';
import type { Runner } from './runner.ts';
import { needsOf } from './spec.ts';
import type { Standing } from './types/type.ts';

export interface AlertStanding extends Standing {
  key: string;
  alertName: string;
  type: string;
  group: Record<string, string>;
  /** The end of a cooldown that holds the group's firings back, in event time. */
  cooldownUntil?: string;
}

export function standingOf(runner: Runner, fields: ReadonlyMap<string, string | undefined>): AlertStanding {
  const { alert, detector, now } = runner;
  const { alertName, type, groupBy } = alert;
  const valuesOf = (names: readonly string[]) => names.map((name) => fields.get(name));
  const key = groupKey(valuesOf(groupBy), [...groupBy.keys()]);
  const cooldownEnd = runner.cooldownEnd(key);
  return {
    key: alert.key,
    alertName,
    type,
    group: groupOf(key, groupBy),
    ...detector.standing(key, valuesOf(needsOf(alert).fields ?? [])),
    cooldownUntil: cooldownEnd > now ? iso(cooldownEnd - runner.skew) : undefined,
  };
}
