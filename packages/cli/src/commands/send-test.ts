import { existsSync } from 'node:fs';
import { UserError } from '@logbuddy/base';
import { type AppConfig, ConfigError, configDirOf, loadAppConfig } from '@logbuddy/config';
import { isHttpUrl, referenceFault, resolveEndpoint, sampleMessage, send } from '@logbuddy/notify';
import type { GlobalOptions } from '../config.ts';
import { print } from '../terminal/output.ts';

/** A bare URL needs only `publicUrl` of app.conf, and can be tried while that file has faults. */
function settingsFor(reference: string, dir: string): Pick<AppConfig, 'endpoints' | 'publicUrl'> {
  const isUrl = isHttpUrl(reference);
  try {
    if (existsSync(dir)) return loadAppConfig(dir, process.env, !isUrl);
  } catch (error) {
    if (!isUrl || !(error instanceof ConfigError)) throw error;
  }
  return { endpoints: {} };
}

export async function sendTest(options: GlobalOptions, [reference = '']: string[]): Promise<void> {
  const dir = configDirOf(options.config, process.env);
  const settings = settingsFor(reference, dir);
  const fault = referenceFault(reference, settings);
  if (fault) throw new UserError(`the endpoint ${fault}`);
  const endpoint = resolveEndpoint(reference, settings)!;

  const firing = sampleMessage(Date.now());
  firing.incident = firing.id;
  // A service may refuse a message for its links alone.
  const root = settings.publicUrl?.replace(/\/+$/, '');
  if (root)
    Object.assign(firing, { url: `${root}/?notification=${firing.id}`, incidentUrl: `${root}/?incident=${firing.id}` });
  // The test has opened a page, which nothing else would resolve.
  const messages = endpoint.audience === 'pager' ? [firing, { ...firing, status: 'resolved' as const }] : [firing];
  for (const message of messages) {
    const outcome = await send(endpoint, message, new AbortController().signal);
    const what = message === firing ? 'the test notification' : 'its resolve';
    if (outcome.result !== 'sent') throw new UserError(`${endpoint.id} did not take ${what}: ${outcome.reason}`, 1);
    await print([`${endpoint.id} accepted ${what}: ${outcome.answer}`]);
  }
}
