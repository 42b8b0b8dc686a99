import { groupBy } from '@logbuddy/base';
import { elementsOf, mayBeArray } from './elements.ts';
import { RecentResults } from './recent-results.ts';
import { SHORTEST_SAMPLED } from './sampled-search.ts';
import { type Sought, TextSearch } from './text-search.ts';
import { sourceOf } from './texts.ts';

/** A text that one of the checks requires of the field. */
export interface FiledText extends Sought {
  check: number;
}

/** Up to this many texts, a regex rules a value out several times as fast as the search does. */
const FEW_TEXTS = 8;
/** A long text would make that regex slow on some values. */
const LONGEST_OF_FEW = 100;
const NONE: readonly number[] = [];

/** Finds the checks that are filed under some text in one field's value. */
export class FieldIndex {
  readonly #search: TextSearch;
  readonly #texts: readonly FiledText[];
  readonly #hasElements: boolean;
  readonly #anyOfFew: RegExp | undefined;
  readonly #recent = new RecentResults<readonly number[]>();
  #found: number[] | undefined;

  constructor(texts: readonly FiledText[], hasElements: boolean) {
    this.#search = new TextSearch(texts);
    this.#texts = texts;
    this.#hasElements = hasElements;
    const sources = new Set<string>();
    const isFew = texts.every(
      (one) => one.text.length <= LONGEST_OF_FEW && sources.add(sourceOf([one.text], one)).size <= FEW_TEXTS,
    );
    if (isFew) this.#anyOfFew = new RegExp([...sources].join('|'), 'i');
  }

  /** It may name too many, and some twice. */
  checksFor(value: string): readonly number[] {
    if (this.#anyOfFew?.test(value) === false && !mayBeArray(value)) return NONE;
    return this.#recent.get(value) ?? this.#recent.set(value, this.#searchIn(value));
  }

  #searchIn(value: string): readonly number[] {
    this.#found = undefined;
    this.#search.search(value, this.#visit);
    if (this.#hasElements && mayBeArray(value)) {
      for (const element of elementsOf(value)) this.#search.search(element, this.#visit);
    }
    return this.#found ?? NONE;
  }

  readonly #visit = (texts: readonly number[]): void => {
    this.#found ??= [];
    for (let i = 0; i < texts.length; i++) this.#found.push(this.#texts[texts[i]!]!.check);
  };
}

/** For a record's whole text. That is long, and one short text would keep all the others from being found by sampling. */
export function recordIndexesOf(texts: FiledText[]): FieldIndex[] {
  const parts = groupBy(texts, ({ text }) => texts.length > FEW_TEXTS && text.length < SHORTEST_SAMPLED);
  return [...parts.values()].map((part) => new FieldIndex(part, false));
}
