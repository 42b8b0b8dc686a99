import type { Socket } from 'node:net';
import { Crowd, peerOf, type Seat } from './crowd.ts';

export interface Connection {
  socket: Socket;
  seat: Seat;
}

/** All that a TLS socket shares with the one under it. */
function nameOf({ remoteAddress, remotePort, localAddress }: Socket): string {
  return `${remoteAddress} ${remotePort} ${localAddress}`;
}

/** A server's connections as a crowd, from before any TLS handshake. */
export class Connections {
  #all = new Map<string, Connection>();
  #crowd = new Crowd();
  #onEvicted: ((peer: string) => void) | undefined;

  constructor(onEvicted?: (peer: string) => void) {
    this.#onEvicted = onEvicted;
  }

  add(socket: Socket): void {
    const [name, peer] = [nameOf(socket), peerOf(socket.remoteAddress)];
    const seat = this.#crowd.join(peer, () => {
      this.#onEvicted?.(peer);
      connection.socket.destroy();
    });
    const connection = { socket, seat };
    this.#all.set(name, connection);
    socket.on('close', () => {
      seat.leave();
      if (this.#all.get(name) === connection) this.#all.delete(name);
    });
  }

  of(socket: Socket): Connection | undefined {
    return this.#all.get(nameOf(socket));
  }

  get sockets(): Socket[] {
    return [...this.#all.values()].map(({ socket }) => socket);
  }
}
