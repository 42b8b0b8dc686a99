import type { Socket } from 'node:net';
import { Bell, messageOf, pause } from '@logbuddy/base';
import { WebSocket } from 'ws';
import { type Connection, type Driver, type Message, type TopicReader, WINDOW } from './driver.ts';
import { ANSWER_MILLIS, headersOf, tlsOf } from './http.ts';
import { pathOf } from './settings.ts';

/** A quiet connection is pinged this often, which shows that it is alive and keeps the broker from closing it. */
const PING_MILLIS = 5000;
/** Under a steady trickle, messages gather for this long. */
const GATHER_MILLIS = 5;
/** The broker's window counts messages, whatever their size. Past this, the socket is left unread. */
const MAX_HELD_BYTES = 256 << 10;

const ADVICE: Record<number, string> = { 404: '; check webSocketServiceEnabled', 403: '; the token may not consume' };

/** The reader endpoint of Pulsar's WebSocket API. */
export const webSocketDriver: Driver = (connection) => async (topic, after) => {
  connection.signal.throwIfAborted();
  return new SocketReader(connection, topic, after);
};

class SocketReader implements TopicReader {
  #socket: WebSocket;
  /** The connection under it. */
  #wire: Socket | undefined;
  #signal: AbortSignal;
  #frames: Buffer[] = [];
  #heldBytes = 0;
  #bell = new Bell();
  #failure: Error | undefined;
  #heardAt = performance.now();
  #pingedAt: number | undefined;
  #fail: (reason: string) => void;

  constructor(connection: Connection, topic: string, after: Buffer) {
    const { url, options, signal } = connection;
    const query = new URLSearchParams({ messageId: after.toString('base64'), receiverQueueSize: `${WINDOW}` });
    const socket = new WebSocket(`${url.replace(/\/+$/, '')}/ws/v2/reader/${pathOf(topic)}?${query}`, {
      ...(tlsOf(options) as object),
      headers: headersOf(connection),
      handshakeTimeout: ANSWER_MILLIS,
      perMessageDeflate: false,
    });
    this.#socket = socket;
    this.#signal = signal;
    this.#fail = (reason) => {
      this.#failure ??= new Error(`cannot read ${topic} from ${url}: ${reason}`);
      this.#bell.ring();
    };
    socket.on('upgrade', (response) => (this.#wire = response.socket));
    socket.on('open', () => this.#bell.ring());
    socket.on('message', (frame: Buffer) => {
      this.#frames.push(frame);
      this.#heldBytes += frame.length;
      if (this.#heldBytes > MAX_HELD_BYTES) socket.pause();
      this.#bell.ring();
    });
    socket.on('pong', () => this.#heard());
    socket.on('unexpected-response', (_, { statusCode }) =>
      this.#fail(`HTTP ${statusCode}${ADVICE[statusCode!] ?? ''}`),
    );
    socket.on('error', (error) => this.#fail(messageOf(error)));
    socket.on('close', (code, reason) => this.#fail(`the connection was closed (${`${reason}` || code})`));
  }

  async receive(maxBytes: number, millis: number): Promise<Message[]> {
    if (this.#frames.length === 0) await this.#wait(millis);
    if (this.#frames.length > 0) this.#heard();
    else if (!this.#failure) this.#checkAlive();
    if (this.#failure) throw this.#failure;
    const messages: Message[] = [];
    // All the acknowledgements go out in one write.
    this.#wire?.cork();
    for (const least = this.#heldBytes - maxBytes; this.#frames.length > 0 && this.#heldBytes > least; ) {
      const frame = this.#frames.shift()!;
      this.#heldBytes -= frame.length;
      const { messageId, payload, key } = JSON.parse(frame.toString());
      messages.push({ id: Buffer.from(messageId, 'base64'), payload: Buffer.from(payload ?? '', 'base64'), key });
      // A reader's acknowledgement only makes room for one more message.
      this.#socket.send(JSON.stringify({ messageId }));
    }
    this.#wire?.uncork();
    if (this.#heldBytes <= MAX_HELD_BYTES) this.#socket.resume();
    return messages;
  }

  close(): void {
    this.#socket.terminate();
  }

  /** The time counts only once the socket is open: until then, nothing is known of the partition. */
  async #wait(millis: number): Promise<void> {
    const isQuiet = () => this.#frames.length === 0 && !this.#failure && !this.#signal.aborted;
    while (isQuiet() && this.#socket.readyState === WebSocket.CONNECTING) await this.#bell.wait(Infinity, this.#signal);
    for (const end = performance.now() + millis; isQuiet() && performance.now() < end; )
      await this.#bell.wait(end - performance.now(), this.#signal);
    if (this.#heldBytes < MAX_HELD_BYTES) await pause(GATHER_MILLIS, this.#signal);
    this.#signal.throwIfAborted();
  }

  #heard(): void {
    this.#heardAt = performance.now();
    this.#pingedAt = undefined;
  }

  #checkAlive(): void {
    const now = performance.now();
    if (now - (this.#pingedAt ?? now) > ANSWER_MILLIS) this.#fail('no answer');
    if (this.#pingedAt !== undefined || now - this.#heardAt < PING_MILLIS) return;
    this.#pingedAt = now;
    this.#socket.ping();
  }
}
