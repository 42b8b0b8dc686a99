import { setImmediate as nextTurn } from 'node:timers/promises';
import { Queue } from '@logbuddy/base';
import type { Delivery, DeliveryFilter } from '../../store/outbox.ts';
import type { DeliveryContext, Setup } from '../context.ts';
import type { Directory } from '../intake/directory.ts';
import { PAGE } from '../schedule/schedule.ts';
import { EndpointHandover } from './endpoint-handover.ts';
import { outdatedLetters } from './outdated-letters.ts';

/**
 * Makes the changes to the outbox that do not come from a sender: a new config, dead letters that are sent again, and
 * purges. Each stops the senders concerned, which then start again from the store.
 */
export class OutboxManager {
  #context: DeliveryContext;
  /** These changes have their own queue, because stopping senders takes time and must not delay commits. */
  #queue = new Queue();
  /** The directory by which everything in the outbox is addressed; undefined where that is not known. */
  #addressedBy: Directory | undefined;

  constructor(context: DeliveryContext) {
    this.#context = context;
  }

  configure(setup: Setup): Promise<void> {
    return this.#queue.run(() => this.#apply(setup));
  }

  /**
   * A handover is still to be done, because the store failed, another member was sending, or not all members had this
   * config.
   */
  get isBehind(): boolean {
    return this.#addressedBy !== this.#context.setup.directory && this.#context.role.sends();
  }

  async catchUp(): Promise<void> {
    if (this.isBehind && this.#mayHandOver(this.#context.setup))
      await this.#queue.run(() => this.#apply(this.#context.setup));
  }

  resign(): Promise<void> {
    const { senders } = this.#context;
    return this.#queue.run(() => {
      this.#addressedBy = undefined;
      return senders.without('all', async () => {});
    });
  }

  settled(): Promise<void> {
    return this.#queue.run(async () => {});
  }

  /** Returns the number of dead letters that it has dealt with, by sending them again or dropping them as outdated. */
  retry(filter: DeliveryFilter): Promise<number> {
    return this.#queue.run(async () => {
      const { store, senders, addressing, setup } = this.#context;
      const byEndpoint = await this.#deadLetters(filter);
      const mayMove = [...byEndpoint].some(([id, letters]) =>
        letters.some(({ source, alert }) =>
          setup.directory.mayBeMisaddressed(id, { dataSource: source, alertName: alert }),
        ),
      );
      // The sender is stopped, so no resolve can be delivered between checking a firing and queueing it again.
      await senders.without(mayMove ? 'all' : [...byEndpoint.keys()], async () => {
        for (const [id, letters] of byEndpoint) {
          const outdated = new Set(await outdatedLetters(letters, id, senders.endpointOf(id), store));
          // The newest go first, so that a crash cannot leave a firing revived without the resolve that follows it.
          for (let end = letters.length; end > 0; end -= PAGE, await nextTurn()) {
            const ids = letters.slice(Math.max(0, end - PAGE), end).map((letter) => letter.id);
            const [kept, dropped] = [ids.filter((one) => !outdated.has(one)), ids.filter((one) => outdated.has(one))];
            await store.outbox.revive(kept, dropped, Date.now());
          }
        }
        if (mayMove && this.#mayHandOver(setup)) await addressing.run(() => this.#handOver([...byEndpoint.keys()]));
      });
      if (mayMove) senders.wakeEach(await store.outbox.endpoints());
      return [...byEndpoint.values()].reduce((sum, letters) => sum + letters.length, 0);
    });
  }

  purge(filter: DeliveryFilter): Promise<number> {
    const { store, senders } = this.#context;
    const { outbox } = store;
    return this.#queue.run(async () => {
      const [first] = (await outbox.page({ state: 'pending', ...filter, limit: 1 })).items;
      if (first?.state !== 'pending') return outbox.purge(filter);
      const isOne = filter.id !== undefined || filter.endpoint !== undefined;
      return senders.without(isOne ? [first.endpoint] : await outbox.endpoints(), () => outbox.purge(filter));
    });
  }

  async #deadLetters(filter: DeliveryFilter): Promise<Map<string, Delivery[]>> {
    const byEndpoint = new Map<string, Delivery[]>();
    for (let after = 0; ; await nextTurn()) {
      const page = await this.#context.store.outbox.list({ ...filter, state: 'dead', after }, PAGE);
      for (const letter of page) {
        if (!byEndpoint.has(letter.endpoint)) byEndpoint.set(letter.endpoint, []);
        byEndpoint.get(letter.endpoint)!.push(letter);
      }
      if (page.length < PAGE) return byEndpoint;
      after = page.at(-1)!.id;
    }
  }

  #mayHandOver({ config }: Setup): boolean {
    const { role } = this.#context;
    return role.sends() && role.isAgreed(config);
  }

  /** Swaps the setup. Waiting deliveries that it routes elsewhere are moved before any new notification is addressed. */
  async #apply(setup: Setup): Promise<void> {
    const context = this.#context;
    const { senders, addressing, store } = context;
    const { directory } = setup;
    const mayHandOver = this.#mayHandOver(setup);
    const moves = mayHandOver && (!this.#addressedBy || directory.reroutes(this.#addressedBy));
    if (moves || !mayHandOver) this.#addressedBy = undefined;
    await senders.without(moves ? 'all' : senders.outdatedBy(directory.endpoints), () =>
      addressing.run(async () => {
        context.setup = setup;
        senders.learn(directory.endpoints.values());
        if (moves) await this.#handOver(await store.outbox.endpoints());
      }),
    );
    senders.wakeEach(await store.outbox.endpoints());
    if (mayHandOver) this.#addressedBy = directory;
  }

  async #handOver(endpoints: string[]): Promise<void> {
    const { store, setup, senders } = this.#context;
    const handover = new EndpointHandover(store, setup.directory, Date.now());
    for (const id of endpoints) await handover.handOver(id, senders.endpointOf(id) !== undefined);
  }
}
