import { isDeepStrictEqual } from 'node:util';
import type { Endpoint } from '@logbuddy/notify';
import type { Delivery } from '../../store/outbox.ts';
import { Sender, type SenderContext } from './sender.ts';

/**
 * A sender for each endpoint. Endpoints that a reload removes or changes are remembered, so that what they were told is
 * resolved there. That lasts as long as the process: their addresses are secrets, and are never stored.
 */
export class Senders {
  #context: SenderContext;
  /** Each id's versions, oldest first. */
  #known = new Map<string, Endpoint[]>();
  #senders = new Map<string, Sender>();
  #halted = new Set<string>();
  #stopped = false;
  #sends: () => boolean;

  constructor(context: Omit<SenderContext, 'formerEndpoint'>, sends: () => boolean) {
    this.#sends = sends;
    this.#context = {
      ...context,
      formerEndpoint: (id, scope) => this.#known.get(id)?.findLast((one) => one.scope === scope),
    };
  }

  get running(): string[] {
    return [...this.#senders.keys()];
  }

  endpointOf(id: string): Endpoint | undefined {
    return this.#known.get(id)?.at(-1);
  }

  /** The running senders whose endpoint is not, or not so, among `endpoints`. */
  outdatedBy(endpoints: ReadonlyMap<string, Endpoint>): string[] {
    return [...this.#senders]
      .filter(([id, sender]) => !isDeepStrictEqual(sender.endpoint, endpoints.get(id)))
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
    if (!this.#senders.has(id)) this.#senders.set(id, new Sender(endpoint, this.#context));
    this.#senders.get(id)!.wake(revived);
  }

  wakeAll(): void {
    for (const id of this.running) this.wake(id);
  }

  /** Does `work` with these senders stopped. They start again from the store. Calls must not overlap. */
  async without<T>(ids: string[], work: () => Promise<T>): Promise<T> {
    this.#halted = new Set(ids);
    try {
      await Promise.all(ids.map((id) => this.#senders.get(id)?.stop()));
      return await work();
    } finally {
      this.#halted.clear();
      for (const id of ids) this.#senders.delete(id);
      for (const id of new Set(ids)) this.wake(id);
    }
  }

  /** The endpoints on which every attempt has failed for some time. */
  failing(): { endpoint: string; since: number; reason: string }[] {
    return [...this.#senders].flatMap(([endpoint, { failingSince, reason }]) =>
      failingSince === undefined ? [] : { endpoint, since: failingSince, reason },
    );
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([...this.#senders.values()].map((sender) => sender.stop()));
  }
}
