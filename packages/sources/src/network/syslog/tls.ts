import { readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:tls';
import { messageOf, reasonOf } from '@logbuddy/base';
import { peerOf } from '../connection-limiter.ts';
import { KEEP_ALIVE } from '../sockets.ts';
import type { Intake, Place } from './intake.ts';

const HANDSHAKE_MILLIS = 10_000;
const RENEW_MILLIS = 60_000;

function readPem(path: string): string {
  try {
    const text = readFileSync(path, 'utf8');
    // Node would take any other `caFile` for an empty list, and refuse every sender.
    if (!text.includes('-----BEGIN')) throw new Error('it is not PEM');
    return text;
  } catch (error) {
    throw new Error(`cannot read ${path}: ${reasonOf(error)}`);
  }
}

export function createTlsServer({ host, options }: Place, intake: Intake): Server {
  const { certFile, keyFile, caFile } = options;
  const settings = { ...KEEP_ALIVE, handshakeTimeout: HANDSHAKE_MILLIS, requestCert: caFile !== undefined };
  const server = createServer(settings);
  const load = () => {
    const [cert, key, ca] = [certFile, keyFile, caFile].map((path) => path && readPem(path));
    try {
      server.setSecureContext({ cert, key, ca });
    } catch (error) {
      throw new Error(`certFile and keyFile are not a PEM certificate and its key: ${messageOf(error)}`);
    }
  };
  load();
  // A renewed certificate is taken up with no restart.
  const timer = setInterval(() => {
    try {
      load();
    } catch (error) {
      intake.warn(host, `keeps its certificate, since ${messageOf(error)}`);
    }
  }, RENEW_MILLIS).unref();
  server.on('close', () => clearInterval(timer));
  server.on('tlsClientError', (error: NodeJS.ErrnoException, socket) => {
    const peer = peerOf(socket.remoteAddress) || 'a sender';
    intake.warn(peer, `failed the TLS handshake: ${socket.authorizationError ?? error.code}`);
    socket.destroy();
  });
  return server;
}
