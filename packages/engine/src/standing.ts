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

type Fields = ReadonlyMap<string, string | undefined>;

/** An entry's group in one alert, and whether the entry matches the rule that puts it there. */
interface Placing {
  group: Fields;
  isMatch: boolean;
}

/** See `Engine.standings`. Feeders come before the alerts that they feed. */
export function standingsOf(
  runners: readonly Runner[],
  fields: Fields,
  matches?: (rule: string) => boolean,
): AlertStanding[] {
  if (!matches) return runners.map((runner) => standingOf(runner, fields, fields));
  const placings = new Map<string, Placing>();
  return runners.map((runner) => {
    const { key, rules, groupBy } = runner.alert;
    const ways = rules.flatMap(({ name, alerts, groupBy: own = groupBy }) => {
      const origins = alerts?.map((one) => placings.get(one)!) ?? [{ group: fields, isMatch: matches(name) }];
      return origins.map(({ group, isMatch }) => ({
        group: new Map(groupBy.map((field, i) => [field, (group.has(own[i]!) ? group : fields).get(own[i]!)])),
        isMatch,
      }));
    });
    const placing = ways.find(({ isMatch }) => isMatch) ?? ways[0]!;
    placings.set(key, placing);
    return standingOf(runner, fields, placing.group);
  });
}

function standingOf(runner: Runner, fields: Fields, group: Fields): AlertStanding {
  const { alert, detector, now } = runner;
  const { alertName, type, groupBy } = alert;
  const key = groupKey(
    groupBy.map((name) => group.get(name)),
    [...groupBy.keys()],
  );
  const cooldownEnd = runner.cooldownEnd(key);
  return {
    key: alert.key,
    alertName,
    type,
    group: groupOf(key, groupBy),
    ...detector.standing(
      key,
      (needsOf(alert).fields ?? []).map((name) => fields.get(name)),
    ),
    cooldownUntil: cooldownEnd > now ? iso(cooldownEnd - runner.skew) : undefined,
  };
}
