import type { FastifyReply, FastifyRequest } from 'fastify';

/** Passes a request on where another ingest service reads the source. */
export type Relay = (source: string, request: FastifyRequest, reply: FastifyReply) => Promise<unknown> | undefined;
