import type { Difference } from './entry.ts';
import { type FieldIndex, type FiledText, recordIndexesOf } from './field-index.ts';
import { UNICODE_ESCAPE } from './record-values.ts';
import { SampledSearch, SHORTEST_SAMPLED } from './sampled-search.ts';

/** Finds the checks that are filed under a text which any of a record's values may hold. */
export class AnyFieldIndex {
  readonly #indexes: FieldIndex[];
  /** Searches the values of a `Difference`, where the texts are long enough for that to pay. */
  readonly #sampled: SampledSearch | undefined;
  readonly #byUsual = new WeakMap<Difference['usual'], readonly number[]>();

  constructor(texts: FiledText[]) {
    this.#indexes = recordIndexesOf(texts);
    const plain = texts.flatMap(({ text }) => (text === UNICODE_ESCAPE ? [] : text));
    if (plain.every(({ length }) => length >= SHORTEST_SAMPLED)) this.#sampled = new SampledSearch(plain);
  }

  /** It may name too many, and some twice. */
  checksFor(record: string, difference?: Difference): readonly number[] {
    if (!difference || this.#mayHoldText(difference)) return this.#search(record);
    let checks = this.#byUsual.get(difference.usual);
    if (!checks) {
      checks = this.#search(difference.usual.text);
      this.#byUsual.set(difference.usual, checks);
    }
    return checks;
  }

  #search(record: string): readonly number[] {
    return this.#indexes.reduce<readonly number[]>((all, index) => {
      const found = index.checksFor(record);
      return found.length > 0 ? all.concat(found) : all;
    }, []);
  }

  #mayHoldText({ view, bounds, count }: Difference): boolean {
    const sampled = this.#sampled;
    if (!sampled) return true;
    for (let i = 0; i < 2 * count; i += 2) {
      const from = bounds[i]!;
      const to = bounds[i + 1]!;
      if (to - from >= SHORTEST_SAMPLED && sampled.endsIn(view, from, to)?.length !== 0) return true;
    }
    return false;
  }
}
