import type { Socket } from 'node:net';

/** A peer that has vanished is otherwise never noticed, since nothing is written to it. */
export const KEEP_ALIVE = { keepAlive: true, keepAliveInitialDelay: 30_000 };

const [QUIET_MILLIS, LONGEST_MILLIS] = [200, 1000];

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
