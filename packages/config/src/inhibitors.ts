// What an alert's `inhibitedBy` refers to, and what can be wrong with it.
import { type Fault, mayGroupBy, suggestion } from '@logbuddy/base';
import type { Alert } from '@logbuddy/engine';
import { alertsByName, type SourceConfig } from './schemas.ts';

/** An alert that holds another back while it fires with the same values of `equal`. */
export interface Inhibitor {
  source: string;
  alertName: string;
  alert: Alert;
  equal: string[];
}

/** Every source's alerts, by source and then by name. */
export type AlertsBySource = ReadonlyMap<string, ReadonlyMap<string, Alert[]>>;

export function alertsBySource(sources: ReadonlyMap<string, SourceConfig>): AlertsBySource {
  return new Map([...sources].map(([name, source]) => [name, alertsByName(source)]));
}

type Reference = NonNullable<Alert['inhibitedBy']>[number];

/** A bare name means the alert of that name in `own` source or, failing that, in every source that has one. */
export function inhibitorsNamed(reference: Reference, own: string, all: AlertsBySource): Inhibitor[] {
  const { alert: name, equal = [] } = typeof reference === 'string' ? { alert: reference } : reference;
  const find = (source: string, alertName: string): Inhibitor[] => {
    return (all.get(source)?.get(alertName) ?? []).map((alert) => ({ source, alertName, alert, equal }));
  };
  const local = find(own, name);
  if (local.length > 0) return local;
  return [...all.keys()].flatMap((source) =>
    find(source, name.startsWith(`${source}/`) ? name.slice(source.length + 1) : name),
  );
}

/** With paths from `dataSources`. */
export function inhibitionFaults(sources: ReadonlyMap<string, SourceConfig>): Fault[] {
  const all = alertsBySource(sources);
  const turnedOff = [...sources].flatMap(([source, { disabled = [] }]) =>
    disabled.flatMap((key) => [key, `${source}/${key}`]),
  );
  return [...sources].flatMap(([source, { alertData }]) =>
    Object.entries(alertData).flatMap(([key, alert]) =>
      (alert.inhibitedBy ?? []).flatMap((reference, i) => {
        const isOff = turnedOff.includes(typeof reference === 'string' ? reference : reference.alert);
        if (isOff && inhibitorsNamed(reference, source, all).length === 0) return [];
        const message = faultOf(reference, source, alert, all);
        return message ? [{ path: [source, 'alertData', key, 'inhibitedBy', i], message }] : [];
      }),
    ),
  );
}

function faultOf(reference: Reference, source: string, alert: Alert, all: AlertsBySource): string | undefined {
  const inhibitors = inhibitorsNamed(reference, source, all);
  if (inhibitors.length === 0) {
    const name = typeof reference === 'string' ? reference : reference.alert;
    const known = [...all].flatMap(([one, alerts]) => [...alerts.keys()].flatMap((own) => [own, `${one}/${own}`]));
    return `no alert is named "${name}"${suggestion(name, known)}`;
  }
  for (const inhibitor of inhibitors) {
    const { alertName, equal } = inhibitor;
    if (inhibitor.alert.type === 'report') return `"${alertName}" is a report, which never fires`;
    if (leadsTo(alert, inhibitor, all, new Set()))
      return `makes this alert inhibit itself, by way of "${alertName}": both could then fire and reach nobody`;
    for (const [whose, { groupBy, labels }] of [
      ['this alert', alert],
      [`"${alertName}"`, inhibitor.alert],
    ] as const) {
      const missing = equal.find((name) => !mayGroupBy(groupBy, name) && !Object.hasOwn(labels, name));
      if (missing !== undefined)
        return `"equal" names "${missing}", which is in neither groupBy nor labels of ${whose}`;
    }
  }
  return undefined;
}

/** Whether `target` is `inhibitor`, or inhibits it through any chain of alerts. */
function leadsTo(target: Alert, { alert, source }: Inhibitor, all: AlertsBySource, seen: Set<Alert>): boolean {
  if (alert === target) return true;
  if (seen.has(alert)) return false;
  seen.add(alert);
  const next = (alert.inhibitedBy ?? []).flatMap((reference) => inhibitorsNamed(reference, source, all));
  return next.some((inhibitor) => leadsTo(target, inhibitor, all, seen));
}
