import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { Queue } from '@logbuddy/base';
import type { Refusal } from './refusal.ts';
import type { Tasks } from './thread.ts';

const LIMITS = { seconds: 10, megabytes: 256, waiting: 4 };
const IDLE_MILLIS = 60_000;

/** Runs tasks one at a time on a thread that exists only while it is used, so that no draft can stall the caller. */
export class Workbench {
  #errorOf: (refusal: Refusal) => Error;
  #queue = new Queue();
  #waiting = 0;
  #worker: Worker | undefined;
  #idle: NodeJS.Timeout | undefined;
  #closed = new AbortController();

  constructor(errorOf: (refusal: Refusal) => Error) {
    this.#errorOf = errorOf;
  }

  async run<Task extends keyof Tasks>(
    task: Task,
    request: Parameters<Tasks[Task]>[0],
  ): Promise<Awaited<ReturnType<Tasks[Task]>>> {
    if (this.#waiting >= LIMITS.waiting)
      throw this.#errorOf({ status: 429, message: 'the workbench is busy: try again' });
    this.#waiting++;
    const { result, refusal } = await this.#queue
      .run(() => this.#ask({ task, request }))
      .finally(() => this.#waiting--);
    if (refusal) throw this.#errorOf(refusal);
    return result as never;
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#end();
  }

  async #ask(message: object): Promise<{ result?: unknown; refusal?: Refusal }> {
    if (this.#closed.signal.aborted) return { refusal: { status: 503, message: 'the service is stopping' } };
    clearTimeout(this.#idle);
    const resourceLimits = { maxOldGenerationSizeMb: LIMITS.megabytes };
    this.#worker ??= new Worker(new URL('workbench.js', import.meta.url), { resourceLimits }).on(
      'error',
      () => void this.#end(),
    );
    const deadline = AbortSignal.timeout(LIMITS.seconds * 1000);
    try {
      this.#worker.postMessage(message);
      const [answer] = await once(this.#worker, 'message', { signal: deadline });
      this.#idle = setTimeout(() => this.#end(), IDLE_MILLIS).unref();
      return answer;
    } catch (error) {
      await this.#end();
      const isTooLarge = (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY';
      if (!deadline.aborted && !isTooLarge) throw error;
      const limit = isTooLarge ? `${LIMITS.megabytes} MB` : `${LIMITS.seconds} seconds`;
      return {
        refusal: { status: 422, message: `this takes more than ${limit}: try fewer lines, or "logbuddy replay"` },
      };
    }
  }

  async #end(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }
}
