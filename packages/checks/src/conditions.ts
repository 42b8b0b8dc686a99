// What must be true of an entry that matches a check. The raw-text filter and the matcher's index are built from this.
import { COMPARISONS } from './comparisons.ts';
import { levelsOf, wholeTextsOf } from './compile.ts';
import { toNumber } from './entry.ts';
import { ANY_FIELD, ANY_TEXT, escapesIn, longest, tracesOf } from './record-values.ts';
import { normalizePattern } from './regex/index.ts';
import { requiredLiterals } from './regex/literals.ts';
import type { Check } from './schema.ts';
import { PLACES } from './texts.ts';
import { parseWildcard } from './wildcard.ts';

/**
 * A simple fact about one field that is present. Where the field is an array, it may be about one of the elements. With
 * `inValue`, the field is the record's text, and a text must lie within one of the record's values.
 */
export type Condition = { field: string } & (
  | { kind: 'level'; levels: readonly string[] }
  | {
      kind: 'equals' | 'contains';
      texts: string[];
      ignoreCase: boolean;
      atStart?: boolean;
      atEnd?: boolean;
      inValue?: boolean;
    }
  /** A number from `least` to `most`, both included. */
  | { kind: 'range'; least: number; most: number }
  | { kind: 'present' }
);

/** A cheap test that passes wherever a condition holds. `share` estimates the fraction of all entries that pass it. */
export interface Clue {
  share: number;
}

/**
 * Clues of which at least one is found in every entry that matches `check`; undefined where there are none.
 * `cluesFor` gives the same for a single condition. Where a check offers a choice, the most selective is taken.
 */
export function cluesOf<T extends Clue>(
  check: Check,
  cluesFor: (condition: Condition) => T[] | undefined,
): T[] | undefined {
  if (check.not) return undefined;
  if (check.any) {
    const union: T[] = [];
    for (const item of check.any) {
      const clues = cluesOf(item, cluesFor);
      if (!clues) return undefined;
      for (const clue of clues) union.push(clue);
    }
    return union;
  }
  if (check.all) return mostSelective(check.all.map((item) => cluesOf(item, cluesFor)));
  if (check.pattern !== undefined) {
    const { pattern: matches } = check;
    return cluesOf({ any: ['data', 'plainText'].map((field) => ({ field, matches })) }, cluesFor);
  }
  const conditions = conditionsOf(check);
  if (check.field === ANY_TEXT) return mostSelective(conditions.map(orEscaped).map(cluesFor));
  return mostSelective((check.field === ANY_FIELD ? conditions.flatMap(inRecordText) : conditions).map(cluesFor));
}

function mostSelective<T extends Clue>(choices: (T[] | undefined)[]): T[] | undefined {
  let [best, least] = [undefined as T[] | undefined, Infinity];
  for (const clues of choices) {
    const share = clues?.reduce((sum, clue) => sum + clue.share, 0) ?? Infinity;
    if (share < least) [best, least] = [clues, share];
  }
  return best;
}

/** Conditions that all hold wherever a check of a single field does. */
function conditionsOf(check: Check): Condition[] {
  if (check.level !== undefined || check.minLevel !== undefined) {
    return [{ field: 'level', kind: 'level', levels: levelsOf(check) }];
  }
  const { field, ignoreCase = false } = check;
  if (field === undefined || check.exists === false || check.isNull !== undefined) return [];
  const conditions: Condition[] = [{ field, kind: 'present' }];
  if (check.timePart) return conditions;
  for (const texts of wholeTextsOf(check))
    conditions.push({ field, kind: 'equals', texts, ignoreCase, ...PLACES.equals });
  for (const key of ['contains', 'startsWith', 'endsWith'] as const) {
    if (check[key]) conditions.push({ field, kind: 'contains', texts: check[key], ignoreCase, ...PLACES[key] });
  }
  if (check.wildcard) {
    const texts = check.wildcard.map((pattern) =>
      longest(parseWildcard(pattern).filter((part) => typeof part === 'string')),
    );
    conditions.push({ field, kind: 'contains', texts, ignoreCase });
  }
  if (check.matches !== undefined) {
    const pattern = normalizePattern(check.matches, check);
    for (const texts of requiredLiterals(pattern.source)) {
      conditions.push({ field, kind: 'contains', texts, ignoreCase: pattern.ignoreCase });
    }
  }
  if (COMPARISONS.every((key) => check[key] === undefined)) return conditions;
  const [gt, gte, lt, lte] = COMPARISONS.map((key) => toNumber(check[key]?.toString()));
  const least = Math.max(...[gt!, gte!].filter(Number.isFinite));
  const most = Math.min(...[lt!, lte!].filter(Number.isFinite));
  if (Number.isFinite(least) || Number.isFinite(most)) conditions.push({ field, kind: 'range', least, most });
  return conditions;
}

/** What a condition on any of a record's values says of the record's text. */
function inRecordText(condition: Condition): Condition[] {
  if (!('texts' in condition)) return [];
  return [
    {
      field: 'plainText',
      kind: 'contains',
      texts: tracesOf(condition.texts),
      ignoreCase: condition.ignoreCase,
      inValue: true,
    },
  ];
}

/** What a condition on `ANY_TEXT` says of the record's text. */
function orEscaped(condition: Condition): Condition {
  const inText = { ...condition, field: 'plainText' };
  if (!('texts' in inText)) return inText;
  const escapes = inText.texts.flatMap(escapesIn);
  if (escapes.length === 0) return inText;
  return { field: 'plainText', kind: 'contains', texts: [...inText.texts, ...escapes], ignoreCase: true };
}

/** A guess at the share of entries that hold a given text of this length. */
export function shareOfText(length: number): number {
  return 1 / (1 + length * length);
}
