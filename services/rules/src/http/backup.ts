import { Type } from '@logbuddy/base';
import { failures, HttpError, type HttpServer, Text } from '@logbuddy/server';
import type { Checkpoints } from '../store/backup.ts';

/** The two calls of `logbuddy backup`. No route sends the store itself, whose log lines are not masked. */
export function addBackupRoutes(server: HttpServer, checkpoints: Checkpoints | undefined): void {
  const url = '/api/v1/backup';
  const tags = ['Control'];
  const IN_CLUSTER = 'the store is PostgreSQL: back it up with pg_dump';
  server.post(
    url,
    {
      config: { role: 'admin', action: 'backup.begin' },
      schema: {
        tags,
        summary: "Keep the store's main file complete and unchanged, so that it can be copied",
        description: 'Commits go on meanwhile. It lasts 15 minutes at most.',
        response: {
          200: Type.Object({ version: Text('Changes whenever that file does') }),
          ...failures({ 409: 'The store is PostgreSQL' }),
        },
      },
    },
    async () => {
      if (!checkpoints) throw new HttpError(409, IN_CLUSTER);
      return { version: await checkpoints.pause() };
    },
  );
  server.delete(
    url,
    {
      config: { role: 'admin', action: 'backup.end' },
      schema: { tags, summary: 'End a backup', response: { 200: Type.Object({}) } },
    },
    async () => {
      await checkpoints?.resume();
      return {};
    },
  );
}
