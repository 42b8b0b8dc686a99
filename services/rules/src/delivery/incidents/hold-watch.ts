import type { DeliveryContext } from '../context.ts';
import { isActive } from '../intake/silences.ts';
import type { Hold } from './incident.ts';
import { isInhibiting } from './inhibitors.ts';

/** A source's last windows close a few seconds after its old lines are read, and may resolve what fired in them. */
const SETTLE_MILLIS = 5000;

/**
 * Watches the silences, inhibitors and sources that hold incidents back. They are far fewer than the incidents that
 * they hold, which are read again only when one of them has ended.
 */
export class HoldWatch {
  #context: DeliveryContext;
  #ids = { silence: new Set<string>(), inhibitor: new Set<string>(), backfill: new Set<string>() };
  /** By source: when, on the monotonic clock, it was first seen to have caught up. */
  #caughtUpAt = new Map<string, number>();

  constructor(context: DeliveryContext) {
    this.#context = context;
  }

  get isEmpty(): boolean {
    return Object.values(this.#ids).every(({ size }) => size === 0);
  }

  add({ by, id }: Hold): void {
    this.#ids[by].add(id);
  }

  clear(): void {
    for (const ids of Object.values(this.#ids)) ids.clear();
  }

  /** Notes a backfill notification, which shows that its source has not caught up yet. */
  sawBackfill(source: string): void {
    this.#caughtUpAt.delete(source);
  }

  hasCaughtUp(source: string): boolean {
    const now = performance.now();
    if (this.#context.isBackfilling(source)) this.#caughtUpAt.delete(source);
    else if (!this.#caughtUpAt.has(source)) this.#caughtUpAt.set(source, now);
    return now - (this.#caughtUpAt.get(source) ?? now) >= SETTLE_MILLIS;
  }

  async anyEnded(now: number): Promise<boolean> {
    const { silences, store, setup } = this.#context;
    const { silence, inhibitor, backfill } = this.#ids;
    if ([...backfill].some((source) => this.hasCaughtUp(source))) return true;
    const active =
      silence.size > 0 ? silences.list(now).filter((one) => silence.has(one.id) && isActive(one, now)) : [];
    if (active.length < silence.size) return true;
    // In a cluster an inhibitor may end in another process, so only the store knows.
    const ids = [...inhibitor];
    const found = ids.length > 0 ? await store.incidents.find(ids) : [];
    return found.filter(({ incident }) => isInhibiting(incident, setup.directory, now)).length < ids.length;
  }
}
