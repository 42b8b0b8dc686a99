import type { Socket } from 'node:net';
import { ConnectionLimiter, type Permit, peerOf } from './connection-limiter.ts';

export interface Connection {
  socket: Socket;
  permit: Permit;
}

/** Names a connection by its addresses, which are all that a TLS socket shares with the TCP socket under it. */
function nameOf({ remoteAddress, remotePort, localAddress }: Socket): string {
  return `${remoteAddress} ${remotePort} ${localAddress}`;
}

/** Tracks a server's connections and bounds their number, from before any TLS handshake. */
export class Connections {
  #all = new Map<string, Connection>();
  #limiter = new ConnectionLimiter();
  #onEvicted: ((peer: string) => void) | undefined;

  constructor(onEvicted?: (peer: string) => void) {
    this.#onEvicted = onEvicted;
  }

  add(socket: Socket): void {
    const [name, peer] = [nameOf(socket), peerOf(socket.remoteAddress)];
    const permit = this.#limiter.join(peer, () => {
      this.#onEvicted?.(peer);
      connection.socket.destroy();
    });
    const connection = { socket, permit };
    this.#all.set(name, connection);
    socket.on('close', () => {
      permit.leave();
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
