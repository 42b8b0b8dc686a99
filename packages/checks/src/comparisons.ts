// `gt`, `gte`, `lt` and `lte`. The bound decides what a field's text is read as.
import { parseInstant } from '@logbuddy/base';
import { elementsOf } from './elements.ts';
import { toNumber } from './entry.ts';
import { toBytes, toMillis } from './quantities.ts';
import type { Check } from './schema.ts';

export const COMPARISONS = ['gt', 'gte', 'lt', 'lte'] as const;
export type Comparison = (typeof COMPARISONS)[number];

/** A kind of value that can be compared. `read` gives NaN for text of another kind. */
interface Scale {
  name: string;
  read(text: string): number | bigint;
}

const LONG_INTEGER = /^-?\d{16,100}$/;
/** Past 2^53, neighbouring integers are the same number. */
const LONG: Scale = { name: 'a number', read: (text) => (LONG_INTEGER.test(text) ? BigInt(text) : toNumber(text)) };
const SCALES: Scale[] = [
  { name: 'a number', read: toNumber },
  { name: 'an ISO 8601 time', read: (text) => parseInstant(text) ?? Number.NaN },
  { name: 'a duration', read: toMillis },
  { name: 'a size', read: toBytes },
];

/** Undefined for a bound that is of no kind. */
export function scaleOf(bound: number | string): Scale | undefined {
  const text = String(bound);
  return LONG_INTEGER.test(text) ? LONG : SCALES.find(({ read }) => !Number.isNaN(read(text)));
}

export function compileComparison(operator: Comparison, operand: number | string): (text: string) => boolean {
  const { read } = scaleOf(operand)!;
  const bound = read(String(operand));
  if (operator === 'gt') return (text) => read(text) > bound;
  if (operator === 'gte') return (text) => read(text) >= bound;
  if (operator === 'lt') return (text) => read(text) < bound;
  return (text) => read(text) <= bound;
}

/** Whether each comparison of a field check can read this value, or an element of it. */
export function isComparable(check: Check, text: string): boolean {
  if (check.timePart) return true;
  return COMPARISONS.every((key) => {
    const scale = check[key] === undefined ? undefined : scaleOf(check[key]);
    return !scale || text === '[]' || [text, ...elementsOf(text)].some((one) => !Number.isNaN(scale.read(one)));
  });
}
