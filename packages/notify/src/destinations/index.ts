// The table of endpoint types. A new one is a file in this folder and a name here.
import type { Fault } from '@logbuddy/base';
import type { Destination } from '../destination.ts';
import { literalFaults } from '../template.ts';
import { alertmanager } from './alertmanager.ts';
import { discord } from './discord.ts';
import { email } from './email.ts';
import { exec } from './exec.ts';
import { googlechat } from './googlechat.ts';
import { mattermost } from './mattermost.ts';
import { ntfy } from './ntfy.ts';
import { opsgenie } from './opsgenie.ts';
import { pagerduty } from './pagerduty.ts';
import { slack } from './slack.ts';
import { teams } from './teams.ts';
import { telegram } from './telegram.ts';
import { webhook } from './webhook.ts';

export const DESTINATIONS = {
  webhook,
  slack,
  discord,
  teams,
  googlechat,
  mattermost,
  telegram,
  ntfy,
  email,
  pagerduty,
  opsgenie,
  alertmanager,
  exec,
};

export type EndpointType = keyof typeof DESTINATIONS;
type ConfigOf<D> = D extends Destination<infer Config> ? Config : never;
export type EndpointConfig = ConfigOf<(typeof DESTINATIONS)[EndpointType]>;

export function destinationOf(config: EndpointConfig): Destination<EndpointConfig> {
  return DESTINATIONS[config.type] as Destination<EndpointConfig>;
}

/** What is wrong with an endpoint that fits its schema. */
export function endpointFaults(config: EndpointConfig): Fault[] {
  const { faults, takesBraces = [] } = destinationOf(config);
  const literal = Object.entries(config).flatMap(([key, value]) =>
    takesBraces.includes(key) ? [] : literalFaults(value, key),
  );
  return literal.length > 0 ? literal : faults(config);
}

/** The type of a bare URL. */
export function typeOfUrl(url: string): EndpointType {
  const { hostname, pathname } = new URL(url);
  if (/^hooks\.slack(-gov)?\.com$/.test(hostname) && pathname.startsWith('/services/')) return 'slack';
  if (hostname === 'chat.googleapis.com') return 'googlechat';
  const isDiscord = /^(\w+\.)?discord(app)?\.com$/.test(hostname);
  return isDiscord && /^\/api(\/v\d+)?\/webhooks\/\d+\/[^/]+\/?$/.test(pathname) ? 'discord' : 'webhook';
}
