// The `connections` jobs: which hosts connected to which, from a log of connections.
import { jobOf } from '../job.ts';
import { bisection } from '../search/bisect.ts';
import { firstSeen, type Search } from '../search/index.ts';
import { DISORDER_MILLIS, FORMAT, readTime } from './format.ts';

export { readTime };

export interface ConnectionQuery {
  targetHost: string;
  /** The first and the last time that is wanted. */
  init: number;
  end: number;
  uniqueHosts: boolean;
  encoding?: string;
}

/** Who connected to a host during a period. */
export function connectionSearch({ targetHost, init, end, uniqueHosts, encoding }: ConnectionQuery): Search {
  const job = jobOf(
    { ...FORMAT, encoding },
    { fields: ['at', 'sourceHost', 'targetHost'], checks: [{ field: 'targetHost', equals: targetHost }], ticks: false },
  );
  const unseen = firstSeen();
  return {
    job,
    // The time is read from the field, because an entry's own time is replaced when it lies in the future.
    narrow: bisection(job.logFormat, { from: init, to: end + 1, disorder: DISORDER_MILLIS, now: Infinity }),
    results(entries) {
      const found: string[] = [];
      for (const { values } of entries) {
        const time = readTime(values[0]!);
        if (time >= init && time <= end) found.push(uniqueHosts ? values[1]! : `${values[0]} ${values[1]}`);
      }
      return uniqueHosts ? unseen(found) : found;
    },
  };
}
