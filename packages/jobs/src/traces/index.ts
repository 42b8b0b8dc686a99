import type { Entry } from '@logbuddy/checks';
import type { Job } from '@logbuddy/config';
import { NO_TIME } from '@logbuddy/parse';
import { jobOf, PARSED } from '../job.ts';
import type { Assembler } from './assembler.ts';
import { FIELDS, LINE, spanOf, TRACE } from './lines.ts';

export * from './assembler.ts';

export function traceJob(encoding?: string): Job {
  return jobOf(
    { logType: 'CUSTOM', fullLogEntryRegex: LINE, defaultFields: { timestamp: 'end' }, encoding },
    { fields: [...FIELDS, NO_TIME, 'parseError'], checks: [PARSED], ticks: false },
  );
}

/**
 * Gives the assembler these spans, and returns the lines with a time that does not exist, such as February 30.
 * An end in the future does not move the clock, since its entry has the time of the one before.
 */
export function addSpans(entries: Entry[], assembler: Assembler): string[] {
  const refused: string[] = [];
  for (let i = 0; i < entries.length; i++) {
    const { time, values } = entries[i]!;
    const span = spanOf(values);
    if (Number.isNaN(span.startTime) || values[FIELDS.length] !== undefined) refused.push(span.line);
    else assembler.add(values[TRACE]!, span, time);
  }
  return refused;
}
