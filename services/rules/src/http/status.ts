import { iso } from '@logbuddy/base';
import { isListed } from '@logbuddy/config';
import type { EngineStats } from '@logbuddy/engine';
import type { HttpServer } from '@logbuddy/server';
import type { RuleService } from '../rule-service.ts';

export type Status = Awaited<ReturnType<typeof statusOf>>;
export type SourceStatus = ReturnType<typeof sourceStatus>;

/** `check` names every rule that is left out. */
const MOST_LEFT_OUT = 100;

export function sleepStatus({ sleep: { period } }: RuleService) {
  return { sleeping: period !== undefined, sleepingSince: iso(period?.since), sleepingUntil: iso(period?.until) };
}

function sourceStatus(service: RuleService, name: string) {
  const { status } = service.session(name);
  const { state, error, lag } = service.healthOf(name);
  const { clock, rules = {}, ...engine }: Partial<EngineStats> = status?.stats ?? {};
  const source = service.config.sources.get(name)!;
  const { imported } = source;
  const lost = status?.progress.lost;
  return {
    name,
    platform: source.pathInfo.platform,
    state,
    error: error ?? null,
    lag,
    ...service.cluster?.placeOf(name),
    ...status?.progress.counts,
    ...engine,
    alerts:
      engine.alerts && Object.fromEntries(Object.entries(engine.alerts).filter((alert) => isListed(source, ...alert))),
    imported: imported && {
      running: imported.count,
      leftOutCount: imported.leftOut.length,
      leftOut: imported.leftOut.slice(0, MOST_LEFT_OUT),
    },
    clock: iso(clock),
    lost: lost && { reason: lost.reason, at: iso(lost.at) },
    examples: status?.progress.examples,
    rules: Object.fromEntries(
      Object.entries(rules).map(([rule, { matches, lastMatch }]) => [rule, { matches, lastMatch: iso(lastMatch) }]),
    ),
  };
}

export async function statusOf(service: RuleService) {
  return {
    ...sleepStatus(service),
    sources: [...service.config.sources.keys()].map((name) => sourceStatus(service, name)),
    deliveries: await service.deliveryCounts(),
    cluster: service.cluster?.status,
  };
}

export function addStatusRoute(server: HttpServer, service: RuleService): void {
  server.get('/api/v1/status', () => statusOf(service));
}
