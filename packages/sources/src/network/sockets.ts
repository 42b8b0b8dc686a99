import { type OnReadOpts, Socket, type SocketConstructorOpts } from 'node:net';
import { BATCH_BYTES } from './batches.ts';

/** A peer that has vanished is otherwise never noticed, since nothing is written to it. */
export const KEEP_ALIVE = { keepAlive: true, keepAliveInitialDelay: 30_000 };

/** A hang-up waits for this much silence, and this long in all. */
const [QUIET_MILLIS, LONGEST_MILLIS] = [200, 1000];

const received = Buffer.allocUnsafeSlow(BATCH_BYTES);

/** Has a socket read into memory that all share, and that is valid only during the call of `take`. */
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
 * Takes the place of a connection that a server has accepted with `pauseOnConnect`. A server has no option `onread`, so
 * the handle moves to a socket that is made with it, as a handle that is sent to a child process does. `_handle` is
 * private, but the public way is the event `data`, whose new buffer for each read costs a quarter more CPU in all.
 */
export function reopened(accepted: Socket, onread: OnReadOpts): Socket {
  const inner = accepted as Socket & { _handle: unknown };
  const handle = inner._handle;
  inner._handle = null;
  accepted.destroy();
  return new Socket({ handle, onread } as SocketConstructorOpts);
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
