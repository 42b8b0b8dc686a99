import { messageOf } from '@logbuddy/base';
import type { Logger } from '@logbuddy/server';
import type { Registry, View } from './registry.ts';

export interface Holder {
  begin(lease: string): Promise<void>;
  /** Once this has resolved, nothing more is written under the lease. */
  end(lease: string): Promise<void>;
  changed(): void;
}

/** Takes and gives up this member's leases. Each changes in the background, so that none holds up a renewal. */
export class Leases {
  /** A token stays until its work has ended, and so no work outlives its token to write under a later one. */
  readonly tokens = new Map<string, number>();
  #registry: Registry;
  #holder: Holder;
  #log: Logger;
  #changing = new Map<string, Promise<void>>();
  #ending = new Set<string>();
  #failures = new Map<string, string>();

  constructor(registry: Registry, holder: Holder, log: Logger) {
    this.#registry = registry;
    this.#holder = holder;
    this.#log = log;
  }

  /** Why a lease that this member wants could not be taken. Until it is, nobody does its work. */
  get failure(): string | undefined {
    return this.#failures.values().next().value;
  }

  has(lease: string): boolean {
    return this.tokens.has(lease) && !this.#ending.has(lease);
  }

  /** Those that are changing now. A view that is asked for now may not show their outcome. */
  unsettled(): Set<string> {
    return new Set(this.#changing.keys());
  }

  /** `mayOust` allows taking a lease that has run out. */
  pursue(wanted: Set<string>, { leases, peers }: View, unsettled: Set<string>, mayOust: boolean): void {
    const { id } = this.#registry;
    for (const name of this.#failures.keys()) if (!wanted.has(name)) this.#failures.delete(name);
    const mine = [...leases].flatMap(([name, { member }]) => (member === id ? name : []));
    for (const name of new Set([...wanted, ...mine, ...this.tokens.keys()])) {
      if (unsettled.has(name) || this.#changing.has(name)) continue;
      const lease = leases.get(name);
      const other = peers.find((peer) => peer.id === lease?.member && peer.id !== id);
      if (this.tokens.has(name) && this.tokens.get(name) !== lease?.token) this.#change(name, this.#lose);
      else if (!wanted.has(name)) this.#change(name, this.#release);
      else if (!this.tokens.has(name) && (!other || (!other.live && mayOust))) this.#change(name, this.#take);
    }
  }

  async settled(): Promise<void> {
    await Promise.all(this.#changing.values());
  }

  #change(name: string, how: (name: string) => Promise<void>): void {
    const changing = how
      .call(this, name)
      .catch((error) => this.#log.warn({ lease: name, reason: messageOf(error) }, 'a lease could not change hands'))
      .finally(() => this.#changing.delete(name));
    this.#changing.set(name, changing);
  }

  async #take(name: string): Promise<void> {
    const token = await this.#registry.take(name).catch((error) => {
      this.#failures.set(name, messageOf(error));
      throw error;
    });
    this.#failures.delete(name);
    if (token === undefined) return;
    this.tokens.set(name, token);
    this.#log.info({ lease: name }, 'took a lease');
    await this.#holder.begin(name).finally(() => this.#holder.changed());
  }

  async #lose(name: string): Promise<void> {
    this.#log.warn({ lease: name }, 'another rule service has taken over a lease');
    await this.#end(name);
  }

  async #release(name: string): Promise<void> {
    if (this.tokens.has(name)) await this.#end(name);
    await this.#registry.release(name);
    this.#log.info({ lease: name }, 'handed a lease on');
  }

  async #end(name: string): Promise<void> {
    this.#ending.add(name);
    await this.#holder.end(name).finally(() => this.#ending.delete(name) && this.tokens.delete(name));
  }
}
