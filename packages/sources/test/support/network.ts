import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished, vi } from 'vitest';
import { PLATFORMS } from '../../src/index.ts';
import { Driver } from './drive.ts';

/** Opens a source as the ingest service does. */
export function openInService(platform, { location, options = {} }, context = {}) {
  const service = { privateNetwork: false, warn() {} };
  return PLATFORMS[platform].open({ platform, location, options }, { finite: false, wake() {}, service, ...context });
}

/** A driver on a source that is closed after the test. `received` reads until there are so many lines. */
export async function driven(source) {
  const driver = new Driver();
  onTestFinished(() => source.close());
  await driver.seek(source);
  const received = (count) =>
    vi.waitUntil(
      async () => {
        await driver.drain();
        return driver.lines.length >= count && driver.lines;
      },
      { interval: 5 },
    );
  return { driver, received };
}

/** Hands each request to an HTTP source. `posts` counts those whose bodies have come. */
export async function serve(sourceOf) {
  const served = { port: 0, posts: 0 };
  const server = createServer(async (request, response) => {
    const answer = sourceOf().receive({ request, response });
    request.on('end', () => setImmediate(() => served.posts++));
    await answer.catch(({ statusCode, message }) => response.writeHead(statusCode).write(message));
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  served.port = server.address().port;
  return served;
}
