import { isDeepStrictEqual } from 'node:util';
import type { Endpoint } from '@logbuddy/notify';
import type { Delivery } from '../../store/outbox.ts';
import { Lane, type LaneContext } from './lane.ts';

/**
 * A lane for each endpoint. Endpoints that a reload removes or changes are remembered, so that what they were told is
 * resolved there. That lasts as long as the process: their addresses are secrets, and are never stored.
 */
export class Lanes {
  #context: LaneContext;
  /** Each id's versions, oldest first. */
  #known = new Map<string, Endpoint[]>();
  #lanes = new Map<string, Lane>();
  #halted = new Set<string>();
  #stopped = false;
  #sends: () => boolean;

  constructor(context: Omit<LaneContext, 'formerEndpoint'>, sends: () => boolean) {
    this.#sends = sends;
    this.#context = {
      ...context,
      formerEndpoint: (id, scope) => this.#known.get(id)?.findLast((one) => one.scope === scope),
    };
  }

  get running(): string[] {
    return [...this.#lanes.keys()];
  }

  endpointOf(id: string): Endpoint | undefined {
    return this.#known.get(id)?.at(-1);
  }

  /** The running lanes whose endpoint is not, or not so, among `endpoints`. */
  outdatedBy(endpoints: ReadonlyMap<string, Endpoint>): string[] {
    return [...this.#lanes]
      .filter(([id, lane]) => !isDeepStrictEqual(lane.endpoint, endpoints.get(id)))
      .map(([id]) => id);
  }

  learn(endpoints: Iterable<Endpoint>): void {
    for (const endpoint of endpoints) {
      const others = (this.#known.get(endpoint.id) ?? []).filter(({ scope }) => scope !== endpoint.scope);
      this.#known.set(endpoint.id, [...others, endpoint]);
    }
  }

  wake(id: string, revived?: Delivery[]): void {
    const endpoint = this.endpointOf(id);
    if (!endpoint || this.#halted.has(id) || this.#stopped || !this.#sends()) return;
    if (!this.#lanes.has(id)) this.#lanes.set(id, new Lane(endpoint, this.#context));
    this.#lanes.get(id)!.wake(revived);
  }

  wakeAll(): void {
    for (const id of this.running) this.wake(id);
  }

  /** Does `work` with these lanes stopped. They start again from the store. Calls must not overlap. */
  async without<T>(ids: string[], work: () => Promise<T>): Promise<T> {
    this.#halted = new Set(ids);
    try {
      await Promise.all(ids.map((id) => this.#lanes.get(id)?.stop()));
      return await work();
    } finally {
      this.#halted.clear();
      for (const id of ids) this.#lanes.delete(id);
      for (const id of new Set(ids)) this.wake(id);
    }
  }

  /** The endpoints on which every attempt has failed for some time. */
  failing(): { endpoint: string; since: number; reason: string }[] {
    return [...this.#lanes].flatMap(([endpoint, { failingSince, reason }]) =>
      failingSince === undefined ? [] : { endpoint, since: failingSince, reason },
    );
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([...this.#lanes.values()].map((lane) => lane.stop()));
  }
}
