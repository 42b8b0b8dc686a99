// The sources that an alert's `context` reads, and what can be wrong with them.
import { type Fault, suggestion } from '@logbuddy/base';
import type { Alert } from '@logbuddy/engine';
import { capabilitiesOf } from '@logbuddy/sources';
import type { SourceConfig } from './schemas.ts';

function sourcesRead({ context, requiredRules }: Alert, own: string): string[] {
  if (!context) return [];
  const named = context.sameField === undefined ? [] : (context.sources ?? [own]);
  const matched = requiredRules.map((use) => (typeof use === 'string' ? own : (use.source ?? own)));
  return context.before || context.after ? [own, ...matched, ...named] : named;
}

/** The names of the sources whose lines some alert may want as context. */
export function contextSources(sources: Iterable<SourceConfig>): Set<string> {
  return new Set(
    [...sources].flatMap(({ name, alertData }) =>
      Object.values(alertData).flatMap((alert) => sourcesRead(alert, name)),
    ),
  );
}

/** Paths start at a source's name. */
export function contextSourceFaults(sources: ReadonlyMap<string, SourceConfig>): Fault[] {
  const problemWith = (name: string): Omit<Fault, 'path'> | undefined => {
    const source = sources.get(name);
    if (!source) return { message: `no source is named "${name}"${suggestion(name, [...sources.keys()])}` };
    const { readsInPart, receivesAt } = capabilitiesOf(source.pathInfo.platform);
    if (receivesAt === 'rules')
      return { message: `the lines that are pushed to "${name}" over gRPC give no context`, warning: true };
    return readsInPart ? { message: `"${name}" is a table, whose rows give no context`, warning: true } : undefined;
  };
  return [...sources].flatMap(([own, { alertData }]) =>
    Object.entries(alertData).flatMap(([key, alert]) =>
      [...new Set(sourcesRead(alert, own))].flatMap((name) => {
        const problem = problemWith(name);
        return problem ? [{ path: [own, 'alertData', key, 'context'], ...problem }] : [];
      }),
    ),
  );
}
