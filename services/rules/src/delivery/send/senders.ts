import { isDeepStrictEqual } from 'node:util';
import type { Endpoint } from '@logbuddy/notify';
import { SteadyClock } from '../steady-clock.ts';
import { Sender, type SenderContext } from './sender.ts';

/**
 * Runs a sender for each endpoint. It remembers the endpoints that a reload removes or changes, so that their open
 * alerts can still be resolved there. It does so only in memory, because their addresses are secrets.
 */
export class Senders {
  #context: SenderContext;
  /** Each id's versions, oldest first. */
  #known = new Map<string, Endpoint[]>();
  #senders = new Map<string, Sender>();
  /** The endpoints whose senders must not start now. */
  #halted: string[] | 'all' = [];
  /** The endpoints to wake when the halt ends. */
  #toWake = new Set<string>();
  #stopped = false;
  #sends: () => boolean;

  constructor(context: Omit<SenderContext, 'formerEndpoint' | 'clock'>, sends: () => boolean) {
    this.#sends = sends;
    this.#context = {
      ...context,
      clock: new SteadyClock(),
      formerEndpoint: (id, scope) => this.#known.get(id)?.findLast((one) => one.scope === scope),
    };
  }

  endpointOf(id: string): Endpoint | undefined {
    return this.#known.get(id)?.at(-1);
  }

  /** The running senders whose endpoint is missing from `endpoints`, or differs there. */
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

  /** There may be something new for this endpoint. */
  wake(id: string): void {
    const endpoint = this.endpointOf(id);
    if (!endpoint || this.#stopped || !this.#sends()) return;
    if (this.#halted === 'all' || this.#halted.includes(id)) return void this.#toWake.add(id);
    if (!this.#senders.has(id)) this.#senders.set(id, new Sender(endpoint, this.#context));
    this.#senders.get(id)!.wake();
  }

  wakeEach(ids: string[]): void {
    for (const id of new Set(ids)) this.wake(id);
  }

  wakeAll(): void {
    this.wakeEach([...this.#senders.keys()]);
  }

  /** Does `work` with these senders stopped. They start again from the store. Calls must not overlap. */
  async without<T>(halted: string[] | 'all', work: () => Promise<T>): Promise<T> {
    const ids = halted === 'all' ? [...this.#senders.keys()] : halted;
    this.#halted = halted;
    this.#toWake = new Set(ids);
    try {
      await Promise.all(ids.map((id) => this.#senders.get(id)?.stop()));
      return await work();
    } finally {
      this.#halted = [];
      for (const id of ids) this.#senders.delete(id);
      this.wakeEach([...this.#toWake]);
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
