import type { AlertStanding } from '@logbuddy/engine';
import type { RuleService } from '../rule-service.ts';

/** For an entry of `source` with these fields: how far from firing each alert is that runs as a derived source of it. */
export async function derivedStandings(
  { config, derived }: Pick<RuleService, 'config' | 'derived'>,
  source: string,
  fields: ReadonlyMap<string, string | undefined>,
  matches: (rule: string) => boolean,
): Promise<(AlertStanding & { source: string })[]> {
  const standings = [];
  for (const { stream, user, rules } of config.sources.get(source)!.exports ?? []) {
    const place = config.sources.get(user.source)!.derived!.findIndex((one) => one.stream === stream);
    const { groupBy } = config.sources.get(user.source)!.derived![place]!.spec.alerts[0]!;
    const own = (rules.find(({ rule }) => matches(rule.name)) ?? rules[0])?.rule.groupBy ?? groupBy;
    const group = new Map(groupBy.map((name, i) => [name, fields.get(own[i]!)]));
    const found = await derived.of(user.source)[place]?.inspect((engine) => engine.standings(group));
    standings.push(...(found ?? []).map((standing) => ({ ...standing, source: user.source })));
  }
  return standings;
}
