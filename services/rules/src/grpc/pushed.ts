import type { Job } from '@logbuddy/config';
import { isDated, MAPPED_FIELDS, StructuredParser } from '@logbuddy/parse';
import { emptyEpoch, type ReadEpoch } from '@logbuddy/protocol';
import type { LogEntry } from '@logbuddy/protocol/grpc';

const parsers = new WeakMap<Job, StructuredParser>();

/** A plain client's entries as an epoch. One with no usable time takes the wall clock's. */
export function epochOfPushed(logEntries: LogEntry[], job: Job, now: number): ReadEpoch {
  const parser = parsers.get(job) ?? new StructuredParser(job.logFormat, job.plan.fields);
  parsers.set(job, parser);
  const epoch = emptyEpoch(now);
  for (const entry of logEntries) {
    const values = new Map(Object.entries(entry.customFields));
    for (const field of MAPPED_FIELDS) if (entry[field]) values.set(field, entry[field]);
    const record = parser.parse(entry.plainText || entry.message, values, now);
    const dated = isDated(record, now);
    const time = dated ? record.time : now;
    if (!dated) epoch.counts.undated++;
    epoch.entries.push({ time, values: record.values });
    epoch.firstTime ??= time;
    epoch.newestTime = Math.max(epoch.newestTime ?? time, time);
  }
  epoch.counts.read = epoch.counts.parsed = logEntries.length;
  return epoch;
}

export function weightOf(entry: LogEntry): number {
  const texts = [
    entry.plainText,
    ...MAPPED_FIELDS.map((field) => entry[field]),
    ...Object.entries(entry.customFields).flat(),
  ];
  return texts.reduce((sum, { length }) => sum + length, 100);
}
