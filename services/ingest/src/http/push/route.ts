import { failures } from '@logbuddy/server';
import type { Post } from '@logbuddy/sources';
import type { FastifyReply, FastifyRequest } from 'fastify';

export interface PushRoute {
  Params: { source: string; index?: string };
  Reply: unknown;
}

/** What the routes of each push protocol can ask of the source in their URL. Both throw an error with a status. */
export interface Pushing {
  /** Resolves once the body's records are committed, to the answer's body if the format has one. */
  receive(request: FastifyRequest<PushRoute>, reply: FastifyReply, format: Post['format']): Promise<string | undefined>;
  /** Resolves if the source would take a body now. */
  checkReady(request: FastifyRequest<PushRoute>): Promise<void>;
}

const ERRORS = failures({
  404: 'No source of the platform HTTP has this name',
  413: 'The body is too large',
  429: 'Too much waits to be committed: send it again after `Retry-After`',
  503: 'The source is stopped or cannot commit: send it again after `Retry-After`',
});

/** The options of a route that is left out of the API's reference. */
export const UNLISTED = { config: { role: 'ingest' }, schema: { hide: true } } as const;

/** The options of a push route. It `consumes` bodies of these media types, and answers once they are committed. */
export function pushOptions(summary: string, consumes: string[] | undefined, response: object) {
  const description = consumes && 'The answer comes once the records are committed.';
  const schema = { tags: ['Sending logs'], summary, description, consumes, response: { ...response, ...ERRORS } };
  return { config: UNLISTED.config, schema };
}

/** `Content-Type` without its parameters. */
export function mediaTypeOf({ headers }: FastifyRequest): string {
  return (headers['content-type'] ?? '').split(';')[0]!.trim().toLowerCase();
}
