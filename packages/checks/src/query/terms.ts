// The check that each kind of term in a query stands for.
import { LEVELS, normalizeLevel } from '../levels.ts';
import { ANY_TEXT } from '../record-values.ts';
import type { Check } from '../schema.ts';
import { operatorFor, STAR, type WildcardPart } from '../wildcard.ts';

export type Bounds = Partial<Record<'gt' | 'gte' | 'lt' | 'lte', string>>;

const CIDR = /^(?:\d{1,3}(?:\.\d{1,3}){3}|(?=[^:]*:[^:]*:)(?=.*::|(?:[^:]*:){7})[\da-f:.]+)\/\d{1,3}$/i;

/** A word or a phrase on its own. */
export function textTerm(parts: WildcardPart[]): Check {
  const isEverything = parts.every((part) => part === STAR);
  return valueTerm(ANY_TEXT, isEverything ? [STAR] : [STAR, ...parts, STAR], true);
}

export function valueTerm(field: string, parts: WildcardPart[], quoted: boolean): Check {
  if (parts.length === 1 && parts[0] === STAR) return { field, exists: true };
  const [operator, text] = operatorFor(parts);
  if (operator === 'in' && field === 'level' && LEVELS.includes(normalizeLevel(text))) return { level: text };
  if (operator === 'in' && !quoted && text.length < 64 && CIDR.test(text)) return { field, cidr: [text] };
  const hasLetters = text.toLowerCase() !== text.toUpperCase();
  return { field, [operator]: [text], ...(hasLetters && { ignoreCase: true }) };
}

/** Returns the cause where the bounds make no check. */
export function rangeTerm(field: string, bounds: Bounds): Check | string {
  const given = Object.entries(bounds);
  if (given.length === 0) return { field, exists: true };
  if (field !== 'level') return { field, ...bounds };
  const unknown = given.find(([, text]) => !LEVELS.includes(normalizeLevel(text)));
  if (unknown) return `"${unknown[1]}" is none of ${LEVELS.join(', ')}`;
  const rank = (text: string | undefined, otherwise: number) =>
    text === undefined ? otherwise : LEVELS.indexOf(normalizeLevel(text));
  const { gt, gte, lt, lte } = bounds;
  const levels = LEVELS.slice(rank(gte, rank(gt, -1) + 1), rank(lte, rank(lt, LEVELS.length) - 1) + 1);
  if (levels.length === 0) return 'no level is in this range';
  return levels.at(-1) === LEVELS.at(-1) ? { minLevel: levels[0] } : { any: levels.map((level) => ({ level })) };
}
