import { contextSources } from '@logbuddy/config';
import type { Logger } from '@logbuddy/server';
import type { Role } from '../delivery/role.ts';
import type { LocalService } from '../deployment.ts';
import { watchHealth } from '../health/watch.ts';
import { CHANNEL } from '../store/postgres/connections.ts';
import type { Postgres } from '../store/postgres/postgres.ts';

/** The work of the member with the delivery lease: it sends what any member commits, and raises health alerts. */
export class DeliveryLeader {
  #db: Postgres;
  #log: Logger;
  #service: LocalService | undefined;
  #stopWatching: (() => Promise<void>) | undefined;
  #lastId = 0;
  #awaited = new Set<string>();

  /** Lets the sender know of the notifications to which other members are adding context or an AI overview. */
  readonly additions: NonNullable<Role['additions']> = {
    reserve: async (ids, millis) => {
      // A member deletes its rows when it is done. The deadline frees the notifications of a member that has died.
      const sql = "INSERT INTO awaited VALUES (?, now() + interval '1 ms' * ?) ON CONFLICT DO NOTHING";
      await this.#db.write(ids.map((id) => [sql, id, millis + 2000]));
    },
    done: async (ids) => {
      const { connections } = this.#db;
      await connections
        .run(['DELETE FROM awaited WHERE id IN ?', ids], [`NOTIFY ${CHANNEL}, 'outbox'`])
        .catch(() => {});
    },
    refresh: async () => {
      const config = this.#service?.config;
      const hasAdditions = config && (config.app.ai || contextSources(config.sources.values()).size > 0);
      if (!hasAdditions && this.#awaited.size === 0) return;
      const rows = await this.#db.all<{ id: string }>('SELECT id FROM awaited WHERE until > now()');
      const before = this.#awaited;
      this.#awaited = new Set(rows.map(({ id }) => id));
      if ([...before].some((id) => !this.#awaited.has(id))) this.#service?.dispatcher.senders.wakeAll();
    },
    has: (id) => this.#awaited.has(id),
  };

  constructor(db: Postgres, log: Logger) {
    this.#db = db;
    this.#log = log;
  }

  begin(service: LocalService): void {
    this.#service = service;
    this.#lastId = 0;
    service.dispatcher.reconsider();
  }

  /** Wakes the senders for which there is something new. */
  async look(): Promise<void> {
    const service = this.#service;
    if (!service) return;
    if (!this.#stopWatching) {
      const stop = await watchHealth(service, this.#log);
      if (this.#service) this.#stopWatching = stop;
      else await stop();
    }
    const sql = 'SELECT endpoint, max(id) AS id FROM deliveries WHERE id > ? GROUP BY endpoint';
    for (const { endpoint, id } of await this.#db.all<{ endpoint: string; id: number }>(sql, this.#lastId)) {
      service.dispatcher.senders.wake(endpoint);
      this.#lastId = Math.max(this.#lastId, id);
    }
    if (this.#awaited.size > 0) await this.additions.refresh();
  }

  async end(): Promise<void> {
    const [service, stopWatching] = [this.#service, this.#stopWatching];
    this.#service = this.#stopWatching = undefined;
    await Promise.all([stopWatching?.(), service?.dispatcher.resign()]);
  }
}
