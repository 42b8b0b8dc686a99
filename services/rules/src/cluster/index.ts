// All that `store: postgres://…` needs. Nothing here is loaded without it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@logbuddy/base';
import type { ServiceContext } from '@logbuddy/server';
import { STORE_FILE } from '../store/database.ts';
import { Postgres } from '../store/postgres/postgres.ts';
import { Cluster } from './cluster.ts';

export async function openCluster(context: ServiceContext, dataDir: string) {
  const db = await Postgres.open(context.app.store!);
  // Starting afresh beside an old store would read every source from its start, and repeat its alerts.
  if (existsSync(join(dataDir, STORE_FILE)) && (await db.all('SELECT FROM sources LIMIT 1')).length === 0) {
    await db.close();
    throw new UserError(
      `the store in ${db.connections.title} is empty, and the data folder ${dataDir} has one. Run "logbuddy move-store" ` +
        'to go on from there, or move the folder away to start afresh',
      1,
    );
  }
  return { db, deployment: new Cluster(db, context) };
}
