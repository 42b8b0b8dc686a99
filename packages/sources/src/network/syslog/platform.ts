import { existsSync } from 'node:fs';
import { type Fault, FilePath, isLoopback, List, type Static, Strict, Type, UserError } from '@logbuddy/base';
import { cidrTest, parseCidr } from '@logbuddy/checks';
import { parseAddress } from '../../addresses.ts';
import { refuseFinite } from '../../options.ts';
import type { Platform } from '../../source.ts';

const PORTS = new Map([
  ['udp', 514],
  ['tcp', 514],
  ['tls', 6514],
]);
const TLS_FILES = ['certFile', 'keyFile', 'caFile'] as const;

const options = Strict({
  allow: Type.Optional(List(Type.String(), { minItems: 1, description: 'The addresses or CIDR ranges that may send' })),
  certFile: Type.Optional(FilePath()),
  keyFile: Type.Optional(FilePath()),
  caFile: Type.Optional(FilePath({ description: 'Senders must show a certificate that this authority has signed' })),
});

type SyslogOptions = Static<typeof options>;

/** Listens for syslog messages on UDP, TCP or TLS. */
export const syslog: Platform<SyslogOptions> = {
  capabilities: { holdsConnections: true, receivesAt: 'listener', dropsWhenFull: true, lagInBytes: true },
  options,

  prepare({ location = '', options }) {
    const { scheme = '' } = parseAddress(location) ?? {};
    if (!PORTS.has(scheme)) {
      return [{ path: ['location'], message: 'SYSLOG listens on udp://host:port, tcp://host:port or tls://host:port' }];
    }
    const faults: Fault[] = [];
    const add = (message: string, ...path: (string | number)[]) => faults.push({ path: ['options', ...path], message });
    for (const key of TLS_FILES) {
      const file = options[key];
      if (file && scheme !== 'tls') add('applies only to a tls:// location', key);
      else if (file && !existsSync(file)) add(`${file} does not exist`, key);
      else if (!file && scheme === 'tls' && key !== 'caFile') add(`a tls:// location needs "${key}"`);
    }
    for (const [i, range] of options.allow?.entries() ?? []) {
      if (!parseCidr(range)) add(`"${range}" is not an address or a range such as 10.0.0.0/8`, 'allow', i);
    }
    return faults;
  },

  listener({ location = '' }) {
    const { scheme = '', host, port = PORTS.get(scheme) } = parseAddress(location) ?? {};
    return host && port ? { transport: scheme === 'udp' ? 'udp' : 'tcp', host, port } : undefined;
  },

  async open(info, context) {
    refuseFinite(info, context);
    const { location, options } = info;
    const { scheme, host, port = PORTS.get(scheme!)! } = parseAddress(location!)!;
    if (!isLoopback(host) && !options.allow && !options.caFile && !context.service?.privateNetwork) {
      throw new UserError(
        `${location} lets other machines in, and syslog carries no token: name the senders in the option allow, ` +
          'ask for their certificates with caFile on tls://, or set LOGBUDDY_TOKEN to "off" on a private network',
      );
    }
    const allows = options.allow ? cidrTest(options.allow) : () => true;
    return (await import('./listener.ts')).openSyslog({ scheme: scheme!, host, port, options, allows }, context);
  },
};
