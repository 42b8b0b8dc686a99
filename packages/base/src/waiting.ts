import { setTimeout as sleep } from 'node:timers/promises';

/** Waits, and returns early, without an error, once `signal` is aborted. */
export async function pause(millis: number, signal: AbortSignal): Promise<void> {
  // Node fires a timer at once if its delay is longer than this.
  const LONGEST = 2 ** 31 - 1;
  for (let left = millis; left > 0 && !signal.aborted; left -= LONGEST) {
    await sleep(Math.min(left, LONGEST), undefined, { signal }).catch(() => {});
  }
}

/** The wait after so many failures in a row: doubling from `first` to `most`, less up to a quarter at random. */
export function backOff(failures: number, first: number, most: number): number {
  return Math.round(Math.min(first * 2 ** (failures - 1), most) * (1 - Math.random() / 4));
}

/** Runs tasks one at a time, in the order given. A task that fails does not stop the next. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#last.then(task);
    this.#last = result.catch(() => {});
    return result;
  }
}

/**
 * A wake-up signal for one waiting loop. If `ring` is called while the loop is busy, its next `wait` returns at once.
 */
export class Bell {
  #rung = false;
  #wake: (() => void) | undefined;

  ring(): void {
    this.#rung = true;
    this.#wake?.();
  }

  async wait(millis: number, signal: AbortSignal): Promise<void> {
    if (!this.#rung && !signal.aborted) {
      const { promise, resolve } = deferred();
      const timer = setTimeout(resolve, Math.min(millis, 3_600_000));
      signal.addEventListener('abort', resolve);
      this.#wake = resolve;
      await promise;
      clearTimeout(timer);
      signal.removeEventListener('abort', resolve);
    }
    this.#rung = false;
  }
}

function deferred(): { promise: Promise<void>; resolve(): void } {
  let resolve!: () => void;
  const promise = new Promise<void>((done) => {
    resolve = () => done();
  });
  return { promise, resolve };
}
