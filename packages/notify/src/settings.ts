import { Dictionary, type Fault, type Static, type TObject, under, Variants } from '@logbuddy/base';
import { DESTINATIONS, destinationOf, type EndpointConfig } from './destinations/index.ts';
import { isHttpUrl } from './http.ts';

const schemas = Object.fromEntries(Object.entries(DESTINATIONS).map(([type, { schema }]) => [type, schema]));

/** The keys of app.conf that say where notifications go. */
export const deliverySettings = {
  endpoints: Dictionary(Variants<EndpointConfig>('type', schemas, 'webhook'), {
    default: {},
    description: 'Destinations, by the name that alerts and routes use',
  }),
};

export type DeliverySettings = Static<TObject<typeof deliverySettings>>;

/** What the schema cannot say, with paths from the root of app.conf. */
export function settingsFaults(settings: DeliverySettings): Fault[] {
  return Object.entries(settings.endpoints).flatMap(([name, config]) =>
    under(['endpoints', name], destinationOf(config).faults(config)),
  );
}

/** Why `reference` names no endpoint. It may be a mistyped URL with a secret in it, so it is not repeated. */
export function referenceFault(reference: string, settings: DeliverySettings): string | undefined {
  if (Object.hasOwn(settings.endpoints, reference) || isHttpUrl(reference)) return undefined;
  const names = Object.keys(settings.endpoints);
  const known = names.length > 0 ? ` (${names.join(', ')})` : '';
  const subject = /^[\w -]{1,24}$/.test(reference) ? `"${reference}" is` : 'is';
  return `${subject} neither an http(s) URL nor a name under "endpoints" in app.conf${known}`;
}
