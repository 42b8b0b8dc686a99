// Starts the ingest service, which reads the sources and streams their epochs to the rule service.
import { messageOf } from '@logbuddy/base';
import {
  addHealth,
  addOpenApiRoute,
  createHttpServer,
  listen,
  type Service,
  type ServiceContext,
} from '@logbuddy/server';
import { addControlRoutes, reload } from './http/control.ts';
import { addPushRoutes } from './http/push.ts';
import { addRecentRoute } from './http/recent.ts';
import { Link } from './link.ts';

export async function startIngest(context: ServiceContext): Promise<Service> {
  const { app, log } = context;
  const link = new Link(context);

  const server = createHttpServer(context);
  addHealth(server);
  addPushRoutes(server, link);
  addRecentRoute(server, link);
  addControlRoutes(server, link);
  addOpenApiRoute(server);
  // Listening comes first, so that a second copy fails before it takes any source over.
  await listen(server, context, 'serverPort');
  link.attach();
  log.info({ port: app.serverPort }, 'listening');

  return {
    reload: () =>
      reload(link, 'SIGHUP').catch((error) => log.error({ reason: messageOf(error) }, 'the config was not reloaded')),
    async stop() {
      // The queries close before the server, so that senders who wait for a commit still get their answers.
      await link.queries.close();
      await server.close();
      await link.close();
    },
  };
}
