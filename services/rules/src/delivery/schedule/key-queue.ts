import type { Delivery } from '../../store/outbox.ts';

/** A delivery in its sender's memory. */
export interface Waiter extends Delivery {
  /** When it is next tried, after a failure. Infinity while an attempt is under way. */
  dueAt?: number;
}

/** One key's deliveries, in the order in which they go out. It keeps a start index, as `shift` copies a long array. */
export class KeyQueue {
  #waiters: Waiter[] = [];
  #start = 0;

  get length(): number {
    return this.#waiters.length - this.#start;
  }

  get head(): Waiter {
    return this.#waiters[this.#start]!;
  }

  get last(): Waiter {
    return this.#waiters.at(-1)!;
  }

  list(): Waiter[] {
    return this.#waiters.slice(this.#start);
  }

  /** A digest takes its place by id, but never ahead of a delivery that has been tried. */
  add(waiter: Waiter): void {
    const waiters = this.#waiters;
    let at = waiters.length;
    while (at > this.#start && waiters[at - 1]!.id > waiter.id && waiters[at - 1]!.attempts === 0) at--;
    waiters.splice(at, 0, waiter);
  }

  remove(gone: Set<Waiter>): void {
    if (gone.size === 1 && gone.has(this.head) && ++this.#start < this.length) return;
    this.#waiters = this.list().filter((waiter) => !gone.has(waiter));
    this.#start = 0;
  }
}
