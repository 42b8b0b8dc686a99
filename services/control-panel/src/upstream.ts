import { PassThrough } from 'node:stream';
import { messageOf, withUnoptimisedParser } from '@logbuddy/base';
import { HttpError, hostOf, pickHeaders, type ServiceContext, trusting } from '@logbuddy/server';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Dispatcher } from 'undici';
import Pool from 'undici/lib/dispatcher/pool.js';

/** The control panel has already judged the caller, so headers that only say where it came from stay behind. */
const REQUEST_HEADERS = ['authorization', 'accept', 'content-type', 'query-id', 'last-event-id'];
const ANSWER_HEADERS = ['content-type', 'retry-after', 'www-authenticate', 'x-accel-buffering'];
/** A reload waits for every source's snapshot. */
const ANSWER_MILLIS = 65_000;
const PROBE_MILLIS = 2000;

/** One of the services behind the control panel. In a cluster, any member of its kind can stand in for it. */
export class Upstream {
  readonly origin: string;
  /** The addresses of all members of its kind. */
  members: string[] = [];
  #authorization: string | undefined;
  #name: string;
  #connect: (origin: string) => Dispatcher;
  #pools = new Map<string, Dispatcher>();
  #current: string;

  constructor(name: string, origin: string, { tls, access }: ServiceContext) {
    this.origin = this.#current = origin;
    this.#authorization = access.authorization;
    this.#name = name;
    const connect = { ...trusting(hostOf(new URL(origin)), tls?.ca), timeout: 3000 };
    this.#connect = (to) =>
      withUnoptimisedParser(new Pool(to, { connect, headersTimeout: ANSWER_MILLIS, bodyTimeout: 0 }));
  }

  /** Stays with a member while it is well, and else turns to the first that is. One that is frozen takes connections. */
  async choose(): Promise<void> {
    const origins = this.#origins();
    for (const [origin, pool] of this.#pools)
      if (!origins.includes(origin) && this.#pools.delete(origin)) void pool.close();
    for (const origin of origins) {
      const isWell = await this.#get(origin, '/health', PROBE_MILLIS).then(
        () => true,
        () => false,
      );
      if (!isWell) continue;
      this.#current = origin;
      return;
    }
  }

  /** Passes a request on, under another path or with more headers if given, and streams the answer back. */
  forward(
    request: FastifyRequest,
    reply: FastifyReply,
    path = request.url,
    more: Record<string, string> = {},
  ): Promise<FastifyReply> {
    const headers = { ...pickHeaders(request.headers, REQUEST_HEADERS), ...more, host: this.#host };
    const body = request.body === undefined ? undefined : JSON.stringify(request.body);
    return this.#toAny((origin, onSent) => {
      const answer = new PassThrough();
      return new Promise((resolve, reject) => {
        this.#poolOf(origin).dispatch(
          // A command that was cut off may have run, so it is not sent again.
          { path, method: request.method, headers, body, idempotent: false },
          {
            onRequestStart(controller) {
              onSent();
              answer.on('drain', () => controller.resume());
              answer.on('close', () => controller.abort(new Error('the caller has gone')));
            },
            onResponseStart(_, status, answerHeaders) {
              reply.headers(pickHeaders(answerHeaders, ANSWER_HEADERS));
              resolve(reply.code(status).send(answer));
            },
            onResponseData(controller, chunk) {
              if (!answer.write(chunk)) controller.pause();
            },
            onResponseEnd: () => answer.end(),
            onResponseError: (_, error) => {
              reject(error);
              answer.destroy();
            },
          },
        );
      });
    });
  }

  /** The control panel's own request, with its own token. */
  async get<Answer>(path: string, millis = ANSWER_MILLIS): Promise<Answer> {
    return JSON.parse(await this.#toAny((origin) => this.#get(origin, path, millis)));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#pools.values()].map((pool) => pool.destroy()));
  }

  /** Tries one member after another, until the request has left for one. */
  async #toAny<T>(call: (origin: string, onSent: () => void) => Promise<T>): Promise<T> {
    let [failure, isSent] = [undefined as HttpError | undefined, false];
    for (const origin of this.#origins()) {
      try {
        return await call(origin, () => {
          isSent = true;
        });
      } catch (error) {
        const down = new HttpError(502, `the ${this.#name} service at ${origin} is down: ${messageOf(error)}`);
        if (isSent) throw down;
        failure ??= down;
      }
    }
    throw failure;
  }

  #get(origin: string, path: string, headersTimeout: number): Promise<string> {
    const headers = { host: this.#host, ...(this.#authorization && { authorization: this.#authorization }) };
    const chunks: Buffer[] = [];
    return new Promise((resolve, reject) => {
      this.#poolOf(origin).dispatch(
        { path, method: 'GET', headers, headersTimeout },
        {
          onRequestStart() {},
          onResponseStart: (controller, status) => status === 200 || controller.abort(new Error(`status ${status}`)),
          onResponseData: (_, chunk) => chunks.push(chunk),
          onResponseEnd: () => resolve(Buffer.concat(chunks).toString()),
          onResponseError: (_, error) => reject(error),
        },
      );
    });
  }

  /** Members know the name that they share, and may not know their own address as one of theirs. */
  get #host(): string {
    return new URL(this.origin).host;
  }

  #origins(): string[] {
    const { protocol } = new URL(this.origin);
    return [...new Set([this.#current, this.origin, ...this.members.map((address) => `${protocol}//${address}`)])];
  }

  #poolOf(origin: string): Dispatcher {
    if (!this.#pools.has(origin)) this.#pools.set(origin, this.#connect(origin));
    return this.#pools.get(origin)!;
  }
}
