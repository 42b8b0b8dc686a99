// The stages that decide which waiting deliveries are held, and which become one. They change nothing themselves.
import type { DigestReason, Policy } from '@logbuddy/notify';
import type { Delivery, NotificationLogEntry } from '../../store/outbox.ts';
import type { KeyQueue, Waiter } from './key-queue.ts';
import type { AlertQueue, Waiting } from './waiting.ts';

/** Beyond this, even an endpoint with no rate limit gets digests. */
export const MOST_WAITING = 100_000;
/** Held deliveries are folded whenever so many have gathered, so that the outbox stays small. */
const GATHERED = 100;
/** A source's last windows close a few seconds after its old lines are read. */
const BACKFILL_QUIET_MILLIS = 5000;
const LONGEST_BACKFILL_GAP = 600_000;

/** The inputs of these stages. */
export interface View {
  now: number;
  policy: Policy;
  waiting: Waiting;
  logEntryOf(key: string): NotificationLogEntry | undefined;
  isBackfilling(source: string): boolean;
}

/** Deliveries that become one digest. An `unheard` one concerns a page that is not open, and is only removed. */
export interface Fold {
  reason: DigestReason | 'unheard';
  members: Waiter[];
}

const isUntried = ({ attempts }: Waiter) => attempts === 0;
/** An endpoint may have a message that was tried, so that must never change. An acknowledgement goes out by itself. */
const isFoldable = (waiter: Waiter) => isUntried(waiter) && waiter.status !== 'acknowledged';

/** How long repeats are held. A pager's is no longer than `resolveAfterMillis`, so that a closed page can open again. */
export function repeatWindow({ audience, repeatMillis, resolveAfterMillis }: Policy): number {
  return audience === 'pager' ? Math.min(repeatMillis, resolveAfterMillis) : repeatMillis;
}

function canRepeat({ policy, waiting }: View, waiter: Waiter): boolean {
  return (
    policy.repeatMillis > 0 && waiter.status !== 'report' && waiter.digest !== 'storm' && !waiting.isBackfill(waiter)
  );
}

/** Until when a delivery is a repeat of what its key's `logEntry` records; 0 if it is none. */
export function repeatEnd(policy: Policy, delivery: Delivery, logEntry: NotificationLogEntry | undefined): number {
  if (delivery.status !== 'firing' || !isUntried(delivery) || !logEntry?.firedAt) return 0;
  const until = logEntry.firedAt + repeatWindow(policy);
  return delivery.createdAt < until ? until : 0;
}

/** Until when a queue's first delivery is held as a repeat; 0 if it is none. */
function repeatUntil(view: View, { head, last }: KeyQueue): number {
  if (!canRepeat(view, head)) return 0;
  const logEntry = view.logEntryOf(head.key);
  const until = repeatEnd(view.policy, head, logEntry);
  // An endpoint that believes in the firing gets its resolve at once, and the repeats before it along with it.
  return logEntry?.isFiring && last.status === 'resolved' ? Math.min(until, view.now) : until;
}

/** Until when a group's firing waits for others to join it; 0 for any other delivery. */
export function groupWaitEnd({ groupWaitMillis }: Policy, delivery: Delivery): number {
  const { groupKey, status, digest, createdAt } = delivery;
  return groupKey !== null && status === 'firing' && digest !== 'storm' ? createdAt + groupWaitMillis : 0;
}

/** Until when a queue's first delivery is held as a repeat, or for its group. */
function gatheringUntil(view: View, queue: KeyQueue): number {
  return isUntried(queue.head) ? Math.max(repeatUntil(view, queue), groupWaitEnd(view.policy, queue.head)) : 0;
}

function backfillUntil(view: View, queue: KeyQueue): number {
  const { createdAt, source } = queue.last;
  if (!view.isBackfilling(source)) return createdAt + BACKFILL_QUIET_MILLIS;
  return Math.min(createdAt + LONGEST_BACKFILL_GAP, view.now + BACKFILL_QUIET_MILLIS);
}

/** Until when the first of a key's deliveries is held. */
export function heldUntil(view: View, alert: AlertQueue, queue: KeyQueue): number {
  const { head } = queue;
  if (!isUntried(head)) return 0;
  if (view.waiting.isBackfill(head)) return backfillUntil(view, queue);
  // A storm's digest may hold this key's earlier notifications, so it goes first.
  if (head.key !== alert.digestKey && alert.keys.has(alert.digestKey)) return Infinity;
  return Math.max(gatheringUntil(view, queue), alert.storm?.until ?? 0);
}

