import { SlidingList } from '../state/sorted.ts';
import type { Aggregate } from './aggregate.ts';

/** An estimate rests on at least half as many values, so 2% is over four standard deviations. */
const CAPACITY = 100_000;

interface Cell {
  step: number;
  hashes: Set<number>;
}

type Saved = [cells: [step: number, hashes: number[]][], lost: number | null, sample: Saved | null];

/** 53 well-mixed bits of a text: two lanes of multiply and rotate, each finished as in MurmurHash3. */
export function hashOf(text: string): number {
  let low = text.length;
  let high = 0x9e3779b9;
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ text.charCodeAt(i), 0xcc9e2d51);
    low = (low << 15) | (low >>> 17);
    high = Math.imul(high ^ text.charCodeAt(i), 0x1b873593);
    high = ((high << 13) | (high >>> 19)) + low;
  }
  return (mix(high) >>> 11) * 2 ** 32 + (mix(low ^ mix(high)) >>> 0);
}

function mix(bits: number): number {
  const once = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/**
 * Counts hashes exactly while they fit. When they do not, it lets its oldest steps go and answers, until those have
 * expired, from a sample of every second hash. The sample is counted in the same way.
 */
export class Distinct implements Aggregate {
  /** Each hash is in the cell of its newest step. */
  readonly #cells = new SlidingList<Cell>();
  readonly #cellOf = new Map<number, Cell>();
  /** The newest step that was let go. */
  #lost = -Infinity;
  #sample: Distinct | undefined;

  add(hash: number, step: number): void {
    if (hash % 2 === 0) this.#sample?.add(hash / 2, step);
    const old = this.#cellOf.get(hash);
    if (step <= (old?.step ?? this.#lost)) return;
    old?.hashes.delete(hash);
    const place = this.#cells.countWhile((cell) => cell.step <= step);
    const before = this.#cells.at(place - 1);
    const cell = before?.step === step ? before : this.#cells.insert(place, { step, hashes: new Set<number>() });
    this.#cellOf.set(hash, cell);
    cell.hashes.add(hash);
    if (old?.hashes.size === 0 && old === before) this.#cells.splice(place - 1, 1);
    while (this.#cellOf.size > CAPACITY) {
      this.#sample ??= this.#everySecond();
      this.#lost = this.#dropOldest();
    }
  }

  expire(step: number): void {
    while ((this.#cells.at(0)?.step ?? Infinity) < step) this.#dropOldest();
    if (this.#lost < step) this.#sample = undefined;
    this.#sample?.expire(step);
  }

  value(): number {
    return this.#sample ? 2 * this.#sample.value() : this.#cellOf.size;
  }

  save(): Saved {
    const cells: Saved[0] = this.#cells.toArray().map(({ step, hashes }) => [step, [...hashes]]);
    return [cells, this.#lost, this.#sample?.save() ?? null];
  }

  load([cells, lost, sample]: Saved): void {
    for (const [step, hashes] of cells) for (const hash of hashes) this.add(hash, step);
    this.#lost = lost ?? -Infinity;
    if (!sample) return;
    this.#sample = new Distinct();
    this.#sample.load(sample);
  }

  #everySecond(): Distinct {
    const sample = new Distinct();
    for (const { step, hashes } of this.#cells.toArray())
      for (const hash of hashes) if (hash % 2 === 0) sample.add(hash / 2, step);
    return sample;
  }

  #dropOldest(): number {
    const { step, hashes } = this.#cells.shift();
    for (const hash of hashes) this.#cellOf.delete(hash);
    return step;
  }
}
