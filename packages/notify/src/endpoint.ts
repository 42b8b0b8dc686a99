import { createHash } from 'node:crypto';
import { messageOf } from '@logbuddy/base';
import { type Outcome, RETRY_FOR_MILLIS } from './destination.ts';
import { destinationOf, type EndpointConfig } from './destinations/index.ts';
import { isHttpUrl } from './http.ts';
import type { Message } from './message.ts';
import { safeReason } from './secrets.ts';
import type { DeliverySettings } from './settings.ts';

export interface Endpoint {
  /** Stable, and safe to store and show: the name, or a hash for a bare URL. */
  id: string;
  /** For people; safe to log. */
  label: string;
  retryForMillis: number;
  /** Holds secrets. */
  config: EndpointConfig;
}

/** The endpoint that a name or a URL stands for. */
export function resolveEndpoint(reference: string, settings: DeliverySettings): Endpoint | undefined {
  if (Object.hasOwn(settings.endpoints, reference)) return describe(reference, settings.endpoints[reference]!);
  if (!isHttpUrl(reference)) return undefined;
  const hash = createHash('sha256').update(reference).digest('hex').slice(0, 12);
  return describe(`webhook-${hash}`, { type: 'webhook', url: reference, retryForMillis: RETRY_FOR_MILLIS });
}

function describe(id: string, config: EndpointConfig): Endpoint {
  return { id, label: id, retryForMillis: config.retryForMillis, config };
}

/** Tries once, and never throws. */
export async function send({ config }: Endpoint, message: Message, signal: AbortSignal): Promise<Outcome> {
  const outcome = await destinationOf(config)
    .send(config, message, signal)
    .catch((error): Outcome => ({ result: 'retry', reason: networkReason(error) }));
  return outcome.result === 'sent' ? outcome : { ...outcome, reason: safeReason(outcome.reason, config) };
}

/** Node's messages for these name the host, which for some services is the secret. */
function networkReason(error: unknown): string {
  const { code = '' } = error as { code?: string };
  return NETWORK_ERRORS[code] ?? messageOf(error);
}

const NETWORK_ERRORS: Record<string, string> = {
  ECONNREFUSED: 'connection refused',
  ECONNRESET: 'connection reset',
  ENOTFOUND: 'host not found',
  EAI_AGAIN: 'host name lookup failed',
  EHOSTUNREACH: 'host unreachable',
  ENETUNREACH: 'network unreachable',
  ETIMEDOUT: 'connection timed out',
  UND_ERR_CONNECT_TIMEOUT: 'connection timed out',
  ERR_TLS_CERT_ALTNAME_INVALID: 'the certificate is for another host',
};
