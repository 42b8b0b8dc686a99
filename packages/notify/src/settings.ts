import {
  Dictionary,
  Duration,
  type Fault,
  List,
  mayGroupBy,
  Pattern,
  type Static,
  type TObject,
  Type,
  under,
  Variants,
} from '@logbuddy/base';
import type { Alert, Escalation } from '@logbuddy/engine';
import { DESTINATIONS, type EndpointConfig, endpointFaults, typeOfUrl } from './destinations/index.ts';
import { isHttpUrl, urlFaults } from './http.ts';
import { HEALTH_ALERT } from './message.ts';
import { aiSchema } from './overview.ts';
import { matchingRoutes, type Route, routedOf, routeSchema } from './routes.ts';
import { timeZoneFault } from './weekly.ts';

const schemas = Object.fromEntries(Object.entries(DESTINATIONS).map(([type, { schema }]) => [type, schema]));

/** The keys of app.conf that say where notifications go. */
export const deliverySettings = {
  endpoints: Dictionary(Variants<EndpointConfig>('type', schemas, 'webhook'), {
    default: {},
    description: 'Destinations, by the name that alerts and routes use',
  }),
  routes: List(routeSchema, { default: [], description: 'For alerts that name no endpoint; the first match decides' }),
  healthEndpoints: List(Type.String(), { default: [], description: "Where LogBuddy's own health alerts go" }),
  heartbeatUrl: Type.Optional(Type.String({ description: 'Called every minute while all is well' })),
  redact: List(Pattern(), { default: [], description: 'What these match is masked in notifications' }),
  redactExcept: List(Type.String(), { default: [], description: 'Keys whose values are not masked by default' }),
  ai: Type.Optional(aiSchema),
  historyMillis: Duration({ default: 30 * 86_400_000, description: 'How long history and dead letters are kept' }),
};

export type DeliverySettings = Static<TObject<typeof deliverySettings>>;

/** The faults that the schema cannot express, with paths from the root of app.conf. */
export function settingsFaults(settings: DeliverySettings): Fault[] {
  return [
    ...Object.entries(settings.endpoints).flatMap(([name, config]) =>
      under(['endpoints', name], [...endpointFaults(config), ...groupingFaults(config)]),
    ),
    ...settings.routes.flatMap((route, i) => under(['routes', i], routeFaults(settings, route))),
    ...unreachableRoutes(settings),
    ...referenceFaults(settings, settings.healthEndpoints, 'healthEndpoints'),
    ...urlFaults(settings.heartbeatUrl, 'heartbeatUrl'),
    ...urlFaults(settings.ai?.baseUrl, 'ai', 'baseUrl'),
  ];
}

/** What keeps one of a source's alerts from being delivered as its author means, with paths from the alert. */
export function deliveryFaults(source: string, alertName: string, alert: Alert, settings: DeliverySettings): Fault[] {
  const { alertEndpoints, groupBy } = alert;
  const faults = [
    ...referenceFaults(settings, alertEndpoints, 'alertEndpoints'),
    ...escalationFaults(settings, alert.escalate),
  ];
  if (alertName === HEALTH_ALERT)
    faults.push({ path: [], message: `"${HEALTH_ALERT}" is the name of LogBuddy's own alerts` });
  const matching =
    settings.routes.length > 0 ? matchingRoutes(settings.routes, routedOf(source, alertName, alert)) : [];
  const routes = matching.filter(({ match }) =>
    Object.keys(match.group ?? {}).every((field) => mayGroupBy(groupBy, field)),
  );
  if (alertEndpoints.length === 0 && !routes.some(({ endpoints }) => endpoints.length > 0)) {
    faults.push({
      path: [],
      message: 'reaches nobody: give it "alertEndpoints", or a route in app.conf',
      warning: true,
    });
  }
  if (alert.aiOverviewEnabled && !settings.ai) {
    faults.push({
      path: ['aiOverviewEnabled'],
      message: 'does nothing until app.conf has an "ai" section',
      warning: true,
    });
  }
  return faults;
}

function groupingFaults({ groupBy, groupWaitMillis }: EndpointConfig): Fault[] {
  if (!groupBy && groupWaitMillis !== undefined)
    return [{ path: ['groupWaitMillis'], message: 'does nothing without "groupBy"', warning: true }];
  const message = 'must be alertName, source, severity, labels.NAME or group.NAME';
  return (groupBy ?? []).flatMap((name, i) =>
    /^(?:alertName|source|severity|(?:labels|group)\..+)$/.test(name) ? [] : [{ path: ['groupBy', i], message }],
  );
}

function routeFaults(settings: DeliverySettings, { match, endpoints, escalate }: Route): Fault[] {
  const message = match.weekly && timeZoneFault(match.weekly);
  return [
    ...referenceFaults(settings, endpoints, 'endpoints'),
    ...escalationFaults(settings, escalate),
    ...(message ? [{ path: ['match', 'weekly', 'timeZone'], message }] : []),
  ];
}

function escalationFaults(settings: DeliverySettings, escalations: Escalation[] = []): Fault[] {
  return escalations.flatMap(({ endpoints }, i) => referenceFaults(settings, endpoints, 'escalate', i, 'endpoints'));
}

function referenceFaults(settings: DeliverySettings, references: string[], ...path: Fault['path']): Fault[] {
  return references.flatMap((reference, i) => {
    const isSeveral = /^[^?]*,https?:\/\//i.test(reference);
    const message = isSeveral ? 'holds several URLs: write them as a list' : referenceFault(reference, settings);
    return message ? [{ path: [...path, i], message }] : [];
  });
}

function unreachableRoutes({ routes }: DeliverySettings): Fault[] {
  const last = routes.findIndex((route) => !route.continue && Object.keys(route.match).length === 0);
  if (last < 0 || last === routes.length - 1) return [];
  const message = 'is never reached: the route before it takes everything and has no "continue"';
  return [{ path: ['routes', last + 1], message, warning: true }];
}

/** Why `reference` names no endpoint. It may be a mistyped URL with a secret in it, so only a short word is repeated. */
export function referenceFault(reference: string, settings: Pick<DeliverySettings, 'endpoints'>): string | undefined {
  if (Object.hasOwn(settings.endpoints, reference)) return undefined;
  if (isHttpUrl(reference))
    return endpointFaults({ type: typeOfUrl(reference), url: reference } as EndpointConfig)[0]?.message;
  const names = Object.keys(settings.endpoints);
  const known = names.length > 0 ? ` (${names.join(', ')})` : '';
  const subject = /^[\w -]{1,24}$/.test(reference) ? `"${reference}" is` : 'is';
  return `${subject} neither an http(s) URL nor a name under "endpoints" in app.conf${known}`;
}
