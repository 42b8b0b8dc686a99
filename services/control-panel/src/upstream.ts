import { messageOf } from '@logbuddy/base';
import { HttpError, hostOf, pickHeaders, type ServiceContext, trusting } from '@logbuddy/server';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Client } from './client.ts';

/** The control panel has already checked the caller's origin, so the headers that tell of it are not passed on. */
const REQUEST_HEADERS = ['authorization', 'accept', 'content-type', 'query-id', 'last-event-id'];
const ANSWER_HEADERS = ['content-type', 'retry-after', 'www-authenticate', 'x-accel-buffering'];
/** A reload waits for every source's snapshot. */
const ANSWER_MILLIS = 65_000;
const CONNECT_MILLIS = 3000;
const PROBE_MILLIS = 2000;
/** Errors after which the request is known not to have arrived. */
const NOT_CONNECTED = /^(?:ECONNREFUSED|E(?:HOST|NET)UNREACH|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;

/** One of the services behind the control panel. In a cluster, any member of its kind can stand in for it. */
export class Upstream {
  readonly origin: string;
  /** The addresses of all members of its kind. */
  members: string[] = [];
  readonly #name: string;
  readonly #context: ServiceContext;
  #client: Promise<Client> | undefined;
  #current: string;

  constructor(name: string, origin: string, context: ServiceContext) {
    this.origin = this.#current = origin;
    this.#name = name;
    this.#context = context;
  }

  /** Keeps the present member while it is healthy, and else takes the first that is. A frozen one still takes connections. */
  async choose(): Promise<void> {
    for (const origin of this.#origins()) {
      if (!(await this.#get(origin, '/health', PROBE_MILLIS).catch(() => undefined))) continue;
      this.#current = origin;
      return;
    }
  }

  /** Passes a request on, under another path or with more headers if given, and streams the answer back. */
  async forward(
    request: Pick<FastifyRequest, 'url' | 'body'>,
    reply: FastifyReply,
    path = request.url,
    more: Record<string, string> = {},
  ): Promise<FastifyReply> {
    const { from } = await this.#connect();
    const answer = await this.#toAny(
      (origin) =>
        new Promise((resolve, reject) =>
          from.call(reply, origin + path.split('?')[0], {
            body: request.body,
            rewriteRequestHeaders: (_, headers) => ({
              ...pickHeaders(headers, REQUEST_HEADERS),
              ...more,
              host: this.#host,
            }),
            rewriteHeaders: (headers) => pickHeaders(headers, ANSWER_HEADERS),
            onResponse: (_request, _reply, { stream }) => resolve(stream),
            onError: (_, { error }) => reject(error.cause ?? error),
          }),
        ),
    );
    return reply.send(answer);
  }

  /** The control panel's own request, with its own token. */
  get<Answer>(path: string, millis = ANSWER_MILLIS): Promise<Answer> {
    return this.#toAny((origin) => this.#get(origin, path, millis)) as Promise<Answer>;
  }

  async close(): Promise<void> {
    await (await this.#client)?.agent.destroy();
  }

  /** Tries one member after another, until one takes the connection. */
  async #toAny(call: (origin: string) => Promise<unknown>): Promise<unknown> {
    let failure: HttpError | undefined;
    for (const origin of this.#origins()) {
      try {
        return await call(origin);
      } catch (error) {
        const { code = '', statusCode } = error as { code?: string; statusCode?: number };
        if (statusCode === 400) throw new HttpError(404, 'there is no route with such a path');
        const down = new HttpError(502, `the ${this.#name} service at ${origin} is down: ${messageOf(error)}`);
        if (!NOT_CONNECTED.test(code)) throw down;
        failure ??= down;
      }
    }
    throw failure;
  }

  async #get(origin: string, path: string, headersTimeout: number): Promise<unknown> {
    const { agent } = await this.#connect();
    const headers = { host: this.#host, authorization: this.#context.access.authorization };
    const { statusCode, body } = await agent.request({ origin, path, method: 'GET', headers, headersTimeout });
    if (statusCode === 200) return body.json();
    await body.dump();
    throw new Error(`status ${statusCode}`);
  }

  #connect(): Promise<Client> {
    const connect = { ...trusting(hostOf(new URL(this.origin)), this.#context.tls?.ca), timeout: CONNECT_MILLIS };
    // An event stream's body never ends.
    const options = { connect, headersTimeout: ANSWER_MILLIS, bodyTimeout: 0 };
    this.#client ??= import('./client.ts').then(({ createClient }) => createClient(options));
    return this.#client;
  }

  /** The host name that all members share. It is sent as `Host`, since a member may refuse its own address there. */
  get #host(): string {
    return new URL(this.origin).host;
  }

  #origins(): string[] {
    const { protocol } = new URL(this.origin);
    return [...new Set([this.#current, this.origin, ...this.members.map((address) => `${protocol}//${address}`)])];
  }
}
