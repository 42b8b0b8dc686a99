// Finds which of a plan's checks an entry matches.
import { append } from '@logbuddy/base';
import { compileCheck, hasElements, type Predicate } from './compile.ts';
import { type Clue, type Condition, cluesOf, shareOfText } from './conditions.ts';
import { elementsOf, mayBeArray } from './elements.ts';
import type { Entry } from './entry.ts';
import type { Check } from './schema.ts';
import { type Sought, TextSearch } from './text-search.ts';
import { BEYOND_ASCII } from './texts.ts';

/** The indexes of the checks that hold, in rising order. */
export type Matcher = (entry: Entry) => readonly number[];

/** Up to this many checks, trying each is quicker than an index. */
const FEW = 12;
/** Searching the whole record costs about as much as trying this many checks. The checks that could use it share that. */
const RECORD_SEARCH_COST = 20;
const NONE: readonly number[] = [];

/** Evaluates many checks at a cost that follows the ones that may match, and not their number. */
export function compileMatcher(checks: readonly Check[], fields: readonly string[]): Matcher {
  const all = checks.map((_, i) => i);
  if (checks.length === 1) {
    const only = compileCheck(checks[0]!, fields);
    return (entry) => (only(entry) ? all : NONE);
  }
  // Most checks of a large set are never candidates, so each is compiled when it first is one.
  const predicates = new Array<Predicate | undefined>(checks.length).fill(undefined);
  // The index waits for the first entry, so a start or a reload does not.
  let index: CheckIndex | undefined;
  const singles = all.map((i) => [i]);
  return (entry) => {
    let matches: number[] | undefined;
    if (index === undefined && checks.length > FEW) index = new CheckIndex(checks, fields);
    const candidates = index?.candidates(entry) ?? all;
    for (let at = 0; at < candidates.length; at++) {
      const i = candidates[at]!;
      predicates[i] ??= compileCheck(checks[i]!, fields);
      if (!predicates[i](entry)) continue;
      if (!matches) matches = singles[i];
      else if (matches.length === 1) matches = [matches[0]!, i];
      else matches.push(i);
    }
    return index && matches && matches.length > 1 ? matches.sort((a, b) => a - b) : (matches ?? NONE);
  };
}

type TextCondition = Extract<Condition, { texts: string[] }>;

/** A condition that an entry meets only if its field holds some text. */
function requiringText(condition: Condition): TextCondition | undefined {
  if (condition.kind === 'level') {
    const texts = [...condition.levels];
    return { field: 'level', kind: 'equals', texts, ignoreCase: false, atStart: true, atEnd: true };
  }
  return 'texts' in condition && (condition.kind === 'equals' || !condition.texts.includes('')) ? condition : undefined;
}

/** Makes the function that finds the conditions to file a check under: those that the fewest entries should meet. */
function rarestConditions(checks: readonly Check[]): (check: Check) => TextCondition[] | undefined {
  // A text that many checks require, such as the name of a log, is a usual one.
  const uses = new Map<string, number>();
  let onRecords = 0;
  const count = (check: Check): void => {
    const parts = check.all ?? check.any;
    parts?.forEach(count);
    if (parts) return;
    cluesOf(check, (condition) => {
      if (condition.field === 'plainText' && requiringText(condition)) onRecords++;
      for (const text of requiringText(condition)?.texts ?? []) uses.set(text, (uses.get(text) ?? 0) + 1);
      return undefined;
    });
  };
  checks.forEach(count);

  function clueFor(one: Condition): (Clue & { condition: TextCondition })[] | undefined {
    const condition = requiringText(one);
    if (!condition) return undefined;
    const ends = (condition.atStart ? 2 : 0) + (condition.atEnd ? 2 : 0);
    let share = condition.field === 'plainText' ? RECORD_SEARCH_COST / onRecords : 0;
    // Summed, the estimates for a long list of texts come out far too high, so each is scaled down.
    for (const text of condition.texts) {
      const byChance = BEYOND_ASCII.test(text) ? 0 : shareOfText(text.length + ends) / 8;
      share += (uses.get(text)! - 1) / checks.length / 2 + byChance;
    }
    return [{ condition, share }];
  }
  return (check) => cluesOf(check, clueFor)?.map(({ condition }) => condition);
}

/** Finds the checks that an entry may match. Each is filed under its rarest texts, and each field is searched once. */
class CheckIndex {
  /** Checks that require no text. */
  readonly #unfiled: number[] = [];
  readonly #searches: { slot: number; search: TextSearch; elements: boolean; visit(texts: readonly number[]): void }[];
  /** By check, the number of the last entry for which it was a candidate. */
  readonly #seenIn: Float64Array;
  #entries = 0;
  #candidates: number[] = [];

  constructor(checks: readonly Check[], fields: readonly string[]) {
    this.#seenIn = new Float64Array(checks.length);
    const conditionsFor = rarestConditions(checks);
    const byField = new Map<string, (Sought & { check: number })[]>();
    checks.forEach((one, check) => {
      const conditions = conditionsFor(one);
      if (!conditions) this.#unfiled.push(check);
      for (const { field, texts, atStart, atEnd } of conditions ?? []) {
        for (const text of texts) append(byField, field, { text, atStart, atEnd, check });
      }
    });
    this.#searches = Array.from(byField, ([field, sought]) => {
      const owners = Int32Array.from(sought, ({ check }) => check);
      const visit = (texts: readonly number[]) => {
        for (let i = 0; i < texts.length; i++) this.#add(owners[texts[i]!]!);
      };
      return { slot: fields.indexOf(field), search: new TextSearch(sought), elements: hasElements(field), visit };
    });
  }

  /** Each once, in no order. */
  candidates({ values }: Entry): readonly number[] {
    this.#entries++;
    this.#candidates = this.#unfiled;
    for (let i = 0; i < this.#searches.length; i++) {
      const { slot, search, elements, visit } = this.#searches[i]!;
      const text = values[slot];
      if (text === undefined) continue;
      search.search(text, visit);
      if (elements && mayBeArray(text)) for (const element of elementsOf(text)) search.search(element, visit);
    }
    return this.#candidates;
  }

  #add(check: number): void {
    if (this.#seenIn[check] === this.#entries) return;
    this.#seenIn[check] = this.#entries;
    if (this.#candidates === this.#unfiled) this.#candidates = this.#unfiled.slice();
    this.#candidates.push(check);
  }
}
