import { UserError } from '@logbuddy/base';
import {
  type Config,
  configDirOf,
  dataDirOf,
  loadConfig,
  loadConfigAndImports,
  type SourceConfig,
} from '@logbuddy/config';
import { runOnce } from './v8.ts';

export interface GlobalOptions {
  config?: string;
  data?: string;
}

/** The config, for a command that sends nothing. */
export function configOf(options: GlobalOptions): Promise<Config> {
  const { env } = process;
  return loadConfigAndImports(configDirOf(options.config, env), {
    env,
    sends: false,
    dataDir: dataDirOf(options.data, env),
    run: runOnce,
  });
}

/** The same without the alerts of rule files, for a command that only reads logs. */
export function readingConfigOf(options: GlobalOptions): Config {
  return loadConfig(configDirOf(options.config, process.env), { env: process.env, sends: false });
}

export function chooseSource({ sources }: Config, name: string | undefined): SourceConfig {
  const names = [...sources.keys()];
  const source = sources.get(name ?? names[0] ?? '');
  if (names.length === 0) throw new UserError('the config has no source: add one under "dataSources" in ds.conf');
  if (name === undefined && names.length > 1) throw new UserError(`choose a source with --source: ${names.join(', ')}`);
  if (!source) throw new UserError(`no source is named "${name}": there is ${names.join(', ')}`);
  return source;
}
