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
    const record = parser.parse(entry.plainText || entry.message, fieldsOf(entry), now);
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

function fieldsOf(entry: LogEntry): Map<string, string> {
  const { customFields } = entry;
  const fields = new Map<string, string>();
  for (const name in customFields) fields.set(name, customFields[name]!);
  for (const name of MAPPED_FIELDS) if (entry[name]) fields.set(name, entry[name]);
  return fields;
}

/** About the bytes that an entry holds while it waits for its commit. */
export function weightOf(entry: LogEntry): number {
  const { customFields } = entry;
  let weight = 100 + entry.plainText.length;
  for (const name of MAPPED_FIELDS) weight += entry[name].length;
  for (const name in customFields) weight += name.length + customFields[name]!.length;
  return weight;
}
