import { Bell, messageOf } from '@logbuddy/base';
import type { Logger } from '@logbuddy/server';

/**
 * Does `work` now and then every `millis`, or sooner when `bell` rings, until the returned function is called. Each new
 * failure is logged.
 */
export function repeatedly(
  what: string,
  millis: number | (() => number),
  log: Logger,
  work: (signal: AbortSignal) => Promise<void>,
  bell = new Bell(),
): () => Promise<void> {
  const stopping = new AbortController();
  const run = async () => {
    let last: string | undefined;
    while (!stopping.signal.aborted) {
      const reason = await work(stopping.signal).then(() => undefined, messageOf);
      if (reason && reason !== last && !stopping.signal.aborted) log.warn({ reason }, `cannot ${what}`);
      last = reason;
      await bell.wait(typeof millis === 'number' ? millis : millis(), stopping.signal);
    }
  };
  const running = run();
  return () => {
    stopping.abort();
    return running;
  };
}
