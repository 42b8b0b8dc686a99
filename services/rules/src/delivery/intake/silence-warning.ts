import { mayGroupBy, suggestion } from '@logbuddy/base';
import { alertsByName, type Config } from '@logbuddy/config';
import { HEALTH_ALERT, HEALTH_SOURCE } from '@logbuddy/notify';
import { compilePattern, compilePatterns, matchesAny, type Patterns } from './patterns.ts';
import type { Silence } from './silences.ts';

const fits = (patterns: Patterns | undefined) => {
  const compiled = patterns === undefined ? undefined : compilePatterns(patterns);
  return (name: string) => !compiled || matchesAny(compiled, name);
};

/** The first of `patterns` that matches none of `names`, in quotes and with a suggestion. */
function unknownIn(patterns: Patterns | undefined, names: string[]): string | undefined {
  const unknown = [patterns ?? []].flat().find((pattern) => !names.some(compilePattern(pattern).test));
  return unknown === undefined ? undefined : `"${unknown}"${suggestion(unknown, names)}`;
}

/** What a silence names that the config does not have. The silence is kept, as it may be set ahead of a reload. */
export function warningOf(
  { alertName, dataSource, group = {}, labels = {} }: Silence,
  config: Config,
): string | undefined {
  const source = unknownIn(dataSource, [...config.sources.keys(), HEALTH_SOURCE]);
  if (source) return `no source is named ${source}`;
  const [fitsSource, fitsAlert] = [fits(dataSource), fits(alertName)];
  const alerts = [...config.sources.values()]
    .filter(({ name }) => fitsSource(name))
    .flatMap((one) => [...alertsByName(one)])
    .flatMap(([name, all]) => all.map(({ groupBy, labels }) => ({ name, groupBy, labels: Object.keys(labels) })))
    .concat({ name: HEALTH_ALERT, groupBy: ['problem', 'endpoint'], labels: [] });
  const alert = unknownIn(
    alertName,
    alerts.map(({ name }) => name),
  );
  if (alert) return `no alert${dataSource ? ` of "${dataSource}"` : ''} is named ${alert}`;
  const covered = alerts.filter(({ name }) => fitsAlert(name));
  const field = unknownIn(
    Object.keys(group).filter((name) => !covered.some((one) => mayGroupBy(one.groupBy, name))),
    covered.flatMap((one) => one.groupBy),
  );
  if (field) return `no such alert is grouped by ${field}`;
  const label = unknownIn(
    Object.keys(labels),
    covered.flatMap((one) => one.labels),
  );
  return label && `no such alert has the label ${label}`;
}
