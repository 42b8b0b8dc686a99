import { configDirOf, dataDirOf } from '@logbuddy/config';
import { runUntil, SERVICE_NAMES, type ServiceName, startServices } from '../services.ts';
import type { GlobalOptions } from '../setting.ts';
import { stopSignal } from '../signals.ts';

export function serve(name: ServiceName | 'up'): (options: GlobalOptions) => Promise<void> {
  return (options) => {
    const { env } = process;
    const launch = { configDir: configDirOf(options.config, env), dataDir: dataDirOf(options.data, env), env };
    return runUntil(stopSignal(), startServices(name === 'up' ? SERVICE_NAMES : [name], launch));
  };
}
