import { countWhile } from '@logbuddy/base';

export function insert<T>(list: T[], place: number, item: T): T {
  if (place === list.length) list.push(item);
  else list.splice(place, 0, item);
  return item;
}

/**
 * A sorted list that loses its first items as a window moves. `Array.shift` copies all the others once there are some
 * thousands, as in a window of a day with a step of a second.
 */
export class SlidingList<T> {
  #items: T[];
  #head = 0;

  constructor(items: T[] = []) {
    this.#items = items;
  }

  get length(): number {
    return this.#items.length - this.#head;
  }

  at(place: number): T | undefined {
    return place < 0 ? undefined : this.#items[this.#head + place];
  }

  countWhile(test: (item: T) => boolean): number {
    return countWhile(this.#items, test, this.#head) - this.#head;
  }

  push(item: T): void {
    this.#items.push(item);
  }

  insert(place: number, item: T): T {
    return insert(this.#items, this.#head + place, item);
  }

  splice(place: number, count: number, ...items: T[]): void {
    this.#items.splice(this.#head + place, count, ...items);
  }

  /** For a list that is not empty. */
  shift(): T {
    const item = this.#items[this.#head]!;
    this.#items[this.#head++] = undefined as T;
    if (8 * this.#head > this.#items.length) {
      this.#items = this.toArray();
      this.#head = 0;
    }
    return item;
  }

  /** Its first items. */
  slice(count: number): T[] {
    return this.#items.slice(this.#head, this.#head + count);
  }

  toArray(): T[] {
    return this.#items.slice(this.#head);
  }
}
