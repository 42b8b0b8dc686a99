import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

export type Environment = Readonly<Record<string, string | undefined>>;

export function configDirOf(flag: string | undefined, env: Environment): string {
  return resolve(flag || env.LOGBUDDY_CONFIG_DIR || (existsSync('config') ? 'config' : '/opt/logbuddy/config'));
}

export function dataDirOf(flag: string | undefined, env: Environment): string {
  return resolve(flag || env.LOGBUDDY_DATA_DIR || 'data');
}
