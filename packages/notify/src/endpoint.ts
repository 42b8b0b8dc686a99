import type { TSchema } from '@logbuddy/base';
import type { Audience, Outcome } from './destination.ts';
import { destinationOf, type EndpointConfig, typeOfUrl } from './destinations/index.ts';
import { fingerprint } from './fingerprint.ts';
import { isHttpUrl } from './http.ts';
import type { Message } from './message.ts';
import { errorReason, safeReason } from './reasons.ts';
import type { DeliverySettings } from './settings.ts';

/** The delivery settings that every type of endpoint has. */
export interface Policy {
  audience: Audience;
  retryForMillis: number;
  /** Infinity where there is no limit. */
  maxPerMinute: number;
  repeatMillis: number;
  /** Firings with equal values in these fields are sent as one message. An empty list puts all firings in one group. */
  groupBy?: string[];
  groupWaitMillis: number;
  /** For a pager. */
  resolveAfterMillis: number;
  /** The endpoint drops an open alert unless `resend` repeats it, as Alertmanager does. */
  forgets: boolean;
  /** The endpoint accepts acknowledgements of its pages. */
  acknowledges: boolean;
}

export interface Endpoint extends Policy {
  /** Stable, and safe to store and show: the name, or a hash for a bare URL. */
  id: string;
  /** A hash of the account or key that a pager's open alerts belong to; safe to store. */
  scope: string;
  /** Holds secrets. */
  config: EndpointConfig;
}

/** The endpoint that a name or a URL stands for. */
export function resolveEndpoint(
  reference: string,
  settings: Pick<DeliverySettings, 'endpoints'>,
): Endpoint | undefined {
  if (Object.hasOwn(settings.endpoints, reference)) return describe(reference, settings.endpoints[reference]!);
  if (!isHttpUrl(reference)) return undefined;
  const type = typeOfUrl(reference);
  return describe(`${type}-${fingerprint(reference).slice(0, 12)}`, { type, url: reference } as EndpointConfig);
}

function describe(id: string, given: EndpointConfig): Endpoint {
  const { schema, audience, scope, resend, acknowledges = false } = destinationOf(given);
  const defaults = Object.entries<TSchema>(schema.properties).map(([key, property]) => [key, property.default]);
  const config: EndpointConfig & Partial<Policy> = { ...Object.fromEntries(defaults), ...given };
  return {
    id,
    scope: fingerprint(scope?.(config) ?? ''),
    audience,
    retryForMillis: config.retryForMillis,
    maxPerMinute: config.maxPerMinute || Infinity,
    repeatMillis: config.repeatMillis ?? 0,
    groupBy: config.groupBy,
    groupWaitMillis: config.groupWaitMillis ?? 30_000,
    resolveAfterMillis: config.resolveAfterMillis ?? 0,
    forgets: resend !== undefined,
    acknowledges,
    config,
  };
}

/** Tries once, and never throws. */
export function send({ config }: Endpoint, message: Message, signal: AbortSignal): Promise<Outcome> {
  return safely(config, () => destinationOf(config).send(config, message, signal));
}

/** Reminds an endpoint that `forgets` of these alerts. Tries once, and never throws. */
export function resend({ config }: Endpoint, messages: Message[], signal: AbortSignal): Promise<Outcome> {
  return safely(config, () => destinationOf(config).resend!(config, messages, signal));
}

async function safely(config: EndpointConfig, attempt: () => Promise<Outcome>): Promise<Outcome> {
  try {
    const outcome = await attempt();
    return outcome.result === 'sent' ? outcome : { ...outcome, reason: safeReason(outcome.reason, config) };
  } catch (error) {
    return { result: 'retry', reason: errorReason(error, config) };
  }
}
