import { type Fault, UserError } from '@logbuddy/base';
import type { PathInfo, SourceContext } from '../source.ts';

/** `scheme://host:port`, where the scheme and the port may be left out. An IPv6 host is in brackets. */
export function parseAddress(text: string): { scheme?: string; host: string; port?: number } | undefined {
  const [, scheme, bracketed, host = bracketed, port] =
    /^(?:([a-z]+):\/\/)?(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?\/?$/.exec(text.toLowerCase()) ?? [];
  if (!host || Number(port) < 1 || Number(port) > 65_535) return undefined;
  return { scheme, host, port: port === undefined ? undefined : Number(port) };
}

/** For a platform that takes no location. */
export function locationFaults({ platform, location }: PathInfo<unknown>, reason: string): Fault[] {
  if (location === undefined) return [];
  return [{ path: ['location'], message: `is ignored by ${platform}: ${reason}`, warning: true }];
}

/** Throws where a command wants to read a stream to its end. */
export function refuseFinite({ platform }: PathInfo<unknown>, { finite }: SourceContext): void {
  if (!finite) return;
  throw new UserError(`a ${platform} source has no end to read to: name a file, or use a command with --follow`);
}

/** Throws where a command wants to read what only the services are sent. */
export function refuseCommand({ platform }: PathInfo<unknown>, { service }: SourceContext): void {
  if (service) return;
  throw new UserError(`${platform} sources have no end to read to, and only "up" receives their logs: name a FILE`);
}
