// The `search` job: prints the entries of a period that match a query.
import { detach } from '@logbuddy/base';
import { type Check, type Entry, fieldsOf } from '@logbuddy/checks';
import type { Job } from '@logbuddy/protocol';
import type { Narrow } from '@logbuddy/sources';
import { bisection } from './bisect.ts';

/** An entry that was found: its line, or the value of the `distinct` field. */
export interface Hit {
  time: number;
  text: string;
}

/** How to read, and what to print of what is read. */
export interface Search {
  job: Job;
  narrow: Narrow;
  results(entries: Entry[]): string[];
}

export interface Query {
  from?: number;
  /** The end of the period, exclusive. */
  to?: number;
  where?: [field: string, value: string][];
  /** A further check that the entries must match. */
  query?: Check;
  distinct?: string;
}

/** Makes a filter that removes from each list the values that an earlier list had. */
export function firstSeen(): (values: string[]) => string[] {
  const seen = new Set<string>();
  return (values) => values.filter((value) => !seen.has(value) && seen.add(detach(value)));
}

/** One source's part of a search. */
export interface SourceSearch extends Omit<Search, 'results'> {
  hits(entries: Entry[]): Hit[];
}

export function searchOf(source: Omit<Job, 'plan'>, query: Query, now: number): SourceSearch {
  const { from = -Infinity, to = Infinity, where = [], distinct } = query;
  const shown = distinct ?? 'plainText';
  const check: Check = {
    all: [
      ...where.map(([field, value]) => (field === 'level' ? { level: value } : { field, equals: value })),
      ...(query.query ? [query.query] : []),
      { field: shown, exists: true },
    ],
  };
  const plan = { fields: [...new Set([shown, ...fieldsOf(check)])], checks: [check], ticks: false };
  return {
    job: { ...source, plan },
    narrow: bisection(source.logFormat, { from, to, disorder: source.maxOutOfOrderMillis, now }),
    hits: (entries) =>
      entries.filter(({ time }) => time >= from && time < to).map(({ time, values }) => ({ time, text: values[0]! })),
  };
}
