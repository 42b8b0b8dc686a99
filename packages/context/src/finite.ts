import { groupBy } from '@logbuddy/base';
import { type ContextRequest, contextOf, contextRequestOf, type Notification } from '@logbuddy/protocol';
import { NeighbourFinder, type Neighbours } from './around.ts';
import type { Logs } from './log.ts';
import { findSameField } from './same-field.ts';

/**
 * Gives these notifications their context from logs that no longer grow, for a command or a back-test. It fails where a
 * log cannot be read.
 */
export async function withContext(notifications: Notification[], logs: Logs): Promise<Notification[]> {
  const requests = notifications.flatMap((one) => contextRequestOf(one) ?? []);
  if (requests.length === 0) return notifications;
  const around = new Map<ContextRequest, Neighbours>();
  const bySource = groupBy(
    requests.filter((request) => request.around),
    ({ source }) => source,
  );
  for (const [source, asked] of bySource) {
    const log = logs(source);
    for (const pair of log ? await new NeighbourFinder(log, false).find(asked) : []) around.set(...pair);
  }
  const fail = (error: unknown) => {
    throw error;
  };
  const same = await findSameField(
    requests.filter((request) => request.same),
    logs,
    fail,
  );
  return notifications.map((one) => {
    const request = contextRequestOf(one);
    const context = request && contextOf(request, [{ around: around.get(request)?.lines, same: same.get(request) }]);
    return context ? { ...one, context } : one;
  });
}
