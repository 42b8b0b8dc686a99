import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@logbuddy/base';
import { peerOf } from '../connection-limiter.ts';
import { Connections } from '../connections.ts';
import type { Feed } from '../inbox.ts';
import { hangUp, KEEP_ALIVE, readAccepted } from '../sockets.ts';
import { MessageSplitter } from './framing.ts';
import type { Intake, Place } from './intake.ts';

const ACCEPT_MILLIS = 20;
/** A read costs as much as fifty messages, so a connection that brings short ones in quick succession is paused briefly. */
const TRICKLE = { bytes: 16 << 10, withinMillis: 2, restMillis: 5 };

/** Why a connection's first bytes are not syslog. A web page can make a browser send HTTP to any local port. */
function otherProtocol(start: Buffer): string | undefined {
  if (start[0] === 0x16 && start[1] === 3) return 'speaks TLS to a tcp:// location';
  return /^(?:GET|HEAD|POST|OPTIONS) \//.test(start.toString('latin1', 0, 9))
    ? 'speaks HTTP to a syslog port'
    : undefined;
}

/** Listens on TCP or TLS. While the inbox has no room for a sender, its connection is not read, so it has to wait. */
export async function listenForStreams(place: Place, intake: Intake): Promise<Feed> {
  const { inbox } = intake;
  const secure = place.scheme === 'tls';
  const server = secure
    ? (await import('./tls.ts')).createTlsServer(place, intake)
    : createServer({ ...KEEP_ALIVE, pauseOnConnect: true });
  const connections = new Connections((peer) =>
    intake.warn(peer, 'has too many connections or unfinished messages, and loses one'),
  );
  const paused = new Map<Socket, string>();

  let resting: NodeJS.Timeout | undefined;

  function resume(): void {
    clearTimeout(resting);
    resting = undefined;
    for (const [socket, peer] of paused) if (inbox.admits(peer)) paused.delete(socket.resume());
  }

  /** Returns the function to call with each piece that the socket reads. */
  function serve(socket: Socket): (bytes: Buffer) => void {
    socket.on('error', () => {});
    const connection = connections.of(socket);
    if (!connection) {
      socket.destroy();
      return () => {};
    }
    connection.socket = socket;
    const peer = peerOf(socket.remoteAddress);
    const splitter = new MessageSplitter(inbox.room);
    let trouble: string | undefined;
    let begun = false;
    let readAt = -Infinity;
    const take = (bytes: Buffer) => {
      if (!begun) trouble = otherProtocol(bytes);
      begun = true;
      if (trouble === undefined) return intake.take(peer, splitter.push(bytes, intake.maxRecordBytes()));
      intake.warn(peer, trouble);
      socket.destroy();
    };
    const holdBack = () => inbox.admits(peer) || paused.set(socket.pause(), peer);
    socket.on('close', () => {
      paused.delete(socket);
      const unread: Buffer | null = socket.read();
      if (inbox.isAtHardLimit && (unread || splitter.held > 0)) return intake.drop();
      if (unread) take(unread);
      intake.take(peer, splitter.end());
    });
    holdBack();
    return (bytes) => {
      take(bytes);
      connection.permit.hold(splitter.held);
      holdBack();
      const before = readAt;
      readAt = performance.now();
      if (secure || bytes.length >= TRICKLE.bytes || readAt - before >= TRICKLE.withinMillis) return;
      paused.set(socket.pause(), peer);
      resting ??= setTimeout(resume, TRICKLE.restMillis);
    };
  }

  server.on('connection', (accepted: Socket) => {
    if (!intake.allows(peerOf(accepted.remoteAddress))) return void accepted.destroy();
    if (secure) return connections.add(accepted);
    const socket = readAccepted(accepted, (bytes) => take(bytes));
    connections.add(socket);
    const take = serve(socket);
  });
  server.on('secureConnection', (socket: Socket) => socket.on('data', serve(socket)));

  try {
    await once(server.listen(place.port, place.host), 'listening');
  } catch (error) {
    server.close();
    throw error;
  }
  server.on('error', (error) => intake.warn(place.host, messageOf(error)));
  return {
    resume,
    async stop() {
      // Closing the listener resets the connections that the kernel has accepted and not yet handed over.
      await sleep(ACCEPT_MILLIS);
      server.close();
      await Promise.all(connections.sockets.map(hangUp));
    },
  };
}
