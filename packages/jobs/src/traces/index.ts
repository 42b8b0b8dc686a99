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
 * An end in the future does not move the clock, since its entry has the time of the one before. The reader counts a
 * chunk's undated records at its end, so the epoch must hold whole chunks, as those of a dense reading do.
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
