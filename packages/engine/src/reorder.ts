import type { Match } from './match.ts';
import { Timers } from './timers.ts';

/** Holds matches until the clock passes them, and gives them back by time, ties in order of arrival. */
export class ReorderBuffer {
  /** Most matches arrive in order, and only queue. */
  #queue: Match[] = [];
  #head = 0;
  /** The others, in a list for each time. `#times` orders the lists by their number. */
  readonly #stragglers = new Map<number, Match[]>();
  readonly #times = new Timers();
  readonly #free: number[] = [];
  /** The rest of the list that is being taken, reversed. */
  #taking: Match[] = [];

  get earliest(): number {
    if (this.#taking.length > 0) return this.#taking[0]!.time;
    return Math.min(this.#head < this.#queue.length ? this.#queue[this.#head]!.time : Infinity, this.#times.earliest);
  }

  add(match: Match): void {
    const queue = this.#queue;
    if (this.#head === queue.length || match.time >= queue[queue.length - 1]!.time) {
      queue.push(match);
    } else if (!this.#stragglers.get(match.time)?.push(match)) {
      this.#times.lower(this.#free.pop() ?? this.#stragglers.size, match.time);
      this.#stragglers.set(match.time, [match]);
    }
  }

  /** Once one match of a time is taken, all of that time are, before the next `add`. */
  take(): Match {
    if (this.#taking.length > 0) return this.#taking.pop()!;
    const time = this.#times.earliest;
    if (this.#head < this.#queue.length && this.#queue[this.#head]!.time <= time) return this.#queue[this.#head++]!;
    this.#free.push(this.#times.take());
    this.#taking = this.#stragglers.get(time)!.reverse();
    this.#stragglers.delete(time);
    return this.#taking.pop()!;
  }

  /** Lets go of the matches that were taken, which may pin their batch. */
  tidy(): void {
    if (this.#head * 2 < this.#queue.length) {
      for (let i = this.#head - 1; i >= 0 && this.#queue[i]; i--) (this.#queue as unknown[])[i] = undefined;
    } else if (this.#head > 0) {
      this.#queue = this.#queue.slice(this.#head);
      this.#head = 0;
    }
  }

  /** In an order in which adding them builds the same buffer. */
  *[Symbol.iterator](): Iterator<Match> {
    yield* this.#queue.slice(this.#head);
    for (const matches of this.#stragglers.values()) yield* matches;
  }
}
