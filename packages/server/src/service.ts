import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { messageOf, UserError } from '@logbuddy/base';
import type { AppConfig, Environment } from '@logbuddy/config';
import type { Logger } from 'pino';
import { Access } from './access.ts';
import type { Metrics } from './metrics.ts';
import type { Tracer } from './tracer.ts';

export interface Service {
  /** What SIGHUP does. It logs its own outcome. */
  reload?(): Promise<unknown>;
  stop(): Promise<void>;
}

export interface Tls {
  cert: Buffer;
  key: Buffer;
  ca: Buffer | undefined;
}

/** The settings and shared objects that each service is started with. */
export interface ServiceContext {
  app: AppConfig;
  access: Access;
  tls: Tls | undefined;
  log: Logger;
  metrics: Metrics;
  tracer: Tracer | undefined;
}

export function surroundingsOf(
  app: AppConfig,
  env: Environment,
  log: Logger,
  isAlone: boolean,
): Omit<ServiceContext, 'metrics' | 'tracer'> {
  return { app, access: new Access(app, env, isAlone), tls: app.tls && readTls(app.tls), log };
}

function readTls({ certFile, keyFile, caFile }: NonNullable<AppConfig['tls']>): Tls {
  try {
    const tls = {
      cert: readFileSync(certFile),
      key: readFileSync(keyFile),
      ca: caFile ? readFileSync(caFile) : undefined,
    };
    createSecureContext(tls);
    return tls;
  } catch (error) {
    throw new UserError(`the files under "tls" in app.conf are not a PEM certificate and its key: ${messageOf(error)}`);
  }
}
