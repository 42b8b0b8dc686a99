// Starts the control panel: one HTTP port for the console and for the APIs of the two other services.
import { Strict } from '@logbuddy/base';
import {
  addHealth,
  createHttpServer,
  GET_OR_POST,
  isWildcard,
  listen,
  originOf,
  QUERY_SCHEMAS,
  type Service,
  type ServiceContext,
  Text,
} from '@logbuddy/server';
import { addConsole } from './console.ts';
import { followCluster } from './follow-cluster.ts';
import { addReference } from './reference/routes.ts';
import { Upstream } from './upstream.ts';

/** Starts the one HTTP port in front of the other two services, with the console and the API's reference. */
export async function startControlPanel(context: ServiceContext): Promise<Service> {
  const { app, log } = context;
  const ingest = new Upstream('ingest', originOf(app, app.ingestHost, app.serverPort), context);
  const rules = new Upstream('rule', originOf(app, app.grpcSettings.serverHost, app.controlPanelServerPort), context);
  const server = createHttpServer(context);
  addHealth(server);
  addConsole(server);

  server.route<{ Reply: unknown }>({
    method: GET_OR_POST,
    url: '/spark/reload-settings',
    config: { role: 'admin' },
    schema: QUERY_SCHEMAS.reload,
    handler: (request, reply) => ingest.forward(request, reply, '/control-plane/reload-config'),
  });
  server.route<{ Reply: unknown }>({
    method: GET_OR_POST,
    url: '/spark/list-queries',
    config: { role: 'read' },
    schema: QUERY_SCHEMAS.list,
    handler: (request, reply) => ingest.forward(request, reply, '/control-plane/list-queries'),
  });
  server.route<{ Params: { name: string }; Reply: unknown }>({
    method: GET_OR_POST,
    url: '/spark/stop-query/:name',
    config: { role: 'admin' },
    schema: { ...QUERY_SCHEMAS.stop, params: Strict({ name: Text("The source's name") }) },
    handler(request, reply) {
      // A header carries bytes. No source's name has a control character, and no header may.
      const header = Buffer.from(request.params.name.replace(/\p{Cc}/gu, '\ufffd')).toString('latin1');
      return ingest.forward(request, reply, '/control-plane/terminate-query', { 'query-id': header });
    },
  });

  const passedOn = [
    { url: '/control-plane/*', to: ingest },
    { url: '/api/control-panel/health', to: rules, isOpen: true },
    { url: '/api/control-panel/*', to: rules },
    { url: '/api/v1/*', to: rules },
  ];
  for (const { url, to, isOpen } of passedOn) {
    server.route({
      method: ['GET', 'POST', 'DELETE'],
      url,
      // This is the lowest role that any of these routes needs. The upstream service gets the caller's token, and
      // checks the exact role.
      config: { role: isOpen ? 'anyone' : 'read' },
      schema: { hide: true },
      exposeHeadRoute: isOpen,
      handler: (request, reply) => to.forward(request, reply),
    });
  }
  addReference(server, [rules, ingest], (path) => passedOn.some(({ url }) => path.startsWith(url.replace('*', ''))));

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
