import { type Fault, isLoopback } from '@logbuddy/base';
import { type Listener, PLATFORMS } from '@logbuddy/sources';
import type { AppConfig, SourceConfig } from './schemas.ts';

interface Claim extends Listener {
  path: Fault['path'];
  name: string;
  service: string;
}

/** `::` takes in IPv4 too, while `0.0.0.0` leaves IPv6 free. */
const covers = (host: string, other: string) => host === '::' || (host === '0.0.0.0' && !other.includes(':'));
const spelled = (host: string) => (host === 'localhost' ? '127.0.0.1' : host);

function clash(a: Claim, b: Claim): boolean {
  const overlap = spelled(a.host) === spelled(b.host) || covers(a.host, b.host) || covers(b.host, a.host);
  return a.port === b.port && a.transport === b.transport && overlap;
}

/**
 * Two listeners on one port. Between two services it is only a warning where each may have a machine, or a config of
 * its own as a cluster's members do.
 */
export function portFaults(app: AppConfig, sources: SourceConfig[]): Fault[] {
  const own = (service: string, port: number, ...keys: string[]): Claim => ({
    ...{ service, port, host: app.bindHost, transport: 'tcp' },
    ...{ path: ['app', ...keys], name: keys.join('.') },
  });
  const claims = [
    own('rules', app.grpcSettings.serverPort, 'grpcSettings', 'serverPort'),
    own('rules', app.controlPanelServerPort, 'controlPanelServerPort'),
    own('ingest', app.serverPort, 'serverPort'),
    own('control-panel', app.gatewayPort, 'gatewayPort'),
    ...sources.flatMap(({ name, pathInfo }) => {
      const listener = PLATFORMS[pathInfo.platform]!.listener?.(pathInfo);
      const path = ['ds', 'dataSources', name, 'pathInfo', 'location'];
      return listener ? { ...listener, path, name: `the source "${name}"`, service: 'ingest' } : [];
    }),
  ];
  return claims.flatMap((claim, i) =>
    claims
      .slice(0, i)
      .filter((other) => clash(claim, other))
      .map((other) => {
        const warning = other.service !== claim.service && (!isLoopback(app.bindHost) || Boolean(app.store));
        const advice = warning ? ', so their services cannot share a machine and this config' : ': give each its own';
        return { path: claim.path, message: `port ${claim.port} is also that of ${other.name}${advice}`, warning };
      }),
  );
}
