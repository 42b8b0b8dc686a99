import { Dictionary, List, OneOf, type Static, Strict, Type } from '@logbuddy/base';
import { type Alert, type Notification, SEVERITIES } from '@logbuddy/engine';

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
    },
    { default: {}, description: 'Every key must hold, and a list means any of its values. Empty, it matches all' },
  ),
  endpoints: List(Type.String(), { description: 'URLs or names; an empty list sends nowhere' }),
  continue: Type.Boolean({ default: false, description: 'Try the routes after this one too' }),
});
export type Route = Static<typeof routeSchema>;

/** What routes look at. With no `group`, as when a config is checked, the group may be any. */
export type Routed = Pick<Notification, 'severity' | 'dataSource' | 'alertName' | 'labels'> &
  Partial<Pick<Notification, 'group'>>;

/** What routes will see of an alert's notifications, whatever their group. */
export function routedOf(dataSource: string, alertName: string, { severity, labels }: Alert): Routed {
  const texts = Object.entries(labels).map(([name, value]) => [name, String(value)]);
  return { dataSource, alertName, severity, labels: Object.fromEntries(texts) };
}

function pairsHold(wanted: Route['match']['labels'] = {}, actual: Record<string, string>): boolean {
  return Object.entries(wanted).every(([name, list]) => list.some((value) => String(value) === actual[name]));
}

/** The routes that take `subject`, in order. */
export function matchingRoutes(routes: Route[], subject: Routed): Route[] {
  const taken: Route[] = [];
  for (const route of routes) {
    const { severity, source, alertName, labels, group } = route.match;
    const holds =
      (severity?.includes(subject.severity) ?? true) &&
      (source?.includes(subject.dataSource) ?? true) &&
      (alertName?.includes(subject.alertName) ?? true) &&
      pairsHold(labels, subject.labels) &&
      (!subject.group || pairsHold(group, subject.group));
    if (!holds) continue;
    taken.push(route);
    if (!route.continue && (subject.group || !group)) break;
  }
  return taken;
}
