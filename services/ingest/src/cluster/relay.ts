import http from 'node:http';
import https from 'node:https';
import { messageOf } from '@logbuddy/base';
import { FORWARDED, KEY } from '@logbuddy/protocol/grpc';
import { HttpError, pickHeaders, type ServiceContext, trusting } from '@logbuddy/server';
import type { FastifyReply, FastifyRequest } from 'fastify';

/** Longer than it takes the cluster to move a frozen member's sources to another. */
const QUIET_MILLIS = 30_000;
const REQUEST_HEADERS = ['host', 'authorization', 'content-type', 'content-length', 'content-encoding', KEY];
const ANSWER_HEADERS = ['content-type', 'retry-after'];

/** Streams a request to the ingest service at `address`, and its answer back. */
export function relay(address: string, request: FastifyRequest, reply: FastifyReply, { app, tls }: ServiceContext) {
  return new Promise((resolve, reject) => {
    const refuse = (why: string) =>
      reject(new HttpError(503, `the ingest service at ${address} reads this source, and ${why}: try again`));
    if (request.headers[FORWARDED]) return refuse('has only just taken it over');
    const options: https.RequestOptions = {
      method: request.method,
      path: request.url,
      headers: { ...pickHeaders(request.headers, REQUEST_HEADERS), [FORWARDED]: '1' },
      timeout: QUIET_MILLIS,
      ...trusting(app.ingestHost, tls?.ca),
    };
    const onward = (tls ? https : http).request(`${tls ? 'https' : 'http'}://${address}`, options, (answer) => {
      reply.headers(pickHeaders(answer.headers, ANSWER_HEADERS));
      if (answer.statusCode === 204) answer.resume();
      resolve(reply.code(answer.statusCode!).send(answer.statusCode === 204 ? undefined : answer));
    });
    onward.on('timeout', () => onward.destroy(new Error('timed out')));
    onward.on('error', (error) => refuse(`does not answer (${messageOf(error)})`));
    reply.raw.on('close', () => reply.raw.writableEnded || onward.destroy());
    request.raw.pipe(onward);
  });
}
