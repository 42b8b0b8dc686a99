import { type OnReadOpts, Socket, type SocketConstructorOpts } from 'node:net';
import { BATCH_BYTES } from './batches.ts';

/** Without keep-alive, a peer that has vanished is never noticed, since nothing is written to it. */
export const KEEP_ALIVE = { keepAlive: true, keepAliveInitialDelay: 30_000 };

/** Before a connection is closed, it is read until it has been silent for this long, and at most for this long in all. */
const [QUIET_MILLIS, LONGEST_MILLIS] = [200, 1000];

const received = Buffer.allocUnsafeSlow(BATCH_BYTES);

/** The `onread` option that makes a socket read into one buffer that all sockets share. It is valid only during `take`. */
export function readingInto(take: (bytes: Buffer) => void): OnReadOpts {
  return {
    buffer: received,
    callback(length) {
      take(received.subarray(0, length));
      return true;
    },
  };
}

/**
 * Reads a connection that a server has accepted with `pauseOnConnect`, and returns the socket to use from then on.
 *
 * The event `data` allocates a buffer for each read, which costs a quarter more CPU in all, and a server has no option
 * `onread`. So the handle moves to a new socket that has that option. `_handle` is private to Node: where it is missing,
 * the `data` event is used after all.
 */
export function readAccepted(accepted: Socket, take: (bytes: Buffer) => void): Socket {
  const inner = accepted as Socket & { _handle?: { useUserBuffer?: unknown } | null };
  const handle = inner._handle;
  if (typeof handle?.useUserBuffer !== 'function') return accepted.on('data', take).resume();
  inner._handle = null;
  accepted.destroy();
  return new Socket({ handle, onread: readingInto(take) } as SocketConstructorOpts);
}

/** Closes a connection, and first reads what the peer has already sent. */
export async function hangUp(socket: Socket): Promise<void> {
  if (socket.closed) return;
  const closed = new Promise((resolve) => socket.once('close', resolve));
  const timer = setTimeout(() => socket.destroy(), LONGEST_MILLIS);
  if (socket.connecting) socket.destroy();
  else socket.end().setTimeout(QUIET_MILLIS, () => socket.isPaused() || socket.destroy());
  await closed;
  clearTimeout(timer);
}
