// Reads the bounds in a correlation's condition.
import { toNumber } from '@logbuddy/checks';
import { RuleFault } from '@logbuddy/rule-files';
import { type Mapping, textAt } from './yaml.ts';

type Range = Partial<Record<'gt' | 'gte' | 'lt' | 'lte', number>>;
type Bounds = Range & { eq?: number; neq?: number };

function boundsOf(condition: Mapping): Bounds {
  const bounds = Object.keys(condition)
    .filter((key) => key !== 'field' && key !== 'percentile')
    .map((key) => {
      if (!/^(?:[gl]te?|n?eq)$/.test(key)) throw new RuleFault(`its condition has the unknown key "${key}"`);
      const bound = toNumber(textAt(condition, key));
      if (!Number.isFinite(bound)) throw new RuleFault(`in its condition, "${key}" must be a number`);
      return [key, bound];
    });
  if (bounds.length === 0) throw new RuleFault('its condition needs one of gt, gte, lt, lte, eq and neq');
  return Object.fromEntries(bounds);
}

/** The ranges in which a condition holds. For `neq`, they are the two on either side of its value. */
export function rangesOf(condition: Mapping): Range[] {
  const bounds = boundsOf(condition);
  const { eq, neq, ...range } = bounds;
  if ((eq ?? neq) !== undefined && Object.keys(bounds).length > 1) {
    throw new RuleFault('in its condition, "eq" and "neq" go with no other bound');
  }
  if (eq !== undefined) return [{ gte: eq, lte: eq }];
  return neq === undefined ? [range] : [{ gt: neq }, { lt: neq }];
}

/** The same for a count, which is a whole number from 1 to `most`. A range that reaches `most` needs no upper bound. */
export function countsIn(ranges: Range[], most: number): { gte: number; lte?: number }[] {
  const counts = ranges
    .map(({ gt = 0, gte = 1, lt = Infinity, lte = Infinity }) => ({
      gte: Math.max(1, Math.floor(gt) + 1, Math.ceil(gte)),
      lte: Math.min(most, Math.ceil(lt) - 1, Math.floor(lte)),
    }))
    .filter(({ gte, lte }) => gte <= lte);
  if (counts.length > 0) return counts.map(({ gte, lte }) => (lte < most ? { gte, lte } : { gte }));
  const possible = most < Infinity ? `of its rules from 1 to ${most}` : 'of 1 or more';
  throw new RuleFault(`its condition holds for no count ${possible}, and a group with no events has no count`);
}
