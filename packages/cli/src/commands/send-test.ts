import { existsSync } from 'node:fs';
import { UserError } from '@logbuddy/base';
import { configDirOf, loadAppConfig } from '@logbuddy/config';
import { referenceFault, resolveEndpoint, sampleMessage, send } from '@logbuddy/notify';
import type { GlobalOptions } from '../config.ts';
import { print } from '../terminal/output.ts';

export async function sendTest(options: GlobalOptions, [reference = '']: string[]): Promise<void> {
  const dir = configDirOf(options.config, process.env);
  const isUrl = referenceFault(reference, { endpoints: {} }) === undefined;
  const settings = isUrl || !existsSync(dir) ? { endpoints: {} } : loadAppConfig(dir, process.env, true);
  const endpoint = resolveEndpoint(reference, settings);
  if (!endpoint) throw new UserError(`the endpoint ${referenceFault(reference, settings)}`);

  const firing = sampleMessage(Date.now());
  // Nothing else would close the page.
  const messages = endpoint.audience === 'pager' ? [firing, { ...firing, status: 'resolved' as const }] : [firing];
  for (const message of messages) {
    const outcome = await send(endpoint, message, new AbortController().signal);
    const what = message === firing ? 'the test notification' : 'its resolve';
    if (outcome.result !== 'sent') throw new UserError(`${endpoint.id} did not take ${what}: ${outcome.reason}`, 1);
    await print([`${endpoint.id} accepted ${what}: ${outcome.answer}`]);
  }
}
