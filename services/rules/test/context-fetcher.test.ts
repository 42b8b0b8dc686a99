import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { CONTEXT_MILLIS, ContextFetcher } from '../src/delivery/intake/context-fetcher.ts';

const request = { source: 'api', time: 5, line: 'boom' };
const line = (source, time) => ({ source, time, text: `${source} ${time}` });

beforeEach(() => vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterEach(() => vi.useRealTimers());

function answering(fetcher, same) {
  const { hear } = fetcher.join((questions) => hear(questions.map(({ id }) => ({ id, found: { same } }))));
}

test('merges the answers of all readers by time', async () => {
  const fetcher = new ContextFetcher();
  answering(fetcher, [line('api', 2), line('api', 3)]);
  answering(fetcher, [line('web', 1)]);
  expect(await fetcher.fetch(request)).toEqual([
    { source: 'web', logs: ['web 1'] },
    { source: 'api', logs: ['api 2', 'api 3'] },
  ]);
});

test('gives what it has when a reader stays silent, or leaves', async () => {
  const fetcher = new ContextFetcher();
  expect(await fetcher.fetch(request)).toBeUndefined();
  answering(fetcher, [line('api', 2)]);
  const silent = fetcher.join(() => {});
  const [timedOut, context] = [fetcher.fetch(request), [{ source: 'api', logs: ['api 2'] }]];
  await vi.advanceTimersByTimeAsync(CONTEXT_MILLIS);
  expect(await timedOut).toEqual(context);
  const abandoned = fetcher.fetch(request);
  silent.leave();
  expect(await abandoned).toEqual(context);
});
