import { once } from 'node:events';
import net from 'node:net';
import { freePort } from './lab.mjs';

/** Has a server listen on loopback, so that it can be shut with all its connections and opened again on the same port. */
export async function openDoor(server) {
  const port = await freePort();
  const sockets = new Set();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.on('error', () => {}).on('close', () => sockets.delete(socket));
  });
  const open = () => once(net.Server.prototype.listen.call(server, port, '127.0.0.1'), 'listening');
  const cut = () => {
    for (const socket of sockets) socket.destroy();
  };
  const close = () => {
    net.Server.prototype.close.call(server);
    cut();
  };
  await open();
  return {
    port,
    cut,
    close,
    outage() {
      close();
      return open;
    },
  };
}
