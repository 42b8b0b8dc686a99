import { type Static, Strict, Type } from '@logbuddy/base';
import { parseAddress } from '../../addresses.ts';
import { refuseFinite } from '../../options.ts';
import type { Platform } from '../../source.ts';

const options = Strict({
  host: Type.Optional(Type.String({ pattern: '^[\\w.:-]+$' })),
  port: Type.Optional(Type.Integer({ minimum: 1, maximum: 65_535 })),
  includeTimestamp: Type.Optional(Type.Unknown({ description: 'A line with no time has that of its arrival anyway' })),
});

/** Connects to a TCP server and reads the lines that it writes. */
export const socket: Platform<Static<typeof options>> = {
  capabilities: { holdsConnections: true, lagInBytes: true },
  options,

  prepare({ location, options }) {
    const fault = (message: string) => [{ path: ['location'], message }];
    if (location !== undefined) {
      const { scheme = 'tcp', host, port } = parseAddress(location) ?? {};
      if (scheme !== 'tcp' || !port) return fault(`"${location}" is not host:port`);
      if ((options.host?.toLowerCase() ?? host) !== host || (options.port ?? port) !== port) {
        return fault('differs from the options host and port: give only one of them');
      }
      Object.assign(options, { host, port });
    }
    return options.host && options.port
      ? []
      : fault('SOCKET needs a location, host:port, or the options host and port');
  },

  async open(info, context) {
    refuseFinite(info, context);
    return (await import('./client.ts')).openSocket(info.options.host!, info.options.port!, context);
  },
};
