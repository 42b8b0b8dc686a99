import { HttpError, type HttpServer, NoContent } from '@logbuddy/server';
import { Connections, capabilitiesOf, type HttpSource, type Post } from '@logbuddy/sources';
import type { Link } from '../link.ts';
import { addElasticsearchRoutes } from './push/elasticsearch.ts';
import { addLokiRoutes } from './push/loki.ts';
import { addOtlpRoute } from './push/otlp.ts';
import { mediaTypeOf, type Pushing, type PushRoute, pushOptions } from './push/route.ts';

const MSGPACK_TYPE = /^application\/(?:x-|vnd\.)?msgpack$/;
/** The types under which senders label text, rightly or not. `curl --data` calls any body a form. */
const TEXT_TYPE = /^$|text|plain|json|xml|csv|log|gzip|octet-stream|x-www-form-urlencoded/;

/** The routes through which senders reach HTTP sources. */
export function addPushRoutes(server: HttpServer, link: Link): void {
  const { queries } = link;
  const connections = new Connections();
  server.server.on('connection', (socket) => connections.add(socket));
  server.server.on('request', ({ socket }) => connections.of(socket)?.permit.hold(0));

  function find(name: string): { source: HttpSource; trouble: string | undefined } {
    if (!queries.assigned) throw new HttpError(503, 'the rule service has not named the sources yet');
    const query = queries.find(name);
    if (!query) throw new HttpError(503, `the source "${name}" is stopped`);
    if (query.platform && capabilitiesOf(query.platform).receivesAt !== 'ingest') {
      throw new HttpError(404, `the platform of "${name}" is ${query.platform}, not HTTP`);
    }
    const source = query.source as HttpSource | undefined;
    if (!source?.receive) throw new HttpError(503, `the source "${name}" has not begun yet`);
    const { state, error } = query.health;
    return { source, trouble: state === 'failing' ? error : link.detached(name) };
  }

  const pushing: Pushing = {
    receive(request, reply, format) {
      const { source, trouble } = find(request.params.source);
      return source.receive({
        request: request.raw,
        response: reply.raw,
        format,
        index: request.params.index,
        trouble,
      });
    },
    async checkReady(request) {
      const { trouble } = find(request.params.source);
      if (trouble) throw new HttpError(503, trouble);
    },
  };

  server.register(async (scope) => {
    // The source reads the body itself, within its own bounds.
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('*', (_request, _body, done) => done(null));
    scope.addHook<PushRoute>('preHandler', async (request, reply) => link.relay(request.params.source, request, reply));
    scope.addHook('onError', async (_request, reply, { statusCode }) => {
      if (statusCode === 429 || statusCode === 503) reply.header('retry-after', 1);
    });

    const types = ['text/plain', 'application/x-ndjson', 'application/json', 'application/msgpack'];
    const options = pushOptions('Send lines to an HTTP source', types, { 204: NoContent });
    scope.post<PushRoute>('/ingest/:source', options, async (request, reply) => {
      await pushing.receive(request, reply, formatOf(mediaTypeOf(request)));
      return reply.code(204).send();
    });
    for (const add of [addOtlpRoute, addLokiRoutes, addElasticsearchRoutes]) {
      scope.register(async (own) => add(own, pushing));
    }
  });
}

/** Read as lines, a binary body would be acknowledged and match nothing. */
function formatOf(type: string): Post['format'] {
  if (MSGPACK_TYPE.test(type)) return 'msgpack';
  if (TEXT_TYPE.test(type)) return undefined;
  throw new HttpError(
    415,
    `${type.slice(0, 100)} cannot be read here: send text, JSON or application/msgpack. ` +
      'OTLP goes to /v1/logs under this address, and a Loki push to /loki/api/v1/push',
  );
}
