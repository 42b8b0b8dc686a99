import { COMPARISONS, levelsOf, wholeTextsOf } from './compile.ts';
import { toNumber } from './entry.ts';
import { normalizePattern } from './regex/index.ts';
import { requiredLiterals } from './regex/literals.ts';
import type { Check } from './schema.ts';

/** A simple fact about one field that is present. */
export type Condition = { field: string } & (
  | { kind: 'level'; levels: readonly string[] }
  | { kind: 'equals' | 'contains'; texts: string[]; ignoreCase: boolean }
  /** A number from `least` to `most`, both included. */
  | { kind: 'range'; least: number; most: number }
  | { kind: 'present' }
);

/** Finds the entries in which a condition may hold. `share` estimates how many of all entries it also lets through. */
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
  if (check.any) return union(check.any.map((item) => cluesOf(item, cluesFor)));
  if (check.all) return mostSelective(check.all.map((item) => cluesOf(item, cluesFor)));
  if (check.pattern !== undefined) {
    const { pattern: matches } = check;
    return cluesOf({ any: ['data', 'plainText'].map((field) => ({ field, matches })) }, cluesFor);
  }
  return mostSelective(conditionsOf(check).map(cluesFor));
}

function union<T>(lists: (T[] | undefined)[]): T[] | undefined {
  return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
}

function mostSelective<T extends Clue>(choices: (T[] | undefined)[]): T[] | undefined {
  const share = (clues: T[] | undefined) => clues?.reduce((sum, clue) => sum + clue.share, 0) ?? Infinity;
  return choices.reduce((best, clues) => (share(clues) < share(best) ? clues : best), undefined);
}

/** Conditions that all hold wherever a check of a single field does. */
function conditionsOf(check: Check): Condition[] {
  if (check.level !== undefined || check.minLevel !== undefined) {
    return [{ field: 'level', kind: 'level', levels: levelsOf(check) }];
  }
  const { field, ignoreCase = false } = check;
  if (field === undefined || check.exists === false) return [];
  const conditions: Condition[] = [{ field, kind: 'present' }];
  for (const texts of wholeTextsOf(check)) conditions.push({ field, kind: 'equals', texts, ignoreCase });
  for (const texts of [check.contains, check.startsWith, check.endsWith]) {
    if (texts) conditions.push({ field, kind: 'contains', texts, ignoreCase });
  }
  if (check.matches !== undefined) {
    const pattern = normalizePattern(check.matches, check);
    for (const texts of requiredLiterals(pattern.source)) {
      conditions.push({ field, kind: 'contains', texts, ignoreCase: pattern.ignoreCase });
    }
  }
  const [gt, gte, lt, lte] = COMPARISONS.map((key) => toNumber(check[key]?.toString()));
  const least = Math.max(...[gt!, gte!].filter(Number.isFinite));
  const most = Math.min(...[lt!, lte!].filter(Number.isFinite));
  if (Number.isFinite(least) || Number.isFinite(most)) conditions.push({ field, kind: 'range', least, most });
  return conditions;
}

/** A guess at the share of entries that hold a given text of this length. */
export function shareOfText(length: number): number {
  return 1 / (1 + length * length);
}
