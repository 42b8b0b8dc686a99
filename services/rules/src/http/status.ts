import { iso } from '@logbuddy/base';
import type { HttpServer } from '@logbuddy/server';
import type { RuleService } from '../rule-service.ts';

export function sleepStatus({ sleep: { nap } }: RuleService): object {
  return { sleeping: nap !== undefined, sleepingSince: iso(nap?.since), sleepingUntil: iso(nap?.until) };
}

function sourceStatus(service: RuleService, name: string): object {
  const { failure, status } = service.session(name);
  const { state, error, lag } = service.fleet.healthOf(name);
  const { clock, rules = {}, ...engine } = status?.stats ?? {};
  const lost = status?.progress.lost;
  return {
    name,
    platform: service.config.sources.get(name)!.pathInfo.platform,
    state: failure ? 'failing' : state,
    error: failure ? `cannot commit: ${failure}` : (error ?? null),
    lag,
    ...service.cluster?.placeOf(name),
    ...status?.progress.counts,
    ...engine,
    clock: iso(clock),
    lost: lost && { reason: lost.reason, at: iso(lost.at) },
    examples: status?.progress.examples,
    rules: Object.fromEntries(
      Object.entries(rules).map(([rule, { matches, lastMatch }]) => [rule, { matches, lastMatch: iso(lastMatch) }]),
    ),
  };
}

export async function statusOf(service: RuleService): Promise<object> {
  return {
    ...sleepStatus(service),
    sources: [...service.config.sources.keys()].map((name) => sourceStatus(service, name)),
    // Status matters most while the store is away.
    deliveries: service.cluster?.outage ? undefined : await service.store.outbox.counts(),
    cluster: service.cluster?.status,
  };
}

export function addStatusRoute(server: HttpServer, service: RuleService): void {
  server.get('/api/v1/status', () => statusOf(service));
}
