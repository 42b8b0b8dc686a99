// The ingest service cuts each file by bytes, so a quiet file's lines reach further back than a busy one's. A back-test
// on all of them would take the busy file for silent until its lines begin. It therefore starts at the time from
// which every file is complete.
import type { Job } from '@logbuddy/protocol';
import { epochsOf, type RecentLog } from './recent.ts';

/** The times of a part's first and newest dated record; undefined where it has none. */
async function spanOf(chunks: RecentLog['chunks'], job: Job): Promise<{ first: number; newest: number } | undefined> {
  const plan = { fields: ['timestamp'], checks: [{ field: 'timestamp', exists: true }], ticks: false };
  let span: { first: number; newest: number } | undefined;
  for await (const { entries } of epochsOf(chunks, { ...job, plan })) {
    for (const { time } of entries) {
      span ??= { first: time, newest: time };
      span.newest = Math.max(span.newest, time);
    }
  }
  return span;
}

/**
 * The earliest event time from which no record is missing; -Infinity where none is missing at all. `isAlone` says that
 * the back-test reads no other source.
 */
export async function completeFrom({ chunks, olderUntil }: RecentLog, job: Job, isAlone = true): Promise<number> {
  const parts = [...new Set(chunks.map(({ part }) => part))];
  // The tail of a single file has no gaps, so all of it can be used.
  if (isAlone && parts.length < 2 && olderUntil === undefined) return -Infinity;
  let [from, newest] = [-Infinity, -Infinity];
  for (const part of parts) {
    const own = chunks.filter((chunk) => chunk.part === part);
    const span = await spanOf(own, job);
    if (!span) continue;
    newest = Math.max(newest, span.newest);
    if (!own[0]!.preamble) continue;
    // Lines before the cut may be later than the first one after it, by the allowed disorder. In a very busy file
    // that may be longer than the whole tail, of which half is then kept.
    const margin = Math.min(job.maxOutOfOrderMillis + 1, Math.ceil((span.newest - span.first) / 2));
    from = Math.max(from, span.first + margin);
  }
  // A left-out file that seems newer than every line was copied, or the lines are in another zone. Its time is then
  // no guide to the times of its lines.
  return olderUntil !== undefined && olderUntil < newest ? Math.max(from, olderUntil + 1) : from;
}
