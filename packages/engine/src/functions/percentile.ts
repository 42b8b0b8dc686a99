import { countWhile, Heap } from '@logbuddy/base';
import { insert, SlidingList } from '../state/sorted.ts';
import type { Aggregate } from './aggregate.ts';

interface Bucket {
  value: number;
  count: number;
  /** The cell that it was last counted in. */
  cell?: Cell;
}

interface Cell {
  step: number;
  bucket: Bucket;
  count: number;
}

/** Three significant digits are within 0.5%, and leave round numbers, such as thresholds, as they are. */
function rounded(value: number): number {
  const size = Math.abs(value);
  if (size < 1e-290) return 0;
  if (size <= 1000 && Number.isInteger(size)) return value;
  const shift = 2 - Math.floor(Math.log10(size));
  return shift >= 0 ? Math.round(value * 10 ** shift) / 10 ** shift : Math.round(value / 10 ** -shift) * 10 ** -shift;
}

/** By nearest rank, from a histogram. */
export class Percentile implements Aggregate {
  /** By value. One that is empty stays for a while, since its value is likely to come again. */
  #buckets: Bucket[] = [];
  #empty = 0;
  /** Their values, side by side for the search. */
  #values: number[] = [];
  /** By step. */
  readonly #cells = new SlidingList<Cell>();
  /** Cells that came after those of a later step. To put each in its place would move all that follow it. */
  #late: Heap<Cell> | undefined;
  #count = 0;
  readonly #percent: number;

  constructor(percent: number) {
    this.#percent = percent;
  }

  add(value: number, step: number): void {
    this.#add(step, rounded(value), 1);
  }

  expire(step: number): void {
    while ((this.#cells.at(0)?.step ?? Infinity) < step) this.#remove(this.#cells.shift());
    while ((this.#late?.peek()?.step ?? Infinity) < step) this.#remove(this.#late!.pop()!);
    if (2 * this.#empty <= this.#buckets.length) return;
    this.#buckets = this.#buckets.filter(({ count }) => count > 0);
    this.#values = this.#buckets.map(({ value }) => value);
    this.#empty = 0;
  }

  value(): number | undefined {
    let above = this.#count - Math.ceil((this.#count * this.#percent) / 100);
    return this.#buckets.findLast(({ count }) => {
      above -= count;
      return above < 0;
    })?.value;
  }

  save(): number[] {
    const cells = this.#cells.toArray().concat(this.#late?.toArray() ?? []);
    return cells.flatMap(({ step, bucket, count }) => [step, bucket.value, count]);
  }

  load(saved: number[]): void {
    for (let i = 0; i < saved.length; i += 3) this.#add(saved[i]!, saved[i + 1]!, saved[i + 2]!);
  }

  #bucketOf(value: number): Bucket {
    const place = countWhile(this.#values, (other) => other < value);
    if (place < this.#values.length && this.#values[place] === value) return this.#buckets[place]!;
    this.#empty++;
    insert(this.#values, place, value);
    return insert(this.#buckets, place, { value, count: 0, cell: undefined });
  }

  #remove({ bucket, count }: Cell): void {
    this.#count -= count;
    bucket.count -= count;
    if (bucket.count === 0) this.#empty++;
  }

  #add(step: number, value: number, count: number): void {
    const bucket = this.#bucketOf(value);
    if (bucket.count === 0) this.#empty--;
    if (bucket.cell?.step !== step) {
      bucket.cell = { step, bucket, count: 0 };
      if (step >= (this.#cells.last?.step ?? step)) this.#cells.push(bucket.cell);
      else {
        this.#late ??= new Heap((a, b) => a.step < b.step);
        this.#late.push(bucket.cell);
      }
    }
    bucket.cell.count += count;
    bucket.count += count;
    this.#count += count;
  }
}
