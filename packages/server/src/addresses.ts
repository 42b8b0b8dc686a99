import { isIP, isIPv6 } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { type ConnectionOptions, checkServerIdentity } from 'node:tls';
import { messageOf, UserError } from '@logbuddy/base';
import type { AppConfig } from '@logbuddy/config';

/** Whether a `bindHost` stands for every address of the machine. */
export function isWildcard(host: string): boolean {
  return host === '0.0.0.0' || host === '::';
}

/** A URL's host name, with no brackets around an IPv6 address; empty where there is no URL. */
export function hostOf(url: URL | undefined): string {
  return url?.hostname.replace(/^\[|\]$/g, '') ?? '';
}

/** TLS options for calling a cluster's member at its own address. Its certificate is checked against the `name` that all members share. */
export function trusting(name: string, ca: Buffer | undefined) {
  return {
    ca,
    servername: isIP(name) ? '' : name,
    checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate),
  } satisfies ConnectionOptions;
}

export function addressOf(host: string, port: number): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** Where the other members of a cluster reach one of this process's ports. */
export function advertisedAddress({ advertiseHost, bindHost }: AppConfig, port: number): string {
  if (advertiseHost || !isWildcard(bindHost)) return addressOf(advertiseHost || bindHost, port);
  const all = Object.values(networkInterfaces()).flatMap((list) => list ?? []);
  return addressOf(all.find(({ internal, family }) => !internal && family === 'IPv4')?.address ?? hostname(), port);
}

export function originOf({ tls }: Pick<AppConfig, 'tls'>, host: string, port: number): string {
  return `${tls ? 'https' : 'http'}://${addressOf(host, port)}`;
}

/** `key` is where app.conf sets the port. */
export function listenError(error: unknown, address: string, key: string): UserError {
  const cause = /EADDRINUSE/.test(messageOf(error)) ? 'it is in use' : messageOf(error);
  return new UserError(`cannot listen on ${address}: ${cause}. It is set by bindHost and ${key} in app.conf`, 1);
}
