const sleeps = new Map<number, Promise<void>>();

/**
 * Resolves at the next multiple of `millis` on the monotonic clock. All who wait share one timer, so the sources of a
 * process are read in the same turn of the event loop, and their epochs travel in one message.
 */
export function nextTick(millis: number): Promise<void> {
  let sleep = sleeps.get(millis);
  if (!sleep) {
    sleep = new Promise((resolve) => {
      const wake = () => {
        sleeps.delete(millis);
        resolve();
      };
      setTimeout(wake, untilTick(millis));
    });
    sleeps.set(millis, sleep);
  }
  return sleep;
}

/** The time until the next multiple of `millis`. A timer may fire early, so a multiple that is very near is skipped. */
export function untilTick(millis: number, now = performance.now()): number {
  const left = millis - (now % millis);
  return Math.ceil(left < millis / 10 ? left + millis : left);
}
