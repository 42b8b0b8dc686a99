import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { json } from 'node:stream/consumers';
import { messageOf, UserError } from '@logbuddy/base';
import { type AppConfig, configDirOf, dataDirOf, loadAppConfig } from '@logbuddy/config';
import { backUp } from '@logbuddy/rules';
import { isWildcard, originOf, trusting } from '@logbuddy/server';
import type { GlobalOptions } from '../config.ts';
import { print } from '../terminal/output.ts';

const ANSWER_MILLIS = 60_000;

/** Calls the rule service of this machine, which is the one that has the data folder. */
async function callRules(app: AppConfig, method: 'POST' | 'DELETE'): Promise<{ version: string }> {
  const { serverHost } = app.grpcSettings;
  const origin = originOf(app, isWildcard(app.bindHost) ? 'localhost' : app.bindHost, app.controlPanelServerPort);
  const options = {
    method,
    headers: { authorization: `Bearer ${process.env.LOGBUDDY_TOKEN ?? ''}` },
    signal: AbortSignal.timeout(ANSWER_MILLIS),
    ...trusting(serverHost, app.tls?.caFile ? readFileSync(app.tls.caFile) : undefined),
  };
  const answer = await new Promise<http.IncomingMessage>((resolve, reject) =>
    (app.tls ? https : http).request(`${origin}/api/v1/backup`, options, resolve).on('error', reject).end(),
  ).catch((error) => {
    throw new Error(`the store is in use, and its rule service at ${origin} does not answer: ${messageOf(error)}`);
  });
  const body = (await json(answer)) as { version: string; message: string };
  if (answer.statusCode === 200) return body;
  const isRefused = answer.statusCode === 401 || answer.statusCode === 403;
  throw new Error(isRefused ? "set LOGBUDDY_TOKEN to an admin's token" : body.message);
}

export async function backup(options: GlobalOptions, [target = '']: string[]): Promise<void> {
  const { env } = process;
  const app = loadAppConfig(configDirOf(options.config, env), env);
  if (app.store) throw new UserError('the store is PostgreSQL: back it up with pg_dump');
  const dataDir = dataDirOf(options.data, env);
  await backUp(dataDir, target, {
    pause: async () => (await callRules(app, 'POST')).version,
    resume: async () => void (await callRules(app, 'DELETE')),
  });
  await print([`Copied the store in ${dataDir} to ${target}.`]);
}
