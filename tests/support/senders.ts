import dgram from 'node:dgram';
import { once } from 'node:events';
import net from 'node:net';
import { freePort, lines, until } from './lab.mjs';

const HOST = '127.0.0.1';

export const counted = (message) => `${Buffer.byteLength(message)} ${message}`;

/** Resolves once the system has taken all of it. */
export const written = (socket, text) =>
  new Promise((resolve, reject) => socket.write(text, (error) => (error ? reject(error) : resolve())));

export async function connectTo(port, localAddress = HOST) {
  const socket = net.connect({ port, host: HOST, localAddress }).on('error', () => {});
  await once(socket.resume(), 'connect');
  return socket;
}

/** One connection, which ends once the listener has read it all. */
export async function sendStream(port, text, from = HOST) {
  const socket = await connectTo(port, from);
  await new Promise((resolve) => socket.end(text).on('close', resolve));
}

export async function sendDatagrams(port, messages, from = HOST) {
  const socket = dgram.createSocket('udp4');
  await once(socket.bind(0, from), 'listening');
  for (const message of messages) {
    await new Promise((resolve) => socket.send(message, port, HOST, () => setImmediate(resolve)));
  }
  socket.close();
}

/** A server for a SOCKET source, which writes to whoever is connected. */
export async function lineServer() {
  const port = await freePort();
  const sockets = new Set();
  const server = net.createServer((socket) => {
    sockets.add(socket.resume());
    for (const event of ['end', 'error']) socket.on(event, () => sockets.delete(socket));
  });
  const listen = () => once(server.listen(port, HOST), 'listening');
  const client = () => until('a connection', () => [...sockets].at(-1));
  function close() {
    server.close();
    for (const socket of sockets) socket.destroy();
    sockets.clear();
  }
  await listen();
  return { port, listen, client, close, produce: async (records) => written(await client(), lines(records)) };
}
