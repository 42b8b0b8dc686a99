import { HttpError, type HttpServer } from '@logbuddy/server';
import { Connections, type HttpSource, type Post } from '@logbuddy/sources';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Link } from '../link.ts';

const OTLP_TYPES = new Map<string, Post['otlp']>([
  ['application/json', 'json'],
  ['application/x-protobuf', 'protobuf'],
]);

/** Passes a request on where another ingest service reads the source. */
export type Relay = (source: string, request: FastifyRequest, reply: FastifyReply) => Promise<unknown> | undefined;

/** The routes through which senders reach HTTP sources. */
export function addPushRoutes(server: HttpServer, link: Link): void {
  const { queries } = link;
  const connections = new Connections();
  server.server.on('connection', (socket) => connections.add(socket));
  server.server.on('request', ({ socket }) => connections.of(socket)?.permit.hold(0));

  function receive(name: string, post: Post): Promise<void> {
    if (!queries.assigned) throw new HttpError(503, 'the rule service has not named the sources yet');
    const query = queries.find(name);
    if (!query) throw new HttpError(503, `the source "${name}" is stopped`);
    if (query.platform && query.platform !== 'HTTP') {
      throw new HttpError(404, `the platform of "${name}" is ${query.platform}, not HTTP`);
    }
    const source = query.source as HttpSource | undefined;
    if (!source?.receive) throw new HttpError(503, `the source "${name}" has not begun yet`);
    const { state, error } = query.health;
    return source.receive({ ...post, trouble: state === 'failing' ? error : link.detached(name) });
  }

  server.register(async (scope) => {
    const options = { config: { needs: 'push' } } as const;
    // The source reads the body itself, within its own bounds.
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('*', (_request, _body, done) => done(null));
    scope.addHook<{ Params: { source: string } }>('preHandler', async (request, reply) =>
      link.relay(request.params.source, request, reply),
    );
    scope.addHook('onError', async (_request, reply, { statusCode }) => {
      if (statusCode === 429 || statusCode === 503) reply.header('retry-after', 1);
    });

    scope.post<{ Params: { source: string } }>('/ingest/:source', options, async (request, reply) => {
      await receive(request.params.source, { request: request.raw, response: reply.raw });
      return reply.code(204).send();
    });

    scope.post<{ Params: { source: string } }>('/ingest/:source/v1/logs', options, async (request, reply) => {
      const type = (request.headers['content-type'] ?? '').split(';')[0]!.trim().toLowerCase();
      const otlp = OTLP_TYPES.get(type);
      if (!otlp) throw new HttpError(415, `OTLP takes the Content-Type ${[...OTLP_TYPES.keys()].join(' or ')}`);
      await receive(request.params.source, { request: request.raw, response: reply.raw, otlp });
      // An empty response message says that every record was taken.
      return reply.type(type).send(Buffer.from(otlp === 'json' ? '{}' : ''));
    });
  });
}
