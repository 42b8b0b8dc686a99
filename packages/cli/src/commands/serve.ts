import { configDirOf, dataDirOf } from '@logbuddy/config';
import type { GlobalOptions } from '../config.ts';
import { runUntil, SERVICE_NAMES, type ServiceName, startServices } from '../services.ts';

export function serve(name: ServiceName | 'up', stopping: AbortSignal): (options: GlobalOptions) => Promise<void> {
  return (options) => {
    const { env } = process;
    const launch = { configDir: configDirOf(options.config, env), dataDir: dataDirOf(options.data, env), env };
    return runUntil(stopping, startServices(name === 'up' ? SERVICE_NAMES : [name], launch));
  };
}
