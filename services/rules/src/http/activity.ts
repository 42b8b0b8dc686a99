import { iso, OneOf, type Static, Strict } from '@logbuddy/base';
import type { Check } from '@logbuddy/checks';
import type { SourceConfig } from '@logbuddy/config';
import { specOf } from '@logbuddy/engine';
import type { HttpServer } from '@logbuddy/server';
import { type Axis, RANGES, type Range, RECORDS } from '../activity.ts';
import type { RuleService } from '../rule-service.ts';

const Query = Strict({
  range: OneOf(Object.keys(RANGES) as Range[], { default: '1h', description: 'How far back the counts reach' }),
});
type Request = { Querystring: Static<typeof Query> };

export interface RuleUse {
  source: string;
  alerts: string[];
  matches: number;
  lastMatch?: string;
  counts: number[];
}

export interface RulesAnswer extends Axis {
  rules: { name: string; check: Check; logTargetCount: number; sources: RuleUse[] }[];
  alerts: ReturnType<typeof alertsOf>;
}

export interface Throughput extends Axis {
  sources: { name: string; counts: number[] }[];
}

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
      { name, check, logTargetCount, sources: [] as RuleUse[] },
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
  server.get<Request>(
    '/api/v1/rules',
    { schema: { summary: 'List rules and alerts, with matches over time', querystring: Query } },
    async ({ query }) => rulesOf(service, query.range, Date.now()),
  );
  server.get<Request>(
    '/api/v1/throughput',
    { schema: { summary: "Count each source's records over time", querystring: Query } },
    async ({ query: { range } }): Promise<Throughput> => {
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
