import {
  addCommand,
  addHealth,
  createHttpServer,
  isWildcard,
  listen,
  OPEN,
  originOf,
  type Service,
  type ServiceContext,
} from '@logbuddy/server';
import { addConsole } from './console.ts';
import { followCluster } from './follow-cluster.ts';
import { addReference } from './reference/routes.ts';
import { Upstream } from './upstream.ts';

export async function startControlPanel(context: ServiceContext): Promise<Service> {
  const { app, log } = context;
  const ingest = new Upstream('ingest', originOf(app, app.ingestHost, app.serverPort), context);
  const rules = new Upstream('rule', originOf(app, app.grpcSettings.serverHost, app.controlPanelServerPort), context);
  const server = createHttpServer(context);
  addHealth(server);
  addConsole(server);
  addReference(server, [rules, ingest]);

  addCommand(server, '/spark/reload-settings', (request, reply) =>
    ingest.forward(request, reply, '/control-plane/reload-config'),
  );
  addCommand(server, '/spark/list-queries', (request, reply) =>
    ingest.forward(request, reply, '/control-plane/list-queries'),
  );
  addCommand(server, '/spark/stop-query/:name', (request, reply) => {
    const { name } = request.params as { name: string };
    // A header carries bytes. No source's name has a control character, and no header may.
    const header = Buffer.from(name.replace(/\p{Cc}/gu, '\ufffd')).toString('latin1');
    return ingest.forward(request, reply, '/control-plane/terminate-query', { 'query-id': header });
  });

  const routes = [
    { url: '/control-plane/*', to: ingest },
    { url: '/api/control-panel/health', to: rules, options: OPEN },
    { url: '/api/control-panel/*', to: rules },
    { url: '/api/v1/*', to: rules },
  ];
  for (const { url, to, options } of routes) {
    server.route({
      method: ['GET', 'POST', 'DELETE'],
      url,
      ...options,
      handler: (request, reply) => to.forward(request, reply),
    });
  }

  await listen(server, context, 'gatewayPort');
  const host = isWildcard(app.bindHost) || app.bindHost === '127.0.0.1' ? 'localhost' : app.bindHost;
  const url = app.publicUrl ?? originOf(app, host, app.gatewayPort);
  log.info({ port: app.gatewayPort, console: url }, 'listening');
  const following = new AbortController();
  if (app.store) void followCluster(rules, ingest, following.signal);
  return {
    async stop() {
      following.abort();
      await Promise.all([server.close(), ingest.close(), rules.close()]);
    },
  };
}
