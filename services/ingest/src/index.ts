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
import { Link } from './link.ts';
import { addPushRoutes } from './push.ts';
import { addRecentRoute } from './recent.ts';

export async function startIngest(around: Surroundings): Promise<Service> {
  const { app, log } = around;
  const link = new Link(around);
  const { queries } = link;

  const reload = async () => reloadAnswer(await link.reload());
  const assigned = () => {
    if (!queries.assigned) throw new HttpError(502, `the sources are not known yet: ${link.error}`);
    return link;
  };

  const server = createHttpServer(around);
  addHealth(server);
  addPushRoutes(server, queries, (source) => link.detached(source), link.relay);
  addRecentRoute(server, (name) => assigned().queries.find(name)?.recent, link);
  addCommand(server, '/control-plane/reload-config', reload);
  addCommand(server, '/control-plane/list-queries', async () => assigned().running);
  addCommand(server, '/control-plane/status', async () => ({
    connected: link.error === undefined,
    error: link.error ?? null,
    sources: Object.entries(queries.health).map(([name, health]) => {
      const reader = link.readerOf(name);
      return { name, error: null, ...health, ...(reader && { state: 'elsewhere', reader }) };
    }),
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
      return { name, ...(await assigned().control(name, action)) };
    });
  }
  addOpenApiRoute(server, () => import('./reference.ts'));
  // Listening comes first, so that a second copy fails before it takes any source over.
  await listen(server, around, 'serverPort');
  link.attach();
  log.info({ port: app.serverPort }, 'listening');

  return {
    reload: () => reload().catch((error) => log.error({ reason: messageOf(error) }, 'the config was not reloaded')),
    async stop() {
      // Senders that wait for a commit get their answers first.
      await queries.close();
      await server.close();
      await link.close();
    },
  };
}
