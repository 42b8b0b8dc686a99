import { type Endpoint, RateLimiter } from '@logbuddy/notify';
import type { Delivery, Outbox, WaitReason } from '../../store/outbox.ts';
import { groupWaitEnd, repeatEnd } from './folds.ts';

function waitReasonOf(
  delivery: Delivery,
  endpoint: Endpoint,
  memory: Awaited<ReturnType<Outbox['memory']>>,
  now: number,
): WaitReason {
  if (delivery.attempts > 0) return { why: delivery.failingSince === null ? 'sending' : 'retry' };
  if (delivery.backfill && endpoint.audience === 'reader') return { why: 'backfill' };
  const rateLimiter = new RateLimiter(endpoint, memory.rateLimiter);
  const logEntry = memory.notificationLog.find(({ key }) => key === delivery.key);
  const ends: [WaitReason['why'], number][] = [
    ['group', groupWaitEnd(endpoint, delivery)],
    ['repeat', repeatEnd(endpoint, delivery, logEntry)],
    ['paused', rateLimiter.state.pausedUntil],
    ['rate-limit', rateLimiter.roomAt(now, false)],
  ];
  const [why, until] = ends.sort((a, b) => b[1] - a[1])[0]!;
  if (until > now) return { why, until: new Date(until).toISOString() };
  return { why: rateLimiter.state.failingSince === undefined ? 'queued' : 'endpoint-failing' };
}

/** A delivery as the API shows it. */
export interface Shown {
  id?: string;
  state: string;
  waiting?: WaitReason;
}

/** Sets `waiting` on those that are pending. It goes by what senders have stored, so any member of a cluster can tell. */
export async function explainWaits(items: Shown[], outbox: Outbox, endpointOf: (id: string) => Endpoint | undefined) {
  const pending = new Map(items.filter(({ state }) => state === 'pending').map((item) => [Number(item.id), item]));
  const deliveries = pending.size > 0 ? await outbox.list({ ids: [...pending.keys()] }, pending.size) : [];
  for (const id of new Set(deliveries.map(({ endpoint }) => endpoint))) {
    const endpoint = endpointOf(id);
    if (!endpoint) continue;
    const own = deliveries.filter((delivery) => delivery.endpoint === id);
    const memory = await outbox.memory(
      id,
      own.map(({ key }) => key),
    );
    for (const delivery of own)
      pending.get(delivery.id)!.waiting = waitReasonOf(delivery, endpoint, memory, Date.now());
  }
}
