// `sameField`: the lines near a deciding one's time that share its value in one field, such as a request's id.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { append, groupBy } from '@logbuddy/base';
import type { Entry } from '@logbuddy/checks';
import { shownLine } from '@logbuddy/engine';
import { bisection } from '@logbuddy/jobs/bisect';
import { type ContextRequest, type DatedLine, MOST_CONTEXT_LINES, nearestLines } from '@logbuddy/protocol';
import type { Narrow } from '@logbuddy/sources';
import { chunksOf, lineFrom, writtenSince } from './files.ts';
import { ChunkDecoder, type Log, type Logs, lineOf } from './log.ts';

/** A search that has a deadline reads this much of a file at most, from the end of the period. */
const MOST_BYTES = 256 << 20;
/** A file's modification time may be this much behind its lines' times. */
const SLACK_MILLIS = 60_000;
/** Other work gets a turn this often. */
const TURN_MILLIS = 5;

type Found = Map<ContextRequest, DatedLine[]>;

/**
 * Reads each source once for all the requests that name it. It never fails: `onError` hears of a source that cannot be
 * read. Once `signal` is aborted, it gives what it has.
 */
export async function findSameField(
  requests: ContextRequest[],
  logs: Logs,
  onError: (error: unknown) => void,
  signal?: AbortSignal,
): Promise<Found> {
  const found: Found = new Map();
  const pairs = requests.flatMap((request) => request.same!.sources.map((source) => ({ source, request })));
  const searches = groupBy(pairs, ({ source, request }) => JSON.stringify([source, request.same!.field]));
  const results = [...searches.values()].map(async (group) => {
    const [{ source }, own] = [group[0]!, new Map() as Found];
    const log = logs(source);
    const asked = group.map(({ request }) => request);
    if (log) await search(source, log, asked, own, signal).catch(onError);
    return own;
  });
  for (const own of await Promise.all(results)) {
    for (const [request, lines] of own) {
      for (const line of nearestLines(lines, request.time, MOST_CONTEXT_LINES)) append(found, request, line);
    }
  }
  return found;
}

async function search(source: string, log: Log, requests: ContextRequest[], found: Found, signal?: AbortSignal) {
  const { field } = requests[0]!.same!;
  const byValue = groupBy(requests, ({ same }) => same!.value);
  const decoder = new ChunkDecoder(log.logFormat, { field, in: [...byValue.keys()] }, [field]);
  const take = (entries: Entry[]) => {
    for (const entry of entries) {
      let line: DatedLine | undefined;
      for (const request of byValue.get(entry.values[1]!) ?? []) {
        if (Math.abs(entry.time - request.time) > request.same!.withinMillis) continue;
        line ??= { source, time: entry.time, text: shownLine(lineOf(entry)) };
        append(found, request, line);
        const lines = found.get(request)!;
        if (lines.length > 4 * MOST_CONTEXT_LINES)
          found.set(request, nearestLines(lines, request.time, MOST_CONTEXT_LINES));
      }
    }
  };
  let turnAt = performance.now() + TURN_MILLIS;
  const shareTime = async () => {
    await nextTurn();
    turnAt = performance.now() + TURN_MILLIS;
  };

  for (const chunk of log.chunks) {
    if (signal?.aborted) return;
    take(decoder.decode(chunk));
    if (performance.now() > turnAt) await shareTime();
  }
  take(decoder.flush());

  const period = { from: Infinity, to: -Infinity, disorder: log.maxOutOfOrderMillis, now: Date.now() };
  for (const { time, same } of requests) {
    period.from = Math.min(period.from, time - same!.withinMillis);
    period.to = Math.max(period.to, time + same!.withinMillis + 1);
  }
  const narrow: Narrow = async (file) => {
    const [start, end] = await bisection(log.logFormat, period)(file);
    return [signal && end - start > MOST_BYTES ? await lineFrom(file, end - MOST_BYTES) : start, end];
  };
  // Lines with a wrong zone may be dated hours after the file was written.
  const since = Math.min(period.from, period.now - (period.to - period.from)) - SLACK_MILLIS;
  for (const path of await writtenSince(await log.files(), since)) {
    for await (const chunk of chunksOf(path, narrow)) {
      if (signal?.aborted) return;
      take(decoder.decode(chunk));
      if (performance.now() > turnAt) await shareTime();
    }
    if (signal?.aborted) return;
  }
}
