import type { Fault } from '@logbuddy/base';
import { type Check, toNumber } from '@logbuddy/checks';
import type { Combine } from '../state/history.ts';
import type { Aggregate } from './aggregate.ts';
import { Distinct } from './distinct.ts';
import { Extreme } from './extreme.ts';
import { hashOf } from './hash.ts';
import { Percentile } from './percentile.ts';
import { Sum } from './sum.ts';

export type { Aggregate } from './aggregate.ts';

export interface FieldFunction {
  create(): Aggregate;
  combine: Combine;
  /** What a field's text adds; NaN for nothing. */
  read(text: string | undefined): number;
}

const added: Combine = (a, b) => a + b;
const ifEqual: Combine = (a, b) => (a === b ? a : undefined);

function ofNumbers(create: () => Aggregate, combine: Combine): FieldFunction {
  const read = (text: string | undefined) => {
    const value = toNumber(text);
    // No count of values below this can add up to Infinity, from which a sum never recovers.
    return Math.abs(value) < 1e290 ? value : Number.NaN;
  };
  return { create, read, combine };
}

/** The functions of a field. The others, such as `count`, need only the matches. */
export const FIELD_FUNCTIONS: Record<string, FieldFunction> = {
  distinct: {
    create: () => new Distinct(),
    combine: ifEqual,
    read: (text) => (text === undefined ? Number.NaN : hashOf(text)),
  },
  sum: ofNumbers(() => new Sum(false), added),
  avg: ofNumbers(() => new Sum(true), added),
  min: ofNumbers(() => new Extreme(-1), Math.min),
  max: ofNumbers(() => new Extreme(1), Math.max),
  ...Object.fromEntries(
    [50, 90, 95, 99].map((percent) => [`p${percent}`, ofNumbers(() => new Percentile(percent), ifEqual)]),
  ),
};

/** The share of ones among ones and zeros. */
export const RATIO = ofNumbers(() => new Sum(true), added);

/** What a function expects of its field, as `Needs.expected` has it. */
export function expectedBy({ fn, field }: { fn: string; field?: string }): Check[] {
  if (field === undefined) return [];
  return [fn === 'distinct' ? { field, exists: true } : { field, gte: 0 }];
}

/** `mayFilter` names the functions, beside `ratio`, that may have `of`. */
export function functionFaults(
  { fn, field, of }: { fn: string; field?: string; of?: string },
  mayFilter = '',
): Fault[] {
  const faults: Fault[] = [];
  if (fn in FIELD_FUNCTIONS && field === undefined) faults.push({ path: [], message: `${fn} needs "field"` });
  if (!(fn in FIELD_FUNCTIONS) && field !== undefined)
    faults.push({ path: ['field'], message: `${fn} takes no "field"` });
  if (fn === 'ratio' && of === undefined) faults.push({ path: [], message: 'ratio needs "of": the name of a rule' });
  if (fn !== 'ratio' && fn !== mayFilter && of !== undefined)
    faults.push({ path: ['of'], message: `${fn} takes no "of"` });
  return faults;
}
