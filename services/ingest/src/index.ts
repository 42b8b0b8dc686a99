import { messageOf } from '@logbuddy/base';
import {
  addCommand,
  addHealth,
  addOpenApiRoute,
  createHttpServer,
  HttpError,
  listen,
  reloadAnswer,
  type Service,
  type Surroundings,
} from '@logbuddy/server';
import { Attachment } from './attachment.ts';
import { addPushRoutes } from './push.ts';
import { Queries } from './queries.ts';
import { Query } from './query.ts';
import { addRecentRoute } from './recent.ts';
import { RulesClient } from './rules-client.ts';

export async function startIngest(around: Surroundings): Promise<Service> {
  const { app, log } = around;
  const client = new RulesClient(around);
  const queries = new Queries((name) => new Query(name, client, around));
  let attachment: Attachment | undefined;

  const reload = async () => {
    const result = await client.reload().catch((error) => {
      throw new HttpError(502, messageOf(error));
    });
    await queries.assign(result.assignment!);
    return reloadAnswer(result);
  };
  const assigned = () => {
    if (!queries.assigned) throw new HttpError(502, `the sources are not known yet: ${attachment?.error}`);
    return queries;
  };

  const server = createHttpServer(around);
  addHealth(server);
  addPushRoutes(server, queries, () => attachment?.error);
  addRecentRoute(server, (name) => assigned().find(name)?.recent);
  addCommand(server, '/control-plane/reload-config', reload);
  addCommand(server, '/control-plane/list-queries', async () => assigned().running);
  addCommand(server, '/control-plane/status', async () => ({
    connected: attachment?.error === undefined,
    error: attachment?.error ?? null,
    sources: Object.entries(queries.health).map(([name, health]) => ({ name, error: null, ...health })),
  }));
  for (const [route, action] of [
    ['terminate-query', 'stop'],
    ['start-query', 'start'],
  ] as const) {
    addCommand(server, `/control-plane/${route}`, async ({ headers }) => {
      const header = headers['query-id'];
      if (typeof header !== 'string' || !header) throw new HttpError(400, 'name the source in the header Query-Id');
      // Node reads headers as latin1, and curl sends UTF-8.
      const name = Buffer.from(header, 'latin1').toString();
      await assigned()[action](name);
      attachment?.report();
      return { name, ...queries.health[name] };
    });
  }
  addOpenApiRoute(server, () => import('./reference.ts'));
  // Listening comes first, so that a second copy fails before it takes any source over.
  await listen(server, around, 'serverPort');
  attachment = new Attachment(client, queries, log);
  log.info({ port: app.serverPort }, 'listening');

  return {
    reload: () => reload().catch((error) => log.error({ reason: messageOf(error) }, 'the config was not reloaded')),
    async stop() {
      // Senders that wait for a commit get their answers first.
      await queries.close();
      await server.close();
      attachment.stop();
      client.close();
    },
  };
}
