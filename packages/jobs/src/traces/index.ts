// The `traces` job: assembles the spans of a log into one JSON tree for each trace.
import type { Job, ReadEpoch } from '@logbuddy/protocol';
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
 * Gives the assembler an epoch's spans, and returns the lines with a time that does not exist, such as February 30.
 * A span that ends in the future does not move the clock, because the reader gives it the previous entry's time. The
 * epoch must hold whole chunks, as with the option `dense`, because the reader counts undated records for each chunk.
 */
export function addSpans({ entries, counts }: Pick<ReadEpoch, 'entries' | 'counts'>, assembler: Assembler): string[] {
  const refused: string[] = [];
  for (let i = 0; i < entries.length; i++) {
    const { time, values } = entries[i]!;
    const span = spanOf(values);
    // The reader has read each end, and counted those that it could not use.
    const hasBadEnd = counts.undated > 0 && Number.isNaN(readTime(span.end));
    if (hasBadEnd || Number.isNaN(span.startTime)) refused.push(span.line);
    else assembler.add(values[TRACE]!, span, time);
  }
  return refused;
}
