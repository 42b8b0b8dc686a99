import type { Post } from '@logbuddy/sources';
import type { FastifyReply, FastifyRequest } from 'fastify';

export interface PushRoute {
  Params: { source: string; index?: string };
}

/** What the routes of each push protocol can ask of the source in their URL. Both throw an error with a status. */
export interface Pushing {
  /** Resolves once the body's records are committed, to the answer's body if the format has one. */
  receive(request: FastifyRequest<PushRoute>, reply: FastifyReply, format: Post['format']): Promise<string | undefined>;
  /** Resolves if the source would take a body now. */
  checkReady(request: FastifyRequest<PushRoute>): Promise<void>;
}

/** The options of a route for which `LOGBUDDY_INGEST_TOKEN` is enough. */
export const PUSH = { config: { needs: 'push' } } as const;

/** `Content-Type` without its parameters. */
export function mediaTypeOf({ headers }: FastifyRequest): string {
  return (headers['content-type'] ?? '').split(';')[0]!.trim().toLowerCase();
}
