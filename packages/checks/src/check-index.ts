// Narrows many checks down to the few that an entry may match.
import { append } from '@logbuddy/base';
import { hasElements } from './compile.ts';
import { type Clue, type Condition, cluesOf, shareOfText } from './conditions.ts';
import type { Entry } from './entry.ts';
import { FieldIndex, type FiledText } from './field-index.ts';
import type { Check } from './schema.ts';
import { BEYOND_ASCII } from './texts.ts';

/** Searching the whole record costs about as much as trying this many checks. That cost is divided among the checks that need it. */
const RECORD_SEARCH_COST = 20;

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
export class CheckIndex {
  /** Checks that require no text. */
  readonly #unfiled: number[] = [];
  readonly #fields: { slot: number; index: FieldIndex }[];
  /** By check, the number of the last entry for which it was a candidate. */
  readonly #seenIn: Float64Array;
  #entries = 0;

  constructor(checks: readonly Check[], fields: readonly string[]) {
    this.#seenIn = new Float64Array(checks.length);
    const conditionsFor = rarestConditions(checks);
    const byField = new Map<string, FiledText[]>();
    checks.forEach((one, check) => {
      const conditions = conditionsFor(one);
      if (!conditions) this.#unfiled.push(check);
      for (const { field, texts, atStart, atEnd } of conditions ?? []) {
        for (const text of texts) append(byField, field, { text, atStart, atEnd, check });
      }
    });
    this.#fields = Array.from(byField, ([field, texts]) => ({
      slot: fields.indexOf(field),
      index: new FieldIndex(texts, hasElements(field)),
    }));
  }

  /** Each once, in no order. */
  candidates({ values }: Entry): readonly number[] {
    const entry = ++this.#entries;
    const seenIn = this.#seenIn;
    let candidates = this.#unfiled;
    for (let i = 0; i < this.#fields.length; i++) {
      const { slot, index } = this.#fields[i]!;
      const value = values[slot];
      if (value === undefined) continue;
      const found = index.checksFor(value);
      for (let at = 0; at < found.length; at++) {
        const check = found[at]!;
        if (seenIn[check] === entry) continue;
        seenIn[check] = entry;
        if (candidates === this.#unfiled) candidates = candidates.slice();
        candidates.push(check);
      }
    }
    return candidates;
  }
}
