import type { Rule } from '@logbuddy/checks';
import { type EngineSpec, planOf, specOf } from '@logbuddy/engine';
import type { Job } from '@logbuddy/protocol';
import type { SourceConfig } from './schemas.ts';

/** A source's config, split into the engine's side and the reader's. */
export function compileSource(source: SourceConfig, rules: Record<string, Rule>): { spec: EngineSpec; job: Job } {
  const spec = specOf(source, rules);
  const { pathInfo, logFormat, maxOutOfOrderMillis, idleMillis, schedule } = source;
  return { spec, job: { pathInfo, logFormat, maxOutOfOrderMillis, idleMillis, schedule, plan: planOf(spec) } };
}
