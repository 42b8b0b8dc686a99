import { STATUS_CODES } from 'node:http';
import { fastifySwagger } from '@fastify/swagger';
import type { TSchema } from '@logbuddy/base';
import { type FastifySchema, fastify, type RouteOptions } from 'fastify';
import { VERSION } from './metrics.ts';
import { failures } from './routes.ts';

type Content = Record<string, { schema?: TSchema }>;

/** The parts of OpenAPI that the control panel reads. */
export interface Operation {
  operationId: string;
  tags?: string[];
  summary?: string;
  description?: string;
  /** The role that a caller needs. */
  'x-role': string;
  /** Its name in the audit log. */
  'x-action'?: string;
  parameters?: { name: string; in: string; required: boolean; description?: string; schema: TSchema }[];
  requestBody?: { content: Content };
  responses: Record<string, { description: string; content?: Content }>;
  servers?: { url: string; description: string }[];
}

export interface OpenApi {
  info: { title: string; version: string; description: string };
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, TSchema> };
}

const INFO = {
  title: 'LogBuddy API',
  version: VERSION,
  description:
    'Where tokens are set, send one as `Authorization: Bearer …`. Times are ISO 8601. ' +
    'A failure is an `Error`: 400 for a wrong request, 401 without a token, 403 for the wrong role or a web page ' +
    'elsewhere, and 502 where a service behind the control panel is down.',
  license: { name: 'MIT', identifier: 'MIT' },
};

/** A route's own schema, with what follows from its method, path and config. */
function completeSchema(method: string, { url, schema = {}, config = {} }: RouteOptions): FastifySchema {
  const { role = 'admin', action } = config;
  const responses = Object.entries((schema.response ?? {}) as Record<string, TSchema>).map(([status, answer]) => [
    status,
    { 'x-response-description': answer.description ?? STATUS_CODES[status], ...answer },
  ]);
  return {
    // A route that reads its body as a stream has only the media types to show.
    ...(schema.consumes && { body: {} }),
    ...schema,
    operationId: method.toLowerCase() + url.replace(/\W+(\w?)/g, (_, first: string) => first.toUpperCase()),
    ...{ 'x-role': role, 'x-action': action },
    ...(role === 'anyone' && { security: [] }),
    response: { ...Object.fromEntries(responses), default: Object.values(failures({ 500: 'Any other failure' }))[0] },
  };
}

/**
 * @fastify/swagger sees only routes that are added after it. To load it on demand, this adds the routes to a second
 * server.
 */
export async function openApiOf(routes: RouteOptions[]): Promise<OpenApi> {
  const copy = fastify({ exposeHeadRoutes: false });
  const unused = () => () => '';
  copy.setValidatorCompiler(unused as never).setSerializerCompiler(unused);
  await copy.register(fastifySwagger, {
    openapi: {
      openapi: '3.1.0',
      info: INFO,
      security: [{ token: [] }],
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    },
    refResolver: { buildLocalReference: ({ $id }) => String($id) },
  });
  for (const route of routes) {
    for (const method of [route.method].flat()) {
      copy.route({ method, url: route.url, schema: completeSchema(method, route), handler: unused });
    }
  }
  await copy.ready();
  return copy.swagger() as unknown as OpenApi;
}
