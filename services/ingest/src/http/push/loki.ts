import type { HttpServer } from '@logbuddy/server';
import { mediaTypeOf, PUSH, type Pushing, type PushRoute } from './route.ts';

/** Loki's push route, and the one that Vector's health check asks. */
export function addLokiRoutes(server: HttpServer, { receive, checkReady }: Pushing): void {
  server.post<PushRoute>('/ingest/:source/loki/api/v1/push', PUSH, async (request, reply) => {
    // As in Loki, a body of any other type is protobuf.
    await receive(request, reply, mediaTypeOf(request) === 'application/json' ? 'loki-json' : 'loki-protobuf');
    return reply.code(204).send();
  });

  server.get<PushRoute>('/ingest/:source/ready', PUSH, async (request) => {
    await checkReady(request);
    return 'ready\n';
  });
}
