import { connect, type Socket } from 'node:net';
import { backOff, messageOf, pause } from '@logbuddy/base';
import type { Poll, Source, SourceContext } from '../../source.ts';
import { peerOf } from '../connection-limiter.ts';
import { type Feed, Inbox } from '../inbox.ts';
import { hangUp, KEEP_ALIVE, readingInto } from '../sockets.ts';

const CONNECT_MILLIS = 10_000;

/** Keeps a connection to a server that writes lines. */
class Client implements Feed {
  #host: string;
  #port: number;
  #inbox: Inbox;
  #socket: Socket | undefined;
  #health: Pick<Poll, 'error' | 'waiting'>;
  #stopping = new AbortController();
  #running: Promise<void>;

  constructor(host: string, port: number, inbox: Inbox, wake: () => void) {
    this.#host = host;
    this.#port = port;
    this.#inbox = inbox;
    this.#health = { waiting: `connecting to ${host}:${port}` };
    this.#running = this.#run(wake);
  }

  health(): Pick<Poll, 'error' | 'waiting'> {
    return this.#health;
  }

  resume(): void {
    this.#socket?.resume();
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    if (this.#socket) await hangUp(this.#socket);
    await this.#running;
  }

  async #run(wake: () => void): Promise<void> {
    const { signal } = this.#stopping;
    for (let failures = 0; !signal.aborted; await pause(backOff(++failures, 100, 5000), signal)) {
      const heard = await this.#connect(wake);
      if (heard) failures = 0;
      wake();
    }
  }

  /** Resolves, once the connection has closed, to whether it brought anything. */
  #connect(wake: () => void): Promise<boolean> {
    const onread = readingInto((bytes) => {
      take(bytes);
      if (!this.#inbox.admits('')) socket.pause();
    });
    const socket = connect({ host: this.#host, port: this.#port, timeout: CONNECT_MILLIS, onread, ...KEEP_ALIVE });
    this.#socket = socket;
    let fields: { _peer: string } | undefined;
    const take = (bytes: Buffer, last = false) => this.#inbox.add('', { bytes, fields: fields!, last });
    socket.on('timeout', () => socket.destroy(new Error(`no answer in ${CONNECT_MILLIS / 1000} s`)));
    socket.on('connect', () => {
      socket.setTimeout(0);
      fields = { _peer: peerOf(socket.remoteAddress) };
      if (this.#health.error) this.#inbox.markGap();
      this.#health = {};
      if (!this.#inbox.admits('')) socket.pause();
      wake();
    });
    socket.on('error', (error) => {
      if (!fields) this.#health = { error: `cannot connect to ${this.#host}:${this.#port}: ${messageOf(error)}` };
    });
    return new Promise((resolve) => {
      socket.on('close', async () => {
        const heard = socket.bytesRead > 0;
        // A line that the close has cut off must not run on into the next connection's first.
        if (heard) take(Buffer.alloc(0), true);
        while (!this.#inbox.admits('') && !this.#stopping.signal.aborted) await pause(100, this.#stopping.signal);
        resolve(heard);
      });
    });
  }
}

export function openSocket(host: string, port: number, { wake }: SourceContext): Source {
  const inbox = new Inbox(wake);
  inbox.feed = new Client(host, port, inbox, wake);
  return inbox;
}
