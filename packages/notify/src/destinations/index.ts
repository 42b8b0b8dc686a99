import type { Destination } from '../destination.ts';
import { webhook } from './webhook.ts';

export const DESTINATIONS = { webhook };

export type EndpointType = keyof typeof DESTINATIONS;
type ConfigOf<D> = D extends Destination<infer Config> ? Config : never;
export type EndpointConfig = ConfigOf<(typeof DESTINATIONS)[EndpointType]>;

export function destinationOf(config: EndpointConfig): Destination<EndpointConfig> {
  return DESTINATIONS[config.type] as Destination<EndpointConfig>;
}
