import { UserError } from '@logbuddy/base';
import { configDirOf, dataDirOf, loadAppConfig } from '@logbuddy/config';
import { moveStore as move } from '@logbuddy/rules/move';
import type { GlobalOptions } from '../config.ts';
import { counted, print } from '../terminal/output.ts';

export async function moveStore(options: GlobalOptions): Promise<void> {
  const { env } = process;
  const { store } = loadAppConfig(configDirOf(options.config, env), env, true);
  if (!store) throw new UserError('set "store" in app.conf to the postgres:// URL to move to');
  const dataDir = dataDirOf(options.data, env);
  const { title, rows } = await move(dataDir, store);
  const moved = `${counted(rows.sources!, 'source')}, ${counted(rows.notifications!, 'notification')} and the outbox`;
  await print([`Copied ${moved} to ${title}.`, `The data folder ${dataDir} is no longer needed.`]);
}
