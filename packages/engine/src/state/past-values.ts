import { endianness } from 'node:os';
import { countWhile, detach } from '@logbuddy/base';

/** The first and the last slot in which a group has a value. */
export interface Extent {
  first: number;
  last: number;
}

/** One slot's values: at the places of their groups' numbers, or where few groups have one, beside the sorted `numbers`. */
interface Column {
  values: Float32Array;
  numbers?: Uint32Array;
}

type SavedGroup = [key: string, number: number, first: number, last: number];
/** The bytes are the column's values as f32, and then any numbers as u32, little-endian. */
export type SavedValues = ['groups', SavedGroup[]] | ['slot', slot: number, length: number, bytes: Buffer];

const SAVED_AT_ONCE = 1024;

/**
 * One number for each group in each numbered slot of time. A number takes 4 bytes where most groups have one, and 8 at
 * most, so groups that come and go cost no more than they hold. Numbers keep about 7 significant digits.
 */
export class PastValues {
  readonly #groups = new Map<string, Extent & { number: number }>();
  readonly #columns = new Map<number, Column>();
  /** The numbers of forgotten groups. Undefined after a load, until one is needed. */
  #free: number[] | undefined = [];
  #numbers = 0;
  #oldest = Infinity;
  #sweptAt = -Infinity;

  extentOf(key: string): Extent | undefined {
    return this.#groups.get(key);
  }

  get(key: string, slot: number): number | undefined {
    const number = this.#groups.get(key)?.number;
    const column = this.#columns.get(slot);
    if (number === undefined || !column) return undefined;
    const { numbers, values } = column;
    const place = numbers ? countWhile(numbers, (other) => other < number) : number;
    const value = values[place];
    return (numbers && numbers[place] !== number) || Number.isNaN(value) ? undefined : value;
  }

  /** Sets some groups' values in one slot. Undefined removes one. */
  set(slot: number, changes: Iterable<[key: string, value: number | undefined]>): void {
    const values = new Map<number, number>();
    const old = this.#columns.get(slot);
    for (const [place, value] of old?.values.entries() ?? []) {
      if (!Number.isNaN(value)) values.set(old!.numbers?.[place] ?? place, value);
    }
    for (const [key, value] of changes) {
      if (value === undefined) values.delete(this.#groups.get(key)?.number ?? -1);
      else values.set(this.#numberOf(key, slot), value);
    }
    if (values.size === 0) this.#columns.delete(slot);
    else this.#put(slot, columnOf(values));
  }

  forgetBefore(slot: number): void {
    if (slot <= this.#oldest) return;
    const columns = this.#columns;
    if (slot - this.#oldest <= columns.size) for (let old = this.#oldest; old < slot; old++) columns.delete(old);
    else for (const old of columns.keys()) if (old < slot) columns.delete(old);
    this.#oldest = slot;
    // A sweep looks at every group, so it waits until a tenth of the slots have been replaced.
    if (slot - this.#sweptAt < columns.size / 10) return;
    this.#sweptAt = slot;
    for (const [key, { last, number }] of this.#groups) {
      if (last >= slot) continue;
      this.#groups.delete(key);
      this.#free?.push(number);
    }
  }

  *save(): Iterable<SavedValues> {
    const groups = [...this.#groups].map(([key, { number, first, last }]): SavedGroup => [key, number, first, last]);
    for (let at = 0; at < groups.length; at += SAVED_AT_ONCE) yield ['groups', groups.slice(at, at + SAVED_AT_ONCE)];
    for (const [slot, { values }] of this.#columns) {
      const bytes = Buffer.from(values.buffer);
      yield ['slot', slot, values.length, endianness() === 'LE' ? bytes : Buffer.from(bytes).swap32()];
    }
  }

  load(saved: SavedValues): void {
    if (saved[0] === 'groups') {
      this.#free = undefined;
      for (const [key, number, first, last] of saved[1]) {
        this.#groups.set(key, { number, first, last });
        this.#numbers = Math.max(this.#numbers, number + 1);
      }
      return;
    }
    const [, slot, length, bytes] = saved;
    const { buffer } = new Uint8Array(endianness() === 'LE' ? bytes : bytes.swap32());
    const numbers = bytes.length > 4 * length ? new Uint32Array(buffer, 4 * length) : undefined;
    this.#put(slot, { values: new Float32Array(buffer, 0, length), numbers });
  }

  #put(slot: number, column: Column): void {
    this.#columns.set(slot, column);
    this.#oldest = Math.min(this.#oldest, slot);
  }

  #numberOf(key: string, slot: number): number {
    let group = this.#groups.get(key);
    if (!group) {
      this.#free ??= this.#unusedNumbers();
      group = { number: this.#free.pop() ?? this.#numbers++, first: slot, last: slot };
      this.#groups.set(detach(key), group);
    }
    group.first = Math.min(group.first, slot);
    group.last = Math.max(group.last, slot);
    return group.number;
  }

  #unusedNumbers(): number[] {
    const used = new Set([...this.#groups.values()].map(({ number }) => number));
    return Array.from({ length: this.#numbers }, (_, number) => number).filter((number) => !used.has(number));
  }
}

/** The smaller of the two layouts, in one buffer. */
function columnOf(byNumber: Map<number, number>): Column {
  const { size } = byNumber;
  let length = 0;
  for (const number of byNumber.keys()) length = Math.max(length, number + 1);
  if (length <= 2 * size) {
    const values = new Float32Array(length).fill(Number.NaN);
    for (const [number, value] of byNumber) values[number] = value;
    return { values };
  }
  const buffer = new ArrayBuffer(8 * size);
  const [values, numbers] = [new Float32Array(buffer, 0, size), new Uint32Array(buffer, 4 * size)];
  numbers.set([...byNumber.keys()]);
  for (const [place, number] of numbers.sort().entries()) values[place] = byNumber.get(number)!;
  return { values, numbers };
}
