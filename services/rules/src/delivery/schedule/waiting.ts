import { fingerprint, type Policy } from '@logbuddy/notify';
import { KeyQueue, type Waiter } from './key-queue.ts';

/** The waiting deliveries of one alert, of one source's backfill, or of the endpoint's groups. */
export interface AlertQueue {
  /** The key of a digest that spans several groups. */
  digestKey: string;
  /** None of these is empty. */
  keys: Map<string, KeyQueue>;
  lastTriedAt: number;
  /** After a storm's digest, the alert's deliveries are held for `gap`, so that they gather into the next digest. */
  storm?: { until: number; gap: number };
  /** The position in the round robin over the keys. */
  cursor?: Iterator<KeyQueue, undefined>;
}

/** What decides the queue in which a delivery waits. */
type Place = Pick<Waiter, 'source' | 'alert' | 'backfill' | 'key' | 'groupKey'>;

export function digestKeyOf(source: string, alert: string | null): string {
  return fingerprint(JSON.stringify(['digest', source, alert]));
}

/** One endpoint's waiting deliveries, without their messages. Alerts take turns, and so do the keys of each. */
export class Waiting {
  size = 0;
  #alerts = new Map<string, AlertQueue>();
  #policy: Pick<Policy, 'audience' | 'groupBy'>;

  constructor(policy: Pick<Policy, 'audience' | 'groupBy'>) {
    this.#policy = policy;
  }

  alerts(): Iterable<AlertQueue> {
    return this.#alerts.values();
  }

  *all(): Iterable<Waiter> {
    for (const { keys } of this.#alerts.values()) for (const queue of keys.values()) yield* queue.list();
  }

  /** For chat and email, all of a source's backfill waits under one key, and becomes one digest. */
  isBackfill({ backfill, groupKey }: Place): boolean {
    return this.#policy.audience === 'reader' && backfill && groupKey === null;
  }

  /** The key of a storm's digest that spans several of the endpoint's groups. */
  digestKeyOfGroups(alert: string): string {
    return digestKeyOf('', this.#alertOfGroups(alert));
  }

  alertOf(waiter: Place): AlertQueue {
    const isGrouped = waiter.groupKey !== null;
    const source = isGrouped ? '' : waiter.source;
    const alert = isGrouped ? this.#alertOfGroups(waiter.alert) : this.isBackfill(waiter) ? null : waiter.alert;
    const name = alert === null ? source : `${source}\n${alert}`;
    let found = this.#alerts.get(name);
    if (!found) {
      found = { digestKey: digestKeyOf(source, alert), keys: new Map(), lastTriedAt: -Infinity };
      this.#alerts.set(name, found);
    }
    return found;
  }

  /** What waits under this one's key. */
  queueOf(waiter: Place): KeyQueue | undefined {
    const [keys, key] = this.#placeOf(waiter);
    return keys.get(key);
  }

  /** Whether anything waits under a key, which may be a group's. */
  hasKey({ source, alert, key }: Pick<Place, 'source' | 'alert' | 'key'>): boolean {
    return [null, key].some((groupKey) => this.queueOf({ source, alert, key, groupKey, backfill: false }));
  }

  add(waiter: Waiter): void {
    const [keys, key] = this.#placeOf(waiter);
    const queue = keys.get(key) ?? new KeyQueue();
    keys.set(key, queue);
    queue.add(waiter);
    this.size++;
  }

  remove(waiters: Waiter[]): void {
    const gone = new Set(waiters);
    const done = new Set<KeyQueue>();
    for (const waiter of waiters) {
      const [keys, key] = this.#placeOf(waiter);
      const queue = keys.get(key);
      if (!queue || done.has(queue)) continue;
      queue.remove(gone);
      if (queue.length === 0) keys.delete(key);
      else done.add(queue);
    }
    this.size -= waiters.length;
  }

  /** The next queue in turn whose `dueAt` has come. If there is none, the earliest `dueAt`. */
  next(now: number, dueAt: (alert: AlertQueue, queue: KeyQueue) => number): KeyQueue | number {
    let earliest = Infinity;
    for (const [name, alert] of this.#alerts) {
      for (let left = alert.keys.size; left > 0; left--) {
        // A Map's iterator outlives changes to the Map, so a turn goes on where the last one ended.
        let queue = alert.cursor?.next().value;
        if (!queue) {
          alert.cursor = alert.keys.values();
          queue = alert.cursor.next().value!;
        }
        const due = dueAt(alert, queue);
        if (due <= now) {
          this.#alerts.delete(name);
          this.#alerts.set(name, alert);
          return queue;
        }
        earliest = Math.min(earliest, due);
      }
    }
    return earliest;
  }

  /** A group may span sources and alerts, and all of its deliveries must wait in one queue to keep their order. */
  #alertOfGroups(alert: string): string {
    return this.#policy.groupBy?.includes('alertName') ? alert : '';
  }

  #placeOf(waiter: Place): [AlertQueue['keys'], string] {
    const { keys, digestKey } = this.alertOf(waiter);
    return [keys, this.isBackfill(waiter) ? digestKey : waiter.key];
  }
}
