import { createSocket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@logbuddy/base';
import { peerOf } from '../connection-limiter.ts';
import type { Feed } from '../inbox.ts';
import { DatagramBatch } from './datagram-batch.ts';
import type { Intake, Place } from './intake.ts';
import { kernelDrops } from './kernel-drops.ts';

/** The kernel holds a burst while an epoch is being read. It grants no more than its own limit. */
const KERNEL_BYTES = 8 << 20;
/** A stop first empties the kernel's buffer: it waits for this much silence, at most so many times. */
const [QUIET_MILLIS, MOST_WAITS] = [10, 50];
/** The kernel's count of drops is read this long after a datagram. A socket that gets nothing costs nothing. */
const DROPS_MILLIS = 1000;

/** Listens on UDP. Each datagram is one message. */
export async function listenForDatagrams({ host, port }: Place, intake: Intake): Promise<Feed> {
  const { address, family } = await lookup(host);
  const socket = createSocket(family === 6 ? 'udp6' : 'udp4');
  const batch = new DatagramBatch(intake.inbox, intake.wake);
  let heard = false;
  let dropsTimer: NodeJS.Timeout | undefined;
  let knownDrops = 0;
  async function reportDrops(): Promise<void> {
    clearTimeout(dropsTimer);
    dropsTimer = undefined;
    const drops = (await kernelDrops(socket.address())) ?? 0;
    if (drops <= knownDrops) return;
    intake.inbox.markGap(
      `the kernel has dropped ${drops} datagrams since this listener started, as its buffer was full or they were ` +
        `damaged: raise net.core.rmem_max to ${KERNEL_BYTES}, or send over TCP`,
    );
    knownDrops = drops;
  }
  socket.on('message', (message, sender) => {
    heard = true;
    // The kernel drops datagrams when its buffer is full, so some that did fit always arrive after a drop.
    dropsTimer ??= setTimeout(reportDrops, DROPS_MILLIS);
    const peer = peerOf(sender.address);
    if (!intake.allows(peer)) return;
    if (intake.inbox.admits(peer)) batch.add(peer, message);
    else intake.drop();
  });
  try {
    await once(socket.bind(port, address), 'listening');
  } catch (error) {
    socket.close();
    throw error;
  }
  socket.on('error', (error) => intake.warn(host, messageOf(error)));
  try {
    socket.setRecvBufferSize(KERNEL_BYTES);
  } catch {
    // Some systems refuse a size over their limit, and keep their default.
  }
  return {
    gathered: async () => batch.flush(),
    async stop() {
      heard = true;
      for (let waits = 0; heard && waits < MOST_WAITS; waits++) {
        heard = false;
        await sleep(QUIET_MILLIS);
      }
      await reportDrops();
      clearTimeout(dropsTimer);
      await once(socket.close(), 'close');
      batch.flush();
    },
  };
}
