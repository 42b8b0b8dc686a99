import { setTimeout as sleep } from 'node:timers/promises';
import { iso } from '@logbuddy/base';
import { isListed } from '@logbuddy/config';
import type { EngineStats } from '@logbuddy/engine';
import { maskFieldReport } from '@logbuddy/protocol';
import { capabilitiesOf } from '@logbuddy/sources';
import type { RuleService } from '../rule-service.ts';

const FLUSH_MILLIS = 100;

export type Status = Awaited<ReturnType<typeof statusOf>>;
export type SourceStatus = ReturnType<typeof sourceStatus>;

/** `check` names every rule that is left out. */
const MOST_LEFT_OUT = 100;

export function sleepStatus({ sleep: { period } }: RuleService) {
  return { sleeping: period !== undefined, sleepingSince: iso(period?.since), sleepingUntil: iso(period?.until) };
}

function sourceStatus(service: RuleService, name: string) {
  const { status } = service.session(name);
  const { state, error, lag, warning, fields } = service.healthOf(name);
  const { clock, rules = {}, inlineChecks, ...engine }: Partial<EngineStats> = status?.stats ?? {};
  const source = service.config.sources.get(name)!;
  const { imported } = source;
  const lost = status?.progress.lost;
  return {
    name,
    platform: source.pathInfo.platform,
    format: [source.logFormat.logType].flat().join(', '),
    preset: source.logFormat.preset,
    state,
    error: error ?? null,
    warning,
    lag,
    lagInBytes: capabilitiesOf(source.pathInfo.platform).lagInBytes === true,
    ...service.deployment.placeOf(name),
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
    lags: (status?.progress.time.lags.parts ?? []).map(({ part, millis, handling, at }) => ({
      part,
      millis,
      handling,
      at: iso(at),
    })),
    lost: lost && { reason: lost.reason, at: iso(lost.at) },
    fields: fields ? maskFieldReport(fields, (text) => service.dispatcher.redact(text)) : undefined,
    examples: status?.progress.examples,
    rules: Object.fromEntries(
      Object.entries(rules).map(([rule, { matches, lastMatch }]) => [rule, { matches, lastMatch: iso(lastMatch) }]),
    ),
  };
}

export async function statusOf(service: RuleService) {
  // Status shows what is committed, so the lazy commits are made first, unless the store takes long over them.
  await Promise.race([service.committer.flush(), sleep(FLUSH_MILLIS, undefined, { ref: false })]);
  return {
    ...sleepStatus(service),
    sources: [...service.config.sources.keys()].map((name) => sourceStatus(service, name)),
    reloadFailure: service.reloadFailure,
    deliveries: await service.deliveryCounts(),
    cluster: service.deployment.status,
  };
}
