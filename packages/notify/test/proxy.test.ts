import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { httpServer } from '../../../tests/support/destinations.ts';
import { sendTo } from './support.ts';

test('requests go through the proxy, but not those for loopback or NO_PROXY', async () => {
  const seen = [];
  // It passes nothing on: it answers plain requests itself, and refuses tunnels.
  const proxy = createServer((request, response) => {
    seen.push([request.method, request.url, request.headers['proxy-authorization']]);
    request.resume().on('end', () => response.end());
  }).on('connect', (request, socket) => {
    seen.push([request.method, request.url]);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close().closeAllConnections());
  const address = `me:pw@127.0.0.1:${proxy.address().port}`;
  // The second name reaches the local server too, and is not one that LogBuddy takes for loopback.
  const unlisted = '[::ffff:7f00:1]';
  for (const [name, value] of Object.entries({
    http_proxy: address,
    https_proxy: `http://${address}`,
    no_proxy: unlisted,
  }))
    vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());

  const local = await httpServer();
  const resultOf = async (url) => (await sendTo({ type: 'webhook', url })).result;
  expect(await resultOf('http://hooks.invalid/a?b')).toBe('sent');
  expect(await resultOf('https://hooks.invalid/a')).toBe('retry');
  expect(await resultOf(local.url)).toBe('sent');
  // Whether or not this machine has IPv6, the proxy must not see it.
  await resultOf(local.url.replace('127.0.0.1', unlisted));
  expect(seen).toEqual([
    ['POST', 'http://hooks.invalid/a?b', `Basic ${btoa('me:pw')}`],
    ['CONNECT', 'hooks.invalid:443'],
  ]);
});
