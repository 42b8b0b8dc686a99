import {
  type IncomingHttpHeaders,
  type IncomingMessage,
  type Server,
  type ServerResponse,
  STATUS_CODES,
} from 'node:http';
import { suggestion } from '@logbuddy/base';
import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { type FastifyBaseLogger, type FastifyError, type FastifyInstance, type FastifyReply, fastify } from 'fastify';
import { addressOf, listenError } from './addresses.ts';
import { addMetricsRoute, recordRoutes } from './introspection.ts';
import { HEALTH_SCHEMA, type SchemaTypes } from './routes.ts';
import type { ServiceContext } from './service.ts';

export type HttpServer = FastifyInstance<Server, IncomingMessage, ServerResponse, FastifyBaseLogger, SchemaTypes>;

/** An answer other than success. Its body is `{error, message}`, with `more` added. */
export class HttpError extends Error {
  readonly statusCode: number;
  readonly more: object;

  constructor(statusCode: number, message: string, more: object = {}) {
    super(message);
    this.statusCode = statusCode;
    this.more = more;
  }
}

/** The options of a route that needs no token. */
export const OPEN = { config: { role: 'anyone' }, exposeHeadRoute: true } as const;

function sendError(reply: FastifyReply, { statusCode = 500, message, more }: Partial<HttpError>): FastifyReply {
  if (statusCode === 401) reply.header('www-authenticate', 'Bearer');
  return reply.code(statusCode).send({ error: STATUS_CODES[statusCode], message, ...more });
}

let ajv: Ajv | undefined;

/** Compiled at its first use, since all routes' schemas together would be a tenth of start-up. */
function validatorOf(schema: object) {
  let validate: ValidateFunction | undefined;
  return (data: unknown) => {
    // Unlike Fastify's own, it keeps unknown keys to refuse them: a mistyped filter must not quietly give everything.
    ajv ??= new Ajv({
      allowUnionTypes: true,
      coerceTypes: 'array',
      useDefaults: true,
      verbose: true,
      validateSchema: false,
      meta: false,
    });
    validate ??= ajv.compile(schema);
    return validate(data) || { error: validate.errors! };
  };
}

/** A server on which every route is guarded, and every error is JSON. */
export function createHttpServer({ access, tls, log, metrics }: ServiceContext): HttpServer {
  const server = fastify({
    ...(tls && { https: tls }),
    // Commands take GET, and a HEAD must not run them.
    exposeHeadRoutes: false,
    forceCloseConnections: true,
    requestTimeout: 60_000,
    schemaErrorFormatter: ([fault], part) => {
      const { instancePath, params, message, parentSchema } = fault as ErrorObject;
      const extra = params.additionalProperty;
      if (!extra) return new Error(`${instancePath.slice(1) || part} ${message}`);
      return new Error(
        `unknown key "${extra}"${suggestion(String(extra).slice(0, 100), Object.keys(parentSchema?.properties ?? {}))}`,
      );
    },
    // A route's `response` describes its answer, and strips nothing from it. Fastify's own compilers are never loaded.
    schemaController: {
      compilersFactory: {
        buildValidator: () => (({ schema }: { schema: object }) => validatorOf(schema)) as never,
        buildSerializer: () => () => (answer) => JSON.stringify(answer),
      },
    },
    routerOptions: { maxParamLength: 1000 },
    frameworkErrors: (error: FastifyError, _: unknown, reply: FastifyReply) => sendError(reply, error),
  }) as unknown as HttpServer;

  server.decorateRequest('caller');
  server.addHook('onRequest', async (request, reply) => {
    reply.header('x-content-type-options', 'nosniff').header('cache-control', 'no-store');
    const { role = request.is404 ? 'read' : 'admin' } = request.routeOptions.config;
    if (role === 'anyone') return;
    const foreign = access.foreignCause(request.headers);
    if (foreign) throw new HttpError(403, foreign);
    const caller = access.admit(request.headers.authorization, role);
    if ('denied' in caller) throw new HttpError(caller.denied === 'unknown' ? 401 : 403, caller.message);
    request.caller = caller;
  });

  // curl -d labels JSON as a form, and a command may come with a content type and no body.
  const parseJson = server.getDefaultJsonParser('error', 'error');
  server.removeAllContentTypeParsers();
  server.addContentTypeParser<string>('*', { parseAs: 'string' }, (request, body, done) => {
    if (body === '') done(null, undefined);
    else {
      parseJson(request, body, (error, value) => {
        const problem = error ? 'is not JSON' : isTooDeep(value) && `is nested more than ${MAX_BODY_DEPTH} deep`;
        done(problem ? new HttpError(400, `the body ${problem}`) : null, value);
      });
    }
  });

  server.setErrorHandler((error: HttpError, request, reply) => {
    if (error.statusCode === undefined) log.error({ err: error, route: request.routeOptions.url }, 'a request failed');
    return sendError(reply, error);
  });
  server.setNotFoundHandler(({ method, url }) => {
    throw new HttpError(404, `there is no route ${method} ${url.split('?')[0]}`);
  });
  recordRoutes(server);
  addMetricsRoute(server, metrics);
  return server;
}

/** Validating a far deeper body, or writing it as text, would overflow the stack. */
const MAX_BODY_DEPTH = 100;

function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > MAX_BODY_DEPTH || Object.values(value).some((item) => isTooDeep(item, depth + 1));
}

export async function listen(
  server: HttpServer,
  { app }: ServiceContext,
  key: 'serverPort' | 'controlPanelServerPort' | 'gatewayPort',
): Promise<void> {
  await server.ready();
  try {
    await server.listen({ host: app.bindHost, port: app[key] });
  } catch (error) {
    throw listenError(error, addressOf(app.bindHost, app[key]), key);
  }
}

/** For a service that is healthy whenever it answers. */
export function addHealth(server: HttpServer): void {
  server.get('/health', { ...OPEN, schema: HEALTH_SCHEMA }, async () => ({ status: 'ok' as const }));
}

/** The headers to pass on with a request or an answer. */
export function pickHeaders(headers: IncomingHttpHeaders, names: string[]): Record<string, string | string[]> {
  return Object.fromEntries(names.flatMap((name) => (headers[name] ? [[name, headers[name]]] : [])));
}

export function reloadAnswer({ faults, warnings }: { faults: string[]; warnings: string[] }) {
  if (faults.length > 0) throw new HttpError(400, 'the config has faults, so the old one runs on', { faults });
  return { reloaded: true, warnings };
}
