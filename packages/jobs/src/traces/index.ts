import type { Entry } from '@logbuddy/checks';
import type { Job } from '@logbuddy/config';
import { jobOf, PARSED } from '../job.ts';
import type { Assembler } from './assembler.ts';
import { FIELDS, LINE, readTime, spanOf, TRACE } from './lines.ts';

export * from './assembler.ts';

export function traceJob(encoding?: string): Job {
  return jobOf(
    { logType: 'CUSTOM', fullLogEntryRegex: LINE, defaultFields: { timestamp: 'end' }, encoding },
    { fields: [...FIELDS, 'parseError'], checks: [PARSED], ticks: false },
  );
}

/**
 * Gives the assembler these entries, and returns how many were spans: a time may not exist, such as February 30.
 * An end in the future does not move the clock.
 */
export function addSpans(entries: Entry[], assembler: Assembler): number {
  let count = 0;
  for (let i = 0; i < entries.length; i++) {
    const { time, values } = entries[i]!;
    const span = spanOf(values);
    if (Number.isNaN(span.startTime + readTime(span.end))) continue;
    assembler.add(values[TRACE]!, span, time);
    count++;
  }
  return count;
}
