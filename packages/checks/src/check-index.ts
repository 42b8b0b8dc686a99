// Narrows many checks down to the few that an entry may match.
import { isDeepStrictEqual } from 'node:util';
import { append, detach } from '@logbuddy/base';
import { AnyFieldIndex } from './any-field-index.ts';
import { hasElements } from './compile.ts';
import { type Condition, cluesOf, shareOfText } from './conditions.ts';
import type { Difference, Entry } from './entry.ts';
import { FieldIndex, type FiledText, recordIndexesOf } from './field-index.ts';
import { ANY_FIELD } from './record-values.ts';
import type { Check } from './schema.ts';
import { TextSearch } from './text-search.ts';
import { BEYOND_ASCII } from './texts.ts';

/** Searching the whole record costs about as much as trying this many checks. That cost is divided among the checks that need it. */
const RECORD_SEARCH_COST = 20;
/** How many entries lie between two reviews of the filing. A review may build the index again, so they soon become rare. */
const [FIRST_PERIOD, PERIOD_GROWTH, LONGEST_PERIOD] = [512, 16, 1 << 22];
const SAMPLE_SIZE = 64;
/** Only this much of each value is kept in the sample. */
const LONGEST_SAMPLED = 4096;

type TextCondition = Extract<Condition, { texts: string[] }>;
/** Estimates the share of entries that meet a condition. */
type ShareOf = (condition: TextCondition) => number;

/** A condition that an entry meets only if its field holds some text. */
function requiringText(condition: Condition): TextCondition | undefined {
  if (condition.kind === 'level') {
    const texts = [...condition.levels];
    return { field: 'level', kind: 'equals', texts, ignoreCase: false, atStart: true, atEnd: true };
  }
  return 'texts' in condition && (condition.kind === 'equals' || !condition.texts.includes('')) ? condition : undefined;
}

/** Guesses shares from the checks alone. A short text is a usual one, and so is one that many checks require, such as a log's name. */
function guessShares(checks: readonly Check[]): ShareOf {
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

  return ({ field, texts, atStart, atEnd }) => {
    const ends = (atStart ? 2 : 0) + (atEnd ? 2 : 0);
    let share = field === 'plainText' ? RECORD_SEARCH_COST / onRecords : 0;
    // Summed, the estimates for a long list of texts come out far too high, so each is scaled down.
    for (const text of texts) {
      const byChance = BEYOND_ASCII.test(text) ? 0 : shareOfText(text.length + ends) / 8;
      share += (uses.get(text)! - 1) / checks.length / 2 + byChance;
    }
    return share;
  };
}

/** The conditions to file a check under: those that the fewest entries should meet. */
function rarestConditions(check: Check, shareOf: ShareOf): TextCondition[] | undefined {
  const clues = cluesOf(check, (one) => {
    const condition = requiringText(one);
    return condition && [{ condition, share: shareOf(condition) }];
  });
  return clues?.map(({ condition }) => condition);
}

const fieldOf = ({ field, inValue }: TextCondition) => (inValue ? ANY_FIELD : field);

type Index = Pick<AnyFieldIndex, 'checksFor'>;

function indexesOf(field: string, texts: FiledText[]): Index[] {
  if (field === ANY_FIELD) return [new AnyFieldIndex(texts)];
  return field === 'plainText' ? recordIndexesOf(texts) : [new FieldIndex(texts, hasElements(field))];
}

/**
 * Finds the checks that an entry may match. Each is filed under its rarest texts, and each field is searched once. Which
 * texts are rare is a guess at first. Now and then, the checks that were often candidates are filed anew by a sample of entries.
 */
export class CheckIndex {
  readonly #checks: readonly Check[];
  readonly #fields: readonly string[];
  readonly #guessShare: ShareOf;
  /** By check, what it is filed under; undefined where it requires no text. */
  readonly #conditions: (TextCondition[] | undefined)[];
  readonly #unfiled: number[] = [];
  #indexes: { field: string; slot: number; index: Index }[] = [];
  #entries = 0;
  /** By check: the number of the last entry for which it was a candidate, and how often it was one since the last review. */
  readonly #seenIn: Float64Array;
  readonly #timesSeen: Uint32Array;
  #reviewAt = FIRST_PERIOD;
  #period = FIRST_PERIOD;
  #sample: Entry[] = [];

