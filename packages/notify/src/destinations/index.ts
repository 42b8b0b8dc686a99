import type { Destination } from '../destination.ts';
import { alertmanager } from './alertmanager.ts';
import { discord } from './discord.ts';
import { email } from './email.ts';
import { pagerduty } from './pagerduty.ts';
import { slack } from './slack.ts';
import { teams } from './teams.ts';
import { webhook } from './webhook.ts';

export const DESTINATIONS = { webhook, slack, discord, teams, pagerduty, alertmanager, email };

export type EndpointType = keyof typeof DESTINATIONS;
type ConfigOf<D> = D extends Destination<infer Config> ? Config : never;
export type EndpointConfig = ConfigOf<(typeof DESTINATIONS)[EndpointType]>;

export function destinationOf(config: EndpointConfig): Destination<EndpointConfig> {
  return DESTINATIONS[config.type] as Destination<EndpointConfig>;
}

/** The type of a bare URL. */
export function typeOfUrl(url: string): EndpointType {
  const { hostname, pathname } = new URL(url);
  if (/^hooks\.slack(-gov)?\.com$/.test(hostname) && pathname.startsWith('/services/')) return 'slack';
  const isDiscord = /^(\w+\.)?discord(app)?\.com$/.test(hostname);
  return isDiscord && /^\/api(\/v\d+)?\/webhooks\/\d+\/[^/]+\/?$/.test(pathname) ? 'discord' : 'webhook';
}
