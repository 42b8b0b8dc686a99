import { countWhile } from '@logbuddy/base';

/** An insertion moves at most twice as many items. */
export const BLOCK_LENGTH = 512;
/** A list begins with at most this many blocks, and is cut anew when it has four times as many. */
const BLOCKS = 64;

/**
 * A list in blocks, for many insertions far from its end. Each of those into an array would move all that follows.
 * A long block becomes such a list in turn, so a change takes logarithmic time on average.
 */
export class LongList<T> {
  length: number;
  /** None is empty. `start` is the place of its first item. */
  readonly #blocks: { start: number; items: List<T> }[] = [];
  readonly #blockLength: number;

  /** `items` is not empty. */
  constructor(items: T[]) {
    this.length = items.length;
    this.#blockLength = Math.max(BLOCK_LENGTH, Math.ceil(items.length / BLOCKS));
    for (let start = 0; start < items.length; start += this.#blockLength) {
      this.#blocks.push({ start, items: items.slice(start, start + this.#blockLength) });
    }
  }

  get isCrowded(): boolean {
    return this.#blocks.length >= 4 * BLOCKS;
  }

  get(place: number): T | undefined {
    const block = this.#blocks[this.#blockOf(place)];
    return block && itemAt(block.items, place - block.start);
  }

  countWhile(test: (item: T) => boolean): number {
    const block = this.#blocks[countWhile(this.#blocks, ({ items }) => test(itemAt(items, 0)!)) - 1];
    return block ? block.start + countIn(block.items, test) : 0;
  }

  insert(place: number, item: T): void {
    const blocks = this.#blocks;
    const index = this.#blockOf(place);
    const block = blocks[index]!;
    block.items = withItem(block.items, place - block.start, item);
    this.length++;
    for (let later = index + 1; later < blocks.length; later++) blocks[later]!.start++;
    if (block.items.length < 2 * this.#blockLength) return;
    block.items = arrayOf(block.items);
    blocks.splice(index + 1, 0, {
      start: block.start + this.#blockLength,
      items: block.items.splice(this.#blockLength),
    });
  }

  remove(place: number): void {
    const blocks = this.#blocks;
    const index = this.#blockOf(place);
    const block = blocks[index]!;
    block.items = withoutItem(block.items, place - block.start);
    this.length--;
    for (let later = index + 1; later < blocks.length; later++) blocks[later]!.start--;
    if (block.items.length === 0) blocks.splice(index, 1);
  }

  /** It is saved as an array. */
  toJSON(): T[] {
    return ([] as T[]).concat(...this.#blocks.map(({ items }) => arrayOf(items)));
  }

  #blockOf(place: number): number {
    return countWhile(this.#blocks, ({ start }) => start <= place) - 1;
  }
}

// The same for either kind of list. Nearly all are arrays, which are lighter and quicker.

export type List<T> = T[] | LongList<T>;

export function itemAt<T>(list: List<T>, place: number): T | undefined {
  if (place < 0) return undefined;
  return Array.isArray(list) ? list[place] : list.get(place);
}

export function countIn<T>(list: List<T>, test: (item: T) => boolean): number {
  return Array.isArray(list) ? countWhile(list, test) : list.countWhile(test);
}

export function arrayOf<T>(list: List<T>): T[] {
  return Array.isArray(list) ? list : list.toJSON();
}

/** The list with one more item, as a long list where an array would be slow. */
export function withItem<T>(list: List<T>, place: number, item: T): List<T> {
  if (!Array.isArray(list) && list.isCrowded) return withItem(list.toJSON(), place, item);
  if (!Array.isArray(list)) list.insert(place, item);
  // An array that grows by a push takes room for 16 more, and most never get a second.
  else if (list.length === 0) return [item];
  else if (place === list.length) list.push(item);
  else if (list.length - place < 2 * BLOCK_LENGTH) list.splice(place, 0, item);
  else return withItem(new LongList(list), place, item);
  return list;
}

/** The list with one item less, likewise. */
export function withoutItem<T>(list: List<T>, place: number): List<T> {
  if (list.length === 1) return [];
  if (!Array.isArray(list)) list.remove(place);
  else if (list.length - place < 2 * BLOCK_LENGTH) list.splice(place, 1);
  else return withoutItem(new LongList(list), place);
  return list;
}
