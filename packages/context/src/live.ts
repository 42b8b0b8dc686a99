import { groupBy, pause } from '@logbuddy/base';
import type { ContextRequest, FoundContext } from '@logbuddy/protocol';
import { NeighbourFinder } from './around.ts';
import type { Log, Logs } from './log.ts';
import { findSameField } from './same-field.ts';

export const LIVE_WAITS = {
  /** How long a search may take, which leaves time for the answer within a notification's 2 s of waiting. */
  mostMillis: 1500,
  /** How often it looks for the lines after a deciding one that was the last. */
  pollMillis: 100,
  /** A proxy logs a request only after the service behind it has logged the failure. */
  settleMillis: 400,
};

export interface LiveSearch {
  logs: Logs;
  /** Called once for each request, as soon as its own lines are found or the time is up. */
  answer(request: ContextRequest, found: FoundContext): void;
  onError(error: unknown): void;
}

/** Finds context in logs that are still being written, and waits a little for the lines that are yet to come. */
export async function findLive(requests: ContextRequest[], search: LiveSearch, waits = LIVE_WAITS): Promise<void> {
  const { logs, answer, onError } = search;
  const signal = AbortSignal.timeout(waits.mostMillis);
  const open = new Map(requests.map((request) => [request, { found: {} as FoundContext, searches: 2 }]));
  const finish = (request: ContextRequest) => {
    const state = open.get(request)!;
    if (--state.searches === 0) answer(request, state.found);
  };

  async function findNeighbours(log: Log | undefined, asked: ContextRequest[]) {
    let left = asked;
    try {
      for (const finder = log && new NeighbourFinder(log, true); finder && !signal.aborted; ) {
        const found = await finder.find(left, signal);
        for (const [request, { lines }] of found) open.get(request)!.found.around = lines;
        const isWaiting = (request: ContextRequest) => found.get(request)?.isComplete === false;
        for (const request of left) if (!isWaiting(request)) finish(request);
        left = left.filter(isWaiting);
        if (left.length === 0) return;
        await pause(waits.pollMillis, signal);
      }
    } catch (error) {
      onError(error);
    }
    left.forEach(finish);
  }

  async function findSame(asked: ContextRequest[]) {
    await pause(waits.settleMillis, signal);
    const found = await findSameField(asked, logs, onError, signal);
    for (const [request, lines] of found) open.get(request)!.found.same = lines;
    asked.forEach(finish);
  }

  for (const request of requests) {
    if (!request.around) finish(request);
    if (!request.same) finish(request);
  }
  const bySource = groupBy(
    requests.filter(({ around }) => around),
    ({ source }) => source,
  );
  // Alerts that look in different places do not wait for each other's searches.
  const bySettings = groupBy(
    requests.filter(({ same }) => same),
    ({ same }) => JSON.stringify({ ...same, value: '' }),
  );
  await Promise.all([
    ...[...bySource].map(([source, asked]) => findNeighbours(logs(source), asked)),
    ...[...bySettings.values()].map(findSame),
  ]);
}
