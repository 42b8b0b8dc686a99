import { PassThrough } from 'node:stream';
import { messageOf, withUnoptimisedParser } from '@logbuddy/base';
import { HttpError, type Surroundings } from '@logbuddy/server';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Dispatcher } from 'undici';
import Pool from 'undici/lib/dispatcher/pool.js';

/** The control panel has already judged the caller, so headers that only say where it came from stay behind. */
const REQUEST_HEADERS = ['authorization', 'accept', 'content-type', 'query-id', 'last-event-id'];
const ANSWER_HEADERS = ['content-type', 'retry-after', 'www-authenticate', 'x-accel-buffering'];
/** A reload waits for every source's snapshot. */
const ANSWER_MILLIS = 65_000;

/** One of the services behind the control panel. */
export class Upstream {
  readonly origin: string;
  #authorization: string | undefined;
  #title: string;
  #connect: () => Dispatcher;
  #pool: Dispatcher | undefined;

  constructor(name: string, origin: string, { tls, access }: Surroundings) {
    this.origin = origin;
    this.#authorization = access.authorization;
    this.#title = `the ${name} service at ${origin}`;
    this.#connect = () =>
      withUnoptimisedParser(
        new Pool(origin, {
          connect: { ca: tls?.ca, timeout: 3000 },
          headersTimeout: ANSWER_MILLIS,
          bodyTimeout: 0,
        }),
      );
  }

  /** Passes a request on, under another path or with more headers if given, and streams the answer back. */
  forward(
    request: FastifyRequest,
    reply: FastifyReply,
    path = request.url,
    more: Record<string, string> = {},
  ): Promise<FastifyReply> {
    const passed = REQUEST_HEADERS.flatMap((name) => (request.headers[name] ? [[name, request.headers[name]]] : []));
    const headers = { ...Object.fromEntries(passed), ...more };
    const body = request.body === undefined ? undefined : JSON.stringify(request.body);
    const answer = new PassThrough();
    return new Promise((resolve, reject) => {
      this.#pool ??= this.#connect();
      this.#pool.dispatch(
        // A command that was cut off may have run, so it is not sent again.
        { path, method: request.method, headers, body, idempotent: false },
        {
          onRequestStart(controller) {
            answer.on('drain', () => controller.resume());
            answer.on('close', () => controller.abort(new Error('the caller has gone')));
          },
          onResponseStart(_, status, answerHeaders) {
            for (const name of ANSWER_HEADERS) if (answerHeaders[name]) reply.header(name, answerHeaders[name]);
            resolve(reply.code(status).send(answer));
          },
          onResponseData(controller, chunk) {
            if (!answer.write(chunk)) controller.pause();
          },
          onResponseEnd: () => answer.end(),
          onResponseError: (_, error) => {
            reject(new HttpError(502, `${this.#title} is down: ${messageOf(error)}`));
            answer.destroy();
          },
        },
      );
    });
  }

  /** The control panel's own request, with its own token. */
  get<Answer>(path: string): Promise<Answer> {
    const headers = this.#authorization ? { authorization: this.#authorization } : {};
    const chunks: Buffer[] = [];
    return new Promise<string>((resolve, reject) => {
      this.#pool ??= this.#connect();
      this.#pool.dispatch(
        { path, method: 'GET', headers },
        {
          onRequestStart() {},
          onResponseStart: (controller, status) => status === 200 || controller.abort(new Error(`status ${status}`)),
          onResponseData: (_, chunk) => chunks.push(chunk),
          onResponseEnd: () => resolve(Buffer.concat(chunks).toString()),
          onResponseError: (_, error) => reject(new HttpError(502, `${this.#title} is down: ${messageOf(error)}`)),
        },
      );
    }).then(JSON.parse);
  }

  async close(): Promise<void> {
    await this.#pool?.destroy();
  }
}
