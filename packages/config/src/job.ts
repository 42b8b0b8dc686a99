import type { Rule } from '@logbuddy/checks';
import { type EngineSpec, planOf, specOf } from '@logbuddy/engine';
import { type LogFormat, logTypesOf, lookupsBehind } from '@logbuddy/parse';
import type { Job } from '@logbuddy/protocol';
import type { SourceConfig } from './schemas.ts';

/** A source's config, split into the engine's side and the reader's. */
export function compileSource(source: SourceConfig, rules: Record<string, Rule>): { spec: EngineSpec; job: Job } {
  const spec = specOf(source, rules);
  if (mayHaveRepeats(source)) for (const alert of spec.alerts) alert.repeats = true;
  const { pathInfo, maxOutOfOrderMillis, idleMillis, schedule } = source;
  const plan = planOf(spec);
  const logFormat = withUsedLookups(source.logFormat, plan.fields);
  return { spec, job: { pathInfo, logFormat, maxOutOfOrderMillis, idleMillis, schedule, plan } };
}

/** Whether a source's format may hold rsyslog's `message repeated N times`. */
export function mayHaveRepeats({ logFormat }: Pick<SourceConfig, 'logFormat'>): boolean {
  return logTypesOf(logFormat).some((type) => ['SYSLOG', 'TEXT', 'CUSTOM'].includes(type));
}

/** A source's reader fetches no table that its alerts do not use, and is not disturbed when such a file changes. */
function withUsedLookups(format: LogFormat, fields: string[]): LogFormat {
  const { lookups, ...rest } = format;
  if (!lookups) return format;
  const used = lookupsBehind([...fields, 'timestamp'], format);
  return used.length === 0
    ? rest
    : { ...rest, lookups: Object.fromEntries(used.map((name) => [name, lookups[name]!])) };
}