function unheard({ policy, logEntryOf }: View, { head }: KeyQueue): Fold | undefined {
  const needsPage = head.status === 'resolved' || head.status === 'acknowledged';
  const closesNothing = needsPage && isUntried(head) && logEntryOf(head.key)?.openIn === undefined;
  return policy.audience === 'pager' && closesNothing ? { reason: 'unheard', members: [head] } : undefined;
}

function backfill(view: View, queue: KeyQueue): Fold | undefined {
  if (!view.waiting.isBackfill(queue.head)) return undefined;
  const members = queue.list().filter(isUntried);
  const isDigest = members.length === 0 || (members.length === 1 && members[0]!.digest !== null);
  const isDue = members.length > GATHERED || backfillUntil(view, queue) <= view.now;
  return isDue && !isDigest ? { reason: 'backfill', members } : undefined;
}

function repeats(view: View, queue: KeyQueue): Fold | undefined {
  if (queue.length < 2 || !canRepeat(view, queue.head)) return undefined;
  const until = repeatUntil(view, queue);
  const members = queue
    .list()
    .slice(until ? 0 : 1)
    .filter(isFoldable);
  const isDue = members.length > GATHERED || (until > 0 && until <= view.now);
  return isDue && members.length > 1 ? { reason: queue.head.groupKey ? 'group' : 'repeats', members } : undefined;
}

/** Folds a group's firings into a digest, and its last resolve into another. A single one is folded too, for the key. */
function group(view: View, queue: KeyQueue): Fold | undefined {
  const { head } = queue;
  if (head.groupKey === null || head.digest === 'storm' || !isFoldable(head)) return undefined;
  if (queue.length <= GATHERED && gatheringUntil(view, queue) > view.now) return undefined;
  const waiters = queue.list();
  const end = waiters.findIndex((waiter) => waiter.status !== 'firing' || !isFoldable(waiter));
  const members = end < 0 ? waiters : waiters.slice(0, Math.max(1, end));
  return members.length > 1 || head.digest === null ? { reason: 'group', members } : undefined;
}

/** What must happen to one key's deliveries before the first of them goes out. */
export function foldOfKey(view: View, queue: KeyQueue): Fold | undefined {
  return unheard(view, queue) ?? backfill(view, queue) ?? repeats(view, queue) ?? group(view, queue);
}

/** The `messages` that an alert would send now, the `members` of a digest in their place, and the messages `saved` by it. */
function demandOf(view: View, alert: AlertQueue): { messages: number; members: Waiter[]; saved: number } {
  const members: Waiter[] = [];
  let messages = 0;
  let folded = 0;
  for (const queue of alert.keys.values()) {
    const { head } = queue;
    if (view.waiting.isBackfill(head) || gatheringUntil(view, queue) > view.now) continue;
    // Where repeats are held, a key sends one message now, however many wait.
    const once = canRepeat(view, head);
    messages += once ? 1 : queue.length;
    if (once && !isUntried(head)) continue;
    // A key's last resolve stays out of the digest for a pager, and for an endpoint that may have had the firing.
    const keepsResolve = !isUntried(head) || view.policy.audience === 'pager';
    const kept = keepsResolve && queue.last.status === 'resolved' && queue.last;
    const rest = queue.list().filter((waiter) => isFoldable(waiter) && waiter !== kept);
    folded += once ? Math.min(1, rest.length) : rest.length;
    for (const waiter of rest) members.push(waiter);
  }
  return { messages, members, saved: folded - 1 };
}

/** Folds the alerts with the most waiting, until the rest fit `allowance`. */
export function storms(view: View, allowance: number): Fold[] {
  const demands = [...view.waiting.alerts()].map((alert) => demandOf(view, alert)).sort((a, b) => b.saved - a.saved);
  let excess = demands.reduce((sum, { messages }) => sum + messages, 0) - Math.min(allowance, MOST_WAITING);
  const folds: Fold[] = [];
  for (const { members, saved } of demands) {
    if (excess <= 0 || saved <= 0) break;
    folds.push({ reason: 'storm', members: members.sort((a, b) => a.id - b.id) });
    excess -= saved;
  }
  return folds;
}

/** An alert's quiet time after a storm's digest. It doubles while the storm lasts, up to a minute. */
export function afterStorm({ storm }: AlertQueue, { maxPerMinute }: Policy, now: number): AlertQueue['storm'] {
  if (maxPerMinute === Infinity) return undefined;
  const goesOn = storm && now < storm.until + storm.gap;
  const gap = Math.min(60_000, goesOn ? 2 * storm.gap : Math.max(10_000, 120_000 / maxPerMinute));
  return { until: now + gap, gap };
}
