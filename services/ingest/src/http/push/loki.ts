import { type HttpServer, Media, NoContent } from '@logbuddy/server';
import { mediaTypeOf, type Pushing, type PushRoute, pushOptions } from './route.ts';

/** Loki's push route, and the one that Vector's health check asks. */
export function addLokiRoutes(server: HttpServer, { receive, checkReady }: Pushing): void {
  const push = pushOptions(
    "Send streams to an HTTP source, in Loki's push protocol",
    ['application/x-protobuf', 'application/json'],
    { 204: NoContent },
  );
  server.post<PushRoute>('/ingest/:source/loki/api/v1/push', push, async (request, reply) => {
    // As in Loki, a body of any other type is protobuf.
    await receive(request, reply, mediaTypeOf(request) === 'application/json' ? 'loki-json' : 'loki-protobuf');
    return reply.code(204).send();
  });

  const ready = pushOptions('Check that an HTTP source takes logs', undefined, { 200: Media('text/plain') });
  server.get<PushRoute>('/ingest/:source/ready', ready, async (request) => {
    await checkReady(request);
    return 'ready\n';
  });
}
