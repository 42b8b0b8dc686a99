import { fingerprint } from '@logbuddy/notify';
import { KeyQueue, type Waiter } from './key-queue.ts';

/** What waits of one alert, or of one source's backfill. */
export interface AlertQueue {
  /** The key of a digest that spans several groups. */
  digestKey: string;
  /** None of these is empty. */
  keys: Map<string, KeyQueue>;
  lastTriedAt: number;
  /** After a storm's digest the alert keeps quiet for `gap`, so that the storm gathers in the next one. */
  storm?: { until: number; gap: number };
  cursor?: Iterator<KeyQueue, undefined>;
}

export function digestKeyOf(source: string, alert: string | null): string {
  return fingerprint(JSON.stringify(['digest', source, alert]));
}

/** One endpoint's waiting deliveries, without their messages. Alerts take turns, and so do the keys of each. */
export class Waiting {
  size = 0;
  #alerts = new Map<string, AlertQueue>();
  #gathersBackfill: boolean;

  /** With `gathersBackfill`, all of a source's backfill waits under one key. */
  constructor(gathersBackfill: boolean) {
    this.#gathersBackfill = gathersBackfill;
  }

  alerts(): Iterable<AlertQueue> {
    return this.#alerts.values();
  }

  *all(): Iterable<Waiter> {
    for (const { keys } of this.#alerts.values()) for (const queue of keys.values()) yield* queue.list();
  }

  isBackfill(waiter: Pick<Waiter, 'backfill'>): boolean {
    return this.#gathersBackfill && waiter.backfill;
  }

  alertOf(waiter: Pick<Waiter, 'source' | 'alert' | 'backfill'>): AlertQueue {
    const alert = this.isBackfill(waiter) ? null : waiter.alert;
    const name = alert === null ? waiter.source : `${waiter.source}\n${alert}`;
    let found = this.#alerts.get(name);
    if (!found) {
      found = { digestKey: digestKeyOf(waiter.source, alert), keys: new Map(), lastTriedAt: -Infinity };
      this.#alerts.set(name, found);
    }
    return found;
  }

  /** What waits under this one's key. */
  queueOf(waiter: Pick<Waiter, 'source' | 'alert' | 'backfill' | 'key'>): KeyQueue | undefined {
    const [keys, key] = this.#placeOf(waiter);
    return keys.get(key);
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

  /** The next key's deliveries that `dueAt` lets go by `now`. Failing that, the earliest time that it gave. */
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

  #placeOf(waiter: Pick<Waiter, 'source' | 'alert' | 'backfill' | 'key'>): [AlertQueue['keys'], string] {
    const { keys, digestKey } = this.alertOf(waiter);
    return [keys, this.isBackfill(waiter) ? digestKey : waiter.key];
  }
}
