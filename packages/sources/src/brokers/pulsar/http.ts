// What the admin and WebSocket APIs share.
import { readFileSync } from 'node:fs';
import type { Connection } from './driver.ts';
import type { PulsarOptions } from './options.ts';

export const ANSWER_MILLIS = 15_000;

export function tlsOf(options: PulsarOptions) {
  const trust = options['pulsar.client.tlsTrustCertsFilePath'];
  return {
    ca: trust && readFileSync(trust),
    rejectUnauthorized: !options['pulsar.client.tlsAllowInsecureConnection'],
    ...(!options['pulsar.client.tlsHostnameVerificationEnable'] && { checkServerIdentity: () => undefined }),
  };
}

export function headersOf(connection: Connection): Record<string, string> {
  const token = connection.token();
  return token ? { authorization: `Bearer ${token}` } : {};
}
