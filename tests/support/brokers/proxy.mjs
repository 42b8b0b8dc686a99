import net from 'node:net';
import { openDoor } from './door.mjs';

/** A TCP proxy for one service alone, which gets `env`. All services have the same config, and so the same brokers. */
export async function proxyOf(servers) {
  const port = Number(servers.split(':')[1]);
  let isHung = false;
  const server = net.createServer({ noDelay: true }, (near) => {
    const far = net.connect({ host: '127.0.0.1', port, noDelay: true }).on('error', () => {});
    // What is dropped leaves a hole in the stream, so such a connection never works again.
    let isDead = false;
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on('close', () => to.destroy());
      from.on('data', (bytes) => {
        isDead ||= isHung;
        if (!isDead) to.write(bytes);
      });
    }
  });
  const door = await openDoor(server);
  return {
    ...door,
    env: { NODE_OPTIONS: `--import=${new URL('./detour.mjs', import.meta.url)}`, DETOUR: `${port}:${door.port}` },
    /** Passes nothing on, and closes nothing. Returns the function that ends that, and breaks the connections. */
    hang() {
      isHung = true;
      return () => {
        isHung = false;
        return door.outage()();
      };
    },
  };
}
