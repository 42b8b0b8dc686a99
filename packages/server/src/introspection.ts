import type { FastifyInstance, RouteOptions } from 'fastify';
import type { Metrics } from './metrics.ts';
import type { OpenApi, Reference } from './openapi.ts';

/** Serves `/metrics`, and counts requests by their route's pattern, which no caller chooses. */
export function addMetricsRoute(server: FastifyInstance, metrics: Metrics): void {
  const requests = metrics.counter('logbuddy_http_requests_total', 'HTTP requests answered.', ['route', 'code']);
  server.addHook('onResponse', ({ routeOptions }, { statusCode }, done) => {
    requests.inc({ route: routeOptions.url ?? 'unknown', code: statusCode });
    done();
  });
  server.get('/metrics', async (_, reply) => reply.type(metrics.contentType).send(await metrics.text()));
}

const routesOf = new WeakMap<FastifyInstance, RouteOptions[]>();

/** Notes each route that is added from now on. */
export function recordRoutes(server: FastifyInstance): void {
  const routes: RouteOptions[] = [];
  routesOf.set(server, routes);
  server.addHook('onRoute', (route) => void routes.push(route));
}

export type LoadReference = () => Promise<{ reference: Reference }>;

/** The server's own routes. The shapes of answers load only here, so they never slow a start or touch an answer. */
export async function describeRoutes(server: FastifyInstance, load: LoadReference): Promise<OpenApi> {
  const [{ openApiOf }, { reference }] = await Promise.all([import('./openapi.ts'), load()]);
  return openApiOf(routesOf.get(server)!, reference);
}

export function addOpenApiRoute(server: FastifyInstance, load: LoadReference): void {
  server.get('/openapi.json', () => describeRoutes(server, load));
}