  constructor(checks: readonly Check[], fields: readonly string[]) {
    this.#checks = checks;
    this.#fields = fields;
    this.#seenIn = new Float64Array(checks.length);
    this.#timesSeen = new Uint32Array(checks.length);
    this.#guessShare = guessShares(checks);
    this.#conditions = checks.map((check) => rarestConditions(check, this.#guessShare));
    for (const [check, conditions] of this.#conditions.entries()) if (!conditions) this.#unfiled.push(check);
    this.#build();
  }

  /** Each once, in no order. */
  candidates(entry: Entry, difference?: Difference): readonly number[] {
    if (++this.#entries > this.#reviewAt - SAMPLE_SIZE) this.#addToSample(entry);
    const [number, seenIn] = [this.#entries, this.#seenIn];
    let candidates = this.#unfiled;
    for (let i = 0; i < this.#indexes.length; i++) {
      const { slot, index } = this.#indexes[i]!;
      const value = entry.values[slot];
      if (value === undefined) continue;
      const found = index.checksFor(value, difference);
      for (let at = 0; at < found.length; at++) {
        const check = found[at]!;
        if (seenIn[check] === number) continue;
        seenIn[check] = number;
        this.#timesSeen[check]!++;
        if (candidates === this.#unfiled) candidates = candidates.slice();
        candidates.push(check);
      }
    }
    return candidates;
  }

  /** Builds the indexes of the `changed` fields, or of all. The others keep what they have learned from entries. */
  #build(changed?: Set<string>): void {
    const byField = new Map<string, FiledText[]>();
    for (const [check, conditions = []] of this.#conditions.entries()) {
      for (const condition of conditions) {
        const { texts, atStart, atEnd } = condition;
        const field = fieldOf(condition);
        if (changed?.has(field) === false) continue;
        for (const text of texts) append(byField, field, { text, atStart, atEnd, check });
      }
    }
    const built = [...byField].flatMap(([field, texts]) => {
      const slot = this.#fields.indexOf(field === ANY_FIELD ? 'plainText' : field);
      return indexesOf(field, texts).map((index) => ({ field, slot, index }));
    });
    this.#indexes = [...this.#indexes.filter(({ field }) => !changed?.has(field)), ...built];
  }

  #addToSample({ time, values }: Entry): void {
    this.#sample.push({ time, values: values.map((value) => value && detach(value.slice(0, LONGEST_SAMPLED))) });
    if (this.#entries < this.#reviewAt) return;
    this.#review();
    this.#sample = [];
    this.#timesSeen.fill(0);
    this.#period = Math.min(PERIOD_GROWTH * this.#period, LONGEST_PERIOD);
    this.#reviewAt += this.#period;
  }

  /** Files each frequent candidate under the conditions that the fewest of the sampled entries meet. */
  #review(): void {
    const shareOf: ShareOf = (condition) => {
      const slot = this.#fields.indexOf(condition.field);
      const search = new TextSearch(condition.texts.map((text) => ({ ...condition, text })));
      const meeting = this.#sample.filter(({ values }) => values[slot] !== undefined && search.findsIn(values[slot]));
      return meeting.length / SAMPLE_SIZE + this.#guessShare(condition) / SAMPLE_SIZE;
    };
    const changed = new Set<string>();
    for (const [check, times] of this.#timesSeen.entries()) {
      if (times * SAMPLE_SIZE < 2 * this.#period) continue;
      const [before = [], after] = [this.#conditions[check], rarestConditions(this.#checks[check]!, shareOf)];
      if (!isDeepStrictEqual(before, after)) for (const one of [...before, ...(after ?? [])]) changed.add(fieldOf(one));
      this.#conditions[check] = after;
    }
    if (changed.size > 0) this.#build(changed);
  }
}
