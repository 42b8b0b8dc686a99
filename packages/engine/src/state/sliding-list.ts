import { countWhile } from '@logbuddy/base';
import { arrayOf, BLOCK_LENGTH, itemAt, type List, LongList, withItem, withoutItem } from './long-list.ts';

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
  /** An insertion far from the end makes it a long list, until an eighth of that has been shifted. */
  #items: List<T>;
  /** The place of the first item. A long list removes those that are shifted, so there it is 0. */
  #head = 0;
  #shifted = 0;

  constructor(items: T[] = []) {
    this.#items = items;
  }

  get length(): number {
    return this.#items.length - this.#head;
  }

  at(place: number): T | undefined {
    return place < 0 ? undefined : itemAt(this.#items, this.#head + place);
  }

  countWhile(test: (item: T) => boolean): number {
    const items = this.#items;
    return Array.isArray(items) ? countWhile(items, test, this.#head) - this.#head : items.countWhile(test);
  }

  push(item: T): void {
    this.insert(this.length, item);
  }

  insert(place: number, item: T): T {
    if (Array.isArray(this.#items)) {
      if (this.length - place < 2 * BLOCK_LENGTH) return insert(this.#items, this.#head + place, item);
      this.#reset(new LongList(this.toArray()));
    }
    this.#items = withItem(this.#items, place, item);
    return item;
  }

  splice(place: number, count: number, ...items: T[]): void {
    if (Array.isArray(this.#items)) this.#items.splice(this.#head + place, count, ...items);
    else {
      for (let i = 0; i < count; i++) this.#items = withoutItem(this.#items, place);
      for (const [i, item] of items.entries()) this.insert(place + i, item);
    }
  }

  /** For a list that is not empty. */
  shift(): T {
    const item = this.at(0)!;
    if (Array.isArray(this.#items)) this.#items[this.#head++] = undefined as T;
    else this.#items = withoutItem(this.#items, 0);
    if (8 * ++this.#shifted > this.#items.length) this.#reset(this.toArray());
    return item;
  }

  /** Its first items. */
  slice(count: number): T[] {
    return arrayOf(this.#items).slice(this.#head, this.#head + count);
  }

  toArray(): T[] {
    return arrayOf(this.#items).slice(this.#head);
  }

  #reset(items: List<T>): void {
    this.#items = items;
    this.#head = this.#shifted = 0;
  }
}
