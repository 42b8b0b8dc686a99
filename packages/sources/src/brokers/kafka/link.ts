import net from 'node:net';
import tls from 'node:tls';
import { groupBy, messageOf } from '@logbuddy/base';
import { type Api, type Decode, errorOf, type Login, Wire } from './kafkajs.ts';
import { BearerLogin } from './oauth.ts';
import type { KafkaOptions } from './options.ts';
import { saslOf, tlsOf } from './security.ts';
import type { Address } from './selection.ts';

const SILENCE_MILLIS = 15_000;

const ADVICE: Record<string, string> = {
  INCONSISTENT_GROUP_PROTOCOL: '. Another kind of consumer uses the group: set kafka.group.id to a name of its own',
  INVALID_SESSION_TIMEOUT: ". The brokers' group.min.session.timeout.ms must be 6000 or less",
  GROUP_AUTHORIZATION_FAILED: '. Allow Read on the group, or set kafka.group.id to one that is allowed',
};

/** One of Kafka's error codes, in words. */
export function describeCode(code: number): string {
  const { message, name = `error ${code}` } = errorOf(code);
  return `${message} (${name})${ADVICE[name] ?? ''}`;
}

/** Groups partitions by topic, as requests list them. */
export function byTopic<T extends { topic: string }>(partitions: T[]): { topic: string; partitions: T[] }[] {
  return [...groupBy(partitions, ({ topic }) => topic)].map(([topic, own]) => ({ topic, partitions: own }));
}

/** All connections of one source share its token. */
const bearerLogins = new WeakMap<KafkaOptions, BearerLogin>();

function loginOf(options: KafkaOptions, host: string): Login | undefined {
  const sasl = saslOf(options);
  if (!sasl || 'password' in sasl) return sasl;
  const bearer = bearerLogins.get(options) ?? new BearerLogin(sasl);
  bearerLogins.set(options, bearer);
  return { mechanism: 'OAUTHBEARER', converse: (exchange) => bearer.converse(host, exchange) };
}

interface Open {
  socket: net.Socket;
  wire: Wire;
  /** For each call in flight, the function that fails it. */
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

  /** Error codes in the answer are left to the caller. */
  async send<Answer>(api: Api, parameters: object, decode?: Decode<Answer>): Promise<Answer> {
    let open: Open | undefined;
    try {
      if (this.#closed || this.#signal.aborted) throw new Error('the connection was closed');
      if (!this.#open || this.#open.socket.destroyed) this.#open = this.#connect();
      open = this.#open;
      const { wire } = open;
      return await whileOpen(open, () => wire.send(api, parameters, decode));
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

    const wire = new Wire(socket, {
      host,
      port,
      clientId: this.#options['kafka.client.id'],
      login: loginOf(this.#options, host),
      readyEvent: secure ? 'secureConnect' : 'connect',
    });
    return { socket, wire, calls };
  }
}

/** Makes a call that fails when the socket closes, or stays silent for too long. */
function whileOpen<T>({ socket, calls }: Open, call: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    if (calls.add(reject).size === 1) socket.setTimeout(SILENCE_MILLIS);
    call()
      .then(resolve, reject)
      .finally(() => calls.delete(reject) && calls.size === 0 && socket.setTimeout(0));
  });
}
