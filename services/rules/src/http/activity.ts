import { iso, OneOf, type Static, Strict, Type } from '@logbuddy/base';
import type { Check } from '@logbuddy/checks';
import type { SourceConfig } from '@logbuddy/config';
import { specOf } from '@logbuddy/engine';
import { SEVERITIES } from '@logbuddy/protocol';
import { Count, type HttpServer, Lines, Text, Time } from '@logbuddy/server';
import { RANGES, type Range, RECORDS } from '../activity.ts';
import type { RuleService } from '../rule-service.ts';
import { Counts, timeAxis } from './schemas.ts';

const Query = Strict({
  range: OneOf(Object.keys(RANGES) as Range[], { default: '1h', description: 'How far back the counts reach' }),
});

const RuleUse = Type.Object({
  source: Text(),
  alerts: Lines('The alerts that use the rule'),
  matches: Count(),
  lastMatch: Type.Optional(Time()),
  counts: Counts,
});

const RulesAnswer = Type.Object({
  ...timeAxis,
  rules: Type.Array(
    Type.Object({
      name: Text(),
      check: Type.Unsafe<Check>({ description: 'As in rule.conf' }),
      logTargetCount: Count(),
      sources: Type.Array(RuleUse),
    }),
  ),
  alerts: Type.Array(
    Type.Object({
      source: Text(),
      alertName: Text(),
      type: Text(),
      severity: OneOf(SEVERITIES),
      rules: Type.Array(Text()),
      groupBy: Type.Array(Text()),
      timeWindowMillis: Type.Optional(Count()),
      groups: Count('Groups with state'),
      notifications: Count(),
    }),
  ),
});
export type RulesAnswer = Static<typeof RulesAnswer>;

const Throughput = Type.Object({ ...timeAxis, sources: Type.Array(Type.Object({ name: Text(), counts: Counts })) });
export type Throughput = Static<typeof Throughput>;

/** Endpoints are left out, since their addresses are secrets. */
function alertsOf(service: RuleService, source: SourceConfig) {
  const stats = service.session(source.name).status?.stats.alerts;
  return specOf(source, service.config.rules).alerts.map((alert) => ({
    source: source.name,
    alertName: alert.alertName,
    type: alert.type,
    severity: alert.severity,
    rules: alert.rules.map(({ name }) => name),
    groupBy: alert.groupBy,
    timeWindowMillis: alert.timeWindowMillis,
    groups: stats?.[alert.key]?.groups ?? 0,
    notifications: stats?.[alert.key]?.notifications ?? 0,
  }));
}

function rulesOf(service: RuleService, range: Range, now: number): RulesAnswer {
  const { config, activity } = service;
  const rules = new Map(
    Object.entries(config.rules).map(([name, { check, logTargetCount }]) => [
      name,
      { name, check, logTargetCount, sources: [] as Static<typeof RuleUse>[] },
    ]),
  );
  const alerts = [...config.sources.values()].flatMap((source) => {
    const own = alertsOf(service, source);
    const series = activity.series(source.name, range, now);
    for (const [name, { matches, lastMatch }] of Object.entries(
      service.session(source.name).status?.stats.rules ?? {},
    )) {
      const users = own.filter((alert) => alert.rules.includes(name)).map(({ alertName }) => alertName);
      const use = { source: source.name, alerts: users, matches, lastMatch: iso(lastMatch), counts: series(name) };
      rules.get(name)?.sources.push(use);
    }
    return own;
  });
  return { ...activity.axis(range, now), rules: [...rules.values()], alerts };
}

export function addActivityRoutes(server: HttpServer, service: RuleService): void {
  server.get(
    '/api/v1/rules',
    {
      config: { role: 'read' },
      schema: {
        tags: ['Rules'],
        summary: 'List rules and alerts, with matches over time',
        querystring: Query,
        response: { 200: RulesAnswer },
      },
    },
    async ({ query }) => rulesOf(service, query.range, Date.now()),
  );
  server.get(
    '/api/v1/throughput',
    {
      config: { role: 'read' },
      schema: {
        tags: ['Sources'],
        summary: "Count each source's records over time",
        querystring: Query,
        response: { 200: Throughput },
      },
    },
    async ({ query: { range } }) => {
      const { activity, config } = service;
      const now = Date.now();
      const countsOf = (name: string) => activity.series(name, range, now)(RECORDS);
      return {
        ...activity.axis(range, now),
        sources: [...config.sources.keys()].map((name) => ({ name, counts: countsOf(name) })),
      };
    },
  );
}
