import type { Entry } from '@logbuddy/checks';
import type { Job } from '@logbuddy/config';
import { jobOf, PARSED, utcReader } from '../job.ts';
import type { Assembler } from './assembler.ts';
import { newSpan } from './tree.ts';

export * from './assembler.ts';
export { traceJson } from './json.ts';
export { newSpan };

const TIME = String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?`;
const GAP = String.raw`[ \t]+`;
const LINE = [
  `^[ \\t]*(?<start>${TIME})`,
  `(?<end>${TIME})`,
  String.raw`(?<trace>\S+)`,
  String.raw`(?<service>\S+)`,
  String.raw`(?<caller>[^\s>]+)->(?<span>[^\s>]+)[ \t]*$`,
].join(GAP);

export function traceJob(encoding?: string): Job {
  return jobOf(
    { logType: 'CUSTOM', fullLogEntryRegex: LINE, defaultFields: { timestamp: 'end' }, encoding },
    {
      fields: ['start', 'end', 'trace', 'service', 'caller', 'span', 'parseError'],
      checks: [PARSED],
      ticks: false,
    },
  );
}

const readTime = utcReader();

/**
 * Gives the assembler these entries, and returns how many were spans: a time may not exist, such as February 30.
 * An end in the future does not move the clock.
 */
export function addSpans(entries: Entry[], assembler: Assembler): number {
  let count = 0;
  for (let i = 0; i < entries.length; i++) {
    const { time, values } = entries[i]!;
    const start = values[0]!;
    const end = values[1]!;
    const startTime = readTime(start);
    if (Number.isNaN(startTime + readTime(end))) continue;
    assembler.add(values[2]!, newSpan(values[5]!, values[4]!, values[3]!, start, end, startTime), time);
    count++;
  }
  return count;
}
