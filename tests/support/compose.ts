// docker-compose.yml as Compose resolves it, which needs no Docker engine.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { findProgram, ROOT } from './index.ts';

export const dockerCompose = findProgram('docker-compose');

/** Every service, the cluster's included, in a project folder whose `.env` has this text, or that has none. */
export function resolvedServices(lab, dotEnv) {
  const compose = (...args) =>
    execFileSync(dockerCompose, args, { cwd: lab.path('.'), env: { PATH: process.env.PATH }, encoding: 'utf8' });
  let file = readFileSync(`${ROOT}/docker-compose.yml`, 'utf8');
  // Debian 12 has Compose 1.29, which knows no optional env_file.
  if (compose('version', '--short').startsWith('1.'))
    file = file.replace('[{ path: .env, required: false }]', dotEnv ? '[.env]' : '[]');
  lab.write('docker-compose.yml', file);
  if (dotEnv) lab.write('.env', dotEnv);
  return parse(compose('--profile', 'cluster', 'config')).services;
}
