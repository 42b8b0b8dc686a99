import { Bell, pause } from '@logbuddy/base';
import { FailureStreak } from './failure-streak.ts';

const EVERY_MILLIS = 1000;

/** Tells a broker the newest committed positions, at most once a second, and never in the way of reading. */
export class Acknowledger<Position> {
  readonly trouble = new FailureStreak();
  #send: (positions: Map<string, Position>) => Promise<void>;
  #pending = new Map<string, Position>();
  #bell = new Bell();
  #closing = new AbortController();
  #running: Promise<void>;

  constructor(send: (positions: Map<string, Position>) => Promise<void>) {
    this.#send = send;
    this.#running = this.#run();
  }

  add(positions: Iterable<[string, Position]>): void {
    for (const [name, position] of positions) this.#pending.set(name, position);
    this.#bell.ring();
  }

  /** Resolves after one last try. */
  close(): Promise<void> {
    this.#closing.abort();
    return this.#running;
  }

  async #run(): Promise<void> {
    const { signal } = this.#closing;
    while (!signal.aborted) {
      if (this.#pending.size === 0) await this.#bell.wait(Infinity, signal);
      else await pause(await this.#flush(), signal);
    }
    if (this.#pending.size > 0) await this.#flush();
  }

  /** Returns how long to wait before the next try. */
  async #flush(): Promise<number> {
    const [positions, triedAt] = [this.#pending, performance.now()];
    this.#pending = new Map();
    try {
      await this.#send(positions);
      this.trouble.clear();
      return EVERY_MILLIS;
    } catch (error) {
      this.#pending = new Map([...positions, ...this.#pending]);
      return this.trouble.failed(error, triedAt);
    }
  }
}
