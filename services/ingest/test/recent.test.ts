import { expect, test } from 'vitest';
import { Recent } from '../src/recent.ts';

test('the recent lines are the last that were read, also under a backlog that never ends', async () => {
  const memory = Buffer.alloc(256 << 10);
  let count = 0;
  const source = {
    seek: async () => new Map(),
    poll: async () => ({ parts: ['a'], lag: 16 * memory.length }),
    read: async () => ({ bytes: memory.fill(++count), fields: {} }),
  };
  const recent = new Recent();
  recent.watch(source, { platform: 'SOCKET' });
  const readUpTo = async (last) => {
    while (count < last) await source.poll().then(() => source.read());
    return (await recent.log()).chunks.map(({ bytes }) => Buffer.from(bytes, 'base64')[0]);
  };
  expect(await readUpTo(16)).toEqual([13, 14, 15, 16]);
  expect(await readUpTo(28)).toEqual([13, 14, 15, 16]);
  expect(await readUpTo(30)).toEqual([29, 30]);
  expect(await readUpTo(160)).toEqual([157, 158, 159, 160]);
});
