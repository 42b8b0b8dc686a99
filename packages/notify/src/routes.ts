import { Dictionary, List, OneOf, type Static, Strict, Type } from '@logbuddy/base';
import { type Alert, Escalations } from '@logbuddy/engine';
import { type Notification, SEVERITIES } from '@logbuddy/protocol';
import { fingerprint } from './fingerprint.ts';
import { MASK } from './masks.ts';
import { inWeeklyHours, weeklySchema } from './weekly.ts';

const values = List(Type.String(), { minItems: 1 });
const pairs = Dictionary(
  List(Type.Unsafe<string | number | boolean>({ type: ['string', 'number', 'boolean'] }), { minItems: 1 }),
);

export const routeSchema = Strict({
  match: Strict(
    {
      severity: Type.Optional(List(OneOf(SEVERITIES), { minItems: 1 })),
      source: Type.Optional(values),
      alertName: Type.Optional(values),
      labels: Type.Optional(pairs),
      group: Type.Optional(pairs),
      status: Type.Optional(List(OneOf(['firing', 'resolved', 'report']), { minItems: 1 })),
      weekly: Type.Optional(weeklySchema),
    },
    { default: {}, description: 'Every key must hold, and a list means any of its values. Empty, it matches all' },
  ),
  endpoints: List(Type.String(), { description: 'URLs or names; an empty list sends nowhere' }),
  escalate: Type.Optional(Escalations),
  continue: Type.Boolean({ default: false, description: 'Try the routes after this one too' }),
});
export type Route = Static<typeof routeSchema>;

/** What routes look at. */
export interface Routed extends Pick<Notification, 'severity' | 'dataSource' | 'alertName' | 'labels'> {
  /** Undefined where the group is not known, as when a config is checked. */
  group?: Notification['group'];
  /** The values have been redacted. A masked one counts as unknown, unless `hashes` has its fingerprint. */
  masked?: boolean;
  /** By field, the fingerprints of group values as they were before masking. */
  hashes?: Record<string, string>;
  /** Undefined where the status is not known. */
  status?: Notification['status'];
  /** The wall-clock time at which the notification is routed; undefined where that is not known. */
  at?: number;
}

/** What routes will see of an alert's notifications, whatever their group. */
export function routedOf(dataSource: string, alertName: string, { severity, labels }: Alert): Routed {
  const texts = Object.entries(labels).map(([name, value]) => [name, String(value)]);
  // The value of a label that is a template is not known yet, so it is treated like a masked one.
  const known = texts.map(([name, text]) => [name, text!.includes('{{') ? MASK : text]);
  const masked = known.some(([, text]) => text === MASK);
  return { dataSource, alertName, severity, labels: Object.fromEntries(known), ...(masked && { masked }) };
}

/** Whether `actual` has the `wanted` values. Undefined where that depends on a value that is not known. */
function pairsHold(
  wanted: Route['match']['labels'] = {},
  actual: Routed['group'],
  masked = false,
  hashes: Routed['hashes'] = {},
): boolean | undefined {
  let isKnown = true;
  for (const [name, list] of Object.entries(wanted)) {
    if (actual && Object.hasOwn(hashes, name)) {
      if (!list.some((value) => fingerprint(String(value)) === hashes[name])) return false;
    } else if (!actual || (masked && `${actual[name]}`.includes(MASK))) isKnown = false;
    else if (!list.some((value) => String(value) === actual[name])) return false;
  }
  return isKnown || undefined;
}

/** The routes that take `subject`, in order. A route whose match depends on what is not known counts, and does not end the search. */
export function matchingRoutes(routes: Route[], subject: Routed): Route[] {
  const taken: Route[] = [];
  for (const route of routes) {
    const { severity, source, alertName, labels, group, status, weekly } = route.match;
    const verdicts = [
      severity?.includes(subject.severity) ?? true,
      source?.includes(subject.dataSource) ?? true,
      alertName?.includes(subject.alertName) ?? true,
      pairsHold(labels, subject.labels, subject.masked),
      pairsHold(group, subject.group, subject.masked, subject.hashes),
      !status || (subject.status && status.includes(subject.status)),
      !weekly || (subject.at === undefined ? undefined : inWeeklyHours(weekly, subject.at)),
    ];
    if (verdicts.includes(false)) continue;
    taken.push(route);
    if (!route.continue && !verdicts.includes(undefined)) break;
  }
  return taken;
}
