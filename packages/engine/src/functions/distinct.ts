import { randomInt } from 'node:crypto';
import { SlidingList } from '../state/sliding-list.ts';
import type { Aggregate } from './aggregate.ts';
import { mix } from './hash.ts';

/** An estimate rests on at least half as many values, so 2% is over four standard deviations. */
const CAPACITY = 100_000;
/** Log text cannot be chosen to collide. The seed moves hashes within the table, and changes no result. */
const SEED = randomInt(2 ** 32) | 0;
/** The step of a slot that has no hash. */
const EMPTY = -Infinity;

type Saved = [steps: [step: number, hashes: number[]][], lost: number | null, sample: Saved | null];

/**
 * Counts hashes exactly while they fit. When they do not, it lets its oldest steps go and answers, until those have
 * expired, from a sample of every second hash. The sample is counted in the same way.
 */
export class Distinct implements Aggregate {
  /** Slots of a hash and its newest step, for linear probing. In a `Map`, each hash would be an object. */
  #table = [0, EMPTY, 0, EMPTY];
  /** The slots that are taken. Those of steps that are gone stay so until the table is rebuilt. */
  #taken = 0;
  /** How many hashes have each step as their newest, and the sum of those. */
  readonly #cells = new SlidingList<{ step: number; count: number }>();
  #count = 0;
  /** The newest step that is gone, and the newest that was let go for want of room. */
  #gone = -Infinity;
  #lost = -Infinity;
  #sample: Distinct | undefined;

  add(hash: number, step: number): void {
    if (this.#sample && (hash & 1) === 0) this.#sample.add(hash / 2, step);
    const at = this.#seek(hash);
    const old = this.#table[at + 1]!;
    if (step <= old || step <= this.#gone) return;
    this.#table[at] = hash;
    this.#table[at + 1] = step;
    if (old > this.#gone) this.#tally(old, -1);
    this.#tally(step, 1);
    if (old === EMPTY && ++this.#taken > 0.35 * this.#table.length) this.#rebuild();
    while (this.#count > CAPACITY) {
      this.#sample ??= this.#everySecond();
      this.#dropOldest();
      this.#lost = this.#gone;
    }
  }

  expire(step: number): void {
    while ((this.#cells.at(0)?.step ?? Infinity) < step) this.#dropOldest();
    if (this.#taken > 8 + 4 * this.#count) this.#rebuild();
    if (this.#lost < step) this.#sample = undefined;
    this.#sample?.expire(step);
  }

  value(): number {
    return this.#sample ? 2 * this.#sample.value() : this.#count;
  }

  save(): Saved {
    const steps = new Map(this.#cells.toArray().map(({ step }): [number, number[]] => [step, []]));
    this.#each(this.#table, (hash, step) => steps.get(step)!.push(hash));
    return [[...steps], this.#lost, this.#sample?.save() ?? null];
  }

  load([steps, lost, sample]: Saved): void {
    for (const [step, hashes] of steps) for (const hash of hashes) this.add(hash, step);
    this.#gone = this.#lost = lost ?? -Infinity;
    if (!sample) return;
    this.#sample = new Distinct();
    this.#sample.load(sample);
  }

  /** Where the hash's slot begins, or the empty one where it belongs. */
  #seek(hash: number): number {
    const table = this.#table;
    const mask = table.length - 2;
    let at = mix(mix(hash ^ SEED) ^ (hash / 2 ** 32)) & mask;
    while (table[at + 1] !== EMPTY && table[at] !== hash) at = (at + 2) & mask;
    return at;
  }

  #tally(step: number, by: number): void {
    const cells = this.#cells;
    const place = cells.countWhile((cell) => cell.step <= step) - 1;
    const cell = cells.at(place);
    this.#count += by;
    if (cell?.step !== step) cells.insert(place + 1, { step, count: by });
    // Or else one value in each step of a long window would leave a cell in each.
    else if (cell.count + by === 0 && !cells.at(place + 2)) cells.splice(place, 1);
    else cell.count += by;
  }

  #each(table: number[], visit: (hash: number, step: number) => void): void {
    for (let at = 0; at < table.length; at += 2) if (table[at + 1]! > this.#gone) visit(table[at]!, table[at + 1]!);
  }

  /** Leaves it at most half full. */
  #rebuild(): void {
    const old = this.#table;
    const table = new Array<number>(4 << (32 - Math.clz32(this.#count))).fill(EMPTY);
    this.#table = table;
    this.#taken = this.#count;
    this.#each(old, (hash, step) => {
      const at = this.#seek(hash);
      table[at] = hash;
      table[at + 1] = step;
    });
  }

  #everySecond(): Distinct {
    const sample = new Distinct();
    for (const [step, hashes] of this.save()[0]) {
      for (const hash of hashes) if ((hash & 1) === 0) sample.add(hash / 2, step);
    }
    return sample;
  }

  #dropOldest(): void {
    const { step, count } = this.#cells.shift();
    this.#count -= count;
    this.#gone = step;
  }
}
