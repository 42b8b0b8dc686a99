// The routes through which a service describes itself: its metrics, and its API.
import { Type } from '@logbuddy/base';
import type { FastifyInstance, RouteOptions } from 'fastify';
import type { Metrics } from './metrics.ts';
import type { OpenApi } from './openapi.ts';
import { Media, Text } from './routes.ts';

/** Serves `/metrics`, and counts requests by their route's pattern, which no caller chooses. */
export function addMetricsRoute(server: FastifyInstance, metrics: Metrics): void {
  const requests = metrics.counter('logbuddy_http_requests_total', 'HTTP requests answered.', ['route', 'code']);
  server.addHook('onResponse', ({ routeOptions }, { statusCode }, done) => {
    requests.inc({ route: routeOptions.url ?? 'unknown', code: statusCode });
    done();
  });
  const schema = {
    tags: ['Monitoring'],
    summary: "Get a service's metrics, for Prometheus",
    description: 'Each service answers for itself, on its own port.',
    response: { 200: Media('text/plain') },
  };
  server.get('/metrics', { config: { role: 'read' }, schema }, async (_, reply) =>
    reply.type(metrics.contentType).send(await metrics.text()),
  );
}

const routesOf = new WeakMap<FastifyInstance, RouteOptions[]>();

/** Notes each route that is added from now on. */
export function recordRoutes(server: FastifyInstance): void {
  const routes: RouteOptions[] = [];
  routesOf.set(server, routes);
  server.addHook('onRoute', (route) => void routes.push(route));
}

/** The server's routes as an OpenAPI document. The generator is loaded on demand, to keep start-up fast. */
export async function describeRoutes(server: FastifyInstance): Promise<OpenApi> {
  return (await import('./openapi.ts')).openApiOf(routesOf.get(server)!);
}

export const OPENAPI_OPTIONS = {
  config: { role: 'read' as const },
  schema: {
    tags: ['Monitoring'],
    summary: 'Get this reference as OpenAPI',
    description: 'The control panel describes all three services, and each of the others itself.',
    response: { 200: Type.Unsafe<OpenApi>(Type.Object({ openapi: Text() })) },
  },
};

export function addOpenApiRoute(server: FastifyInstance): void {
  server.get('/openapi.json', OPENAPI_OPTIONS, () => describeRoutes(server));
}
