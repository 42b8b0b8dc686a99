import net from 'node:net';
import { openDoor } from './door.mjs';

/** Passes connections on to a port on loopback. */
export async function proxyTo(port) {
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

/** A proxy to a broker for one service alone, which gets `env`. All services have the same config, and so the same brokers. */
export async function proxyOf(servers) {
  const port = Number(servers.split(':')[1]);
  const proxy = await proxyTo(port);
  const detour = new URL('./brokers/detour.mjs', import.meta.url);
  return { ...proxy, env: { NODE_OPTIONS: `--import=${detour}`, DETOUR: `${port}:${proxy.port}` } };
}
