import net from 'node:net';
import tls from 'node:tls';
import { groupBy, messageOf } from '@logbuddy/base';
import Connection from 'kafkajs/src/network/connection.js';
import errors from 'kafkajs/src/protocol/error.js';
import apiKeys from 'kafkajs/src/protocol/requests/apiKeys.js';
import protocol, { type Versions } from 'kafkajs/src/protocol/requests/index.js';
import type { KafkaOptions } from './platform.ts';
import { saslOf, tlsOf } from './security.ts';
import type { Address } from './selection.ts';

const CONNECT_MILLIS = 10_000;
const SILENCE_MILLIS = 15_000;

const ignore = () => {};
const silent = { debug: ignore, info: ignore, warn: ignore, error: ignore, namespace: () => silent };

const ADVICE: Record<string, string> = {
  INCONSISTENT_GROUP_PROTOCOL: '. Another kind of consumer uses the group: set kafka.group.id to a name of its own',
  INVALID_SESSION_TIMEOUT: ". The brokers' group.min.session.timeout.ms must be 6000 or less",
  GROUP_AUTHORIZATION_FAILED: '. Allow Read on the group, or set kafka.group.id to one that is allowed',
};

/** One of Kafka's error codes, in words. */
export function describeCode(code: number): string {
  const { message, type } = errors.createErrorFromCode(code);
  return `${message} (${type === 'KAFKAJS_UNKNOWN_ERROR_CODE' ? `error ${code}` : type})${ADVICE[type] ?? ''}`;
}

/** Partitions as a request lists them. */
export function byTopic<T extends { topic: string }>(partitions: T[]): { topic: string; partitions: T[] }[] {
  return [...groupBy(partitions, ({ topic }) => topic)].map(([topic, own]) => ({ topic, partitions: own }));
}

interface Open {
  socket: net.Socket;
  connection: Connection;
  versions: Promise<Versions>;
  /** Fails each call in flight. kafkajs leaves some hanging when a socket closes. */
  calls: Set<(error: Error) => void>;
}

/** A connection to one broker. It is made on first use, and again after any failure. Nothing is retried here. */
export class Link {
  #address: Address;
  #options: KafkaOptions;
  #signal: AbortSignal;
  #open: Open | undefined;
  #closed = false;

  constructor(address: Address, options: KafkaOptions, signal: AbortSignal) {
    this.#address = address;
    this.#options = options;
    this.#signal = signal;
    signal.addEventListener('abort', this.close);
  }

  /** Fails the calls in flight, and any later one. */
  close = (): void => {
    this.#signal.removeEventListener('abort', this.close);
    this.#closed = true;
    this.#open?.socket.destroy();
  };

  /** Uses the newest version of the request that both sides know. Error codes in the answer are the caller's. */
  async send<Answer>(api: string, parameters: object, decode?: (payload: Buffer, version: number) => Answer) {
    let open: Open | undefined;
    try {
      if (this.#closed || this.#signal.aborted) throw new Error('the connection was closed');
      if (!this.#open || this.#open.socket.destroyed) this.#open = this.#connect();
      open = this.#open;
      const { connection, versions } = open;
      return await whileOpen(open, async () => {
        const { request, response } = protocol.lookup(await versions)(apiKeys[api]!, protocol.requests[api])(
          parameters,
        );
        const read = decode ? (payload: Buffer) => decode(payload, request.apiVersion) : response.decode;
        return (await connection.send({ request, response: { decode: read, parse: (all) => all } })) as Answer;
      });
    } catch (error) {
      open?.socket.destroy();
      throw new Error(`Kafka at ${this.#address.host}:${this.#address.port}: ${messageOf(error)}`);
    }
  }

  #connect(): Open {
    const { host, port } = this.#address;
    const secure = tlsOf(this.#options);
    const servername = net.isIP(host) ? undefined : host;
    const socket = secure ? tls.connect({ host, port, servername, ...secure }) : net.connect({ host, port });
    socket.setKeepAlive(true, 60_000).setNoDelay(true);
    const calls: Open['calls'] = new Set();
    const fail = (error: Error) => {
      socket.destroy();
      for (const reject of calls) reject(error);
    };
    // A broker that wants SASL answers the first request, and closes the connection at the second.
    let answers = 0;
    socket.on('data', () => answers++);
    const hint = () => (answers > 1 ? '' : '; check the port and kafka.security.protocol');
    socket.on('error', (error: Error & { reason?: string }) =>
      fail('library' in error ? new Error(`TLS failed: ${error.reason}${hint()}`) : error),
    );
    socket.on('timeout', () => fail(new Error(`no answer for ${SILENCE_MILLIS / 1000} s${hint()}`)));
    for (const event of ['end', 'close']) socket.on(event, () => fail(new Error(`the connection was closed${hint()}`)));

    const connection = new Connection({
      host,
      port,
      logger: silent,
      clientId: this.#options['kafka.client.id'],
      sasl: saslOf(this.#options),
      connectionTimeout: CONNECT_MILLIS,
      enforceRequestTimeout: false,
      socketFactory: ({ onConnect }: { onConnect(): void }) =>
        socket.once(secure ? 'secureConnect' : 'connect', onConnect),
    });
    // Left alone, kafkajs looks at its empty queue every millisecond, for ever.
    const queue = connection.requestQueue;
    const schedule = queue.scheduleCheckPendingRequests.bind(queue);
    queue.scheduleCheckPendingRequests = () => queue.pending.length > 0 && schedule();

    const versions = connection.connect().then(async () => {
      const answer = await connection.send(protocol.requests.ApiVersions!.protocol({ version: 0 })());
      const { apiVersions } = answer as { apiVersions: { apiKey: number; maxVersion: number }[] };
      const known: Versions = Object.fromEntries(apiVersions.map((api) => [api.apiKey, api]));
      if ((known[apiKeys.Fetch!]?.maxVersion ?? 0) < 4) throw new Error('it is older than Kafka 0.11');
      connection.setVersions(known);
      connection.setSupportAuthenticationProtocol(apiKeys.SaslAuthenticate! in known);
      return known;
    });
    return { socket, connection, versions, calls };
  }
}

function whileOpen<T>({ socket, calls }: Open, call: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    if (calls.add(reject).size === 1) socket.setTimeout(SILENCE_MILLIS);
    call()
      .then(resolve, reject)
      .finally(() => calls.delete(reject) && calls.size === 0 && socket.setTimeout(0));
  });
}
