// Waits, random numbers and ports that do not make a test fail by chance.
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** How long any wait may take. It only ends a test that would hang. */
export const PATIENCE_MILLIS = 60_000;

/** Polls until `probe` gives something truthy, and returns that. */
export async function until(what, probe, limit = PATIENCE_MILLIS) {
  for (const end = performance.now() + limit; performance.now() < end; await sleep(20)) {
    const result = await probe();
    if (result) return result;
  }
  throw new Error(`gave up waiting for ${what}`);
}

/** Numbers in [0, 1) that repeat for a seed. */
export function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b1) || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** How many cases a property test tries, where the full run tries `full`. Without the slow tests it is a third. */
export const cases = (full) =>
  Number(process.env.PROPERTY_RUNS ?? (process.env.LOGBUDDY_SLOW_TESTS ? full : Math.ceil(full / 3)));

// These lie above the ports that browsers and fetch() refuse. With their locks, they lie below the ports that outgoing
// connections take, since a service gives its own up while it restarts.
const PORTS = { first: 11_000, count: 10_000 };
let nextPort = process.pid * 101;

async function listenOn(port) {
  const server = net.createServer().listen(port, '127.0.0.1').unref();
  return once(server, 'listening').then(
    () => server,
    () => undefined,
  );
}

/**
 * A port that no other test on this machine is given while this process lives, even when nothing listens on it. The
 * lock is a listener on the port that is `PORTS.count` higher.
 */
export async function freePort() {
  for (let tries = 0; tries < PORTS.count; tries++) {
    const port = PORTS.first + (nextPort++ % PORTS.count);
    const probe = (await listenOn(port + PORTS.count)) && (await listenOn(port));
    if (!probe) continue;
    await once(probe.close(), 'close');
    return port;
  }
  throw new Error('no port is free');
}

/**
 * Waits until no other test is starting a demo, and returns a function to call once this one listens. Two demos that start
 * together could both find the usual ports free.
 */
export async function lockUsualPorts() {
  const lock = await until('another demo to start', () => listenOn(PORTS.first - 1));
  return () => void lock.close();
}
