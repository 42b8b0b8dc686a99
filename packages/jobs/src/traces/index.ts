import type { Entry } from '@logbuddy/checks';
import type { Job } from '@logbuddy/config';
import { jobOf, PARSED, utcReader } from '../job.ts';
import type { Span } from './tree.ts';

export * from './assembler.ts';
export { traceJson } from './json.ts';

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

/** Undefined where a time does not exist, such as February 30. An end in the future does not move the clock. */
export function spanOf({ time, values }: Entry): Span | undefined {
  const [start, end, trace, service, caller, id] = values as [string, string, string, string, string, string];
  const startTime = readTime(start);
  if (Number.isNaN(startTime + readTime(end))) return undefined;
  return { trace, id, caller, service, start, end, startTime, endTime: time, calls: undefined };
}
